"""The encodings that a connection can use. One is chosen by the player or by the client, and never guessed."""

import re

UTF8, ASCII = "UTF-8", "US-ASCII"
# By their IANA names, which telnet's CHARSET and Python both know, with what else people call them.
# All but UTF-8 have one byte for each character, and ASCII as their lower half.
ENCODINGS = {
    UTF8: ("unicode",),
    "ISO-8859-1": ("latin-1",),
    "ISO-8859-15": ("latin-9",),
    "windows-1252": ("cp1252",),
    "ISO-8859-2": ("latin-2",),
    "windows-1250": ("cp1250",),
    "windows-1251": ("cp1251",),
    "KOI8-R": (),
    "IBM437": ("cp437",),
    "IBM850": ("cp850",),
    "IBM866": ("cp866",),
}


def encoding_named(typed: str) -> str | None:
    """Return the IANA name of one of the `ENCODINGS`, whatever the case and the punctuation, or None."""
    return next((name for name, others in ENCODINGS.items() if _bare(typed) in map(_bare, (name, *others))), None)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
