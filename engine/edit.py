"""Every setting of one photo, as one immutable value."""

from dataclasses import dataclass

T_RANGE = (-2.0, 2.0)
AMOUNT_RANGE = (0.0, 1.5)
DENOISE_RANGE = (0.0, 1.0)
STYLES = ("natural", "underwater")


@dataclass(frozen=True)
class Edit:
    """`None` stands for `auto`."""

    t: float | None = None
    amount: float = 1.0
    denoise: float | None = None
    style: str = "natural"

    def __post_init__(self) -> None:
        for name, (low, high) in (("t", T_RANGE), ("amount", AMOUNT_RANGE), ("denoise", DENOISE_RANGE)):
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise ValueError(f"{name} must be between {low:g} and {high:g}, not {value:g}")
        if self.style not in STYLES:
            raise ValueError(f"there is no style named {self.style!r}; choose from {', '.join(STYLES)}")


NEUTRAL = Edit(t=0.0, amount=0.0, denoise=0.0)
