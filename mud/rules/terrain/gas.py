"""Gas. Once a turn a thick cell shares with the cells beside it, and every cell thins. Closed doors hold it back."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity, Ref, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.effects.base import Effect, Impact
from mud.rules.perception.sight import OVERLAYS, Overlay
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.sides import Maker
from mud.rules.space import DANGER, Spot
from mud.rules.terrain.fire import Sparked, blazes, kindle
from mud.rules.terrain.hazards import Hazard, side_neighbours
from mud.rules.terrain.reshaping import flood_outward
from mud.rules.zone import Zone

GasId = Annotated[str, Ref("gas")]

THICK = 10  # A cell that holds less than this no longer spreads.
PER_CELL = 12  # What it takes to cover one cell, allowing for what thins on the way.
MAX_AMOUNT = 2000
FIRST_BREATH = ACTION * 3 // 2  # Into clear air, gas takes long enough for whoever let it out to take one step.


@known_as("gas")
class Gas(Hazard):
    """A kind of gas."""

    thins: Annotated[int, Field(ge=1, le=THICK)] = 1
    """How fast it clears. At 1 a cloud lasts about a dozen turns."""
    explodes: tuple[Effect, ...] = ()
    """With any, fire sets off the whole cloud, and these are applied to whatever is in it."""


@component
class Puff:
    cell: Spot
    gas: GasId
    amount: Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
    maker: Maker


@component(name="clouds")
class Clouds:
    """On the zone, while there is any gas."""

    due: Tick
    puffs: tuple[Puff, ...]


@event(name="exploded")
class Exploded(ObservableEvent):
    words = "The $name explodes!"
    at: Cell
    name: str

    def tone(self, hero: Entity) -> Tone:
        return "warning"


class _Air:
    def __init__(self, zone: Zone) -> None:
        self.puffs: dict[Cell, list[Puff]] = {}
        zone.entities.watch(Clouds, self._changed)

    def _changed(self, entity: Entity, old: Clouds | None, new: Clouds | None) -> None:
        self.puffs = {}
        for puff in new.puffs if new else ():
            self.puffs.setdefault(puff.cell, []).append(puff)


def puffs(zone: Zone) -> tuple[Puff, ...]:
    clouds = zone.get(zone.id, Clouds)
    return clouds.puffs if clouds else ()


def puffs_at(zone: Zone, cell: Cell) -> list[Puff]:
    return zone.cache(_Air).puffs.get(cell, [])


def release_gas(zone: Zone, cell: Cell, gas: str, cells: int, maker: Maker) -> None:
    """Lets out enough to cover about this many cells. It spreads a step at once, so that it is seen coming."""
    if not zone.place.safe:
        reached = [each for each in (cell, *side_neighbours(zone, cell)) if _lets_in(zone, each)]
        _keep(
            zone, [*_shares(puffs(zone)), *((each, gas, cells * PER_CELL // len(reached), maker) for each in reached)]
        )
        _catch_light(zone)


_Share = tuple[Cell, str, int, Maker]


def _shares(kept: Iterable[Puff]) -> list[_Share]:
    return [(puff.cell, puff.gas, puff.amount, puff.maker) for puff in kept]


def _keep(zone: Zone, shares: list[_Share], due: int | None = None) -> None:
    """Adds up the shares of each gas in each cell. The maker of the largest answers for it all."""
    totals: dict[tuple[Cell, str], tuple[int, Maker]] = {}
    for cell, gas, amount, maker in sorted(shares, key=lambda share: share[2]):
        totals[cell, gas] = (totals.get((cell, gas), (0,))[0] + amount, maker)
    kept = [Puff(*key, min(total, MAX_AMOUNT), maker) for key, (total, maker) in sorted(totals.items()) if total > 0]
    clouds = zone.get(zone.id, Clouds)
    if kept:
        zone.set(zone.id, Clouds(due or (clouds.due if clouds else zone.now + FIRST_BREATH), tuple(kept)))
    else:
        zone.remove(zone.id, Clouds)


def _lets_in(zone: Zone, cell: Cell) -> bool:
    tile = zone.ground.tile(cell)
    return not tile.opens_to and (tile.walkable or tile.transparent)


def _drift(zone: Zone, _: Entity) -> None:
    shares: list[_Share] = []
    for puff in puffs(zone):
        if _lets_in(zone, puff.cell):
            sides = (
                [side for side in side_neighbours(zone, puff.cell) if _lets_in(zone, side)]
                if puff.amount >= THICK
                else []
            )
            share = puff.amount // 5
            shares += [(side, puff.gas, share, puff.maker) for side in sides]
            left = puff.amount - share * len(sides) - zone.catalog.get(Gas, puff.gas).thins
            shares.append((puff.cell, puff.gas, left, puff.maker))
    _keep(zone, shares, zone.now + ACTION)
    _catch_light(zone)
    for puff in puffs(zone):
        gas = zone.catalog.get(Gas, puff.gas)
        gas.expose(zone, puff.maker, puff.cell, gas.effects)


def _catch_light(zone: Zone) -> None:
    for cell, blaze in blazes(zone).items():
        _spark(zone, cell, blaze.flame, blaze.maker)


def _spark(zone: Zone, cell: Cell, flame: str, igniter: Maker) -> None:
    for puff in puffs_at(zone, cell):
        if (gas := zone.catalog.get(Gas, puff.gas)).explodes:
            # If a player had any hand in it, it spares the others.
            _explode(zone, cell, gas, flame, puff.maker if puff.maker.culprit and not igniter.culprit else igniter)


def _explode(zone: Zone, origin: Cell, gas: Gas, flame: str, maker: Maker) -> None:
    filled = {puff.cell for puff in puffs(zone) if puff.gas == gas.id}
    cloud = [cell for cell, _ in flood_outward(zone, origin, filled.__contains__)]
    spent = set(cloud)
    _keep(zone, _shares(puff for puff in puffs(zone) if puff.gas != gas.id or puff.cell not in spent))
    report(zone, Exploded(origin, gas.name))
    for cell in cloud:
        gas.expose(zone, maker, cell, gas.explodes)
    kindle(zone, cloud, flame, maker, turns=1)


def _on_spark(zone: Zone, spark: Sparked) -> None:
    for cell in spark.cells:
        _spark(zone, cell, spark.flame, spark.maker)


def _danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    for puff in puffs_at(zone, cell):
        if warning := zone.catalog.get(Gas, puff.gas).danger(zone, puff.maker, entity):
            return warning
    return None


def _overlays(zone: Zone) -> list[Overlay]:
    thickest = {puff.cell: puff for puff in sorted(puffs(zone), key=lambda puff: puff.amount)}
    return [
        zone.catalog.get(Gas, puff.gas).overlay_at(cell) for cell, puff in thickest.items() if cell not in blazes(zone)
    ]


class ReleaseGas(Effect):
    """Lets out a cloud of gas at the cell aimed at."""

    key = "gas"
    reach = "once"
    gas: GasId
    """Which gas."""
    cells: Annotated[int, Field(ge=1, le=100)] = 20
    """About how many cells it comes to cover."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        release_gas(zone, impact.cell, self.gas, self.cells, impact.maker)

    def describe(self, catalog: Catalog) -> str:
        return f"lets out {catalog.get(Gas, self.gas).name}"


def register(registry: Registry) -> None:
    registry.component(Clouds)
    registry.section("gas", Gas)
    registry.strategy(Effect, ReleaseGas)
    registry.on(Sparked, _on_spark)
    registry.hook(DANGER, _danger)
    registry.hook(OVERLAYS, _overlays)
    registry.timer(Clouds, lambda clouds: clouds.due, _drift, 32)
