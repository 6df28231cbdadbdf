"""The Arrival: what one realm leaves with the gateway, for the realm in which a moving player goes on."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from mud.host.input.entries import Line, TypedCommand
from mud.host.player import Player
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

    def notes(self) -> dict[str, str]:
        return {NOTE: json.dumps(self)}

    def greet(self, player: Player) -> None:
        player.frontend.tell([Message(line, "good") for line in self.news])
        for command in self.commands:
            player.queue.add(TypedCommand(command))
        for line in self.lines:
            player.queue.add(Line(line))
