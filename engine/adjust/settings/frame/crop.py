from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Crop",
    help="The part that is kept, as shares of the turned, flipped and straightened picture.",
    group="Frame",
    default=(0.0, 0.0, 1.0, 1.0),
    limits=None,
    is_valid=lambda box: len(box) == 4 and 0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1,
    rule="left, top, right and bottom within 0 to 1",
    parse=lambda text: tuple(map(float, text.split(","))),
)
