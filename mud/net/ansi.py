"""Colours and characters, as near as a given terminal can show them."""

import unicodedata

from mud.net.terminal import Colours
from mud.view.canvas import Rgb

_CUBE = (0, 95, 135, 175, 215, 255)
_LOOK_ALIKES = {
    "-": "─━═–—−",
    "|": "│┃║",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯╔╗╚╝†✝",
    "#": "█▓▉▊▋▌■",
    ":": "▒░∴",
    ".": "·∙▍▎▏",
    "*": "•●◆♦★✦☼",
    "~": "≈",
    "x": "×",
    "'": "‘’",
    '"': "“”",
    "<": "←◄◀«‹",
    ">": "→►▶»›▸",
    "^": "↑▲",
    "v": "↓▼",
    "&": "♣♠",
}
_PLAIN = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return "".join(char if char.isascii() else _PLAIN.get(char, "?") for char in letters)


def foreground(colour: Rgb, colours: Colours) -> str:
    """The SGR parameters that set it; empty for a terminal with no colour."""
    if colours == "16":
        # Never black, so that nothing dim vanishes.
        hue, bright = _hue(colour), max(colour) >= 208
        return "90" if hue == 7 and max(colour) < 128 else str((90 if bright else 30) + hue)
    return _extended(38, colour, colours)


def background(colour: Rgb, colours: Colours) -> str:
    if colours == "16":
        return str(40 + _hue(colour)) if stands_out(colour) else "40"
    return _extended(48, colour, colours)


def stands_out(colour: Rgb) -> bool:
    """Whether a background is a mark, and not just the light on the floor."""
    return max(colour) >= 112 or max(colour) - min(colour) >= 64


def _hue(colour: Rgb) -> int:
    """One of ANSI's eight, in which red, green and blue are a bit each. Greys count as white."""
    return sum(1 << bit for bit, level in enumerate(colour) if level * 3 >= max(colour) * 2)


def _extended(layer: int, colour: Rgb, colours: Colours) -> str:
    if colours == "true":
        return f"{layer};2;{colour[0]};{colour[1]};{colour[2]}"
    return f"{layer};5;{_nearest_of_256(colour)}" if colours == "256" else ""


def _nearest_of_256(colour: Rgb) -> int:
    """Of the cube and the greys. The first sixteen are whatever the user's theme makes them."""
    red, green, blue = (min(range(6), key=lambda step: abs(_CUBE[step] - level)) for level in colour)
    grey = min(max((sum(colour) // 3 - 3) // 10, 0), 23)
    shown = {
        16 + 36 * red + 6 * green + blue: (_CUBE[red], _CUBE[green], _CUBE[blue]),
        232 + grey: (8 + 10 * grey,) * 3,
    }
    return min(shown, key=lambda index: sum((a - b) ** 2 for a, b in zip(shown[index], colour, strict=True)))
