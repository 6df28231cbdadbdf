"""What fire and gas share: the `Hazard` definition, and the queries for who and what is in a cell."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.model import Colour, Definition, Glyph, Name, Text
from mud.core.component import Entity
from mud.grid.geometry import STEPS, Cell
from mud.rules.combat.hurtbox import DamageId, DamageType, Hurtbox, after_defences
from mud.rules.effects.base import Effect, apply_effects
from mud.rules.perception.sight import Overlay
from mud.rules.roles import TAGS
from mud.rules.sides import Maker, spared
from mud.rules.space import entities_at
from mud.rules.zone import Zone


class Hazard(Definition):
    """The base of flames and gases: something that lies over a cell and acts on whatever is in it."""

    name: Name
    """As in "killed by NAME"."""
    description: Text = ""
    """Shown when it is examined."""
    glyph: Annotated[str, Field(pattern=r"^[!-~]$")]
    """Its ASCII character."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour
    """The colour of its glyph."""
    background: Colour | None = None
    """The colour of its cells. With none, the ground's shows."""
    effects: tuple[Effect, ...] = ()
    """Applied each turn to whatever is in it."""
    warning: Text = ""
    """Why not to step in, such as "You would burn." With none, no one avoids it."""
    damage: DamageId | None = None
    """Those who are immune to this type of damage do not avoid it."""

    def overlay_at(self, cell: Cell) -> Overlay:
        symbol = self.symbol or self.glyph
        return Overlay(cell, self.name, self.glyph, symbol, self.colour, self.background, self.description)

    def expose(self, zone: Zone, maker: Maker, cell: Cell, effects: Sequence[Effect]) -> None:
        """Apply effects to whatever is in a cell. A death is named for the hazard, and credited to its maker."""
        if victims := [body for body in bodies_at(zone, cell) if not spared(zone, maker, body)]:
            apply_effects(zone, effects, replace(maker, name=self.name), victims, [cell], cell, lingering=True)

    def danger(self, zone: Zone, maker: Maker, entity: Entity) -> str | None:
        """Return the warning against stepping in, or None if this entity has nothing to fear."""
        immune = self.damage and not after_defences(zone, entity, 1, zone.catalog.get(DamageType, self.damage))
        if immune or spared(zone, maker, entity):
            return None
        return self.warning or None


def side_neighbours(zone: Zone, cell: Cell) -> list[Cell]:
    """Return the cells of the map that share a side with this one."""
    (x, y), width, height = cell, zone.ground.width, zone.ground.height
    return [(x + dx, y + dy) for dx, dy in STEPS[:4] if 0 <= x + dx < width and 0 <= y + dy < height]


def bodies_at(zone: Zone, cell: Cell) -> list[Entity]:
    """Return the entities in a cell that can be hurt."""
    return [entity for entity in entities_at(zone, cell) if zone.has(entity, Hurtbox)]


def is_grounded(zone: Zone, entity: Entity) -> bool:
    return not zone.entities.has_tag(entity, TAGS.flying)
