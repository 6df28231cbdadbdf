"""The effects that split a monster in two, and that make two creatures change places."""

from collections import deque
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity
from mud.core.events import event
from mud.core.registry import Registry
from mud.grid.geometry import Cell
from mud.rules.combat.health import Health, wound
from mud.rules.effects.base import Effect, Impact, Result
from mud.rules.effects.motion import MAX_SUMMONED, Summoned, displace
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.sides import Side, spared
from mud.rules.space import cell_of, danger, is_free, spawn
from mud.rules.stats import stat
from mud.rules.turns import Ready, spend
from mud.rules.zone import Zone


@event(name="divided")
class Divided(ObservableEvent):
    """A monster has split in two."""

    words = "$actor [split|splits] in two!"
    actor: Entity

    def tone(self, hero: Entity) -> Tone:
        return "warning"


class Split(Effect):
    """Divides a monster's health between it and a copy, if a cell beside it is free. The copy is worth nothing."""

    key = "split"
    least: Annotated[int, Field(ge=1, le=1_000_000)] = 3
    """The least health that either half may have."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        whole = impact.target
        health, side = zone.get(whole, Health), zone.get(whole, Side)
        neighbours = zone.ground.paths.graph.steps(impact.cell)
        room = [cell for cell in neighbours if is_free(zone, cell) and not danger(zone, whole, cell)]
        if not (health and side and room) or zone.has(whole, PlayerHero) or (half := health.current // 2) < self.least:
            return
        if len(zone.table(Summoned)) >= MAX_SUMMONED:
            return
        copy = spawn(zone, zone.need(whole, Identity).kind, zone.rng.choice(room), Summoned(whole))
        zone.set(copy, side)
        wound(zone, whole, half, impact.maker)
        if surplus := max(0, zone.need(copy, Health).current - half):
            wound(zone, copy, surplus, impact.maker)
        spend(zone, copy)
        report(zone, Divided(whole))

    def describe(self, catalog: Catalog) -> str:
        return "splits in two"


def _are_joined(zone: Zone, start: Cell, goal: Cell) -> bool:
    """Return whether only ground, doors and hazards lie between two cells, by some way round."""
    queue, seen = deque([start]), {start}
    while queue and goal not in seen:
        fresh = [cell for cell in zone.ground.paths.graph.steps(queue.popleft()) if cell not in seen]
        seen.update(fresh)
        queue.extend(fresh)
    return goal in seen


class SwapPlaces(Effect):
    """Changes places with a creature, unless bars shut it off: nobody is to be left on the wrong side of a gate."""

    key = "exchange"

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        mover, target = impact.maker.entity, impact.target
        if (origin := cell_of(zone, mover)) and self._can_move_target(zone, impact):
            displace(zone, mover, impact.cell, mover)
            displace(zone, target, origin, mover)
            return None
        return Result.NO_EFFECT

    def destination(self, zone: Zone, impact: Impact) -> Cell | None:
        return impact.cell if self._can_move_target(zone, impact) else cell_of(zone, impact.maker.entity)

    def _can_move_target(self, zone: Zone, impact: Impact) -> bool:
        movable = zone.has(impact.target, Ready) and not stat(zone, impact.target, STATS.footing)
        origin = cell_of(zone, impact.maker.entity)
        if not movable or origin is None or spared(zone, impact.maker, impact.target):
            return False
        return _are_joined(zone, impact.cell, origin)

    def describe(self, catalog: Catalog) -> str:
        return "changes places"


def register(registry: Registry) -> None:
    registry.strategy(Effect, Split, SwapPlaces)
