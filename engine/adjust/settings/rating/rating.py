from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Rating",
    help="Stars, or -1 for a reject. Without one, the photo has what its file says.",
    group="Rating",
    default=None,
    limits=(-1, 5),
    is_whole=True,
    parse=int,
)
