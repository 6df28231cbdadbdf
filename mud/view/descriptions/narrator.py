"""What a player who has no map must be told, since it would otherwise be seen at a glance. Nothing is told twice."""

from mud.core.component import Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import COMPASS, Cell, steps_between
from mud.rules.activities.routes import remembered_cells
from mud.rules.perception.memory import Sightings
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.rules.space import Position
from mud.view.descriptions import surroundings
from mud.view.messages import Message
from mud.view.view import View

FORGET_FOES_AFTER = 10 * ACTION  # A foe that has been out of sight for longer is news again.


class Narrator:
    def __init__(self) -> None:
        self._zone: Entity | None = None
        self._cell: Cell = (0, 0)
        self._met: dict[Entity, int] = {}  # When each foe was last in sight.
        self._warnings: list[Message] = []
        self._foes: list[Message] = []
        self._airs: set[str] = set()  # The names of the flames and gases in sight.
        self._offers: list[str] = []
        self._things = Sightings()
        self._stairs: list[Cell] = []

    def news(self, view: View) -> list[Message]:
        """What can't wait: a new place, foes coming into sight, and blows on their way."""
        if view.zone.id != self._zone:
            self._zone, self._cell, self._met = view.zone.id, view.cell, {}
            self._note_foes(view)
            self._note_things(view)
            self._warnings, self._foes = surroundings.describe_threats(view), surroundings.describe_foes(view)
            return surroundings.describe_surroundings(view)
        if view.place.safe or view.over:
            return []
        lines = self._note_foes(view)
        if (warnings := surroundings.describe_threats(view)) != self._warnings:
            self._warnings = warnings
            lines += warnings
        return lines

    def summary(self, view: View, *, answered: bool) -> list[Message]:
        """What has changed by the time that a command is done. A step is told of if nothing else `answered` it."""
        if view.over or (view.place.safe and view.cell == self._cell):
            return []
        lines = self._note_things(view)
        if moved := view.cell != self._cell:
            self._cell = view.cell
            lines += surroundings.describe_underfoot(view, items=False)  # The rules tell of those.
        if (airs := {overlay.name for overlay in view.overlays}) - self._airs:
            lines += surroundings.describe_hazards(view, ground=False)
        self._airs = airs
        offers = [slot.ability.name for slot in view.abilities if slot.combo_ready]
        lines += [Message(f"You can finish with {name}.", "good") for name in offers if name not in self._offers]
        self._offers = offers
        if (foes := surroundings.describe_foes(view)) != self._foes:
            self._foes = foes
            lines += foes
        if moved and not lines and not answered:
            return [Message(f"You go {COMPASS[view.zone.need(view.hero, Position).facing]}.", "faint")]
        return lines

    def _note_things(self, view: View) -> list[Message]:
        """What a single step has brought into sight. A longer walk tells of its own finds."""
        if view.place.safe:
            return []
        old_things, self._things = {thing.entity for thing in self._things.things}, view.zone.need(view.hero, Sightings)
        old_stairs, self._stairs = self._stairs, remembered_cells(view.zone, view.hero, lambda tile: tile.stairs)
        if steps_between(view.cell, self._cell) > 1:
            return []
        found = [(indefinite_name(thing.look), thing.cell) for thing in view.things if thing.id not in old_things]
        found += [(tile.name, cell) for cell in self._stairs if cell not in old_stairs and (tile := view.tile(cell))]
        entries = [f"{name}, {bearing(view.cell, cell)}" for name, cell in found if cell != view.cell]
        return [Message(surroundings.format_list("You see", entries, len(entries)))] if entries else []

    def _note_foes(self, view: View) -> list[Message]:
        if view.place.safe:
            return []
        met = {foe: when for foe, when in self._met.items() if view.now - when <= FORGET_FOES_AFTER}
        fresh = [foe for foe in view.foes if foe.id not in met]
        self._met = met | dict.fromkeys((foe.id for foe in view.foes), view.now)
        entries = [
            f"{indefinite_name(f.look)}, {bearing(view.cell, f.cell)}{surroundings.condition_note(f)}" for f in fresh
        ]
        if len(fresh) == len(view.foes) > 0:
            self._foes = surroundings.describe_foes(view)
        return [Message(surroundings.format_list("Into sight", entries, len(entries)), "warning")] if fresh else []
