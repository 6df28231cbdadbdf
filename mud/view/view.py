"""The View: all that one hero can perceive or remembers, at one moment. Each part is worked out when first asked for.

`zone` and `hero` are for the modules of this package, which take care to show only what the hero knows. Front ends
and the bot use the rest.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mud.core.component import Entity
from mud.grid.geometry import Cell, squared_distance
from mud.grid.sight import Sight
from mud.rules.abilities.caster import Caster, attack_of, why_unusable
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy, EnergyPart
from mud.rules.combat.health import Health
from mud.rules.effects.damage import Odds, StrikeEffect
from mud.rules.effects.statuses import Status, active_statuses
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import UsePart, is_spent
from mud.rules.perception.memory import MapMemory, Sightings, remembered_tiles
from mud.rules.perception.sight import OVERLAYS, Look, Overlay, look_of, sight_of
from mud.rules.sides import hostile, maker_of, may_hit
from mud.rules.space import Position, danger
from mud.rules.states.definition import CombatMachine
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.tiles import Tile
from mud.rules.turns import Occupied, can_act, creatures_in_sight, hostiles_in_sight, in_play
from mud.rules.zone import Zone


@dataclass(frozen=True, slots=True)
class Meter:
    name: str
    current: int
    maximum: int
    colour: str


@dataclass(frozen=True, slots=True)
class SeenStatus:
    status: Status
    ticks_left: int
    stacks: int


@dataclass(frozen=True, slots=True)
class SeenCreature:
    id: Entity
    look: Look
    cell: Cell
    health: Health | None
    hostile: bool
    is_hero: bool
    doing: str  # Such as "asleep", "hunting" or "winding up".
    badge: str | None  # A character that says the same.
    unaware: bool
    statuses: tuple[SeenStatus, ...]


@dataclass(frozen=True, slots=True)
class KnownThing:
    """An item, fixture or person, seen now or remembered."""

    id: Entity
    look: Look
    cell: Cell
    section: str
    in_sight: bool
    prompt: str  # What using it would be; empty if the hero can't.


@dataclass(frozen=True, slots=True)
class SeenWindUp:
    """A wind-up, and those of its cells that can be seen."""

    attacker: Entity
    name: str
    cells: tuple[Cell, ...]
    ticks_left: int
    threatens: bool  # It would hit this hero.


@dataclass(frozen=True, slots=True)
class AbilitySlot:
    """One place on the ability bar."""

    ability: Ability
    rank: int
    charges: int
    wait: int  # Ticks until it has a charge.
    combo_ready: bool  # A finisher whose combo has just been made.
    refusal: str | None


class View:
    def __init__(self, zone: Zone, hero: Entity) -> None:
        self.zone, self.hero = zone, hero
        self.place, self.now = zone.place, zone.now
        self.cell = zone.need(hero, Position).cell

    @property
    def name(self) -> str:
        return self.zone.need(self.hero, Identity).name

    @property
    def kind(self) -> Kind:
        """The hero's class."""
        return self.zone.catalog.get(Kind, self.zone.need(self.hero, Identity).kind)

    @property
    def health(self) -> Health:
        return self.zone.need(self.hero, Health)

    @property
    def energy(self) -> Meter | None:
        energy, part = self.zone.get(self.hero, Energy), self.kind.part(EnergyPart)
        return Meter(part.name, energy.at(self.now), energy.maximum, part.colour) if energy and part else None

    @property
    def ready(self) -> bool:
        return can_act(self.zone, self.hero)

    @property
    def occupied(self) -> Occupied | None:
        return self.zone.get(self.hero, Occupied)

    @property
    def over(self) -> bool:
        """The hero is dead, or its run has ended."""
        return not in_play(self.zone, self.hero)

    @cached_property
    def sight(self) -> Sight:
        return sight_of(self.zone, self.hero)

    @cached_property
    def memory(self) -> NDArray[np.uint8]:
        """Indexed [y, x]: 0 where unseen, and otherwise an index into `palette` plus one."""
        return remembered_tiles(self.zone, self.hero)

    @cached_property
    def recollection(self) -> tuple[MapMemory, Sightings]:
        """What `memory` and `things` are made from. While it is equal, they need not be drawn again."""
        return self.zone.need(self.hero, MapMemory), self.zone.need(self.hero, Sightings)

    @property
    def palette(self) -> list[Tile]:
        return self.zone.ground.tiles

    def tile(self, cell: Cell) -> Tile | None:
        """As it was last seen."""
        index = self.zone.ground.paths.contains(cell) and int(self.memory[cell[1], cell[0]])
        return self.palette[index - 1] if index else None

    def danger(self, cell: Cell) -> str | None:
        if cell in self.sight:
            return danger(self.zone, self.hero, cell)
        tile = self.tile(cell)
        return (tile.hazard or None) if tile else None

    @cached_property
    def me(self) -> SeenCreature:
        return self.creature(self.hero)

    @cached_property
    def creature_ids(self) -> list[Entity]:
        """The other creatures in sight, in id order."""
        return creatures_in_sight(self.zone, self.hero)

    @cached_property
    def creatures(self) -> list[SeenCreature]:
        """The others in sight, nearest first."""
        return sorted(
            map(self.creature, self.creature_ids), key=lambda creature: squared_distance(self.cell, creature.cell)
        )

    @cached_property
    def foes(self) -> list[SeenCreature]:
        """Nearest first. It is asked for often, so a crowd of friends is passed over before any is described."""
        seen = map(self.creature, hostiles_in_sight(self.zone, self.hero))
        return sorted(seen, key=lambda creature: squared_distance(self.cell, creature.cell))

    @cached_property
    def things(self) -> list[KnownThing]:
        """Nearest first."""
        zone, things = self.zone, []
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
        return [o for answer in self.zone.registry.answers(OVERLAYS) for o in answer(self.zone) if o.cell in sight]

    @cached_property
    def wind_ups(self) -> list[SeenWindUp]:
        zone, blows = self.zone, []
        for caster in zone.entities.query(Casting):
            casting = zone.need(caster, Casting)
            ability = zone.catalog.get(Ability, casting.ability)
            if cells := tuple(cell for cell in casting.cells if cell in self.sight):
                threatens = caster != self.hero and may_hit(zone, maker_of(zone, caster), self.hero, ability.hits)
                blows.append(SeenWindUp(caster, ability.name, cells, casting.until - self.now, threatens))
        return blows

    @property
    def held(self) -> bool:
        """Whether the hero can't walk."""
        return not stat(self.zone, self.hero, "move_speed")

    @property
    def attack(self) -> Ability:
        return attack_of(self.zone, self.hero)

    @cached_property
    def abilities(self) -> list[AbilitySlot]:
        caster, now, slots = self.zone.need(self.hero, Caster), self.now, []
        for known in caster.known:
            ability = self.zone.catalog.get(Ability, known.ability)
            charges, wait = caster.charges(ability, now), caster.ticks_until_ready(ability, now)
            slots.append(
                AbilitySlot(
                    ability, known.rank, charges, wait, caster.combo_ready(ability, now), self.why_unusable(ability)
                )
            )
        return slots

    def why_unusable(self, ability: Ability, aim: Cell | None = None) -> str | None:
        return why_unusable(self.zone, self.hero, ability.id, aim)

    def reaches(self, ability: Ability, aim: Cell) -> bool:
        """Whether it can be aimed there, be it a spell, a scroll or something thrown."""
        return self.zone.ground.paths.contains(aim) and ability.shape.reaches(self.zone, self.cell, aim)

    def covered_cells(self, ability: Ability, aim: Cell) -> list[Cell]:
        """The cells in sight that an ability would cover."""
        if not self.zone.ground.paths.contains(aim):
            return []
        return [cell for cell in ability.shape.cells(self.zone, self.cell, aim) if cell in self.sight]

    def odds(self, attacker: Entity, target: Entity) -> Odds | None:
        """Of a plain attack between the hero and a creature in sight."""
        effects = attack_of(self.zone, attacker).effects if self.zone.has(attacker, Caster) else ()
        return next((e.odds(self.zone, attacker, target) for e in effects if isinstance(e, StrikeEffect)), None)

    def creature(self, entity: Entity) -> SeenCreature:
        """The hero, or one of `others`."""
        zone = self.zone
        moving, fighting = traits_of(zone, entity), traits_of(zone, entity, CombatMachine)
        statuses = tuple(
            SeenStatus(zone.catalog.get(Status, each.status), each.until - self.now, each.stacks)
            for each in active_statuses(zone, entity)
        )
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
            statuses=statuses,
        )
