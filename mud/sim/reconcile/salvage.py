"""How a server gets past damage: it sets aside the least that leaves the rest sound.

That is the damaged item, monster or hero; or, if the zone's own rows are damaged, the zone, which is made afresh when
it is next entered. The world's own rows are rebuilt. Nothing is deleted.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity
from mud.core.entities import COUNTER_BITS
from mud.rules.campaign import game_words
from mud.rules.save_hooks import SavedEntity
from mud.rules.space import Position
from mud.rules.zone import COMMON_WORLD, WORLD_ID, Place
from mud.sim.changes import WORLD, format_hash, hash_of
from mud.sim.decoding import BadRow
from mud.sim.reconcile import damage, repairs, set_aside
from mud.sim.reconcile.notices import Notices
from mud.sim.reconcile.related_scopes import safe_scope
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.roster import Instance, World
from mud.sim.scopes import HERO_PREFIX
from mud.sim.transit import Emigrated

COMMON_WORLD_ID = WORLD_ID + 1  # `Begin` makes it first.
# Rebuilt counters skip this far past every number in sight, since maps and parties remember numbers that are not.
ZONE_MARGIN, COUNTER_MARGIN = 10_000, 1_000_000


class RestOfSave(Protocol):
    """The two questions that may have to be asked of the scopes that were not read."""

    def hero_key(self, hero: Entity) -> str:
        """Return a hero's key, or "" if there is no such hero."""

    def highest_entity(self) -> Entity: ...


class Salvage:
    """One pass over a server's damaged rows. It changes `game`, and collects in `set_aside` what it takes out."""

    def __init__(
        self, game: SavedGame, catalog: Catalog, hero_keys: dict[Entity, str], notices: Notices, rest: RestOfSave
    ) -> None:
        self.set_aside: list[set_aside.SetAside] = []
        self._game, self._hero_keys, self._notices, self._rest = game, hero_keys, notices, rest
        self._catalog, self._town = catalog, safe_scope(catalog)

    def run(self, altered: Collection[str]) -> None:
        """Set aside all damage. `altered` names the scopes whose rows do not add up to their hash."""
        game = self._game
        common_world = game.entities.get(COMMON_WORLD_ID)
        faults = list(damage.damaged_entities(game))
        for row in game.strays:
            bad = damage.stray_fault(row)
            self.set_aside.append(set_aside.of_stray_row(row, bad.fault))
            self._notices.add("", "", f"A row was damaged {bad.fault}. It is kept aside.")
        for saved, bad in faults:
            is_in_zone = saved.scope != WORLD and not saved.scope.startswith(HERO_PREFIX)
            if not (is_in_zone and damage.is_essential(saved)) or saved.entity in self._hero_keys:
                self._take_entity(saved, bad)
        broken_zones = {bad.scope: bad for bad in damage.missing_zones(game)}
        broken_zones |= {bad.scope: bad for saved, bad in faults if saved.entity in game.entities}
        # A floor that was altered in a way that can't be found can't be trusted, and with nobody on it costs little.
        explained = {bad.scope for _, bad in faults} | {game.entities[id].scope for id in self._heroes()}
        for saved, _ in game.each(Place):
            if saved.scope in altered and saved.scope not in (self._town, *explained):
                broken_zones[saved.scope] = BadRow(saved.scope, saved.entity, "a row was changed or removed")
        for bad in broken_zones.values():
            self._take_scope(bad)
        self._take_ownerless_belongings()
        self._warn_of_unexplained_changes(set(altered) - {bad.scope for _, bad in faults})
        if WORLD in altered or any(bad.scope == WORLD for _, bad in faults):
            self._rebuild_world(common_world)

    def take_unloadable_zones(self, altered: Collection[str]) -> None:
        """Set aside any of these zones that passed every check, and still cannot be loaded."""
        for saved, _ in self._game.each(Place):
            if saved.scope in altered and saved.entity in self._game.entities:
                try:
                    with repairs.open_scope(self._game, self._catalog, saved.scope):
                        pass
                except Exception as error:  # Damaged rows can hold what no rule expects.
                    self._take_scope(BadRow(saved.scope, saved.entity, f"it cannot be loaded ({error!r})"))

    def _heroes(self) -> list[Entity]:
        return [id for id in self._hero_keys if id in self._game.entities]

    def _take_entity(self, saved: SavedEntity, bad: BadRow) -> None:
        game = self._game
        if saved.entity not in game.entities:  # It went with its holder.
            return
        if key := self._hero_keys.get(saved.entity):
            self._notices.add(
                key,
                "Your hero was damaged in the save, so you start afresh. It is kept aside, and the host can mend it.",
                f"This hero was damaged {bad.fault}. It is kept aside, and starts afresh.",
            )
            self.set_aside.append(set_aside.take_hero(game, self._catalog, saved, key, bad.fault, damaged=True))
        else:
            # An item whose `held` row is the damaged one still lies in its owner's scope.
            scope_key = saved.scope.removeprefix(HERO_PREFIX) if saved.scope.startswith(HERO_PREFIX) else ""
            self._notices.add(
                scope_key or self._key_of(set_aside.owner_of(game, saved)),
                "Something of yours was damaged in the save. It is kept aside, and the host can mend it.",
                f"Something was damaged {bad.fault}. It is kept aside.",
            )
            self.set_aside.append(set_aside.take_entity(game, saved, bad.fault, damaged=True))

    def _take_scope(self, bad: BadRow) -> None:
        """Set a zone aside, but for its heroes and their lost packs, which go to the town."""
        game = self._game
        haven = game_words(self._catalog).haven
        self._notices.add("", "", f"A floor was damaged {bad.fault}. It is kept aside, and will be made afresh.")
        for id in self._heroes():
            if (hero := game.entities[id]).scope == bad.scope:
                set_aside.log_out(game, self._catalog, hero, key := self._hero_keys[id])
                self._notices.add(
                    key,
                    f"The floor that you were on was damaged in the save, so you are back in the {haven}.",
                    f"This hero was moved from {bad.scope} to the start.",
                )
        holders = game.holdings()
        for saved in game.in_scope(bad.scope):
            if saved.entity in holders and (owner := set_aside.claimant_of(saved)):
                self._move_pack_to_town(saved, owner)
        if rest := game.in_scope(bad.scope):
            self.set_aside.append(set_aside.take_for_good(game, rest, bad.fault))

    def _move_pack_to_town(self, pack: SavedEntity, owner: Entity) -> None:
        game = self._game
        square = next((place.start for saved, place in game.each(Place) if saved.scope == self._town), None)
        if pack.scope == self._town or square is None or not (position := pack.get(Position)):
            return
        clocks = game.clocks()
        shift = clocks.get(self._town, 0) - clocks.get(pack.scope, 0)
        pack.set(replace(position, cell=square))
        for saved in game.with_contents(pack):
            game.move(saved, self._town, shift)
        self._notices.add(
            self._key_of(owner),
            "The floor on which you fell was damaged in the save, and is made afresh. Your pack is where heroes begin.",
            "This hero's lost pack was moved to the start.",
        )

    def _take_ownerless_belongings(self) -> None:
        """Set aside what is left in a hero's scope that has no hero. It would clash with the next hero of that name."""
        game = self._game
        with_heroes = {game.entities[id].scope for id in self._heroes()}
        with_heroes.update(saved.scope for saved, _ in game.each(Emigrated))
        for scope in sorted({saved.scope for saved in game.entities.values()} - with_heroes):
            if scope.startswith(HERO_PREFIX):
                self.set_aside.append(set_aside.take_for_good(game, game.in_scope(scope), "its hero is missing"))
                self._notices.add(
                    scope.removeprefix(HERO_PREFIX),
                    "Your hero is missing from the save, so you start afresh. The host may have a backup.",
                    f"The hero is missing from {scope}. Its belongings are kept aside.",
                )

    def _warn_of_unexplained_changes(self, scopes: Collection[str]) -> None:
        """Tell each offline hero whose rows are altered though all are valid, since one may be gone or wrong."""
        for id in self._heroes():
            if (scope := self._game.entities[id].scope) in scopes and scope.startswith(HERO_PREFIX):
                self._notices.add(
                    self._hero_keys[id],
                    "Your hero is not as it was saved. If anything is missing, the host may have a backup.",
                    f"A row of {scope} was changed or removed. What is left is valid, so the hero plays on.",
                )

    def _rebuild_world(self, old_common_world: SavedEntity | None) -> None:
        """Make the world's counters and its common instance again, if they were lost."""
        game = self._game
        if WORLD_ID not in game.entities:
            zones = (self._rest.highest_entity() >> COUNTER_BITS) + ZONE_MARGIN
            counter = max((id for id in game.entities if not id >> COUNTER_BITS), default=0) + COUNTER_MARGIN
            game.get_or_add(WORLD, WORLD_ID).set(World(shared=True, zones=zones, counter=counter))
            self._notices.add("", "", "The world's counters were damaged or missing, and have been made afresh.")
        if not any(instance.id == COMMON_WORLD for _, instance in game.each(Instance)):
            remains = b"".join(old_common_world.data.values()) if old_common_world else b""
            legible = re.search(rb'"seed":"([ !#-\[\]-~]{1,200})"', remains)
            seed = legible[1].decode() if legible else format_hash(hash_of(game.rows()))
            live = next((place.live for saved, place in game.each(Place) if saved.scope == self._town), True)
            game.get_or_add(WORLD, COMMON_WORLD_ID).set(Instance(COMMON_WORLD, seed, live))
            self._notices.add("", "", f"The common world's row was made afresh, with the seed {seed}. Its floors stay.")

    def _key_of(self, hero: Entity) -> str:
        return "" if hero == NOBODY else self._hero_keys.get(hero) or self._rest.hero_key(hero)
