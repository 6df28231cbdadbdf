"""Gas. Once a turn, thick gas spreads to the cells beside it, and all gas thins. Closed doors hold it back."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity, Ref, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.systems import System
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.effects.base import Effect, Impact
from mud.rules.perception.sight import OVERLAYS, Overlay, OverlaySource
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.save_hooks import IS_DISPOSABLE
from mud.rules.sides import Maker
from mud.rules.space import DANGER, DangerSource, Spot
from mud.rules.terrain.fire import Sparked, blazes, kindle
from mud.rules.terrain.hazards import Hazard, side_neighbours
from mud.rules.terrain.reshaping import flood_outward
from mud.rules.zone import Zone

GasId = Annotated[str, Ref("gas")]

THICK = 10  # A cell that holds less than this no longer spreads.
AMOUNT_PER_CELL = 12  # The amount that it takes to cover one cell, allowing for what thins on the way.
MAX_AMOUNT = 2000
FIRST_TURN_DELAY = ACTION * 3 // 2  # The wait before a new cloud first acts: time for its maker to take one step.


@known_as("gas")
class Gas(Hazard):
    """A kind of gas."""

    thins: Annotated[int, Field(ge=1, le=THICK)] = 1
    """How fast it clears. At 1 a cloud lasts about a dozen turns."""
    explodes: tuple[Effect, ...] = ()
    """If given, fire sets off the whole cloud, and these effects are applied to whatever is in it."""
    opaque: bool = False
    """It blocks sight, light and missiles, as tall plants do."""


@component
class Puff:
    """The amount of one gas in one cell."""

    cell: Spot
    gas: GasId
    amount: Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
    maker: Maker


@component(name="clouds")
class Clouds:
    """All of a zone's gas. It is a component of the zone, for as long as there is any."""

    due: Tick  # When the gas next takes its turn.
    puffs: tuple[Puff, ...]


@event(name="exploded")
class Exploded(ObservableEvent):
    """A cloud of gas exploded."""

    words = "The $name explodes!"
    at: Cell
    name: str

    def tone(self, hero: Entity) -> Tone:
        return "warning"


class _PuffIndex:
    """An index of the zone's `Clouds` by cell."""

    def __init__(self, zone: Zone) -> None:
        self.puffs: dict[Cell, list[Puff]] = {}
        self.cells: set[Cell] = set()  # Unlike `puffs`, which a caller may be going through, it changes in place.
        zone.entities.watch(Clouds, self._changed)

    def _changed(self, entity: Entity, old: Clouds | None, new: Clouds | None) -> None:
        self.puffs = {}
        for puff in new.puffs if new else ():
            self.puffs.setdefault(puff.cell, []).append(puff)
        self.cells.clear()
        self.cells.update(self.puffs)


def _watch_for_haze(zone: Zone) -> None:
    """Keep the zone's lines of sight in step with its opaque gas, from the moment that the zone is loaded."""

    def changed(entity: Entity, old: Clouds | None, new: Clouds | None) -> None:
        opaque = (puff for puff in (new.puffs if new else ()) if catalog.get(Gas, puff.gas).opaque)
        ground.set_haze(frozenset(puff.cell for puff in opaque))

    catalog, ground = zone.catalog, zone.ground
    zone.entities.watch(Clouds, changed)


def puffs(zone: Zone) -> tuple[Puff, ...]:
    clouds = zone.get(zone.id, Clouds)
    return clouds.puffs if clouds else ()


def puffs_at(zone: Zone, cell: Cell) -> list[Puff]:
    return zone.cache(_PuffIndex).puffs.get(cell, [])


def release_gas(zone: Zone, cell: Cell, gas: str, cells: int, maker: Maker) -> None:
    """Let out enough gas to cover about `cells` cells. It spreads one step at once, so that it is seen coming."""
    if not zone.place.safe:
        reached = [each for each in (cell, *side_neighbours(zone, cell)) if _admits_gas(zone, each)]
        released = [(each, gas, cells * AMOUNT_PER_CELL // len(reached), maker) for each in reached]
        _store_gas(zone, _shares(puffs(zone)) + released)
        _ignite_over_fires(zone)


_Share = tuple[Cell, str, int, Maker]  # A `Puff` whose amount may be out of range, until the shares are summed.


def _shares(kept: Iterable[Puff]) -> list[_Share]:
    return [(puff.cell, puff.gas, puff.amount, puff.maker) for puff in kept]


def _store_gas(zone: Zone, shares: list[_Share], due: int | None = None) -> None:
    """Replace the zone's gas with these shares, summed for each gas and cell.

    A sum is credited to the maker of its largest share.
    """
    totals: dict[tuple[Cell, str], tuple[int, Maker]] = {}
    for cell, gas, amount, maker in sorted(shares, key=lambda share: share[2]):
        so_far, _ = totals.get((cell, gas), (0, maker))
        totals[cell, gas] = (so_far + amount, maker)
    kept = [Puff(*key, min(total, MAX_AMOUNT), maker) for key, (total, maker) in sorted(totals.items()) if total > 0]
    clouds = zone.get(zone.id, Clouds)
    if kept:
        zone.set(zone.id, Clouds(due or (clouds.due if clouds else zone.now + FIRST_TURN_DELAY), tuple(kept)))
    else:
        zone.remove(zone.id, Clouds)


def _admits_gas(zone: Zone, cell: Cell) -> bool:
    tile = zone.ground.tile(cell)
    return not tile.opens_to and (tile.walkable or tile.transparent)


def _advance_gas(zone: Zone, _: Entity) -> None:
    """Run one turn of all gas: spread it, thin it, and apply its effects."""
    shares: list[_Share] = []
    for puff in puffs(zone):
        if _admits_gas(zone, puff.cell):
            sides = []
            if puff.amount >= THICK:
                sides = [side for side in side_neighbours(zone, puff.cell) if _admits_gas(zone, side)]
            share = puff.amount // 5
            shares += [(side, puff.gas, share, puff.maker) for side in sides]
            left = puff.amount - share * len(sides) - zone.catalog.get(Gas, puff.gas).thins
            shares.append((puff.cell, puff.gas, left, puff.maker))
    _store_gas(zone, shares, zone.now + ACTION)
    _ignite_over_fires(zone)
    for puff in puffs(zone):
        gas = zone.catalog.get(Gas, puff.gas)
        gas.expose(zone, puff.maker, puff.cell, gas.effects)


def _ignite_over_fires(zone: Zone) -> None:
    """Set off any explosive gas that lies over a fire."""
    for cell, blaze in blazes(zone).items():
        _ignite_cell(zone, cell, blaze.flame, blaze.maker)


def _ignite_cell(zone: Zone, cell: Cell, flame: str, igniter: Maker) -> None:
    """Set off any explosive gas in a cell."""
    for puff in puffs_at(zone, cell):
        if (gas := zone.catalog.get(Gas, puff.gas)).explodes:
            # If a hero made either the gas or the flame, the blast is that hero's, and so spares the others.
            maker = puff.maker if puff.maker.culprit and not igniter.culprit else igniter
            _explode(zone, cell, gas, flame, maker)


def _explode(zone: Zone, origin: Cell, gas: Gas, flame: str, maker: Maker) -> None:
    """Burn up the whole cloud that is joined to `origin`, harming what is in it."""
    filled = {puff.cell for puff in puffs(zone) if puff.gas == gas.id}
    cloud = [cell for cell, _ in flood_outward(zone, origin, filled.__contains__)]
    spent = set(cloud)
    _store_gas(zone, _shares(puff for puff in puffs(zone) if puff.gas != gas.id or puff.cell not in spent))
    report(zone, Exploded(origin, gas.name))
    for cell in cloud:
        gas.expose(zone, maker, cell, gas.explodes)
    kindle(zone, cloud, flame, maker, turns=1)


def _on_spark(zone: Zone, spark: Sparked) -> None:
    for cell in spark.cells:
        _ignite_cell(zone, cell, spark.flame, spark.maker)


def _danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    for puff in zone.cache(_PuffIndex).puffs.get(cell, ()):
        if warning := zone.catalog.get(Gas, puff.gas).danger(zone, puff.maker, entity):
            return warning
    return None


def _overlays(zone: Zone) -> list[Overlay]:
    thickest = {puff.cell: puff for puff in sorted(puffs(zone), key=lambda puff: puff.amount)}
    return [
        zone.catalog.get(Gas, puff.gas).overlay_at(cell) for cell, puff in thickest.items() if cell not in blazes(zone)
    ]


class ReleaseGas(Effect):
    """An effect that lets out a cloud of gas at the cell aimed at."""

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
    registry.system(System(priority=32, start=_watch_for_haze))
    registry.on(Sparked, _on_spark)
    registry.hook(OVERLAYS, OverlaySource(Clouds, _overlays))
    registry.hook(DANGER, DangerSource(lambda zone: zone.cache(_PuffIndex).cells, _danger))
    registry.timer(Clouds, lambda clouds: clouds.due, _advance_gas, 32)
    registry.hook(IS_DISPOSABLE, lambda owner, component, loss: isinstance(loss.value, Puff))
