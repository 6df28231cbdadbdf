"""The View: all that one hero perceives or remembers, at one moment.

It is all that a front end, a line command or the bot is given, and it offers no way back to the zone. Only this module
and those of `mud.view.knowledge` may read `_zone`: ruff's rule SLF001 refuses it anywhere else.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mud.core.component import NOBODY, Command, Entity
from mud.core.lazy import lazy
from mud.grid.geometry import DIRECTIONS, Cell, add, squared_distance, steps_between
from mud.grid.sight import Sight
from mud.rules.abilities.caster import Caster, attack_of, why_unusable
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy, EnergyPart
from mud.rules.abilities.shapes import Bolt
from mud.rules.abilities.stances import can_duck, is_ducking
from mud.rules.abilities.wind_ups import threatens
from mud.rules.activities.travelling import approach
from mud.rules.ai.mind import Mind
from mud.rules.allies.orders import describe_duty
from mud.rules.areas import Floor, Room, floor_of
from mud.rules.combat.health import Health
from mud.rules.combat.hitbox import HitboxPart
from mud.rules.effects.damage import Odds, StrikeEffect
from mud.rules.effects.statuses import Status, active_statuses
from mud.rules.followers import Follower, leader_of
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero
from mud.rules.items.identification import remembered_look
from mud.rules.items.stacks import gold
from mud.rules.kinds import Identity, Kind, part_of
from mud.rules.movement.interact import UsePart, seems_spent
from mud.rules.movement.ways import remembered_ways
from mud.rules.perception.memory import MapMemory, Sighting, Sightings, remembered_things
from mud.rules.perception.sight import Overlay, concealed, field_of_view, look_of, sight_of
from mud.rules.progression.recovery import vigour
from mud.rules.roles import STATS
from mud.rules.rooms import room_at
from mud.rules.sides import are_rivals, hostile
from mud.rules.space import Position, body_at, danger
from mud.rules.states.definition import CombatMachine, MovementMachine
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.terrain.mechanisms import Trap
from mud.rules.tiles import Tile
from mud.rules.turns import Occupied, can_act, creatures_in_sight, in_play
from mud.rules.zone import Zone
from mud.view.disguised_tiles import DisguisedTiles
from mud.view.seen import (
    AbilitySlot,
    KnownThing,
    KnownWay,
    ListedRow,
    Meter,
    SeenCreature,
    SeenStatus,
    SeenWindUp,
)
from mud.view.zone_look import ZoneLook

T = TypeVar("T")


def _is_harmful(kind: Kind) -> bool:
    return bool(kind.part(Trap) or kind.part(HitboxPart))


class View:
    """What one hero knows until the next step. Each part is worked out when it is first asked for."""

    def __init__(self, zone: Zone, hero: Entity, listed: tuple[ListedRow, ...] = ()) -> None:
        self._zone, self.hero = zone, hero
        self.listed = listed  # The last numbered list that the player was shown.
        self.catalog, self.now, self.cell = zone.catalog, zone.now, zone.need(hero, Position).cell
        self.place = zone.cache(ZoneLook).place

    def once(self, work_out: Callable[["View"], T]) -> T:
        """Return `work_out(self)`, which is called only the first time. The caller must not change the result."""
        answers: dict[object, T] = self.__dict__.setdefault("_answers", {})
        if work_out not in answers:
            answers[work_out] = work_out(self)
        return answers[work_out]

    # The hero.

    @property
    def name(self) -> str:
        return self._zone.need(self.hero, Identity).name

    @property
    def kind(self) -> Kind:
        """The hero's class."""
        return self.catalog.get(Kind, self._zone.need(self.hero, Identity).kind)

    @lazy
    def me(self) -> SeenCreature:
        """The hero, as one of the creatures on the map."""
        return self._describe_creature(self.hero)

    @property
    def health(self) -> Health:
        return self._zone.need(self.hero, Health)

    @property
    def energy(self) -> Meter | None:
        """What the hero's abilities draw on, if its class has such a thing."""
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
        """Whether it is the hero's turn to act."""
        return can_act(self._zone, self.hero)

    @property
    def occupied(self) -> Occupied | None:
        """The long activity that the hero is in the middle of, such as exploring or resting."""
        return self._zone.get(self.hero, Occupied)

    @property
    def held(self) -> bool:
        """Whether something keeps the hero from walking."""
        return not stat(self._zone, self.hero, STATS.move_speed)

    @property
    def over(self) -> bool:
        """Whether the hero is dead, or its run has ended."""
        return not in_play(self._zone, self.hero)

    # The ground.

    @lazy
    def sight(self) -> Sight:
        """The cells that the hero can see now."""
        return sight_of(self._zone, self.hero)

    @lazy
    def memory(self) -> NDArray[np.uint8]:
        """The hero's map, indexed [y, x]: 0 where unseen, and otherwise an index into `palette` plus one."""
        cells = self._zone.cache(DisguisedTiles).disguise_memory(self._zone.need(self.hero, MapMemory).cells)
        return np.frombuffer(cells, np.uint8).reshape(self._zone.ground.cells.shape)

    @property
    def size(self) -> tuple[int, int]:
        """The floor's width and height."""
        ground = self._zone.ground
        return ground.width, ground.height

    @lazy
    def palette(self) -> list[Tile]:
        """The tiles that the numbers in `memory` stand for."""
        return list(self._zone.cache(DisguisedTiles).palette())

    def tile(self, cell: Cell) -> Tile | None:
        """Return a cell's tile as the hero last saw it, or None if the hero never has."""
        index = self.memory.item(cell[1], cell[0]) if self._zone.ground.paths.contains(cell) else 0
        return self.palette[index - 1] if index else None

    def remembered_cells(self, wanted: Callable[[Tile], object]) -> list[Cell]:
        """List the cells where the hero remembers a rare sort of tile, such as a door."""
        codes = (code for code, tile in enumerate(self.palette, 1) if wanted(tile))
        memory, width = self.memory.ravel(), self.memory.shape[1]
        return [(i % width, i // width) for code in codes for i in (memory == code).nonzero()[0].tolist()]

    @lazy
    def stairs(self) -> list[Cell]:
        """The cells of all the stairs that the hero remembers."""
        return self.remembered_cells(lambda tile: tile.stairs)

    @lazy
    def ways(self) -> dict[Cell, KnownWay]:
        """The ways out that the hero remembers, by their cells."""
        ways = {}
        for cell, way in remembered_ways(self._zone, self.hero).items():
            tile = self._zone.ground.tile(cell)
            name = f"{tile.name} to {way.floor.name}" if way.end else tile.name
            ways[cell] = KnownWay(name, way.floor, way.destination.address, way.onward, not tile.stairs, way.ends)
        return ways

    @lazy
    def way_cells(self) -> list[Cell]:
        """The cells of `stairs`, even those that lead nowhere, and then of the other `ways`."""
        return [*self.stairs, *(cell for cell, way in self.ways.items() if way.walk_in)]

    def way_name(self, cell: Cell) -> str:
        """Return what to call a remembered cell as a way on: its tile's name and, for a link, where it leads."""
        tile = self.tile(cell)
        return self.ways[cell].name if cell in self.ways else tile.name if tile else ""

    @property
    def floor(self) -> Floor:
        """The floor that the hero is on, as the packs describe it."""
        return floor_of(self._zone)

    @property
    def room(self) -> Room | None:
        """The named part of a drawn area that the hero is in."""
        key = room_at(self._zone, self.cell)
        return self.floor.area.rooms[key] if key else None

    def touching(self, origin: Cell, cell: Cell) -> bool:
        """Return whether two cells are neighbours, and the hero knows that no corner is between them."""
        if steps_between(origin, cell) > 1:
            return False
        if origin[0] == cell[0] or origin[1] == cell[1]:
            return True
        corners = self.tile((origin[0], cell[1])), self.tile((cell[0], origin[1]))
        return all(tile and tile.walkable for tile in corners)

    def is_blocked(self, cell: Cell) -> bool:
        """Return whether the hero can see a solid body in a cell, other than a follower, which always makes way."""
        body = body_at(self._zone, cell) if cell in self.sight else None
        return bool(body and not concealed(self._zone, self.hero, body) and not self._zone.has(body, Follower))

    def danger(self, cell: Cell) -> str | None:
        """Return why the hero would rather not step on a cell, as a sentence, or None if it knows of no reason."""
        if cell in self.sight:
            return danger(self._zone, self.hero, cell)
        tile = self.tile(cell)
        return tile.hazard if tile and tile.hazard else None

    def approach(self, cell: Cell, then: Command, *, beside: bool = True) -> Command:
        """Return a command to walk up to a cell, or onto it, and `then` act. For a hero already there, it is `then`."""
        return approach(self._zone, self.hero, cell, then, beside=beside)

    # What is on the ground.

    @lazy
    def creature_ids(self) -> list[Entity]:
        """The other creatures in sight, in id order."""
        return creatures_in_sight(self._zone, self.hero)

    @lazy
    def creatures(self) -> list[SeenCreature]:
        """The other creatures in sight, nearest first."""
        return self._nearest_first(self.creature_ids)

    @lazy
    def foes(self) -> list[SeenCreature]:
        """The hostile creatures in sight, nearest first. In a crowd of friends it costs far less than `creatures`."""
        return self._nearest_first(each for each in self.creature_ids if hostile(self._zone, self.hero, each))

    @property
    def sees_a_foe(self) -> bool:
        """Whether there are any `foes`. It describes none of them."""
        return any(hostile(self._zone, self.hero, each) for each in self.creature_ids)

    def creature(self, entity: Entity) -> SeenCreature:
        """Return the hero, or a creature in sight. Raises LookupError for any other."""
        self._check_in_sight(entity)
        return self._describe_creature(entity)

    def creature_at(self, cell: Cell) -> Entity:
        """Return the first of `creature_ids` that is in a cell, or NOBODY."""
        positions = self._zone.entities.table(Position)
        return next((creature for creature in self.creature_ids if positions[creature].cell == cell), NOBODY)

    def cell_of(self, entity: Entity) -> Cell:
        """Return `creature(entity).cell`, without working out the rest."""
        self._check_in_sight(entity)
        return self._zone.need(entity, Position).cell

    @lazy
    def things(self) -> list[KnownThing]:
        """The items, fixtures and people that the hero sees or remembers, nearest first."""
        things = map(self._describe_thing, self._zone.need(self.hero, Sightings).things)
        return sorted(things, key=lambda thing: squared_distance(self.cell, thing.cell))

    @lazy
    def harmful_things(self) -> list[KnownThing]:
        """Those of `things` that are harmful, nearest first, found without going over the rest."""
        by_kind = remembered_things(self._zone, self.hero).by_kind
        sightings = (each for kind in by_kind if _is_harmful(self.catalog.get(Kind, kind)) for each in by_kind[kind])
        return sorted(map(self._describe_thing, sightings), key=lambda thing: squared_distance(self.cell, thing.cell))

    def things_at(self, cell: Cell) -> list[KnownThing]:
        """List those of `things` that are in one cell, without going over the rest."""
        here = remembered_things(self._zone, self.hero).by_cell.get(cell, ())
        return [self._describe_thing(sighting) for sighting in here]

    @lazy
    def overlays(self) -> list[Overlay]:
        """The flames, gases and missiles in sight."""
        everywhere = self._zone.cache(ZoneLook).overlays()
        return [each for each in everywhere if each.cell in self.sight] if everywhere else []

    @lazy
    def wind_ups(self) -> list[SeenWindUp]:
        """The heavy blows that are being prepared, and that mark a cell in sight."""
        zone, wind_ups = self._zone, []
        if not zone.entities.table(Casting):
            return []
        for caster in zone.entities.query(Casting):
            casting = zone.need(caster, Casting)
            ability = self.catalog.get(Ability, casting.ability)
            if cells := tuple(cell for cell in casting.cells if cell in self.sight):
                is_threat = threatens(zone, caster, self.hero)
                ticks_left, duckable = casting.until - self.now, can_duck(zone, self.hero, caster)
                wind_ups.append(SeenWindUp(caster, ability.name, cells, ticks_left, is_threat, duckable))
        return wind_ups

    @property
    def can_duck(self) -> bool:
        """Whether blows are about to land on the hero, and it would slip them all by pressing to the wall."""
        coming = [each for each in self.wind_ups if each.threatens and self.cell in each.cells]
        return bool(coming) and all(each.can_duck for each in coming)

    @property
    def is_ducking(self) -> bool:
        return is_ducking(self._zone, self.hero)

    @property
    def wall_side(self) -> str:
        """The direction of a wall beside the hero, for one who can duck."""
        tiles = ((name, self.tile(add(self.cell, step))) for name, step in DIRECTIONS.items())
        return next((name for name, tile in tiles if tile is None or not tile.walkable), "")

    @lazy
    def marked_cells(self) -> frozenset[Cell]:
        """The cells in sight where a wind-up would hit this hero."""
        return frozenset(cell for wind_up in self.wind_ups if wind_up.threatens for cell in wind_up.cells)

    # Fighting.

    @property
    def attack(self) -> Ability:
        """The hero's plain attack."""
        return attack_of(self._zone, self.hero)

    @lazy
    def abilities(self) -> list[AbilitySlot]:
        """The hero's abilities, in the order of their numbers."""
        caster, now, slots = self._zone.need(self.hero, Caster), self.now, []
        for known in caster.known:
            ability = self.catalog.get(Ability, known.ability)
            charges, wait = caster.charges(ability, now), caster.ticks_until_ready(ability, now)
            combo_ready, refusal = caster.combo_ready(ability, now), self.why_unusable(ability)
            slots.append(AbilitySlot(ability, known.rank, charges, wait, combo_ready, refusal))
        return slots

    def knows(self, ability: Ability) -> bool:
        """Return whether an ability is one of `abilities`, without working out how ready each is."""
        known = self._zone.need(self.hero, Caster).known
        return any(self.catalog.get(Ability, each.ability) is ability for each in known)

    def why_unusable(self, ability: Ability, aim: Cell | None = None) -> str | None:
        """Return why the hero can't use an ability now, or None if it can."""
        return why_unusable(self._zone, self.hero, ability.id, aim)

    def is_in_line_of_sight(self, cell: Cell) -> bool:
        """Return whether the hero would see a cell if it were lit. This is for aiming into the dark, and only that."""
        return cell in field_of_view(self._zone, self.hero)

    def reaches(self, ability: Ability, aim: Cell, origin: Cell | None = None) -> bool:
        """Return whether an ability, a scroll or a throw can be aimed at a cell, from `origin` or from the hero."""
        is_known = self.tile(aim) is not None or self.is_in_line_of_sight(aim)
        return is_known and ability.shape.reaches(self._zone, origin or self.cell, aim)

    def covered_cells(self, ability: Ability, aim: Cell) -> list[Cell]:
        """List the cells in sight that an ability would cover, if it were aimed at `aim`."""
        if not self._zone.ground.paths.contains(aim):
            return []
        zone, shape = self._zone, ability.shape
        if isinstance(shape, Bolt):  # It must seem to fly through a hidden creature, or aiming would find one.
            cells = shape.cells_until(zone, self.cell, aim, self.is_blocked)
        else:
            cells = shape.cells(zone, self.cell, aim)
        return [cell for cell in cells if cell in self.sight]

    def odds(self, attacker: Entity, target: Entity) -> Odds | None:
        """Return the odds of a plain attack between the hero and a creature in sight, if that attack is a strike."""
        self._check_in_sight(attacker)
        self._check_in_sight(target)
        if (attacker, target) not in self._odds:
            effects = attack_of(self._zone, attacker).effects if self._zone.has(attacker, Caster) else ()
            strike = next((effect for effect in effects if isinstance(effect, StrikeEffect)), None)
            self._odds[attacker, target] = strike.odds(self._zone, attacker, target) if strike else None
        return self._odds[attacker, target]

    @lazy
    def _odds(self) -> dict[tuple[Entity, Entity], Odds | None]:
        return {}

    @lazy
    def _ids_in_sight(self) -> frozenset[Entity]:
        return frozenset((self.hero, *self.creature_ids))

    def _check_in_sight(self, entity: Entity) -> None:
        if entity not in self._ids_in_sight:
            raise LookupError(f"{self.name} can't see creature {entity}.")

    def _nearest_first(self, entities: Iterable[Entity]) -> list[SeenCreature]:
        creatures = map(self._describe_creature, entities)
        return sorted(creatures, key=lambda creature: squared_distance(self.cell, creature.cell))

    def _describe_creature(self, entity: Entity) -> SeenCreature:
        zone = self._zone
        moving, fighting = traits_of(zone, entity), traits_of(zone, entity, CombatMachine)
        return SeenCreature(
            id=entity,
            look=look_of(zone, self.hero, entity),
            cell=zone.need(entity, Position).cell,
            health=zone.get(entity, Health),
            hostile=hostile(zone, self.hero, entity),
            is_hero=zone.has(entity, PlayerHero),
            boss=part_of(zone, entity, Boss) is not None,
            doing=fighting.label or self._business_of(entity) or moving.label,
            badge=fighting.glyph or moving.glyph,
            unaware=moving.unaware,
            statuses=self._statuses_of(entity),
            leader=leader_of(zone, entity),
        )

    def _business_of(self, entity: Entity) -> str:
        """Return what a follower is about, or "feuding" for a monster that is after a rival. Otherwise return ""."""
        zone = self._zone
        if zone.has(entity, Follower):
            return traits_of(zone, entity).label or describe_duty(zone, entity)
        mind = zone.get(entity, Mind)
        feuds = mind and mind.target and are_rivals(zone, entity, mind.target)
        return "feuding" if feuds and len(zone.need(entity, MovementMachine).stack) == 1 else ""

    def _describe_thing(self, sighting: Sighting) -> KnownThing:
        zone, kind = self._zone, self.catalog.get(Kind, sighting.kind)
        use = kind.part(UsePart)
        prompt = use.prompt if use and not seems_spent(zone, self.hero, sighting) else ""
        in_sight, harmful = sighting.cell in self.sight, _is_harmful(kind)
        look = remembered_look(zone, self.hero, sighting)
        return KnownThing(sighting.entity, look, sighting.cell, kind.section, in_sight, prompt, harmful)

    def _statuses_of(self, entity: Entity) -> tuple[SeenStatus, ...]:
        return tuple(
            SeenStatus(self.catalog.get(Status, active.status), active.until - self.now, active.stacks)
            for active in active_statuses(self._zone, entity)
        )
