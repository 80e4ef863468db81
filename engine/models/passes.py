"""Each pass of the networks that a photo needs, as one torch module that returns a tuple."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn

from engine.models.flowlut.bank import Bank
from engine.models.flowlut.flow import Flow
from engine.models.flowlut.generator import Generator
from engine.models.illumflow.crfi import CRFI
from engine.models.illumflow.crfr import CRFR
from engine.models.illumflow.tdn import TDN
from engine.models.meter.network import Meter
from engine.models.small_copies import to_grid


class Light(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tdn, self.crfi = TDN(), CRFI()

    def forward(self, small: Tensor) -> tuple[Tensor, ...]:
        """The illumination, its way to t = 1, and the cast."""
        illumination = self.tdn(to_grid(small))
        condition = self.crfi.condition(small, illumination)
        return illumination, self.crfi.integrate(condition), self.crfi.cast(condition)[0]


class Blend(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bank, self.generator = Bank(), Generator()

    def forward(self, small: Tensor, darkness: Tensor) -> tuple[Tensor, ...]:
        """The tables' weights, their learnt parts' sum (blue, green, red, 3), and the flow's steering."""
        weights, steering = self.generator(small, darkness)
        return weights[0], self.bank.learnt(weights)[0].permute(1, 2, 3, 0), steering


class Refine(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.flow = Flow()

    def forward(self, before: Tensor, looked_up: Tensor, steering: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.flow(before, looked_up, steering))


class Denoise(nn.Module):
    def __init__(self, quick: bool) -> None:
        super().__init__()
        self.crfr = CRFR(quick)

    def forward(self, pictures: Tensor, in_colour: Tensor) -> tuple[Tensor, ...]:
        noise = self.crfr.noise(pictures)
        noise = sum(noise.split(1, 1)) * ((1 - in_colour) / 3) + noise * in_colour
        return (noise.minimum(pictures.relu()),)  # a pixel left below black would darken as t rises


MODULES: dict[str, Callable[[], nn.Module]] = {
    "meter": Meter,
    "light": Light,
    "blend": Blend,
    "refine": Refine,
    "denoise": partial(Denoise, quick=False),
    "denoise-quick": partial(Denoise, quick=True),
}
