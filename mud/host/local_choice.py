"""A local player's choice of name, class and seed. The title screen imports this module, so it imports no rule."""

from dataclasses import dataclass
from datetime import UTC, datetime

from mud.core.errors import MudError
from mud.core.text import UNREADABLE, clean

MAX_NAME, MAX_SEED = 20, 100
DAILY = "daily-"  # What a daily seed starts with. The date follows.


@dataclass(frozen=True)
class LocalChoice:
    """The hero to play, and how. The class, the seed and `casual` must agree with a living hero of that name."""

    name: str
    kind: str = ""
    seed: str | None = None
    casual: bool = False
    realtime: bool = False
    wizard: bool = False


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def daily_seed() -> str:
    return DAILY + today()


def checked_name(typed: str) -> str:
    """Return a local hero's name as it will be shown, or raise MudError."""
    name = " ".join(clean(typed).split())
    if UNREADABLE in name:
        raise MudError(
            "That name has a character that could not be read. Set your terminal and locale to agree. "
            "Version 0.1.0 left such characters out, so give an older hero's name without them."
        )
    if not 0 < len(name) <= MAX_NAME:
        raise MudError(f"A hero's name has 1 to {MAX_NAME} characters.")
    return name


def checked_seed(typed: str) -> str:
    if not 0 < len(typed) <= MAX_SEED or clean(typed) != typed:
        raise MudError(f"A seed is a number, or up to {MAX_SEED} characters of plain text.")
    return typed
