"""The Narrator, which tells a player in line mode what a player with a map would see at a glance."""

from mud.core.component import Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import COMPASS, Cell, steps_between
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.view.descriptions.lists import condition_note, listing
from mud.view.descriptions.surroundings import (
    describe_foes,
    describe_hazards,
    describe_surroundings,
    describe_underfoot,
)
from mud.view.descriptions.threats import describe_threats
from mud.view.knowledge.character import facing
from mud.view.knowledge.stamps import Stamp, things_stamp
from mud.view.messages import Message
from mud.view.view import View

FORGET_FOES_AFTER = 10 * ACTION  # A foe that has been out of sight for longer is announced again.


class Narrator:
    """A record of what one player has been told about the surroundings, so that only changes are told."""

    def __init__(self) -> None:
        self._zone_id: Entity | None = None
        self._cell: Cell = (0, 0)
        self._foes_last_seen: dict[Entity, int] = {}  # The tick at which each was last in sight.
        self._threat_lines: list[Message] = []
        self._foe_lines: list[Message] = []
        self._overlay_names: set[str] = set()  # Of the flames and gases in sight.
        self._finishers: list[str] = []  # The names of the abilities whose combo is ready.
        self._thing_ids: set[Entity] = set()
        self._things_stamp: Stamp = None
        self._stairs: list[Cell] = []

    def news(self, view: View) -> list[Message]:
        """Return what can't wait for a command to end: a new place, foes coming into sight, and blows on their way."""
        if view.place.id != self._zone_id:
            return self._arrive(view)
        if view.place.safe or view.over:
            return []
        lines = self._new_foes(view)
        if (threat_lines := describe_threats(view)) != self._threat_lines:
            self._threat_lines = threat_lines
            lines += threat_lines
        return lines

    def summary(self, view: View, *, answered: bool) -> list[Message]:
        """Return what has changed by the end of a command. A step that nothing has `answered` is itself told of."""
        moved = view.cell != self._cell
        if view.over or (view.place.safe and not moved):
            return []
        lines = self._new_things(view)
        if moved:
            self._cell = view.cell
            lines += describe_underfoot(view, items=False)  # The rules tell of the items.
        lines += self._new_hazards(view)
        lines += self._new_finishers(view)
        if (foe_lines := describe_foes(view)) != self._foe_lines:
            self._foe_lines = foe_lines
            lines += foe_lines
        if moved and not lines and not answered:
            return [Message(f"You go {COMPASS[facing(view)]}.", "faint")]
        return lines

    def _arrive(self, view: View) -> list[Message]:
        """Describe a new place whole, and note all of it as told."""
        self._zone_id, self._cell, self._foes_last_seen = view.place.id, view.cell, {}
        self._new_foes(view)
        self._new_things(view)
        self._threat_lines, self._foe_lines = describe_threats(view), describe_foes(view)
        return describe_surroundings(view)

    def _new_things(self, view: View) -> list[Message]:
        """Tell what a single step has brought into sight. A longer walk reports its own finds."""
        if view.place.safe:
            return []
        new = []
        if (stamp := things_stamp(view)) is not self._things_stamp:
            new = [thing for thing in view.things if thing.id not in self._thing_ids]
            self._things_stamp, self._thing_ids = stamp, {thing.id for thing in view.things}
        old_stairs, self._stairs = self._stairs, view.stairs
        if steps_between(view.cell, self._cell) > 1:
            return []
        found = [(indefinite_name(thing.look), thing.cell) for thing in new]
        found += [(tile.name, cell) for cell in view.stairs if cell not in old_stairs and (tile := view.tile(cell))]
        return listing("You see", [f"{name}, {bearing(view.cell, cell)}" for name, cell in found if cell != view.cell])

    def _new_foes(self, view: View) -> list[Message]:
        if view.place.safe:
            return []
        recent = {foe: tick for foe, tick in self._foes_last_seen.items() if view.now - tick <= FORGET_FOES_AFTER}
        new = [foe for foe in view.foes if foe.id not in recent]
        self._foes_last_seen = recent | dict.fromkeys((foe.id for foe in view.foes), view.now)
        if new and len(new) == len(view.foes):
            self._foe_lines = describe_foes(view)  # This line names them all, so the summary need not.
        entries = [f"{indefinite_name(foe.look)}, {bearing(view.cell, foe.cell)}{condition_note(foe)}" for foe in new]
        return listing("Into sight", entries, "warning")

    def _new_hazards(self, view: View) -> list[Message]:
        old_names, self._overlay_names = self._overlay_names, {overlay.name for overlay in view.overlays}
        return describe_hazards(view, ground=False) if self._overlay_names - old_names else []

    def _new_finishers(self, view: View) -> list[Message]:
        old, self._finishers = self._finishers, [slot.ability.name for slot in view.abilities if slot.combo_ready]
        return [Message(f"You can finish with {name}.", "good") for name in self._finishers if name not in old]
