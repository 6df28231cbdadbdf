"""The nearest colours that a terminal with 256 or 16 of them has, as indexes into its palette."""

from mud.view.display.cells import Rgb

_CUBE = (0, 95, 135, 175, 215, 255)  # The levels of each channel in the 256-colour palette's cube.
_NEAREST_STEP = bytes(min(range(6), key=lambda step: abs(_CUBE[step] - level)) for level in range(256))
_WHITE, _DARK_GREY = 7, 8
_BRIGHT = 8  # Added to one of the first eight colours, it gives that colour's bright form.


def nearest_of_256(colour: Rgb) -> int:
    """Return the nearest of the cube and greys. A user's theme changes the first sixteen, so they are left out."""
    if max(colour) - min(colour) >= 48:
        # The cube has nothing between 0 and 95, so a dark tint is nearer to a grey. Its hue matters more.
        colour = (_tint(colour[0], colour), _tint(colour[1], colour), _tint(colour[2], colour))
    red, green, blue = _NEAREST_STEP[colour[0]], _NEAREST_STEP[colour[1]], _NEAREST_STEP[colour[2]]
    grey = min(max((sum(colour) // 3 - 3) // 10, 0), 23)
    if _difference(colour, (_CUBE[red], _CUBE[green], _CUBE[blue])) <= _difference(colour, (8 + 10 * grey,) * 3):
        return 16 + 36 * red + 6 * green + blue
    return 232 + grey


def _difference(a: Rgb, b: Rgb) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2


def _tint(level: int, colour: Rgb) -> int:
    """Move one dark channel of a colour to a level of the cube: up if it helps to make the hue, and otherwise to 0."""
    if level >= _CUBE[1]:
        return level
    return _CUBE[1] if level * 3 >= max(colour) * 2 else 0


def foreground_of_16(colour: Rgb) -> int:
    """Return the nearest of the sixteen for text. It is never black, so that nothing dim vanishes."""
    hue = _hue(colour)
    if hue == _WHITE and max(colour) < 128:
        return _DARK_GREY
    return hue + _BRIGHT if max(colour) >= 208 else hue


def background_of_16(colour: Rgb) -> int:
    """Return the nearest of the first eight for a background, or black if it does not stand out."""
    return _hue(colour) if stands_out(colour) else 0


def stands_out(colour: Rgb) -> bool:
    """Return whether a background is strong enough to be a mark, and is not just the light on the floor."""
    return max(colour) >= 112 or max(colour) - min(colour) >= 64


def _hue(colour: Rgb) -> int:
    """Return one of ANSI's first eight colours, in which red, green and blue are a bit each. Greys count as white."""
    return sum(1 << bit for bit, level in enumerate(colour) if level * 3 >= max(colour) * 2)
