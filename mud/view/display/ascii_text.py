"""Text and pictures that were made in Unicode, for a terminal that has only ASCII."""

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
_PLAIN = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}


def unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char if char.isascii() else _PLAIN.get(char, "?") for char in unaccented(text))
