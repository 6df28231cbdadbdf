"""The View: all that one hero can perceive or remembers, at one moment. Each part is worked out when first asked for.

`zone` and `hero` are for the modules of this package, which take care to show only what the hero knows. Front ends
and the bot use the rest.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mud.core.component import Command, Entity
from mud.grid.geometry import Cell, squared_distance
from mud.grid.sight import Sight
from mud.rules.abilities.caster import Caster, attack_of, why_unusable
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy, EnergyPart
from mud.rules.activities.routes import remembered_cells
from mud.rules.activities.travelling import approach
from mud.rules.combat.health import Health
from mud.rules.effects.damage import Odds, StrikeEffect
from mud.rules.effects.statuses import Status, active_statuses
from mud.rules.heroes import PlayerHero
from mud.rules.items.stacks import gold
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import UsePart, is_spent
from mud.rules.perception.memory import MapMemory, Sightings, remembered_tiles
from mud.rules.perception.sight import OVERLAYS, Overlay, look_of, sight_of
from mud.rules.progression.recovery import vigour
from mud.rules.sides import hostile, maker_of, may_hit
from mud.rules.space import Position, danger, touching
from mud.rules.states.definition import CombatMachine
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.tiles import Tile
from mud.rules.turns import Occupied, can_act, creatures_in_sight, hostiles_in_sight, in_play
from mud.rules.zone import Zone
from mud.view.seen import AbilitySlot, KnownThing, Meter, SeenCreature, SeenStatus, SeenWindUp


class View:
    def __init__(self, zone: Zone, hero: Entity) -> None:
        self._zone, self.hero = zone, hero
        self.zone, self.catalog = zone, zone.catalog
        self.place, self.now = zone.place, zone.now
        self.cell = zone.need(hero, Position).cell

    @property
    def name(self) -> str:
        return self._zone.need(self.hero, Identity).name

    @property
    def kind(self) -> Kind:
        """The hero's class."""
        return self._zone.catalog.get(Kind, self._zone.need(self.hero, Identity).kind)

    @property
    def health(self) -> Health:
        return self._zone.need(self.hero, Health)

    @property
    def energy(self) -> Meter | None:
        energy, part = self._zone.get(self.hero, Energy), self.kind.part(EnergyPart)
        return Meter(part.name, energy.at(self.now), energy.maximum, part.colour) if energy and part else None

    @property
    def gold(self) -> int:
        return gold(self._zone, self.hero)

    @property
    def vigour(self) -> int:
        """The health that resting can still bring back."""
        return vigour(self._zone, self.hero)

    @property
    def statuses(self) -> tuple[SeenStatus, ...]:
        return self._statuses_of(self.hero)

    @property
    def ready(self) -> bool:
        return can_act(self._zone, self.hero)

    @property
    def occupied(self) -> Occupied | None:
        return self._zone.get(self.hero, Occupied)

    @property
    def over(self) -> bool:
        """The hero is dead, or its run has ended."""
        return not in_play(self._zone, self.hero)

    @cached_property
    def sight(self) -> Sight:
        return sight_of(self._zone, self.hero)

    @cached_property
    def memory(self) -> NDArray[np.uint8]:
        """Indexed [y, x]: 0 where unseen, and otherwise an index into `palette` plus one."""
        return remembered_tiles(self._zone, self.hero)

    @cached_property
    def recollection(self) -> tuple[MapMemory, Sightings]:
        """What `memory` and `things` are made from. While it is equal, they need not be drawn again."""
        return self._zone.need(self.hero, MapMemory), self._zone.need(self.hero, Sightings)

    @property
    def palette(self) -> list[Tile]:
        return self._zone.ground.tiles

    def tile(self, cell: Cell) -> Tile | None:
        """As it was last seen."""
        index = self._zone.ground.paths.contains(cell) and int(self.memory[cell[1], cell[0]])
        return self.palette[index - 1] if index else None

    def remembered_cells(self, wanted: Callable[[Tile], object]) -> list[Cell]:
        """List the cells where the hero remembers a rare sort of tile, such as a door."""
        return remembered_cells(self._zone, self.hero, wanted)

    @cached_property
    def stairs(self) -> list[Cell]:
        """The cells of all the stairs that the hero remembers."""
        return self.remembered_cells(lambda tile: tile.stairs)

    def touching(self, origin: Cell, cell: Cell) -> bool:
        """Return whether two known cells are neighbours, with no corner between them."""
        return touching(self._zone, origin, cell)

    def approach(self, cell: Cell, then: Command, *, beside: bool = True) -> Command:
        """Return the command that walks up to a cell (or onto it) and `then` does something. Already there: `then`."""
        return approach(self._zone, self.hero, cell, then, beside=beside)

    def danger(self, cell: Cell) -> str | None:
        if cell in self.sight:
            return danger(self._zone, self.hero, cell)
        tile = self.tile(cell)
        return (tile.hazard or None) if tile else None

    @cached_property
    def me(self) -> SeenCreature:
        return self.creature(self.hero)

    @cached_property
    def creature_ids(self) -> list[Entity]:
        """The other creatures in sight, in id order."""
        return creatures_in_sight(self._zone, self.hero)

    @cached_property
    def creatures(self) -> list[SeenCreature]:
        """The others in sight, nearest first."""
        return sorted(
            map(self.creature, self.creature_ids), key=lambda creature: squared_distance(self.cell, creature.cell)
        )

    @cached_property
    def foes(self) -> list[SeenCreature]:
        """Nearest first. It is asked for often, so a crowd of friends is passed over before any is described."""
        seen = map(self.creature, hostiles_in_sight(self._zone, self.hero))
        return sorted(seen, key=lambda creature: squared_distance(self.cell, creature.cell))

    @cached_property
    def things(self) -> list[KnownThing]:
        """Nearest first."""
        zone, things = self._zone, []
        for each in zone.need(self.hero, Sightings).things:
            kind = zone.catalog.get(Kind, each.kind)
            use = kind.part(UsePart)
            prompt = use.prompt if use and not is_spent(zone, self.hero, each.entity) else ""
            look = look_of(zone, self.hero, each.entity, each.kind)
            things.append(KnownThing(each.entity, look, each.cell, kind.section, each.cell in self.sight, prompt))
        return sorted(things, key=lambda thing: squared_distance(self.cell, thing.cell))

    @cached_property
    def overlays(self) -> list[Overlay]:
        sight = self.sight
        return [o for answer in self._zone.registry.answers(OVERLAYS) for o in answer(self._zone) if o.cell in sight]

    @cached_property
    def wind_ups(self) -> list[SeenWindUp]:
        zone, blows = self._zone, []
        for caster in zone.entities.query(Casting):
            casting = zone.need(caster, Casting)
            ability = zone.catalog.get(Ability, casting.ability)
            if cells := tuple(cell for cell in casting.cells if cell in self.sight):
                threatens = caster != self.hero and may_hit(zone, maker_of(zone, caster), self.hero, ability.hits)
                blows.append(SeenWindUp(caster, ability.name, cells, casting.until - self.now, threatens))
        return blows

    @cached_property
    def marked_cells(self) -> frozenset[Cell]:
        """The cells in sight where a wind-up would hit this hero."""
        return frozenset(cell for wind_up in self.wind_ups if wind_up.threatens for cell in wind_up.cells)

    @property
    def held(self) -> bool:
        """Whether the hero can't walk."""
        return not stat(self._zone, self.hero, "move_speed")

    @property
    def attack(self) -> Ability:
        return attack_of(self._zone, self.hero)

    @cached_property
    def abilities(self) -> list[AbilitySlot]:
        caster, now, slots = self._zone.need(self.hero, Caster), self.now, []
        for known in caster.known:
            ability = self._zone.catalog.get(Ability, known.ability)
            charges, wait = caster.charges(ability, now), caster.ticks_until_ready(ability, now)
            slots.append(
                AbilitySlot(
                    ability, known.rank, charges, wait, caster.combo_ready(ability, now), self.why_unusable(ability)
                )
            )
        return slots

    def why_unusable(self, ability: Ability, aim: Cell | None = None) -> str | None:
        return why_unusable(self._zone, self.hero, ability.id, aim)

    def reaches(self, ability: Ability, aim: Cell) -> bool:
        """Whether it can be aimed there, be it a spell, a scroll or something thrown."""
        return self._zone.ground.paths.contains(aim) and ability.shape.reaches(self._zone, self.cell, aim)

    def covered_cells(self, ability: Ability, aim: Cell) -> list[Cell]:
        """The cells in sight that an ability would cover."""
        if not self._zone.ground.paths.contains(aim):
            return []
        return [cell for cell in ability.shape.cells(self._zone, self.cell, aim) if cell in self.sight]

    def odds(self, attacker: Entity, target: Entity) -> Odds | None:
        """Of a plain attack between the hero and a creature in sight."""
        effects = attack_of(self._zone, attacker).effects if self._zone.has(attacker, Caster) else ()
        return next((e.odds(self._zone, attacker, target) for e in effects if isinstance(e, StrikeEffect)), None)

    def creature(self, entity: Entity) -> SeenCreature:
        """The hero, or one of `others`."""
        zone = self._zone
        moving, fighting = traits_of(zone, entity), traits_of(zone, entity, CombatMachine)
        return SeenCreature(
            id=entity,
            look=look_of(zone, self.hero, entity),
            cell=zone.need(entity, Position).cell,
            health=zone.get(entity, Health),
            hostile=hostile(zone, self.hero, entity),
            is_hero=zone.has(entity, PlayerHero),
            doing=fighting.label or moving.label,
            badge=fighting.glyph or moving.glyph,
            unaware=moving.unaware,
            statuses=self._statuses_of(entity),
        )

    def _statuses_of(self, entity: Entity) -> tuple[SeenStatus, ...]:
        return tuple(
            SeenStatus(self.catalog.get(Status, active.status), active.until - self.now, active.stacks)
            for active in active_statuses(self._zone, entity)
        )
