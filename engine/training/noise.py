"""Camera-like noise, to teach the denoiser more cameras than the pairs hold."""

import cv2
import numpy as np


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _grain(rng: np.random.Generator, height: int, width: int) -> np.ndarray:
    """Noise of unit deviation, (H, W, 3), with the texture that some camera's processing would give it."""
    kind = rng.random()
    if kind < 0.3:
        return rng.standard_normal((height, width, 3), np.float32)
    if kind < 0.6:
        mosaic = (32768 + 4000 * rng.standard_normal((height, width), np.float32)).astype(np.uint16)
        grain = cv2.cvtColor(mosaic, cv2.COLOR_BayerRG2RGB_EA).astype(np.float32) - 32768
        grain *= rng.uniform((1, 0.7, 1), (1.5, 1, 1.5)).astype(np.float32)
    else:
        colour = rng.standard_normal((height, width, 3), np.float32)
        grey = rng.standard_normal((height, width), np.float32)
        grain = cv2.GaussianBlur(colour, (0, 0), rng.uniform(0.3, 0.9)) * rng.uniform(0.2, 1)
        grain += cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.3, 0.9))[..., None] * rng.uniform(0, 1)
    grain /= grain.std()
    if rng.random() < 0.45:
        size = int(rng.integers(3, 10))
        blotches = rng.standard_normal((height // size + 1, width // size + 1, 3), np.float32)
        blotches -= blotches.mean(2, keepdims=True)
        grain += cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC) * rng.uniform(0, 0.45)
    return grain


def add_noise(clean: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shot and read noise, added in linear light to an encoded (H, W, 3) float picture."""
    linear = np.maximum(clean, 1e-4) ** 2.2
    at_mid_grey = log_uniform(rng, 2, 28) / 255
    read_share = log_uniform(rng, 0.003, 0.5)
    variance = (0.85 * at_mid_grey) ** 2 * ((1 - read_share) * linear / 0.18 + read_share)
    grain = _grain(rng, *clean.shape[:2])
    if rng.random() < 0.25:  # a camera's tone curve can leave the noise even across tones
        return np.maximum(clean + at_mid_grey * grain, 0)
    return np.maximum(linear + np.sqrt(variance) * grain, 1e-9) ** (1 / 2.2)


def save_like_a_camera(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The picture after rounding to 8 bits and, as often as not, JPEG."""
    stored = (picture.clip(0, 1) * 255).round().astype(np.uint8)
    if rng.random() < 0.5:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(80, 99))]
        _, jpeg = cv2.imencode(".jpg", stored[..., ::-1], quality)
        stored = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))[..., ::-1]
    return stored.astype(np.float32) / 255
