"""The pieces that the side panel is made of: bars, headings, statuses and names."""

from functools import lru_cache
from math import ceil

from mud.core.ticks import turns
from mud.rules.perception.sight import Look
from mud.view.display.cells import Rgb, rgb
from mud.view.display.columns import text_width, truncate
from mud.view.messages import capital
from mud.view.screen.drawing.contrast import CLEAR, legible
from mud.view.screen.drawing.text import Span, TextLine, justify, line_width
from mud.view.screen.drawing.theme import BRIGHT, FAINT, GOOD, RULE, SLATE, TEXT, Display, mix, text_style
from mud.view.seen import SeenStatus

HEALTHY: Rgb = (70, 150, 84)
WIDE_GAUGE = 36  # Columns. A gauge at least this wide is not one of a column of them that should line up.


@lru_cache(maxsize=1024)
def panel_style(colour: Rgb | str, display: Display, bold: bool = False) -> int:
    """Return the style for text in a pack's colour, lightened if it would be hard to read on the panel."""
    colour = rgb(colour) if isinstance(colour, str) else colour
    return text_style(legible(colour, SLATE, display.colours), bold=bold)


@lru_cache(maxsize=2048)
def gauge(label: str, figure: str, share: float, colour: Rgb, width: int, display: Display) -> TextLine:
    """Draw a bar that is `share` (0 to 1) full. Its words are on it, or beside it where there are no shades."""
    label = _last_words(label, width - text_width(figure) - (3 if display.has_shades else 1))
    if not display.has_shades:
        longest = width // 4 if label and width < WIDE_GAUGE else width
        size = max(0, min(longest, width - text_width(label + figure) - 2))
        full = ceil(share * size)
        bar = f" {'=' * full}{'-' * (size - full)}" if size >= 3 else ""
        return justify(
            ((label, text_style(TEXT)),), ((figure, text_style(TEXT)), (bar, panel_style(colour, display))), width
        )
    text = "".join(text for text, _ in justify(((f" {label}", 0),), ((f"{figure} ", 0),), width))
    empty = mix(colour, SLATE, 0.82) if display.colours == "true" else (44, 44, 44)
    filled = truncate(text, ceil(share * width))
    fill = mix(colour, SLATE, 0.3)
    return (filled, text_style(legible(BRIGHT, fill, display.colours, CLEAR), fill)), (
        text[len(filled) :],
        text_style(TEXT, empty),
    )


def _last_words(name: str, width: int) -> str:
    """Drop the first words of a name that is too long: "Pikeman" tells more than "Gloam pi.." does."""
    while text_width(name) > width and " " in name:
        name = capital(name.partition(" ")[2])
    return name


@lru_cache(maxsize=64)
def section_heading(title: str, width: int, display: Display) -> TextLine:
    return (f"{title} ", text_style(FAINT)), (display.glyph("─", "-") * (width - len(title) - 1), text_style(RULE))


def flow_spans(words: list[Span], width: int, indent: str = "") -> list[TextLine]:
    """Pack spans into as few lines as they fit in, two spaces apart."""
    lines: list[TextLine] = []
    for text, style in words:
        if lines and line_width(lines[-1]) + text_width(text) + 2 <= width:
            lines[-1] += ((f"  {text}", style),)
        else:
            lines.append(((indent + text, style),))
    return lines


def status_spans(statuses: tuple[SeenStatus, ...], display: Display) -> list[Span]:
    """Return a span for each status, such as "bleeding x2 5t"."""
    spans = []
    for seen in statuses:
        stacks = f" x{seen.stacks}" if seen.stacks > 1 else ""
        text = f"{seen.status.name}{stacks} {turns(seen.ticks_left)}t"
        spans.append((text, panel_style(seen.status.colour, display)))
    return spans


@lru_cache(maxsize=1024)
def name_line(look: Look, width: int, display: Display, note: str = "", note_colour: Rgb = GOOD) -> TextLine:
    """Return a line with something's glyph and name, and a note at its right."""
    glyph = f"{display.glyph(look.symbol, look.glyph)} "
    return justify(
        ((glyph, panel_style(look.colour, display)), (capital(look.name), text_style(TEXT))),
        ((note, text_style(note_colour)),),
        width,
    )
