"""The pieces that the panel is made of."""

from functools import lru_cache
from math import ceil

from mud.core.ticks import turns
from mud.rules.sight import Look
from mud.view.canvas import Rgb
from mud.view.prose import capital
from mud.view.screen.text import Line, Span, columns, head, length, spread
from mud.view.screen.theme import BRIGHT, FAINT, GOOD, RULE, SLATE, TEXT, Display, ink, mix
from mud.view.view import Ailment

HALE: Rgb = (70, 150, 84)


@lru_cache(maxsize=2048)
def gauge(label: str, figure: str, share: float, colour: Rgb, width: int, display: Display) -> Line:
    """A bar with its words written on it, or beside it where there are no shades."""
    label = _last_words(label, width - columns(figure) - (3 if display.shades else 1))
    if not display.shades:
        size = max(0, min(10, width // 4, width - columns(label + figure) - 2))
        full = ceil(share * size)
        bar = f" {'=' * full}{'-' * (size - full)}" * (size >= 3)
        return spread(((label, ink(TEXT)),), ((figure, ink(TEXT)), (bar, ink(colour))), width)
    text = "".join(text for text, _ in spread(((f" {label}", 0),), ((f"{figure} ", 0),), width))
    empty = mix(colour, SLATE, 0.82) if display.colours == "true" else (44, 44, 44)
    filled = head(text, ceil(share * width))
    return (filled, ink(BRIGHT, mix(colour, SLATE, 0.3))), (text[len(filled) :], ink(TEXT, empty))


def _last_words(name: str, width: int) -> str:
    """Where a name is too long, "Pikeman" tells more than "Gloam pi.." does."""
    while columns(name) > width and " " in name:
        name = capital(name.partition(" ")[2])
    return name


@lru_cache(maxsize=64)
def heading(title: str, width: int, display: Display) -> Line:
    return (f"{title} ", ink(FAINT)), (display.glyph("─", "-") * (width - len(title) - 1), ink(RULE))


def flow(words: list[Span], width: int, indent: str = "") -> list[Line]:
    lines: list[Line] = []
    for text, look in words:
        if lines and length(lines[-1]) + columns(text) + 2 <= width:
            lines[-1] += ((f"  {text}", look),)
        else:
            lines.append(((indent + text, look),))
    return lines


def ailments(ailments: tuple[Ailment, ...]) -> list[Span]:
    return [
        (f"{a.status.name}{f' x{a.stacks}' * (a.stacks > 1)} {turns(a.ticks_left)}t", ink(a.status.colour))
        for a in ailments
    ]


def named(look: Look, width: int, display: Display, note: str = "") -> Line:
    glyph = f"{display.glyph(look.symbol, look.glyph)} "
    return spread(((glyph, ink(look.colour)), (capital(look.name), ink(TEXT))), ((note, ink(GOOD)),), width)
