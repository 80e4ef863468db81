"""The eight ways in which a picture can lie, by EXIF's numbers."""

Matrix = tuple[int, int, int, int]  # row by row; it moves a point (x, y) about the centre, with y downward

MIRRORED_ACROSS, MIRRORED_DOWN = 2, 4
MATRICES: dict[int, Matrix] = {
    1: (1, 0, 0, 1),
    2: (-1, 0, 0, 1),
    3: (-1, 0, 0, -1),
    4: (1, 0, 0, -1),
    5: (0, 1, 1, 0),
    6: (0, -1, 1, 0),
    7: (0, -1, -1, 0),
    8: (0, 1, -1, 0),
}
_NUMBERS = {matrix: number for number, matrix in MATRICES.items()}


def of_quarter_turns(clockwise: int) -> int:
    return (1, 6, 3, 8)[clockwise % 4]


def combined(first: int, second: int) -> int:
    (a, b, c, d), (e, f, g, h) = MATRICES[second], MATRICES[first]
    return _NUMBERS[a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]
