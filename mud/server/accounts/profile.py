"""What an account remembers about how its owner likes to play."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from mud.core.errors import MudError, Unreachable
from mud.core.text import fold
from mud.view.screen.drawing.theme import ColourDepth

log = logging.getLogger(__name__)

LoadRecord = Callable[[str, str], Awaitable[Any]]  # Reads by section and key, what is not yet written included.
SaveRecord = Callable[[str, str, object], None]  # Writes a section, key and value in the background.


class ProfileRecord(BaseModel, frozen=True):
    """The saved form of a profile. Its field names are in saves, and must not change."""

    kind: str = ""  # The class, kept in case the connection drops before the hero is made.
    has_logged_in: bool = True  # The page's form saves a profile, with the class, before the first login.
    mode: Literal["auto", "screen", "lines"] = "auto"
    screen_client: str = ""  # A MUD client in which the full screen was asked for. Others cannot draw it.
    colours: ColourDepth | None = None
    utf8: bool | None = None
    encoding: str = ""
    encoding_client: str = ""  # The client for which it was chosen. Another may well use another.
    shelves: dict[str, dict[str, Any]] = {}  # What each front end keeps, such as keys and aliases.


class Profile:
    """One account's choices, which are saved whenever they change."""

    def __init__(self, name: str, choices: ProfileRecord | None, save: SaveRecord) -> None:
        self._key, self._save = fold(name), save
        self.is_new = choices is None or not choices.has_logged_in  # The account has never entered the game.
        self.choices = choices or ProfileRecord()

    @classmethod
    async def load(cls, load: LoadRecord, name: str, save: SaveRecord) -> "Profile":
        try:
            record = await load("profiles", fold(name))
            return cls(name, None if record is None else ProfileRecord.model_validate(record), save)
        except Unreachable:
            raise  # The defaults would later be saved over the real profile.
        except (MudError, ValidationError) as error:
            log.warning("The profile of %s can't be read, so the defaults are used: %r", name, error)
            return cls(name, ProfileRecord(), save)

    def choose(self, **fields: object) -> None:
        """Change some fields of the record, and save it."""
        self.choices = self.choices.model_copy(update=fields)
        self._save("profiles", self._key, self.choices.model_dump())


class ProfileSection:
    """The part of a profile in which one front end keeps its preferences."""

    def __init__(self, profile: Profile, name: str) -> None:
        self._profile, self._name = profile, name

    def load(self) -> dict[str, Any]:
        return dict(self._profile.choices.shelves.get(self._name, {}))

    def save(self, preferences: dict[str, Any]) -> None:
        self._profile.choose(shelves=self._profile.choices.shelves | {self._name: preferences})
