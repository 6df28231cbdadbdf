"""Messages as the bytes of line mode. Text is cleaned again here, so no message can hold an escape or a line break."""

from functools import lru_cache
from typing import NamedTuple

from mud.core.text import clean
from mud.view.display.ascii_text import to_ascii
from mud.view.messages import Message
from mud.view.screen.drawing.text import text_width, wrap
from mud.view.screen.drawing.theme import ColourDepth

NARROWEST = 20
_TONES = {"faint": b"90", "good": b"32", "bad": b"91", "warning": b"33", "speech": b"36"}


class TextStyle(NamedTuple):
    """How to write for one client."""

    colours: ColourDepth
    utf8: bool
    width: int  # 0 leaves wrapping to the client.


def encode_text(text: str, hand: TextStyle) -> bytes:
    text = clean(text)
    return (text if hand.utf8 else to_ascii(text)).encode()


@lru_cache(1024)
def encode_message(message: Message, hand: TextStyle) -> bytes:
    """Cached, since one message often goes to a crowd."""
    whole = encode_text(message.text, hand).decode()
    lines = wrap(whole, max(hand.width, NARROWEST) - 3) if 0 < hand.width <= text_width(whole) else [whole]
    # The indent keeps the rest of one player's line from passing for the start of another's.
    text = "\r\n  ".join(lines).encode()
    if hand.colours == "none" or message.tone not in _TONES:
        return text + b"\r\n"
    return b"\x1b[%sm%s\x1b[0m\r\n" % (_TONES[message.tone], text)
