"""The Arrival: what one realm leaves with the gateway, for the realm in which a moving player goes on."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from mud.host.input.entries import Line, TypedCommand, UrgentCommand
from mud.host.player import Player
from mud.link.interfaces import ClientLink
from mud.link.values import TypedLine
from mud.view.messages import Message

NOTE = "arrival"  # Its name among the notes of a session's claim.


class Arrival(NamedTuple):
    """What to tell a player who has moved, and what they typed ahead."""

    news: list[str]
    commands: list[str]  # Whose aliases have been expanded.
    lines: list[str]

    @classmethod
    def from_notes(cls, notes: Mapping[str, str]) -> "Arrival | None":
        return cls(*json.loads(notes[NOTE])) if NOTE in notes else None

    @classmethod
    def typed_ahead_by(cls, player: Player, client: ClientLink) -> "Arrival":
        """Return an Arrival with no news, and with the commands that a player has waiting."""
        queued, unread = list(player.queue), client.read()
        commands = [each.text for each in queued if isinstance(each, TypedCommand | UrgentCommand)]
        return cls([], commands, [each.text for each in [*queued, *unread] if isinstance(each, Line | TypedLine)])

    def notes(self) -> dict[str, str]:
        return {NOTE: json.dumps(self)}

    def greet(self, player: Player) -> None:
        player.frontend.tell([Message(line, "good") for line in self.news])
        for command in self.commands:
            player.queue.add(TypedCommand(command))
        for line in self.lines:
            player.queue.add(Line(line))
