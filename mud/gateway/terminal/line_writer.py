"""Encodes the text of line mode. It is cleaned again here, so that no message can hold an escape or a line break."""

from functools import lru_cache

from mud.core.text import clean
from mud.link.values import StyledLine, TextStyle
from mud.view.display.ascii_text import fit_encoding
from mud.view.display.columns import text_width, wrap

NARROWEST = 20
_TONES = {"faint": b"90", "good": b"32", "bad": b"91", "warning": b"33", "speech": b"36"}


@lru_cache(1024)
def encode_text(text: str, style: TextStyle) -> bytes:
    return fit_encoding(clean(text), style.encoding).encode(style.encoding)


@lru_cache(1024)
def encode_line(line: StyledLine, style: TextStyle) -> bytes:
    """Return a line wrapped, coloured and ended. It is cached, since one message often goes to a crowd."""
    text, tone = line
    whole = fit_encoding(clean(text), style.encoding)
    lines = wrap(whole, max(style.width, NARROWEST) - 3) if 0 < style.width <= text_width(whole) else [whole]
    # The indent keeps the rest of one player's line from passing for the start of another's.
    data = "\r\n  ".join(lines).encode(style.encoding)
    if style.colours == "none" or tone not in _TONES:
        return data + b"\r\n"
    return b"\x1b[%sm%s\x1b[0m\r\n" % (_TONES[tone], data)
