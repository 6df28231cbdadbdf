"""A server's settings: one TOML file, in which everything is optional. docs/hosting.md describes each."""

from pathlib import Path
from typing import Annotated, Self, TypeVar, get_args

from pydantic import AfterValidator, Field

from mud.content.model import HelpText, Name
from mud.content.validation import read_model
from mud.core.errors import MudError
from mud.core.text import clean
from mud.link.limits import UNLIMITED, ConnectionLimits, Count
from mud.link.settings import Broker, GatewaySettings, SettingsSection, is_loopback

S = TypeVar("S", bound=SettingsSection)
OneLine = Annotated[str, Field(max_length=200), AfterValidator(clean)]


class Limits(ConnectionLimits):
    """`[limits]`: the gateway's limits, and those that the server enforces itself."""

    new_accounts_per_hour: Count = 500
    new_accounts_per_address_per_hour: Count = 20
    chat_per_second: Count = 3
    delves: Count = 200
    letters_per_hour: Count = 60
    notices_per_hour: Count = 20
    reports_per_hour: Count = 10


class Backups(SettingsSection):
    """`[backups]`: how often the save is copied, and how many copies are kept."""

    hours: Annotated[float, Field(gt=0, le=8760)] = 6
    keep: Annotated[int, Field(ge=0, le=1000)] = 12


class SoloSettings(SettingsSection):
    """`[solo]`: the classic runs that the server hosts."""

    open_runs: Annotated[int, Field(ge=0, le=10_000)] = 100  # In memory at once. With 0, none is offered.
    idle_seconds: Annotated[float, Field(gt=0, le=86_400)] = 30  # Without input, after which a run leaves memory.
    storage_mb: Annotated[float, Field(gt=0, le=10_000_000)] = 1000  # For the files of finished runs.
    saves_mb: Annotated[float, Field(gt=0, le=10_000_000)] = 5000  # For the saves of runs under way.
    new_runs_per_hour: Count = 60  # For each player.


class Settings(GatewaySettings):
    """The whole of a server's settings file."""

    name: OneLine | None = None  # By default it is the game's title.
    welcome: Annotated[str, Field(max_length=4000)] = ""
    contact: OneLine = ""
    sounds_url: Annotated[
        str, Field(pattern=r"^(https?://\S+/)?$", max_length=200, examples=["https://example.org/sounds/"])
    ] = ""
    seed: int | str | None = None
    worlds: list[Path] = Field(default_factory=list)
    plugins: list[str] = Field(default_factory=list)
    registration: bool = True
    durable: bool = False
    record_mb: Annotated[int, Field(ge=0, le=100_000)] = 0
    comfortable_players: Count = 50  # Newcomers go to the next realm once one has so many.
    help: Annotated[dict[Name, HelpText], Field(max_length=200)] = Field(default_factory=dict)
    limits: Limits = Field(default_factory=Limits)
    backups: Backups = Field(default_factory=Backups)
    solo: SoloSettings = Field(default_factory=SoloSettings)
    broker: Broker = Field(default_factory=Broker)

    def table(self, name: str) -> SettingsSection:
        """Return one of the tables, or its defaults if it is off."""
        kind = type(self).model_fields[name].annotation
        table: SettingsSection = getattr(self, name) or get_args(kind)[0]()
        return table

    def for_load_test(self) -> Self:
        """Return these settings without the limits that would stop a crowd of clients at one address."""
        for host in (self.host, self.web and self.web.host):
            if host and not is_loopback(host):
                raise MudError(f"--load-test turns the server's defences off, so it refuses {host}. Use 127.0.0.1.")
        lifted = {name: UNLIMITED for name in Limits.model_fields if "_per_" in name or name == "connections"}
        return self.model_copy(update={"limits": self.limits.model_copy(update=lifted)})


def realm_folder(data: Path, realm: int) -> Path:
    """Return the data folder of one of the realms that `mud serve --realms` runs."""
    return data if realm == 1 else data / "realms" / str(realm)


def load_settings(path: Path | None) -> Settings:
    """Read a settings file, or return the defaults. Paths in the file are taken from its own folder."""
    if path is None:
        return Settings()
    return _with_paths_from(path.parent, read_model(path, Settings))


def _with_paths_from(folder: Path, section: S) -> S:
    def resolved(value: object) -> object:
        if isinstance(value, SettingsSection):
            return _with_paths_from(folder, value)
        if isinstance(value, list):
            return [resolved(each) for each in value]
        return folder / value.expanduser() if isinstance(value, Path) else value

    return section.model_copy(update={name: resolved(value) for name, value in section})
