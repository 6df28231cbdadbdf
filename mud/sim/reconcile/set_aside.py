"""What is set aside from a save: whole entities, and values from inside components. Each is stored as one record."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator
from pydantic_core import to_jsonable_python

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity
from mud.rules.belongings import Held
from mud.rules.followers import Follower
from mud.rules.heroes import PlayerHero
from mud.rules.save_hooks import CLAIMANT, LostValue, SavedEntity
from mud.rules.space import Position
from mud.rules.turns import Occupied, SkippingTurns
from mud.sim.changes import Row
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.roster import RosterEntry
from mud.sim.scopes import hero_scope
from mud.sim.transit import Away, home


class SetAsideEntity(BaseModel):
    """An entity with all that it held. Its rows are just as they were."""

    model_config = ConfigDict(defer_build=True)

    what: Literal["thing"] = "thing"
    why: str
    scope: str
    entity: Entity
    clock: int  # The tick that its moments are measured against.
    rows: list[tuple[Entity, str, str]]  # Entity, component, JSON.
    hero: str = ""  # The key, if it is a hero.
    owner: Entity = NOBODY  # The hero whose it was, who has it back if its holder has gone by then.
    holder: Entity = NOBODY
    damaged: bool = False
    returns: bool = True  # Whether it is put back once it can be.

    @model_validator(mode="after")
    def _has_own_rows(self) -> Self:
        if all(id != self.entity for id, _, _ in self.rows):
            raise ValueError("it has no rows of its entity")
        return self

    def as_rows(self) -> list[Row]:
        return [Row(self.scope, id, kind, data.encode(errors="surrogateescape")) for id, kind, data in self.rows]


class SetAsideValue(BaseModel):
    """A value from inside a component; or, with no path, the whole component as a string of JSON."""

    model_config = ConfigDict(defer_build=True)

    what: Literal["piece"] = "piece"
    why: str
    entity: Entity
    kind: str  # The component's saved name.
    path: list[str | int] = []
    value: Any
    swapped: bool = False
    stand_in: Any = None

    def part(self, loss: LostValue) -> "SetAsideValue":
        """Return the record of one value that was lost from this whole component."""
        return SetAsideValue(
            why=loss.missing,
            entity=self.entity,
            kind=self.kind,
            path=list(loss.path),
            value=_value_at(json.loads(self.value), loss.path),
            swapped=loss.swapped,
            stand_in=to_jsonable_python(loss.stand_in),
        )

    def put_into(self, component: bytes | None) -> str:
        """Return a component's JSON with this value in its old place. Raise `LookupError` if the place is taken."""
        if not self.path:
            if component is not None:
                raise LookupError(self.kind)
            return str(self.value)
        whole = json.loads(component or b"")
        *parents, last = self.path
        container = _value_at(whole, parents)
        if not self.swapped:
            container.insert(last, self.value)
        elif container[last] == self.stand_in:
            container[last] = self.value
        else:
            raise LookupError(last)
        return json.dumps(whole)


SetAside = SetAsideEntity | SetAsideValue
_RECORD: TypeAdapter[SetAside] = TypeAdapter(
    Annotated[SetAside, Field(discriminator="what")], config=ConfigDict(defer_build=True)
)


def parse_set_aside(record: object) -> SetAside:
    """Read one record. Raise `ValueError` if it is malformed."""
    return _RECORD.validate_python(record)


def owner_of(game: SavedGame, saved: SavedEntity) -> Entity:
    """Return the hero who is or carries an entity, or in whose lost pack it lies; otherwise NOBODY."""
    outermost = game.holder_chain(saved)[-1]
    if outermost.has(PlayerHero):
        return outermost.entity
    return NOBODY if outermost is saved else claimant_of(outermost)


def claimant_of(holder: SavedEntity) -> Entity:
    """Return the hero who owns what a holder such as a lost pack holds, or NOBODY."""
    claimants = (claimant(holder) for claimant in holder.registry.answers(CLAIMANT))
    return next(filter(None, claimants), NOBODY)


def take_entity(game: SavedGame, saved: SavedEntity, why: str, *, damaged: bool = False) -> SetAsideEntity:
    """Remove an entity, and all that it holds, from the game."""
    held = saved.get(Held)
    notes = {"owner": owner_of(game, saved), "holder": held.by if held else NOBODY, "damaged": damaged}
    return _take(game, game.with_contents(saved), why).model_copy(update=notes)


def take_for_good(game: SavedGame, entities: list[SavedEntity], why: str) -> SetAsideEntity:
    """Remove the damaged remains of a scope from the game. They are kept for a person to read, and never return."""
    return _take(game, entities, why).model_copy(update={"damaged": True, "returns": False})


def of_stray_row(row: Row, why: str) -> SetAsideEntity:
    rows = [(NOBODY, row.kind, (row.data or b"").decode(errors="surrogateescape"))]
    return SetAsideEntity(why=why, scope=row.scope, entity=NOBODY, clock=0, rows=rows, damaged=True, returns=False)


def take_hero(
    game: SavedGame,
    catalog: Catalog,
    hero: SavedEntity,
    key: str,
    why: str,
    *,
    damaged: bool = False,
    returns: bool = True,
) -> SetAsideEntity:
    """Remove a hero from the game, with its belongings and its followers."""
    log_out(game, catalog, hero, key)
    others = [saved for saved in game.in_scope(hero.scope) if saved is not hero]
    return _take(game, [hero, *others], why).model_copy(update={"hero": key, "damaged": damaged, "returns": returns})


def log_out(game: SavedGame, catalog: Catalog, hero: SavedEntity, key: str) -> None:
    """Move a hero and its followers to its own scope, running no rule. It will come back at the game's start."""
    if hero.scope != hero_scope(key):
        now = game.clocks().get(hero.scope, 0)
        led = [saved for saved, tie in game.each(Follower) if tie.leader == hero.entity and tie.until is None]
        for traveller in (hero, *led):
            for saved in game.with_contents(traveller):
                saved.scope = hero_scope(key)
            traveller.remove(Position, Occupied, SkippingTurns)
        hero.set(Away(now, home(catalog)))
    for entry, presence in game.each(RosterEntry):
        if presence.key == key:
            del game.entities[entry.entity]


def send_home(game: SavedGame, catalog: Catalog, hero: SavedEntity, key: str) -> None:
    """Start a hero on its way to the game's start without running any rule. Its player stays in the game."""
    entries = [(entry, presence) for entry, presence in game.each(RosterEntry) if presence.key == key]
    log_out(game, catalog, hero, key)
    for entry, presence in entries:
        entry.set(replace(presence, scope=hero_scope(key), bound=home(catalog)))
        game.entities[entry.entity] = entry


def _take(game: SavedGame, entities: list[SavedEntity], why: str) -> SetAsideEntity:
    first = entities[0]
    clock = game.clocks().get(first.scope, 0)
    rows = []
    for saved in entities:
        rows += [(saved.entity, kind, data.decode(errors="surrogateescape")) for kind, data in saved.data.items()]
        del game.entities[saved.entity]
    return SetAsideEntity(why=why, scope=first.scope, entity=first.entity, clock=clock, rows=rows)


def _value_at(value: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        value = value[key]
    return value
