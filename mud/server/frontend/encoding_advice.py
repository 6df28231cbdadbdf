"""What players are told about encodings, at the login prompt and in the game."""

from mud.core.errors import Refusal
from mud.link.encodings import ENCODINGS, UTF8, encoding_named

_USUAL_NAMES = ["utf-8", *((others or (name,))[0].lower() for name, others in ENCODINGS.items() if name != UTF8)]
CHOICES = f"The encodings are {', '.join(_USUAL_NAMES)}."


def undecodable_advice(encoding: str, where: str = "") -> str:
    """Return why some input was refused, and what to do. `where` says where the command can be typed, if not here."""
    other = "latin-1" if encoding == UTF8 else "utf-8"
    return (
        f"Your client sent bytes that are not {encoding}, so that was ignored. Set your client to {encoding}, "
        f'or name its encoding{where}, as in "encoding {other}".'
    )


def find_encoding(typed: str) -> str:
    """Return the IANA name of an encoding, or raise a Refusal that lists them."""
    if encoding := encoding_named(typed):
        return encoding
    raise Refusal(f"There is no such encoding. {CHOICES}")
