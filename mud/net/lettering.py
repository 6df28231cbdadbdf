"""Messages as the bytes of line mode. Text is cleaned again here, so no message can hold an escape or a line break."""

from functools import lru_cache
from typing import NamedTuple

from mud.core.text import clean
from mud.view.plain import to_ascii
from mud.view.prose import Message
from mud.view.screen.text import columns, wrap
from mud.view.screen.theme import Colours

NARROWEST = 20
_TONES = {"faint": b"90", "good": b"32", "bad": b"91", "warning": b"33", "speech": b"36"}


class Hand(NamedTuple):
    """How to write for one client."""

    colours: Colours
    utf8: bool
    width: int  # 0 leaves wrapping to the client.


def encode(text: str, hand: Hand) -> bytes:
    text = clean(text)
    return (text if hand.utf8 else to_ascii(text)).encode()


@lru_cache(1024)
def spell(message: Message, hand: Hand) -> bytes:
    """Cached, since one message often goes to a crowd."""
    whole = encode(message.text, hand).decode()
    lines = wrap(whole, max(hand.width, NARROWEST) - 3) if 0 < hand.width <= columns(whole) else [whole]
    # The indent keeps the rest of one player's line from passing for the start of another's.
    text = "\r\n  ".join(lines).encode()
    if hand.colours == "none" or message.tone not in _TONES:
        return text + b"\r\n"
    return b"\x1b[%sm%s\x1b[0m\r\n" % (_TONES[message.tone], text)
