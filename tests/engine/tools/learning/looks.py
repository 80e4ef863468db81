"""Made-up looks to learn, each from one float sRGB picture (H, W, 3) to another."""

import cv2
import numpy as np

LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


def luma(picture):
    return (picture @ LUMA)[..., None]


def saturate(picture, factor):
    return (luma(picture) + factor * (picture - luma(picture))).clip(0, 1)


def s_curve(picture, share):
    return picture + share * (picture * picture * (3 - 2 * picture) - picture)


def stretch(picture, levels, axis=None):
    low, high = np.percentile(levels, (1, 99), axis)
    return ((picture - low) / np.maximum(high - low, 0.3)).clip(0, 1)


def expose(picture, grey):
    """To a mean in linear light, by two stops at most."""
    light = picture**2.2
    return (light * np.clip(grey / luma(light).mean(), 0.25, 4)).clip(0, 1) ** (1 / 2.2)


def centre(picture, middle):
    """A gamma that puts the median at `middle`."""
    return picture ** np.clip(np.log(middle) / np.log(np.median(luma(picture)).clip(0.02, 0.98)), 0.5, 1.8)


def levels_and_grade(picture):
    return saturate(s_curve(stretch(picture, luma(picture)), 0.4) ** [0.88, 1, 1.15], 1.2)


def matte_film(picture):
    return [0.1, 0.11, 0.13] + [0.85, 0.82, 0.75] * saturate(s_curve(centre(picture, 0.45), 0.5), 0.75)


def teal_and_orange(picture):
    picture = s_curve(expose(picture, 0.2), 0.3)
    return saturate(picture, 1.15) + (luma(picture) - 0.45) * [0.25, 0.02, -0.28]


def black_and_white(picture):
    grey = (picture @ [0.55, 0.35, 0.1])[..., None]
    return s_curve(stretch(grey, grey), 0.5).repeat(3, 2)


def sepia(picture):
    return centre(luma(picture).repeat(3, 2), 0.48) ** [0.8, 1, 1.35]


def even_exposure(picture):
    return expose(picture, 0.22)


def grey_world(picture):
    means = picture.mean((0, 1))
    return s_curve(centre((picture * (means.mean() / means) ** 0.6 * [1.05, 1, 0.93]).clip(0, 1), 0.5), 0.4)


def auto_colour(picture):
    return saturate(stretch(picture, picture, (0, 1)) ** 0.85, 1.25)


def muted_greens(picture):
    """Works on one range of hues, as an HSL panel does."""
    hue, saturation, value = cv2.split(cv2.cvtColor(expose(picture, 0.25), cv2.COLOR_RGB2HSV))
    green = np.exp(-(((hue - 105) / 45) ** 2))
    return cv2.cvtColor(
        cv2.merge([hue - 30 * green, saturation * (1 - 0.5 * green), value]), cv2.COLOR_HSV2RGB
    )


def equalised(picture):
    """Half-way to a flat histogram, which no few sliders can do."""
    shares = np.linspace(0, 1, 17)
    return (picture + np.interp(picture, np.quantile(luma(picture), shares), shares)) / 2 * [1.04, 1, 0.92]


def open_shadows(picture):
    """Local: each place is lit by how dark its surroundings are."""
    around = cv2.GaussianBlur(luma(picture), (0, 0), max(picture.shape) / 30)[..., None]
    return saturate(picture ** (0.55 + 0.7 * around), 1.2)


LOOKS = {
    look.__name__: look
    for look in (
        *(levels_and_grade, matte_film, teal_and_orange, black_and_white, sepia, even_exposure),
        *(grey_world, auto_colour, muted_greens, equalised, open_shadows),
    )
}


def finished(pixels, look):
    """From 8 bits to 8 bits."""
    return (look(pixels.astype(np.float32) / 255).clip(0, 1) * 255 + 0.5).astype(np.uint8)
