"""Copies of a file as a failing card or an interrupted download leaves them."""

DAMAGE = ("cut", "zero tail", "flipped bytes", "flipped header", "zero block")


def damaged(data, kind, random):
    """`random` is a numpy generator."""
    data = bytearray(data)
    at = int(len(data) * random.uniform(0.02, 0.95))
    if kind == "cut":
        del data[at:]
    elif kind == "zero tail":
        data[at:] = bytes(len(data) - at)
    elif kind == "zero block":
        data[at : at + 512] = bytes(len(data[at : at + 512]))
    else:
        reach = min(len(data), 1500) if kind == "flipped header" else len(data)
        for place in random.integers(0, reach, 8):
            data[place] = random.integers(256)
    return bytes(data)


def zeroed(data, count):
    """As a copy leaves it that reserved the whole length and stopped `count` bytes short."""
    return data[: len(data) - count] + bytes(count)
