"""What is kept aside: whole things, and pieces of components. Each is one record of the section "kept"."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from mud.core.component import NOBODY, Entity
from mud.rules.heroes import MAIN_DUNGEON, PlayerHero
from mud.rules.items.stacks import Claim
from mud.rules.movement.travel import Destination
from mud.rules.space import Position
from mud.rules.turns import Occupied, SkippingTurns
from mud.sim.changes import Row
from mud.sim.roster import Presence
from mud.sim.scopes import hero_scope
from mud.sim.transit import Away
from mud.store.reconcile.saved_game import SavedEntity, SavedGame


class SetAsideEntity(BaseModel):
    """An entity with all that it held. Its rows are just as they were."""

    what: Literal["thing"] = "thing"
    why: str
    scope: str
    entity: Entity
    clock: int
    rows: list[tuple[Entity, str, str]]
    hero: str = ""  # The key, if it is a hero.
    owner: Entity = NOBODY  # The hero whose it was, who has it back if its holder has gone by then.
    damaged: bool = False
    returns: bool = True

    def as_rows(self) -> list[Row]:
        return [Row(self.scope, e, kind, data.encode(errors="surrogateescape")) for e, kind, data in self.rows]


class SetAsideValue(BaseModel):
    """A value from inside a component; or, with no path, the component."""

    what: Literal["piece"] = "piece"
    why: str
    entity: Entity
    kind: str
    path: list[str | int] = []
    value: Any
    swapped: bool = False
    stand_in: Any = None


SetAside = SetAsideEntity | SetAsideValue
_KEPT: TypeAdapter[SetAside] = TypeAdapter(Annotated[SetAside, Field(discriminator="what")])


def read_kept(text: str) -> SetAside:
    return _KEPT.validate_python(json.loads(text))


def at(value: Any, path: list[str | int] | tuple[str | int, ...]) -> Any:
    for key in path:
        value = value[key]
    return value


def with_contents(ledger: SavedGame, thing: SavedEntity) -> list[SavedEntity]:
    holdings, things = ledger.holdings(), [thing]
    for each in things:
        things += [held for held in holdings.get(each.entity, ()) if held is not thing]
    return things


def owner_of(ledger: SavedGame, thing: SavedEntity) -> Entity:
    """The hero who carries it, or in whose lost pack it lies."""
    outermost = ledger.holders(thing)[-1]
    claim = ledger.get(outermost, Claim) if outermost is not thing else None
    return outermost.entity if ledger.has(outermost, PlayerHero) else claim.hero if claim else NOBODY


def take_thing(ledger: SavedGame, thing: SavedEntity, why: str, **notes: bool) -> SetAsideEntity:
    owner = owner_of(ledger, thing)
    return _take(ledger, with_contents(ledger, thing), why).model_copy(update={"owner": owner, **notes})


def take_hero(ledger: SavedGame, hero: SavedEntity, key: str, why: str, **notes: bool) -> SetAsideEntity:
    log_out(ledger, hero, key)
    others = [thing for thing in ledger.in_scope(hero.scope) if thing is not hero]
    return _take(ledger, [hero, *others], why).model_copy(update={"hero": key, **notes})


def log_out(ledger: SavedGame, hero: SavedEntity, key: str) -> None:
    """Takes a hero out of the game without asking any rule. It will come back in the town."""
    if hero.scope != hero_scope(key):
        now = ledger.clocks().get(hero.scope, 0)
        for thing in with_contents(ledger, hero):
            thing.scope = hero_scope(key)
        ledger.remove(hero, Position, Occupied, SkippingTurns)
        ledger.set(hero, Away(now, Destination(MAIN_DUNGEON, 0)))
    for holder, presence in ledger.each(Presence):
        if presence.key == key:
            del ledger.things[holder.entity]


def _take(ledger: SavedGame, things: list[SavedEntity], why: str) -> SetAsideEntity:
    first = things[0]
    clock = ledger.clocks().get(first.scope, 0)
    rows = [(t.entity, kind, data.decode(errors="surrogateescape")) for t in things for kind, data in t.data.items()]
    for thing in things:
        del ledger.things[thing.entity]
    return SetAsideEntity(why=why, scope=first.scope, entity=first.entity, clock=clock, rows=rows)
