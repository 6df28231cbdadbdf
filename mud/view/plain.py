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


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return "".join(char if char.isascii() else _PLAIN.get(char, "?") for char in letters)
