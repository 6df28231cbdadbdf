"""The pass over saved rows: it deals with damage, then takes out what is gone, then brings back what can return."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from mud.content.catalog import Catalog
from mud.core.component import Entity, decode, encode
from mud.core.ticks import rebase
from mud.rules.areas import floor_at
from mud.rules.belongings import Held
from mud.rules.followers import Follower
from mud.rules.kinds import Identity, Kind
from mud.rules.roles import TILES
from mud.rules.save_hooks import IS_DISPOSABLE, REPAIR_ENTITY, RETURN_TO_HOLDER, LostValue, SavedEntity
from mud.rules.space import Position, Solid, nearest_free
from mud.rules.tiles import Tile
from mud.rules.zone import Place
from mud.sim.changes import WORLD
from mud.sim.decoding import BadRow
from mud.sim.directives import class_named
from mud.sim.reconcile import damage, repairs
from mud.sim.reconcile.history import ContentHistory
from mud.sim.reconcile.notices import Notices
from mud.sim.reconcile.references import MissingContent, ReferenceResolver
from mud.sim.reconcile.salvage import RestOfSave, Salvage
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.reconcile.set_aside import (
    SetAside,
    SetAsideEntity,
    SetAsideValue,
    log_out,
    owner_of,
    send_home,
    take_entity,
    take_hero,
)
from mud.sim.roster import RosterEntry
from mud.sim.scopes import hero_scope


class Reconciler:
    """One pass over a save, or over some of its scopes.

    After a run, `game` has the new rows, `set_aside` all that is still aside, and `notices` what to say of it.
    """

    def __init__(self, game: SavedGame, catalog: Catalog, history: ContentHistory) -> None:
        """`history` must include the current content."""
        self.game = game
        self.set_aside: list[SetAside] = []
        self.notices = Notices()
        self._registry, self._catalog, self._history = game.registry, catalog, history
        self._refilled: set[str] = set()  # The scopes to which an entity has come back.
        self._hero_keys = damage.hero_keys(game)
        self._rest: RestOfSave | None = None
        resolver = partial(ReferenceResolver, game.registry, catalog, history)
        self._resolver = resolver({Tile: lambda id: history.tiles.get(id, TILES.floor)})
        self._class_resolver = resolver({Kind: lambda _: class_named(catalog, "").id})

    def run_on_whole_save(self, earlier: Iterable[SetAside]) -> None:
        """Reconcile a local game, given what was set aside earlier. Any damage raises `BadRow`."""
        damage.refuse_damage(self.game)
        for id, _, hero in self._roster_disagreements(None):
            raise BadRow(hero.scope if hero else WORLD, id, "the roster does not agree on where this hero is")
        self._take_out_missing_content()
        self._bring_back_and_repair(earlier)

    def run_on_scopes(
        self, earlier: Iterable[SetAside], scopes: Collection[str], altered: Collection[str], rest: RestOfSave
    ) -> None:
        """Reconcile the `scopes` of a server that were read, the world among them. Damage is set aside.

        `altered` names those whose rows do not add up to their hash.
        """
        self._rest = rest
        salvage = Salvage(self.game, self._catalog, self._hero_keys, self.notices, rest)
        salvage.run(altered)
        for id, entry, hero in self._roster_disagreements(scopes):
            if hero:
                log_out(self.game, self._catalog, hero, self._hero_keys[id])
            elif entry:
                self.game.entities.pop(entry.entity, None)
        self._take_out_missing_content()
        salvage.take_unloadable_zones(altered)
        self.set_aside[:0] = salvage.set_aside
        self._bring_back_and_repair(earlier)

    def _bring_back_and_repair(self, earlier: Iterable[SetAside]) -> None:
        still_aside = [*self._bring_back_all(list(earlier)), *self.set_aside]
        # A value whose entity has since ceased to exist has nowhere to go back to.
        existing = set(self.game.entities)
        existing.update(row[0] for each in still_aside if isinstance(each, SetAsideEntity) for row in each.rows)
        self.set_aside = [each for each in still_aside if each.entity in existing]
        repairs.repair_heroes(self.game, self._catalog)
        self._empty_floors_that_are_gone()
        repairs.repair_zones(self.game, self._catalog)
        repairs.refresh_sight(self.game, self._catalog, self._refilled)

    def _empty_floors_that_are_gone(self) -> None:
        """Send home the heroes on floors that the packs no longer have. The floors stay, for when they come back."""
        gone = {saved.scope for saved, place in self.game.each(Place) if not floor_at(self._catalog, place.address)}
        for id, key in sorted(self._hero_keys.items()):
            if (hero := self.game.entities.get(id)) and hero.scope in gone:
                self.notices.add(
                    key,
                    "The place where you were is no longer in the game, so you are back at the start.",
                    f"{hero.scope} is no longer in the game, so this hero was moved to the start.",
                )
                send_home(self.game, self._catalog, hero, key)

    def _roster_disagreements(
        self, scopes: Collection[str] | None
    ) -> Iterator[tuple[Entity, SavedEntity | None, SavedEntity | None]]:
        """Yield the id, roster entry and entity of each hero that is not where the roster says, within `scopes`."""
        game = self.game
        present = {presence.hero: (entry, presence) for entry, presence in game.each(RosterEntry) if presence.hero}
        for id in sorted(present.keys() | (self._hero_keys.keys() & game.entities.keys())):
            entry, presence = present.get(id, (None, None))
            expected = presence.scope if presence else hero_scope(self._hero_keys[id])
            hero = game.entities.get(id)
            was_read = scopes is None or expected in scopes
            if (hero and hero.scope != expected) or (not hero and was_read):
                yield id, entry, hero

    def _take_out_missing_content(self) -> None:
        clocks = self.game.clocks()
        for saved in self.game.to_examine():
            if saved.entity not in self.game.entities:  # It went with its holder.
                continue
            try:
                resolved, lost = self._resolve(saved, clocks.get(saved.scope, 0))
            except MissingContent as gone:
                self._notify_gone(saved, str(gone))
                self.set_aside.append(take_entity(self.game, saved, str(gone)))
                continue
            saved.data = resolved.data
            self.set_aside += lost
            for missing in dict.fromkeys(value.why for value in lost):
                self._notify_gone(saved, missing)

    def _resolve(self, saved: SavedEntity, now: int) -> tuple[SavedEntity, list[SetAsideValue]]:
        """Return a copy that names only current content, and what it lost. Raise `MissingContent` if all must go."""
        resolved = SavedEntity(self._registry, saved.scope, saved.entity)
        aside: list[SetAsideValue] = []
        all_losses: list[LostValue] = []
        for kind, data in saved.data.items():
            text = data.decode(errors="replace")
            whole = SetAsideValue(why=f'component "{kind}"', entity=saved.entity, kind=kind, value=text)
            if kind not in self._registry.components:
                aside.append(whole)
                continue
            component: object = decode(self._registry.components[kind], data)
            try:
                value, losses = self._resolver_for(saved, component).resolve(component)
            except MissingContent as gone:
                if saved.entity not in self._hero_keys and not damage.is_essential(saved):
                    raise
                if not _is_timed(component):
                    aside.append(whole.model_copy(update={"why": str(gone)}))
                continue
            resolved.data[kind] = encode(value)
            all_losses += losses
            aside += [whole.part(loss) for loss in reversed(losses) if self._is_worth_keeping(saved, component, loss)]
        for repair in self._registry.answers(REPAIR_ENTITY):
            repair(self._catalog, resolved, now, all_losses)
        return resolved, aside

    def _resolver_for(self, saved: SavedEntity, component: object) -> ReferenceResolver:
        """Choose the resolver. A hero whose class is gone does not go with it, but plays on in the default class."""
        is_hero = saved.entity in self._hero_keys
        names_class = isinstance(component, RosterEntry) or (isinstance(component, Identity) and is_hero)
        return self._class_resolver if names_class else self._resolver

    def _is_worth_keeping(self, saved: SavedEntity, component: object, loss: LostValue) -> bool:
        disposable = any(answer(saved, component, loss) for answer in self._registry.answers(IS_DISPOSABLE))
        return not disposable and not _is_timed(loss.value)

    def _bring_back_all(self, waiting: list[SetAside]) -> list[SetAside]:
        """Bring back all that can return, and return the rest."""
        while True:
            # Last in, first out: a value or a held entity may belong to something that was set aside after it.
            left = [each for each in reversed(waiting) if not self._bring_back(each)]
            if len(left) == len(waiting):
                return waiting
            waiting = left[::-1]

    def _bring_back(self, aside: SetAside) -> bool:
        if isinstance(aside, SetAsideValue):
            is_back, was_damaged = self._put_back_value(aside), False
        else:
            is_back, was_damaged = aside.returns and self._put_back_entity(aside), aside.damaged
        if is_back:
            news = "What was damaged is mended" if was_damaged else "The {} is in the game again"
            self._notify_owner(self.game.entities[aside.entity], f"{news}, and is back.", aside.why)
        return is_back

    def _put_back_value(self, aside: SetAsideValue) -> bool:
        saved, kind = self.game.entities.get(aside.entity), self._registry.components.get(aside.kind)
        if not saved or not kind:
            return False
        try:
            component: object = decode(kind, aside.put_into(saved.data.get(aside.kind)))
            value, losses = self._resolver_for(saved, component).resolve(component)
        except (MissingContent, LookupError, TypeError, ValueError):
            return False
        if not losses:
            saved.set(value)
        return not losses

    def _put_back_entity(self, aside: SetAsideEntity) -> bool:
        game, bundle = self.game, SavedGame(self._registry, aside.as_rows())
        if any(damage.damaged_entities(bundle)) or bundle.entities.keys() & game.entities.keys():
            return False
        holder = None
        if held := bundle.entities[aside.entity].get(Held):
            if not (holder := game.entities.get(held.by) or game.entities.get(aside.owner)):
                return False
            bundle.entities[aside.entity].set(Held(holder.entity))
        tie = bundle.entities[aside.entity].get(Follower)
        leader = game.entities.get(tie.leader) if tie and tie.until is None else None
        scope = companion.scope if (companion := holder or leader) else aside.scope
        now = aside.clock if aside.hero else game.clocks().get(scope)
        if now is None:
            return False
        if aside.hero:
            self._hero_keys[aside.entity] = aside.hero
        try:
            results = {id: self._resolve(saved, aside.clock) for id, saved in bundle.entities.items()}
        except MissingContent:
            return False
        outermost = results[aside.entity][0]
        if aside.hero:
            self._take_out_successor(aside.hero)
        elif leader:
            if not self._rejoin(leader, outermost):
                return False
        elif not (self._give_to(holder, outermost) if holder else self._place_on_map(outermost, scope)):
            return False
        for saved, lost in results.values():
            game.move(saved, scope, now - aside.clock)
            self.set_aside += lost
        self._refilled.add(scope)
        return True

    def _rejoin(self, leader: SavedEntity, follower: SavedEntity) -> bool:
        """Put a follower beside its hero, wherever that has gone since. Return whether there is room."""
        follower.remove(Position)
        if position := leader.get(Position):
            follower.set(position)
            return self._place_on_map(follower, leader.scope)
        return True

    def _give_to(self, holder: SavedEntity, saved: SavedEntity) -> bool:
        others = self.game.holdings().get(holder.entity, [])
        return all(prepare(saved, holder, others) for prepare in self._registry.answers(RETURN_TO_HOLDER))

    def _place_on_map(self, saved: SavedEntity, scope: str) -> bool:
        """Move an entity to the nearest cell with room for it. Return whether there is one."""
        with repairs.open_scope(self.game, self._catalog, scope) as loaded:
            zone, position = loaded.zone, saved.get(Position)
            if not zone or not position or not zone.ground.paths.contains(position.cell):
                return False
            cell = nearest_free(zone, position.cell) if saved.has(Solid) else position.cell
        if cell:
            saved.set(replace(position, cell=cell))
        return cell is not None

    def _take_out_successor(self, key: str) -> None:
        """Set aside, for good, the hero who has been played in place of one that is coming back."""
        for id in [id for id, each in self._hero_keys.items() if each == key and id in self.game.entities]:
            successor = self.game.entities[id]
            self.set_aside.append(
                take_hero(self.game, self._catalog, successor, key, "its forerunner came back", returns=False)
            )

    def _notify_gone(self, saved: SavedEntity, missing: str) -> None:
        self._notify_owner(saved, "The {} is no longer in the game, so it is kept aside until it returns.", missing)

    def _notify_owner(self, saved: SavedEntity, template: str, reference: str) -> None:
        """Add a notice, with `reference` put into the template: as it is for the log, and by name for a player."""
        owner = owner_of(self.game, saved)
        key = self._hero_keys.get(owner) or (self._rest.hero_key(owner) if owner and self._rest else "")
        label = self._history.label(self._registry, reference)
        self.notices.add(key, template.format(label), template.format(reference))


def _is_timed(value: object) -> bool:
    """Return whether a value holds a moment. Such a thing, a status or a cooldown, would have run out in any case."""
    return rebase(value, 1) != value
