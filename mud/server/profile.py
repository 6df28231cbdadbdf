"""What an account remembers about how its owner likes to play."""

import logging
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ValidationError

from mud.core.errors import MudError
from mud.core.text import fold
from mud.view.screen.drawing.theme import ColourDepth

if TYPE_CHECKING:
    from mud.server.server import Server

log = logging.getLogger(__name__)


class ProfileRecord(BaseModel, frozen=True):
    kind: str = ""  # The class, kept in case the link drops before the hero is made.
    mode: Literal["auto", "screen", "lines"] = "auto"
    screen_client: str = ""  # A MUD client in which the full screen was asked for. Others cannot draw it.
    colours: ColourDepth | None = None
    utf8: bool | None = None
    shelves: dict[str, dict[str, Any]] = {}  # What each face keeps, such as keys and aliases.


class Profile:
    def __init__(self, server: "Server", name: str, choices: ProfileRecord | None) -> None:
        self._commons, self._key = server.chat, fold(name)
        self.is_new = choices is None
        self.choices = choices or ProfileRecord()

    @classmethod
    async def load(cls, server: "Server", name: str) -> "Profile":
        try:
            record = await server.accounts.records.get("profiles", fold(name))
            return cls(server, name, None if record is None else ProfileRecord.model_validate(record))
        except (MudError, ValidationError) as error:
            log.warning("The profile of %s can't be read, so the defaults are used: %r", name, error)
            return cls(server, name, ProfileRecord())

    def choose(self, **fields: object) -> None:
        self.choices = self.choices.model_copy(update=fields)
        self._commons.save_record("profiles", self._key, self.choices.model_dump())


class ProfileSection:
    """One face's part of a profile."""

    def __init__(self, profile: Profile, name: str) -> None:
        self._profile, self._name = profile, name

    def load(self) -> dict[str, Any]:
        return dict(self._profile.choices.shelves.get(self._name, {}))

    def save(self, preferences: dict[str, Any]) -> None:
        self._profile.choose(shelves=self._profile.choices.shelves | {self._name: preferences})
