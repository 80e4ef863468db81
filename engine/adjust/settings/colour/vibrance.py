from engine.adjust.adjustment import Adjustment
from engine.adjust.shades import HUES, Move, Shades
from engine.core.guided import smoothstep

_SKIN = smoothstep(HUES, -10, 28) * smoothstep(HUES, 112, 74)


def _vibrance(shades: Shades, value: float) -> Move:
    share = shades.by_hue(1 - 0.88 * _SKIN) * (1 - 0.8 * smoothstep(shades.chroma, 0.03, 0.22))
    # Strengthened, the faint cast of a grey would show.
    return Move(gain=1 + value * share * (shades.colourfulness(half_at=0.012) if value > 0 else 1))


ADJUSTMENT = Adjustment(
    label="Vibrance",
    help="Strengthens muted colours most, and spares skin.",
    group="Colour",
    copied_as="Vibrance and saturation",
    is_grade=True,
    shades=_vibrance,
)
