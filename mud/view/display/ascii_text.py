"""ASCII stand-ins for the game's Unicode text and symbols, for a terminal that has nothing else."""

import unicodedata

_LOOK_ALIKES = {
    "-": "─━═≡–—−",
    "|": "│┃║¡♝",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯╔╗╚╝†✝",
    "#": "█▓▉▊▋▌■╬◊▀▄",
    ":": "▒░∴",
    ".": "·∙▍▎▏",
    "*": "•●◆♦★✦☼",
    "~": "≈",
    "x": "×╳",
    "'": "‘’",
    '"': "“”",
    "<": "←◄◀«‹",
    ">": "→►▶»›▸",
    "^": "↑▲",
    "v": "↓▼",
    "o": "○°",
    "O": "◘ΠΩ",
    "Y": "Ψ",
    "/": "¬",
    "&": "♣♠▣¤",
}
_STAND_INS = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}


def unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def fit_encoding(text: str, encoding: str) -> str:
    """Replace each character that an encoding lacks, as `to_ascii` does."""
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return "".join(char if char.encode(encoding, "ignore") else to_ascii(char) for char in text)
    return text


def to_ascii(text: str) -> str:
    """Replace each character that is not ASCII by one that looks like it, or by "?" if none does."""
    if text.isascii():
        return text
    return "".join(char if char.isascii() else _STAND_INS.get(char, "?") for char in unaccented(text))
