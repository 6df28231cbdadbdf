"""Which names a hero may have on a server, where a name must not pass for another or for the game's own words."""

import unicodedata
from collections.abc import Mapping

from mud.core.errors import MudError, Refusal, suggest
from mud.core.text import clean, fold
from mud.view.display.ascii_text import unaccented

SHORTEST, LONGEST = 2, 20
RESERVED = {
    *("admin", "administrator", "builder", "host", "moderator", "server", "staff", "system"),
    *("all", "everyone", "me", "nobody", "self", "someone", "you"),
    *(
        "connect",
        "create",
        "encoding",
        "exit",
        "help",
        "lines",
        "look",
        "mssp-request",
        "new",
        "quit",
        "reader",
        "status",
        "who",
    ),
}
_LOOKALIKE_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK", "CHEROKEE", "ARMENIAN"}


def check_name(typed: str) -> str:
    """Return a name as it will be shown, or raise MudError with the rule that it breaks."""
    name = unicodedata.normalize("NFKC", typed)
    if not SHORTEST <= len(name) <= LONGEST:
        raise MudError(f"A name has {SHORTEST} to {LONGEST} characters.")
    if not name[0].isalpha() or clean(name) != name or not all(map(_allowed, name)):
        raise MudError("A name starts with a letter, and has only letters, digits, hyphens and apostrophes.")
    if len({unicodedata.name(char, "").partition(" ")[0] for char in name} & _LOOKALIKE_SCRIPTS) > 1:
        raise MudError("A name keeps to one alphabet, so that it cannot pass for someone else's.")
    if fold(name) in RESERVED:
        raise MudError(f'"{name}" means something else here. Choose another name.')
    return name


def rename_among(names: Mapping[str, str], old_key: str, new_name: str | None) -> dict[str, str]:
    """Return some names by their keys, with one of them changed if it is there, or left out if it has no new name."""
    renamed = (new_name if key == old_key else name for key, name in names.items())
    return {fold(name): name for name in renamed if name}


def match_name(typed: str, names: Mapping[str, str]) -> str:
    """Return the key of the name that was typed, or that alone starts so. Accents may be left off."""
    wanted = fold(typed)
    matches = [wanted] if wanted in names else [key for key in names if wanted and key.startswith(wanted)]
    matches = matches or [key for key in names if wanted and unaccented(key).startswith(wanted)]
    if len(matches) > 1:
        raise Refusal(f"That could be {names[matches[0]]} or {names[matches[1]]}. Type more of it.")
    if not matches:
        raise Refusal(f'Nobody here is called "{typed[:40]}".{suggest(typed, names.values())}' if typed else "Who?")
    return matches[0]


def _allowed(char: str) -> bool:
    # Unicode counts some invisible characters as letters or marks.
    invisible = any(word in unicodedata.name(char, "") for word in ("FILLER", "VARIATION", "JOINER", "INHERENT"))
    return not invisible and (unicodedata.category(char)[0] in "LM" or char in "0123456789-_'")
