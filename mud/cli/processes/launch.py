"""What a parent and its realm's process say to each other.

After an upgrade the parent is of an older version than its child. So the child's module, its argument, its exit
statuses and these messages are all part of the link, and change only with `LINK_VERSION`.
"""

from dataclasses import field
from pathlib import Path

from mud.link.codec import message
from mud.link.control_messages import DIRECTORY, Hello
from mud.link.settings import Broker
from mud.server.settings import Settings, load_settings

REALM_MODULE = "mud.cli.processes.realm_main"
WANTS_RESTART = 75  # An exit status. 0 is a shutdown, and any other is a failure.


@message("launch")
class Launch:
    """What the host asked for on the command line. The settings file is read afresh at each start."""

    data: Path
    config: Path | None = None
    overrides: dict[str, dict[str, str | int] | str | int] = field(default_factory=dict)  # Of settings, or of tables.
    worlds: tuple[Path, ...] = ()
    plugins: tuple[str, ...] = ()
    load_test: bool = False
    realm: int = DIRECTORY
    private_broker: tuple[str, str] | None = field(default=None, repr=False)  # Its address and its secret.
    verbose: bool = False
    dead_node: str = ""  # Of this realm's last process.

    def read_settings(self) -> Settings:
        settings = load_settings(self.config)
        changed: dict[str, object] = {
            "worlds": [*settings.worlds, *self.worlds],
            "plugins": [*settings.plugins, *self.plugins],
        }
        for name, value in self.overrides.items():
            changed[name] = settings.table(name).model_copy(update=value) if isinstance(value, dict) else value
        if self.private_broker:
            changed["broker"] = Broker(url=self.private_broker[0], token=self.private_broker[1])
        settings = settings.model_copy(update=changed)
        return settings.for_load_test() if self.load_test else settings


@message("realm_ready")
class RealmReady:
    """The realm can take players."""

    hello: Hello
    settings: str  # As JSON. The gateway takes from them what it knows.


@message("realm_failed")
class RealmFailed:
    """The realm is about to exit, for a reason that the host can mend."""

    reason: str


@message("stop_realm")
class StopRealm:
    """The parent is stopping."""
