"""The directives by which a hero leaves a realm and comes into one. With them, each recording checks by itself."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mud.core.component import Count, Entity, Word, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.sim.changes import Row
from mud.sim.decoding import decode_rows
from mud.sim.scopes import hero_scope
from mud.sim.simulation import Directive, Simulation
from mud.sim.transit import Away, Emigrated

SERIALS_PER_REALM = 15_000_000  # For its zones, and for the heroes who come to it. Those of 64 realms fit a `Count`.


@command(name="reserve_ids")
class ReserveIds(Directive):
    """The directive to give a realm ids of its own, so that what a hero remembers of another names nothing here."""

    realm: Annotated[int, Field(ge=1, le=64)]

    @property
    def serials_before(self) -> int:
        return (self.realm - 1) * SERIALS_PER_REALM


@command(name="emigrate")
class Emigrate(Directive):
    """The directive to remove a hero who is not in play, with all that it has. It leaves the mark `Emigrated`."""

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [hero_scope(key)]


@command(name="immigrate")
class Immigrate(Directive):
    """The directive to put in a hero from another realm, who can then `Join`."""

    serial: Count  # That of its new ids, which must be the world's next.
    rows: tuple[tuple[Entity, Word, str], ...]  # Entity, component and JSON. There are none if it was never made.

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [hero_scope(key)]


def _reserve_ids(sim: Simulation, key: str, order: ReserveIds) -> None:
    sim.roster.change_world(zones=max(sim.roster.world.zones, order.serials_before))


def _emigrate(sim: Simulation, key: str, _: Emigrate) -> None:
    if key in sim.roster.present:
        raise Refusal("That hero is still in the game.")
    scope = sim.touch(hero_scope(key))
    heroes = scope.entities.query(Away) or scope.entities.query(Emigrated)
    scope.erase()
    scope.entities.adopt(heroes[0] if heroes else sim.roster.next_serial(), [Emigrated()])


def _immigrate(sim: Simulation, key: str, order: Immigrate) -> None:
    scope = sim.touch(hero_scope(key))
    if key in sim.roster.present or scope.entities.query(Away):
        raise Refusal("That hero is here already.")
    if order.serial != sim.roster.world.zones + 1:
        raise Refusal("Those ids are taken.")
    contents = decode_rows(sim.registry, (Row(scope.name, id, kind, data.encode()) for id, kind, data in order.rows))
    sim.roster.change_world(zones=order.serial)
    scope.erase()
    for entity, components in contents.items():
        scope.entities.adopt(entity, components)


def register(registry: Registry) -> None:
    registry.command(ReserveIds, _reserve_ids)
    registry.command(Emigrate, _emigrate)
    registry.command(Immigrate, _immigrate)
