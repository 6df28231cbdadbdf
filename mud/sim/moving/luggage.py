"""Turns a hero's rows into the luggage that crosses between realms, and luggage into another realm's rows."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity
from mud.core.entities import COUNTER_BITS
from mud.core.registry import Registry
from mud.rules.activities.following import Leader
from mud.rules.activities.journeys import Journeying
from mud.rules.followers import Follower
from mud.rules.items.handling import LootHistory
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import UsedOnce
from mud.rules.movement.itinerary import Itinerary, LastRefuge
from mud.rules.movement.travel import Destination, home
from mud.rules.multiplayer.lost_packs import LostPacks
from mud.rules.multiplayer.other_realms import COUNTER_MASK, MAX_PRIZES, PacksLeft, Prize, Traveller
from mud.rules.multiplayer.parties import PartyMember
from mud.rules.perception.memory import Atlas
from mud.rules.save_hooks import SavedEntity
from mud.rules.space import Position
from mud.rules.terrain.mechanisms import Lock
from mud.rules.town.conversation import Talking
from mud.rules.town.services import Waymark
from mud.rules.zone import COMMON_WORLD, Place
from mud.sim.changes import Row
from mud.sim.reconcile.history import ContentHistory
from mud.sim.reconcile.reconciler import Reconciler
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.reconcile.set_aside import SetAside, SetAsideEntity
from mud.sim.scopes import hero_scope
from mud.sim.transit import Away, Emigrated

COMMON_ZONES = f"zone/{COMMON_WORLD}/"  # How the name of each of their scopes starts.
LuggageRows = list[tuple[Entity, str, str]]  # Entity, component, JSON.
_ID_IN_TEXT = re.compile(r"(?<![0-9A-Za-z])[1-9][0-9]{9,18}(?![0-9A-Za-z])")


class Luggage(BaseModel):
    """A hero with all that it owns. It has no rows if the hero was never made."""

    model_config = ConfigDict(defer_build=True, frozen=True)

    rows: LuggageRows = []
    set_aside: list[SetAside] = []
    notices: list[str] = []  # Not yet read.


def prize_ids(registry: Registry, rows: Iterable[Row]) -> set[Entity]:
    """Return the ids of the things that the hero in these rows has had its go at, and of their zones."""
    things = set[Entity]()
    for hero, _ in SavedGame(registry, rows).each(Away):
        things.update((hero.get(LootHistory) or LootHistory()).things, (hero.get(UsedOnce) or UsedOnce()).things)
    return things | {thing & ~COUNTER_MASK for thing in things}


def followers_set_aside(registry: Registry, rows: Iterable[Row], set_aside: Iterable[SetAside]) -> list[Entity]:
    """Return the followers of the hero in these rows that were set aside from a floor."""
    heroes = {hero.entity for hero, _ in SavedGame(registry, rows).each(Away)}
    games = (SavedGame(registry, each.as_rows()) for each in set_aside if isinstance(each, SetAsideEntity))
    return [saved.entity for game in games for saved, tie in game.each(Follower) if tie.leader in heroes]


def pack(registry: Registry, catalog: Catalog, realm: int, rows: Iterable[Row], prizes: Iterable[Row]) -> LuggageRows:
    """Return the rows of a hero who is leaving `realm`. `prizes` are those of its `prize_ids` in the common zones."""
    game = SavedGame(registry, (row for row in rows if row.kind != registry.names[Emigrated]))
    for hero, _ in game.each(Away):
        traveller = hero.get(Traveller) or Traveller()
        had = dict.fromkeys([*traveller.prizes, *_describe_prizes(catalog, hero, SavedGame(registry, prizes))])
        packs = [PacksLeft(realm, lost)] if (lost := hero.get(LostPacks)) else []
        hero.set(Traveller(tuple(had)[-MAX_PRIZES:], (*traveller.packs, *packs)))
        hero.remove(LostPacks, PartyMember, Leader, Journeying, Talking)
        _forget_delves(catalog, hero)
    return _as_luggage(game.rows())


def reconcile(registry: Registry, catalog: Catalog, history: ContentHistory, key: str, luggage: Luggage) -> Luggage:
    """Fit luggage that was packed with other content to this, as a save would be."""
    game = SavedGame(registry, _as_rows(key, luggage.rows))
    reconciler = Reconciler(game, catalog, history)
    reconciler.run_on_scopes(luggage.set_aside, [hero_scope(key)], (), _NothingElse())
    notices = [*luggage.notices, *(notice.for_player for notice in reconciler.notices.all() if notice.hero)]
    return Luggage(rows=_as_luggage(game.rows()), set_aside=reconciler.set_aside, notices=notices)


def unpack(registry: Registry, key: str, luggage: Luggage, realm: int, serial: int, old_id: Entity) -> Luggage:
    """Return luggage as `realm` will hold it. Each entity gets a new id of this `serial`, since its own may be taken.

    A hero who has been here has its `old_id` again, and so is still the owner of what it left.
    """
    game = SavedGame(registry, _as_rows(key, luggage.rows))
    bundles = [each for each in luggage.set_aside if isinstance(each, SetAsideEntity)]
    entities = sorted({*game.entities, *(row[0] for each in bundles for row in each.rows)} - {NOBODY})
    new_ids = {old: serial << COUNTER_BITS | counter for counter, old in enumerate(entities, 1)}
    for hero, _ in game.each(Away):
        if old_id >> COUNTER_BITS:
            new_ids[hero.entity] = old_id
        traveller = hero.get(Traveller) or Traveller()
        for left in traveller.packs:
            if left.realm == realm:
                hero.set(left.packs)
        hero.set(replace(traveller, packs=tuple(left for left in traveller.packs if left.realm != realm)))
    return Luggage(
        rows=_renumber_rows(_as_luggage(game.rows()), new_ids),
        set_aside=[_renumber_set_aside(key, each, new_ids) for each in luggage.set_aside],
        notices=luggage.notices,
    )


def _describe_prizes(catalog: Catalog, hero: SavedEntity, floors: SavedGame) -> list[Prize]:
    """Take out of a hero's histories the things of the common world, and return them as prizes."""
    addresses = {saved.scope: place.address for saved, place in floors.each(Place)}
    # A spent key is no prize: without another, the hero would be locked out of the other realm's vault.
    key_stands = {lock.key_from for kind in catalog.all(Kind).values() if (lock := kind.part(Lock))}
    prizes = []

    def describe(id: Entity, looted: bool) -> bool:
        thing = floors.entities.get(id)
        identity, position = (thing.get(Identity), thing.get(Position)) if thing else (None, None)
        if not (thing and identity and position) or thing.scope not in addresses or identity.kind in key_stands:
            return False
        prizes.append(Prize(addresses[thing.scope], identity.kind, position.cell, id & COUNTER_MASK, looted))
        return True

    if looted := hero.get(LootHistory):
        hero.set(LootHistory(tuple(id for id in looted.things if not describe(id, True))))
    if used := hero.get(UsedOnce):
        hero.set(UsedOnce(tuple(id for id in used.things if not describe(id, False))))
    return prizes


def _forget_delves(catalog: Catalog, hero: SavedEntity) -> None:
    """Remove every way back into a delve, since a delve of another realm may have the same name."""
    if away := hero.get(Away):  # To the floor's start: its own cell may be behind a gate that is shut there.
        is_common = away.bound.address.instance == COMMON_WORLD
        hero.set(replace(away, bound=Destination(away.bound.address) if is_common else home(catalog)))
    if (waymark := hero.get(Waymark)) and waymark.place.address.instance != COMMON_WORLD:
        hero.remove(Waymark)
    if (refuge := hero.get(LastRefuge)) and refuge.address.instance != COMMON_WORLD:
        hero.remove(LastRefuge)
    if (itinerary := hero.get(Itinerary)) and (atlas := hero.get(Atlas)):
        delved = {each.zone for each in itinerary.visits if each.address.instance != COMMON_WORLD}
        hero.set(Itinerary(tuple(each for each in itinerary.visits if each.zone not in delved)))
        hero.set(Atlas(tuple(page for page in atlas.pages if page.memory.zone not in delved)))


def _renumber(value: Any, new_id: Callable[[Entity], Entity]) -> Any:
    """Replace ids in JSON by their value, which is too large to be anything else. So a plugin's are found too.

    An id may also be part of a string, as it is in the source of a worn item's modifier.
    """
    if isinstance(value, list):
        return [_renumber(each, new_id) for each in value]
    if isinstance(value, dict):
        return {_renumber(name, new_id): _renumber(each, new_id) for name, each in value.items()}
    if isinstance(value, str):
        return _ID_IN_TEXT.sub(lambda id: str(new_id(int(id[0]))), value)
    return new_id(value) if type(value) is int and value >> COUNTER_BITS else value


def _renumber_text(text: str, new_ids: Mapping[Entity, Entity]) -> str:
    with suppress(ValueError, RecursionError):  # What was set aside may be damaged.
        renumbered = _renumber(json.loads(text), lambda id: new_ids.get(id, id))
        return json.dumps(renumbered, separators=(",", ":"), ensure_ascii=False)
    return text


def _renumber_rows(rows: LuggageRows, new_ids: Mapping[Entity, Entity]) -> LuggageRows:
    return [(new_ids.get(id, id), kind, _renumber_text(text, new_ids)) for id, kind, text in rows]


def _renumber_set_aside(key: str, aside: SetAside, new_ids: Mapping[Entity, Entity]) -> SetAside:
    changes: dict[str, object] = {"entity": new_ids.get(aside.entity, aside.entity)}
    if isinstance(aside, SetAsideEntity):
        changes |= {"rows": _renumber_rows(aside.rows, new_ids), "scope": hero_scope(key)}
        changes |= {"owner": new_ids.get(aside.owner, NOBODY), "holder": new_ids.get(aside.holder, NOBODY)}
    elif aside.path:
        changes["value"] = _renumber(aside.value, lambda id: new_ids.get(id, id))
    else:
        changes["value"] = _renumber_text(str(aside.value), new_ids)
    return aside.model_copy(update=changes)


def _as_luggage(rows: Iterable[Row]) -> LuggageRows:
    return [(row.entity, row.kind, (row.data or b"").decode()) for row in rows]


def _as_rows(key: str, rows: LuggageRows) -> list[Row]:
    return [Row(hero_scope(key), id, kind, text.encode()) for id, kind, text in rows]


class _NothingElse:
    """The Reconciler's `RestOfSave`, for a hero that is in no save."""

    def hero_key(self, hero: Entity) -> str:
        return ""

    def highest_entity(self) -> Entity:
        return NOBODY
