"""Turns a client's bytes into text, and marks those that are not in its encoding."""

import codecs
import re

from mud.link.encodings import UTF8

# Python's "surrogateescape" stands each such byte in the text as a lone surrogate.
UNDECODABLE = re.compile("[\udc80-\udcff]")
# Python reads the gap in the ISO 8859 sets as control characters, which cleaning would drop without a word.
_GAP = {code: 0xDC00 + code for code in range(0x80, 0xA0)}


class TextDecoder:
    """An incremental decoder, whose text matches `UNDECODABLE` wherever a byte had no meaning."""

    def __init__(self, encoding: str = UTF8) -> None:
        self.encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self.may_be_midway = False  # Through a character.

    def decode(self, data: bytes) -> str:
        if data.isascii() and not self.may_be_midway:  # Every encoding has ASCII as its lower half.
            return data.decode()
        self.may_be_midway = not data or not data[-1:].isascii()
        text = self._decoder.decode(data)
        return text if self.encoding == UTF8 else text.translate(_GAP)
