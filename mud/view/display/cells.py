"""A cell of a screen, packed into one integer. It needs no NumPy, so a gateway can read cells in little memory.

From the lowest bit: the character (21 bits), foreground and background (18 bits each, 6 to a channel), then the
attributes.
"""

from collections.abc import Mapping

CHAR_MASK = 2**21 - 1
COLOUR_MASK = 2**18 - 1
FOREGROUND_SHIFT, BACKGROUND_SHIFT = 21, 39
BACKGROUND_MASK = COLOUR_MASK << BACKGROUND_SHIFT
BOLD, REVERSE, UNDERLINE, DIM = (1 << bit for bit in range(57, 61))

FILLER = 0  # The character of the cell that a wide character spills into.
FIRST_CLUSTER = 0x110000  # Codes past Unicode's stand for a letter with its combining marks.
CLUSTER_CODES = 983_017  # Nearly as many codes as are left under CHAR_MASK.

Rgb = tuple[int, int, int]


def rgb(colour: str) -> Rgb:
    """Parse a colour that is written "#rrggbb"."""
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def style(foreground: Rgb, background: Rgb = (0, 0, 0), attributes: int = 0) -> int:
    """Pack all of a cell but its character. `cell & ~CHAR_MASK` gives a cell's style back."""
    return _pack(foreground) << FOREGROUND_SHIFT | _pack(background) << BACKGROUND_SHIFT | attributes


def cell_colours(cell: int) -> tuple[Rgb, Rgb]:
    """Return the foreground and background of a cell or a style."""
    return _unpack(cell >> FOREGROUND_SHIFT), _unpack(cell >> BACKGROUND_SHIFT)


def as_stored(colour: Rgb) -> Rgb:
    """Return a colour as it comes back out of a cell."""
    return _unpack(_pack(colour))


def shaded_background(cell: int) -> int:
    """Return only the background bits of a cell, at half the brightness."""
    low_five_bits = 0b011111_011111_011111  # Of each channel, so that the shift carries nothing into the next.
    return (cell >> 1) & (low_five_bits << BACKGROUND_SHIFT)


def cell_text(cell: int, clusters: Mapping[int, str]) -> str:
    """Return what to print for a cell, which for a filler is nothing. `clusters` is as a Canvas has it."""
    code = cell & CHAR_MASK
    if code == FILLER:
        return ""
    return clusters[code] if code >= FIRST_CLUSTER else chr(code)


def _pack(colour: Rgb) -> int:
    return (colour[0] >> 2) << 12 | (colour[1] >> 2) << 6 | colour[2] >> 2


def _unpack(bits: int) -> Rgb:
    return (bits >> 12 & 63) * 255 // 63, (bits >> 6 & 63) * 255 // 63, (bits & 63) * 255 // 63


BLANK = ord(" ") | style((200, 200, 200))
