"""A Matter is a line command for the host: chat, accounts, settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mud.view.verb import Verb

if TYPE_CHECKING:
    from mud.host.player import Player


@dataclass(frozen=True)
class HostCommand(Verb["Player"]):
    """Unlike other verbs, it is run exactly once, and may do things. A command that it returns is sent as it is."""

    urgent: bool = False  # On a server it goes ahead of queued acts.
    whole_line: bool = False  # The rest of the line is its own, and is never split into several commands.
    offered: Callable[["Player"], bool] = lambda player: True
