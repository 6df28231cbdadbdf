"""The nearest that a terminal with few colours has. Each function gives an index into ANSI's palette."""

from mud.view.display.canvas import Rgb

_CUBE = (0, 95, 135, 175, 215, 255)


def nearest_of_256(colour: Rgb) -> int:
    """Of the cube and the greys. The first sixteen are whatever the user's theme makes them."""
    if max(colour) - min(colour) >= 48:
        # The cube has nothing between 0 and 95, so a dark tint is nearer to a grey. Its hue matters more.
        colour = (_tint(colour[0], colour), _tint(colour[1], colour), _tint(colour[2], colour))
    red, green, blue = (min(range(6), key=lambda step: abs(_CUBE[step] - level)) for level in colour)
    grey = min(max((sum(colour) // 3 - 3) // 10, 0), 23)
    shown = {
        16 + 36 * red + 6 * green + blue: (_CUBE[red], _CUBE[green], _CUBE[blue]),
        232 + grey: (8 + 10 * grey,) * 3,
    }
    return min(shown, key=lambda index: sum((a - b) ** 2 for a, b in zip(shown[index], colour, strict=True)))


def _tint(level: int, colour: Rgb) -> int:
    if level >= _CUBE[1]:
        return level
    return _CUBE[1] if level * 3 >= max(colour) * 2 else 0


def foreground_of_16(colour: Rgb) -> int:
    """Never black, so that nothing dim vanishes."""
    hue = _hue(colour)
    return 8 if hue == 7 and max(colour) < 128 else hue + 8 * (max(colour) >= 208)


def background_of_16(colour: Rgb) -> int:
    return _hue(colour) if stands_out(colour) else 0


def stands_out(colour: Rgb) -> bool:
    """Whether a background is a mark, and not just the light on the floor."""
    return max(colour) >= 112 or max(colour) - min(colour) >= 64


def _hue(colour: Rgb) -> int:
    """One of ANSI's eight, in which red, green and blue are a bit each. Greys count as white."""
    return sum(1 << bit for bit, level in enumerate(colour) if level * 3 >= max(colour) * 2)
