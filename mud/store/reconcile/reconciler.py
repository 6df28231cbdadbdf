"""One pass over a whole save: damage first, then what must go, then what can come back."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic_core import to_jsonable_python

from mud.content.catalog import Catalog
from mud.core.component import decode, encode
from mud.core.registry import Registry
from mud.core.ticks import rebase
from mud.rules.abilities.caster import Caster
from mud.rules.belongings import Held
from mud.rules.effects.statuses import ActiveStatus
from mud.rules.items.stacks import InventoryLetter
from mud.rules.kinds import Identity, Kind
from mud.rules.perception.memory import Sighting
from mud.rules.space import Position, Solid, nearest_free
from mud.rules.stats import Modifier
from mud.rules.terrain.fire import Blaze
from mud.rules.terrain.gas import Puff
from mud.rules.tiles import Tile
from mud.sim.changes import Row
from mud.sim.decoding import BadRow
from mud.sim.directives import class_named
from mud.sim.roster import Presence
from mud.sim.scopes import Scope, hero_scope
from mud.store.reconcile import damage, set_aside
from mud.store.reconcile.references import LostValue, MissingContent, ReferenceResolver
from mud.store.reconcile.repairs import GEAR_SOURCES, find_place_in_pack, mend_gear, mend_sight, mend_states, mend_town
from mud.store.reconcile.saved_game import SavedEntity, SavedGame
from mud.store.reconcile.set_aside import SetAside, SetAsideEntity, SetAsideValue


class ReconcileNotice(NamedTuple):
    hero: str  # The key of the hero that it concerns, if any.
    text: str


def _stand_in_for(tile: Tile) -> str:
    """A plain tile that keeps a floor's ways as they were."""
    return f"stairs_{tile.stairs}" if tile.stairs else "floor" if tile.walkable else "wall"


class Reconciler:
    def __init__(self, registry: Registry, catalog: Catalog, rows: Iterable[Row], tiles: Mapping[str, str]) -> None:
        """`tiles` gives the stand-in of each tile that this save has been played with."""
        self.tiles = {**tiles, **{id: _stand_in_for(tile) for id, tile in catalog.all(Tile).items()}}
        self.ledger = SavedGame(registry, rows)
        self.kept: list[SetAside] = []
        self._registry, self._catalog = registry, catalog
        self._told: Counter[ReconcileNotice] = Counter()
        self._restocked: set[str] = set()  # The scopes to which a thing has come back.
        self._heroes = damage.heroes_in(self.ledger)
        self._references = ReferenceResolver(registry, catalog, {Tile: lambda id: tiles.get(id, "floor")})
        self._classes = ReferenceResolver(registry, catalog, {Kind: lambda _: class_named(catalog, "").id})

    def notices(self) -> list[ReconcileNotice]:
        return [n._replace(text=n.text + (f" ({count} times)" if count > 1 else "")) for n, count in self._told.items()]

    def run(self, kept: Iterable[SetAside], is_server: bool) -> None:
        """Unless it is `forgiving`, any damage raises `BadRow`."""
        self._deal_with_damage(is_server)
        self._take_out_what_is_gone()
        waiting = list(kept)
        # Last in, first out: a piece or a held thing may belong to something that was put aside after it.
        while True:
            left = [each for each in reversed(waiting) if not self._bring_back(each)][::-1]
            if len(left) == len(waiting):
                break
            waiting = left
        # A piece of something that has since ceased to be has nowhere to go back to.
        kept = [*waiting, *self.kept]
        owners = self.ledger.things.keys() | {
            row[0] for each in kept if isinstance(each, SetAsideEntity) for row in each.rows
        }
        self.kept = [each for each in kept if each.entity in owners]
        mend_gear(self.ledger, self._catalog)
        mend_town(self.ledger, self._catalog)
        mend_sight(self.ledger, self._catalog, self._restocked)

    def _deal_with_damage(self, forgiving: bool) -> None:
        ledger = self.ledger
        for bad in damage.lost_foundations(ledger):
            raise bad
        for thing, bad in list(damage.faults(ledger)):
            if not forgiving or damage.holds_up_others(ledger, thing):
                raise bad
            if thing.entity not in ledger.things:
                continue
            if key := self._heroes.get(thing.entity):
                self._told[
                    ReconcileNotice(key, f"This hero was damaged {bad.fault}. It is kept aside, and starts afresh.")
                ] += 1
                self.kept.append(set_aside.take_hero(ledger, thing, key, bad.fault, damaged=True))
            else:
                self._tell(thing, f"Something was damaged {bad.fault}. It is kept aside.")
                self.kept.append(set_aside.take_thing(ledger, thing, bad.fault, damaged=True))
        present = {presence.hero: (holder, presence) for holder, presence in ledger.each(Presence) if presence.hero}
        for hero in sorted(present.keys() | self._heroes.keys() & ledger.things.keys()):
            holder, presence = present.get(hero, (None, None))
            body = ledger.things.get(hero)
            if body and body.scope == (presence.scope if presence else hero_scope(self._heroes[hero])):
                continue
            if not forgiving:
                raise BadRow(body.scope if body else "world", hero, "the roster does not agree on where this hero is")
            if body:
                set_aside.log_out(ledger, body, self._heroes[hero])
            elif holder:
                del ledger.things[holder.entity]

    def _take_out_what_is_gone(self) -> None:
        clocks = self.ledger.clocks()
        for thing in list(self.ledger.things.values()):
            if thing.entity not in self.ledger.things:
                continue
            try:
                fitted, pieces = self._fit(thing, clocks.get(thing.scope, 0))
            except MissingContent as gone:
                self._tell(thing, f"The {gone} is no longer in the game, so it is kept aside until it returns.")
                self.kept.append(set_aside.take_thing(self.ledger, thing, str(gone)))
                continue
            thing.data = fitted.data
            self.kept += pieces
            for why in dict.fromkeys(piece.why for piece in pieces):
                self._tell(thing, f"The {why} is no longer in the game, so it is kept aside until it returns.")

    def _fit(self, thing: SavedEntity, now: int) -> tuple[SavedEntity, list[SetAsideValue]]:
        """A copy that names only today's content. Raises `MissingContent` if the whole thing has to go."""
        fitted, pieces, lost_a_status = SavedEntity(thing.scope, thing.entity), [], False
        is_hero = thing.entity in self._heroes
        for kind, data in thing.data.items():
            whole = SetAsideValue(
                why=f'component "{kind}"', entity=thing.entity, kind=kind, value=data.decode(errors="replace")
            )
            if kind not in self._registry.components:
                pieces.append(whole)
                continue
            component: object = decode(self._registry.components[kind], data)
            try:
                value, losses = self._references_for(thing, component).fit(component)
            except MissingContent as gone:
                if not is_hero and not damage.holds_up_others(self.ledger, thing):
                    raise
                pieces += [] if _is_passing(component) else [whole.model_copy(update={"why": str(gone)})]
                continue
            fitted.data[kind] = encode(value)
            lost_a_status |= any(isinstance(loss.value, ActiveStatus) for loss in losses)
            pieces += [_piece(whole, loss) for loss in reversed(losses) if _is_worth_keeping(component, loss, is_hero)]
        mend_states(self.ledger, self._catalog, fitted, now, lost_a_status)
        return fitted, pieces

    def _references_for(self, thing: SavedEntity, component: object) -> ReferenceResolver:
        """A hero whose class is gone plays on in the default one."""
        is_class = isinstance(component, Presence) or (isinstance(component, Identity) and thing.entity in self._heroes)
        return self._classes if is_class else self._references

    def _bring_back(self, kept: SetAside) -> bool:
        back = (
            self._put_back_piece(kept)
            if isinstance(kept, SetAsideValue)
            else kept.returns and self._put_back_thing(kept)
        )
        if back:
            mended = isinstance(kept, SetAsideEntity) and kept.damaged
            what = "What was damaged is mended" if mended else f"The {kept.why} is in the game again"
            self._tell(self.ledger.things[kept.entity], f"{what}, and is back.")
        return back

    def _put_back_piece(self, piece: SetAsideValue) -> bool:
        thing, kind = self.ledger.things.get(piece.entity), self._registry.components.get(piece.kind)
        if not thing or not kind:
            return False
        try:
            component: object = decode(kind, _with_piece(thing.data.get(piece.kind), piece))
            value, losses = self._references_for(thing, component).fit(component)
        except (MissingContent, LookupError, TypeError, ValueError):
            return False
        if not losses:
            self.ledger.set(thing, value)
        return not losses

    def _put_back_thing(self, bundle: SetAsideEntity) -> bool:
        ledger, own = self.ledger, SavedGame(self._registry, bundle.as_rows())
        if any(damage.faults(own)) or own.things.keys() & ledger.things.keys():
            return False
        first = own.things[bundle.entity]
        held = own.get(first, Held)
        if held and held.by not in ledger.things and bundle.owner in ledger.things:
            own.set(first, held := Held(bundle.owner))
            own.set(first, InventoryLetter("a"))  # Or the first that is free.
        home = bundle.scope if not held else ledger.things[held.by].scope if held.by in ledger.things else None
        now = bundle.clock if bundle.hero else ledger.clocks().get(home or "")
        if home is None or now is None:
            return False
        self._heroes |= {first.entity: bundle.hero} if bundle.hero else {}
        try:
            fits = [self._fit(thing, bundle.clock) for thing in own.things.values()]
            own.things = {thing.entity: thing for thing, _ in fits}
            if not held and not bundle.hero and not self._find_room(own.things[bundle.entity], home):
                return False
        except MissingContent:
            return False
        if held and not find_place_in_pack(ledger, own.things[bundle.entity], ledger.things[held.by]):
            return False
        if bundle.hero:
            self._make_way_for(bundle.hero)
        for thing, pieces in fits:
            thing.scope = home
            for kind, data in list(thing.data.items()):
                ledger.set(thing, rebase(decode(self._registry.components[kind], data), now - bundle.clock))
            ledger.things[thing.entity] = thing
            self.kept += pieces
        self._restocked.add(home)
        return True

    def _find_room(self, thing: SavedEntity, scope: str) -> bool:
        rows = [row for each in self.ledger.in_scope(scope) for row in each.rows()]
        zone, position = Scope(scope, self._registry, self._catalog, rows).zone, self.ledger.get(thing, Position)
        if not zone or not position or not zone.ground.paths.contains(position.cell):
            return False
        cell = nearest_free(zone, position.cell) if self.ledger.has(thing, Solid) else position.cell
        if cell:
            self.ledger.set(thing, replace(position, cell=cell))
        return cell is not None

    def _make_way_for(self, key: str) -> None:
        """The hero who has been played in its place is kept aside for good."""
        for entity in [entity for entity, each in self._heroes.items() if each == key and entity in self.ledger.things]:
            hero = self.ledger.things[entity]
            self.kept.append(set_aside.take_hero(self.ledger, hero, key, "its forerunner came back", returns=False))

    def _tell(self, thing: SavedEntity, text: str) -> None:
        self._told[ReconcileNotice(self._heroes.get(set_aside.owner_of(self.ledger, thing), ""), text)] += 1


def _is_passing(value: object) -> bool:
    """What is timed, such as a status or a cooldown, would have run out in any case."""
    return rebase(value, 1) != value


def _is_worth_keeping(component: object, loss: LostValue, of_a_hero: bool) -> bool:
    """Not what would have passed by now, nor what is worked out again from the hero's eyes or gear."""
    if isinstance(loss.value, Modifier):
        return loss.value.source.partition(":")[0] not in ("status", *GEAR_SOURCES)
    from_gear = of_a_hero and isinstance(component, Caster) and loss.path == ("attack",)
    return not (from_gear or _is_passing(loss.value) or isinstance(loss.value, Sighting | Blaze | Puff))


def _piece(whole: SetAsideValue, loss: LostValue) -> SetAsideValue:
    value = set_aside.at(json.loads(whole.value), loss.path)
    fields = {"why": loss.missing, "path": list(loss.path), "value": value, "swapped": loss.swapped}
    return whole.model_copy(update=fields | {"stand_in": to_jsonable_python(loss.stand_in)})


def _with_piece(data: bytes | None, piece: SetAsideValue) -> str:
    """The component's JSON with the piece in its old place. Raises `LookupError` if that place is no longer free."""
    if not piece.path:
        if data is not None:
            raise LookupError(piece.kind)
        return str(piece.value)
    whole = json.loads(data or b"")
    *way, last = piece.path
    if not piece.swapped:
        set_aside.at(whole, way).insert(last, piece.value)
    elif set_aside.at(whole, piece.path) == piece.stand_in:
        set_aside.at(whole, way)[last] = piece.value
    else:
        raise LookupError(last)
    return json.dumps(whole)
