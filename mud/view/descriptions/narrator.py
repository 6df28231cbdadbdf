"""The Narrator, which tells a player in line mode what a player with a map would see at a glance."""

from collections.abc import Iterable

from mud.core.component import Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import COMPASS, Cell
from mud.rules.areas import Room
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.view.descriptions.ground import describe_patches, ground_underfoot, harmless_ground, hazards, sides_with
from mud.view.descriptions.lists import listing
from mud.view.descriptions.rooms import describe_room
from mud.view.descriptions.surroundings import (
    describe_foes,
    describe_surroundings,
    describe_underfoot,
    locate_foe,
)
from mud.view.descriptions.threats import describe_threats
from mud.view.knowledge.character import facing
from mud.view.knowledge.ground import GroundInSight
from mud.view.knowledge.stamps import Stamp, things_stamp
from mud.view.messages import Message
from mud.view.view import View

FORGET_AFTER = 10 * ACTION  # A foe or a sort of ground that has been out of sight for longer is announced again.


class Narrator:
    """A record of what one player has been told about the surroundings, so that only changes are told."""

    def __init__(self) -> None:
        self._zone_id: Entity | None = None
        self._cell: Cell = (0, 0)
        self._foes_last_seen: dict[Entity, int] = {}  # The tick at which each was last in sight.
        self._threat_lines: list[Message] = []
        self._foe_lines: list[Message] = []
        self._underfoot = ""  # The notable ground in the hero's cell.
        self._ground_last_seen: dict[str, int] = {}  # By the name of each sort of ground, flame, gas or trap.
        self._ground_beside: dict[str, list[str]] = {}  # The sides of the hero on which each sort lay.
        self._finishers: list[str] = []  # The names of the abilities whose combo is ready.
        self._thing_ids: set[Entity] = set()
        self._things_stamp: Stamp = None
        self._stairs: list[Cell] = []
        self._room: Room | None = None

    def news(self, view: View, told: Iterable[str] = ()) -> list[Message]:
        """Return what can't wait for a command to end: a new place, foes coming into sight, and blows on their way."""
        if view.place.id != self._zone_id:
            # What this command has `told` of a place, such as its rule on entry, need not be heard twice.
            heard = {line.text for line in describe_room(view)[1:]}.intersection(told)
            return [line for line in self._arrive(view) if line.text not in heard]
        if view.place.safe or view.over:
            return []
        lines = self._new_foes(view)
        if (threat_lines := describe_threats(view)) != self._threat_lines:
            self._threat_lines = threat_lines
            lines += threat_lines
        return lines

    def summary(self, view: View, told: str) -> list[Message]:
        """Return what has changed by the end of a command, beyond what the player was `told` while it ran."""
        moved = view.cell != self._cell
        if view.over or (view.place.safe and not moved):
            return []
        lines = self._new_room(view) + self._new_things(view, told)
        lines += self._new_footing(view, moved=moved)
        self._cell = view.cell
        lines += self._new_ground(view)
        lines += self._new_finishers(view)
        if (foe_lines := describe_foes(view)) != self._foe_lines:
            self._foe_lines = foe_lines
            lines += foe_lines
        if moved and not lines and not told:
            return [Message(f"You go {COMPASS[facing(view)]}.", "faint")]
        return lines

    def _arrive(self, view: View) -> list[Message]:
        """Describe a new place whole, and note all of it as told."""
        self._zone_id, self._cell, self._foes_last_seen = view.place.id, view.cell, {}
        self._room = view.room
        self._new_foes(view)
        self._new_things(view, "")
        self._underfoot, self._ground_last_seen = ground_underfoot(view), {}
        self._new_ground(view)
        self._threat_lines, self._foe_lines = describe_threats(view), describe_foes(view)
        return describe_surroundings(view)

    def _new_room(self, view: View) -> list[Message]:
        """Describe a room that the hero has come into. Those that a long walk only passed through are left out."""
        old, self._room = self._room, view.room
        return describe_room(view) if self._room != old else []

    def _new_things(self, view: View, told: str) -> list[Message]:
        """Tell of the things and stairs that a step or a walk has found, unless the walk has named them itself."""
        if view.place.safe:
            return []
        new = []
        if (stamp := things_stamp(view)) is not self._things_stamp:
            new = [thing for thing in view.things if thing.id not in self._thing_ids]
            self._things_stamp, self._thing_ids = stamp, {thing.id for thing in view.things}
        old_stairs, self._stairs = self._stairs, view.way_cells
        new = [thing for thing in new if not (thing.harmful and thing.in_sight)]  # Traps are told of with the ground.
        found = [(indefinite_name(thing.look), thing.cell) for thing in new]
        found += [(view.way_name(cell), cell) for cell in view.way_cells if cell not in old_stairs]
        untold = [(name, cell) for name, cell in found if cell != view.cell and name.partition(" to ")[0] not in told]
        return listing("You see", [f"{name}, {bearing(view.cell, cell)}" for name, cell in untold])

    def _new_foes(self, view: View) -> list[Message]:
        if view.place.safe:
            return []
        recent = {foe: tick for foe, tick in self._foes_last_seen.items() if view.now - tick <= FORGET_AFTER}
        new = [foe for foe in view.foes if foe.id not in recent]
        self._foes_last_seen = recent | dict.fromkeys((foe.id for foe in view.foes), view.now)
        if new and len(new) == len(view.foes):
            self._foe_lines = describe_foes(view)  # This line names them all, so the summary need not.
        entries = [f"{indefinite_name(foe.look)}, {locate_foe(view, foe)}" for foe in new]
        return listing("Into sight", entries, "warning")

    def _new_footing(self, view: View, *, moved: bool) -> list[Message]:
        """Tell what is in a cell that the hero has come to. Its ground is named only when that has changed."""
        old, self._underfoot = self._underfoot, "" if view.place.safe else ground_underfoot(view)
        changed = old != self._underfoot
        if not moved and not changed:
            return []
        lines = describe_underfoot(view, items=False, ground=changed)  # The rules tell of the items.
        if changed and not self._underfoot and not lines and (tile := view.tile(view.cell)):
            return listing("Here", [tile.name])
        return lines

    def _new_ground(self, view: View) -> list[Message]:
        """Tell of ground that has come into sight or alongside. A hazard is told of whenever it is on a new side."""
        if view.place.safe:
            return []
        found = [*hazards(view), *harmless_ground(view)]
        recent = {name: tick for name, tick in self._ground_last_seen.items() if view.now - tick <= FORGET_AFTER}
        known = {*recent, *self._ground_beside}
        old_sides, self._ground_beside = (
            self._ground_beside,
            {each.name: sides_with(view, each.cells) for each in found},
        )
        self._ground_last_seen = recent | dict.fromkeys(self._ground_beside, view.now)

        def is_news(patch: GroundInSight) -> bool:
            sides, sides_before = self._ground_beside[patch.name], old_sides.get(patch.name, [])
            if patch.name not in known:
                return True
            return bool(set(sides) - set(sides_before)) if patch.harmful else bool(sides) and not sides_before

        return describe_patches(view, filter(is_news, found))

    def _new_finishers(self, view: View) -> list[Message]:
        # A hero who has yet to recover from its last act can use nothing, which is no reason to keep quiet.
        usable = (slot for slot in view.abilities if slot.combo_ready and not (slot.refusal and view.ready))
        old, self._finishers = self._finishers, [slot.ability.name for slot in usable]
        return [Message(f"You can finish with {name}.", "good") for name in self._finishers if name not in old]
