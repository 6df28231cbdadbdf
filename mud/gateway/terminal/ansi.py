"""Turns a colour into the ANSI codes for the nearest one that a terminal can show."""

from functools import lru_cache

from mud.view.display.cells import Rgb
from mud.view.display.colours import background_of_16, foreground_of_16, nearest_of_256
from mud.view.screen.drawing.theme import ColourDepth


@lru_cache(4096)  # Few colours make very many styles.
def foreground(colour: Rgb, colours: ColourDepth) -> str:
    """Return the SGR parameters that set the colour of text, or "" for a terminal with no colour."""
    if colours == "16":
        index = foreground_of_16(colour)
        return str(30 + index if index < 8 else 82 + index)
    return _extended(38, colour, colours)


@lru_cache(4096)
def background(colour: Rgb, colours: ColourDepth) -> str:
    if colours == "16":
        return str(40 + background_of_16(colour))
    return _extended(48, colour, colours)


def _extended(layer: int, colour: Rgb, colours: ColourDepth) -> str:
    if colours == "true":
        return f"{layer};2;{colour[0]};{colour[1]};{colour[2]}"
    return f"{layer};5;{nearest_of_256(colour)}" if colours == "256" else ""
