"""Secret doors and hidden traps. There is no command to search: a hero notices them by passing near."""

from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity, Percent
from mud.core.events import Audience, event
from mud.core.registry import Registry
from mud.grid.geometry import MAX_SIDE, Cell, steps_between
from mud.rules.effects.base import Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import part_of
from mud.rules.perception.memory import remember_things, reveal
from mud.rules.perception.sight import Hidden, sight_of
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.space import Moved, Position, cell_of, change_tile
from mud.rules.terrain.mechanisms import Armed, Trap, armed_traps
from mud.rules.tiles import TileId, TilePart
from mud.rules.zone import Zone

DOOR_RANGE, TRAP_RANGE = 3, 2


class Secret(TilePart):
    """The part that disguises a tile until a hero notices it. A hero who steps beside it always does."""

    key = "secret"
    is_way = True
    really: TileId
    """What it becomes when it is noticed."""
    notice: Percent = 15
    """The chance that a hero notices it, at each step within three cells."""


@event(name="found_door")
class FoundDoor(ObservableEvent):
    """A hero found a secret door."""

    words = "$actor [find|finds] a hidden $name."
    actor: Entity
    at: Cell
    name: str

    def tone(self, hero: Entity) -> Tone:
        return "good"


@event(name="found_trap")
class FoundTrap(ObservableEvent):
    """A hero found a hidden trap."""

    words = "$actor [notice|notices] $thing."
    actor: Entity
    thing: Entity

    def tone(self, hero: Entity) -> Tone:
        return "warning"


class _SecretCells:
    """A cache of the cells that held secret tiles when the zone was loaded. Play adds none, so it is built once."""

    def __init__(self, zone: Zone) -> None:
        ys, xs = np.array([tile.part(Secret) is not None for tile in zone.ground.tiles])[zone.ground.cells].nonzero()
        self.cells: list[Cell] = list(zip(xs.tolist(), ys.tolist(), strict=True))


def _secret_doors_near(zone: Zone, centre: Cell, reach: int) -> list[tuple[Cell, Secret]]:
    close = [cell for cell in zone.cache(_SecretCells).cells if steps_between(centre, cell) <= reach]
    return [(cell, secret) for cell in close if (secret := zone.ground.tile(cell).part(Secret))]


def _hidden_traps_near(zone: Zone, centre: Cell, reach: int) -> list[tuple[Entity, Cell, Trap]]:
    (x, y), hidden = centre, zone.table(Hidden)
    close = [
        (entity, cell)
        for cell, traps in armed_traps(zone).items()
        if abs(cell[0] - x) <= reach and abs(cell[1] - y) <= reach
        for entity in traps
        if entity in hidden
    ]
    return [(entity, cell, trap) for entity, cell in sorted(close) if (trap := part_of(zone, entity, Trap))]


def _find_door(zone: Zone, hero: Entity, cell: Cell, secret: Secret) -> None:
    change_tile(zone, cell, secret.really)
    report(zone, FoundDoor(hero, cell, zone.ground.tile(cell).name))


def _find_trap(zone: Zone, hero: Entity, trap: Entity) -> None:
    zone.remove(trap, Hidden)
    remember_things(zone, hero, [trap])
    report(zone, FoundTrap(hero, trap))


class _NearSecrets:
    """The cells from which a hero might notice a secret. Those about a trap that has gone are not taken out."""

    def __init__(self, zone: Zone) -> None:
        self.cells: set[Cell] = set()
        self._traps, self._positions = zone.table(Armed), zone.table(Position)
        for cell in zone.cache(_SecretCells).cells:
            self._add(cell, DOOR_RANGE)
        zone.entities.watch(Armed, self._on_trap, among=())
        zone.entities.watch(Position, self._on_trap, among=self._traps)

    def _on_trap(self, entity: Entity, old: object, new: object) -> None:
        if entity in self._traps and (position := self._positions.get(entity)):
            self._add(position.cell, TRAP_RANGE)

    def _add(self, centre: Cell, reach: int) -> None:
        x, y = centre
        self.cells.update(product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1)))


def _notice_secrets(zone: Zone, moved: Moved) -> None:
    hero = moved.entity
    if not zone.has(hero, PlayerHero) or cell_of(zone, hero) != moved.cell:
        return
    for cell, secret in _secret_doors_near(zone, moved.cell, DOOR_RANGE):
        if steps_between(moved.cell, cell) == 1 or (cell in sight_of(zone, hero) and zone.rng.chance(secret.notice)):
            _find_door(zone, hero, cell, secret)
    for entity, cell, trap in _hidden_traps_near(zone, moved.cell, TRAP_RANGE):
        if cell in sight_of(zone, hero) and zone.rng.chance(trap.notice):
            _find_trap(zone, hero, entity)


class Uncover(Effect):
    """An effect that shows a hero the secret doors and hidden traps nearby, in sight or not."""

    key = "uncover"
    radius: Annotated[int, Field(ge=1, le=MAX_SIDE)] = MAX_SIDE
    """In cells. The default covers the whole floor."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(hero := impact.target, PlayerHero):
            found = np.zeros(zone.ground.cells.shape, np.bool_)
            for cell, secret in _secret_doors_near(zone, impact.cell, self.radius):
                _find_door(zone, hero, cell, secret)
                found[cell[1], cell[0]] = True
            reveal(zone, hero, found)
            for entity, _, _ in _hidden_traps_near(zone, impact.cell, self.radius):
                _find_trap(zone, hero, entity)

    def describe(self, catalog: Catalog) -> str:
        return "shows secret doors and traps"


def register(registry: Registry) -> None:
    registry.strategy(TilePart, Secret)
    registry.strategy(Effect, Uncover)
    registry.on_only(Audience(lambda zone: zone.cache(_NearSecrets).cells, "cell"), Moved, _notice_secrets, 30)
