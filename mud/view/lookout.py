"""What a player who has no map must be told, since it would otherwise be seen at a glance. Nothing is told twice."""

from mud.core.component import Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell
from mud.rules.bearings import a_name, bearing
from mud.view import surroundings
from mud.view.prose import Message
from mud.view.view import View

FORGET = 10 * ACTION  # A foe that has been out of sight for longer is news again.


class Lookout:
    def __init__(self) -> None:
        self._zone: Entity | None = None
        self._cell: Cell | None = None
        self._met: dict[Entity, int] = {}  # When each foe was last in sight.
        self._warnings: list[Message] = []
        self._foes: list[Message] = []

    def news(self, view: View) -> list[Message]:
        """What can't wait: a new place, foes coming into sight, and blows on their way."""
        if view.zone.id != self._zone:
            self._zone, self._cell, self._met = view.zone.id, view.cell, {}
            self._note_foes(view)
            self._warnings, self._foes = surroundings.warnings(view), surroundings.foes(view)
            return surroundings.look(view)
        if view.place.safe or view.over:
            return []
        lines = self._note_foes(view)
        if (warnings := surroundings.warnings(view)) != self._warnings:
            self._warnings = warnings
            lines += warnings
        return lines

    def summary(self, view: View) -> list[Message]:
        """What has changed by the time that a command is done."""
        lines = []
        if view.cell != self._cell:
            self._cell = view.cell
            lines += surroundings.underfoot(view, items=False)  # The rules tell of those.
        if (foes := surroundings.foes(view)) != self._foes and not view.over:
            self._foes = foes
            lines += foes
        return lines

    def _note_foes(self, view: View) -> list[Message]:
        if view.place.safe:
            return []
        met = {foe: when for foe, when in self._met.items() if view.now - when <= FORGET}
        fresh = [foe for foe in view.foes if foe.id not in met]
        self._met = met | dict.fromkeys((foe.id for foe in view.foes), view.now)
        entries = [f"{a_name(f.look)}, {bearing(view.cell, f.cell)}{surroundings.condition(f)}" for f in fresh]
        if len(fresh) == len(view.foes) > 0:
            self._foes = surroundings.foes(view)
        return [Message(surroundings.listing("Into sight", entries, len(entries)), "warning")] if fresh else []
