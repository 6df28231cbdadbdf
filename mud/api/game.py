"""`Game`: a whole game in memory, for tests and scripts. docs/testing.md is its manual."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self, TypedDict, Unpack

from mud.api.creature import Creature, Hero
from mud.api.describe import describe, draw
from mud.api.events import Event
from mud.api.floors import check_standing_room, checked_cell, find_zone, named_cell, named_floor
from mud.api.grid import rows_of
from mud.api.harness import GameHarness, TranscriptFrontend
from mud.api.legends import split_legend
from mud.api.saves import SaveSnapshot, read_save, write_save
from mud.content.catalog import Catalog
from mud.core.errors import MudError, suggest
from mud.core.events import EVENT_CLASSES
from mud.core.registry import Registry
from mud.core.text import fold
from mud.grid.geometry import Cell
from mud.host.local_choice import checked_name, checked_seed
from mud.host.replay.export import export
from mud.rules.abilities.definition import Ability
from mud.rules.areas import floor_at, floor_of
from mud.rules.effects.flags import Flags
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Kind, kind_of
from mud.rules.movement.travel import home
from mud.rules.progression.experience import MAX_LEVEL, experience_for_level
from mud.rules.progression.skills import Learn, Skill
from mud.rules.space import Moved, Position
from mud.rules.turns import Ready
from mud.rules.zone import COMMON_WORLD, WORLD_ID
from mud.sim.changes import format_hash
from mud.sim.directives import Begin, class_named
from mud.sim.features import load_world
from mud.sim.plugins import Plugin
from mud.sim.replays.replay import check_file
from mud.sim.staging import Conjure, Grant, require_id

AnyPath = str | os.PathLike[str]


class Content(TypedDict, total=False):
    """The keyword arguments that say what a Game is made of."""

    packs: AnyPath | Iterable[AnyPath]  # Folders to lay over the built-in pack, in order.
    plugins: Plugin | Iterable[Plugin]  # The names of installed plugins, or `register` functions.
    toml: str  # Definitions to lay last of all.


class Game:
    """A whole game in memory, which a test sets up, plays and inspects.

    The same seed, content and calls give the same `hash`, on every platform. Two games never touch. In a `strict` one,
    a refused or mistyped command raises CommandError. In a `realtime` one, each step is one tick. A `server` one has
    a server's rules: parties, trade, delves, and heroes who outlive death.
    """

    def __init__(
        self,
        seed: int | str = 0,
        *,
        strict: bool = False,
        realtime: bool = False,
        server: bool = False,
        **content: Unpack[Content],
    ) -> None:
        self._open(None, strict, content).step_order("", Begin(checked_seed(str(seed)), realtime, server))

    @classmethod
    def from_map(
        cls,
        text: str,
        legend: Mapping[str, str | Mapping[str, object]] | None = None,
        seed: int | str = 0,
        *,
        strict: bool = False,
        realtime: bool = False,
        server: bool = False,
        **content: Unpack[Content],
    ) -> Self:
        """Make a game whose first floor is drawn. Heroes join on the `@`.

        `#` is wall, `.` floor, `+` a door, and `<` and `>` stairs. For any other character, `legend` names a kind
        or a tile, or gives a table as a vault's legend does.
        """
        rows = tuple(rows_of(text, ragged=True))
        names, tables = split_legend(legend or {})
        game = cls.__new__(cls)
        begin = Begin(checked_seed(str(seed)), realtime, server, depth=1, drawn=rows, legend=names, tables=tables)
        game._open(None, strict, content).step_order("", begin)  # noqa: SLF001
        return game

    @classmethod
    def load(cls, path: AnyPath, *, strict: bool = False, **content: Unpack[Content]) -> Self:
        """Carry on from `save`, or from any save of the game's own. `join` then gives its heroes back."""
        game = cls.__new__(cls)
        if not game._open(Path(path), strict, content).sim.roster.begun:  # noqa: SLF001
            raise MudError(f"No game was ever begun in {os.fspath(path)}.")
        return game

    def _open(self, save: Path | None, strict: bool, content: Content) -> GameHarness:
        world = _load_content(content)
        self._harness = GameHarness(*world, read_save(save, *world) if save else SaveSnapshot(), strict)
        return self._harness

    def join(
        self,
        name: str,
        kind: str = "",
        *,
        area: str | None = None,
        depth: int | None = None,
        spot: str | None = None,
        position: Cell | None = None,
        level: int = 1,
        skills: str | Iterable[str] = (),
        abilities: str | Iterable[str] = (),
        items: str | Iterable[str] = (),
    ) -> Hero:
        """Bring in a hero of the class `kind`. Each skill costs a point, and each level after the first gives one.

        `area`, `depth`, `spot` and `position` say where, as for `Hero.place`. A cell alone is one of the start's.
        """
        harness, name = self._harness, checked_name(name)
        catalog, key = harness.sim.catalog, fold(name)
        if key in harness.host.players:
            raise MudError(f"{name} has joined already. Keep the Hero that join() gave, or choose another name.")
        if not 1 <= level <= MAX_LEVEL:
            raise MudError(f"level must be from 1 to {MAX_LEVEL}, not {level}.")
        floor = named_floor(catalog, area, depth)
        if spot is not None or position is not None:
            floor = floor or floor_at(catalog, (harness.sim.roster.world.home or home(catalog)).address)
            assert floor
            if (cell := named_cell(floor, position, spot)) and spot is None:
                check_standing_room(harness, floor, COMMON_WORLD, cell)
        skills, abilities, items = _as_list(skills), _as_list(abilities), _as_list(items)
        for ids, model, noun in ((skills, Skill, "skill"), (abilities, Ability, "ability"), (items, Kind, "item")):
            for id in ids:
                require_id(catalog, model, id, noun)
        if skills:  # Only play can tell whether they can be learned, and a refusal must leave the game as it was.
            trial = GameHarness(harness.sim.registry, catalog, harness.saved(), False)
            _add_hero(trial, name, kind, level, skills, is_trial=True)
        hero = _add_hero(harness, name, kind, level, skills)
        for ability in abilities:
            harness.step_order(key, Grant(hero.id, ability))
        for item in items:
            hero.give(item)
        if (level > 1 or skills) and hero.hp < hero.max_hp:
            hero.apply("heal", percent=100)
        if floor:
            hero.place(position, area=floor.area.id, depth=floor.depth, spot=spot)
        return hero

    def step(self) -> bool:
        """Run one step, and return whether anything happened. Unless `realtime`, time stands while a hero can act."""
        return self._harness.step() is not None

    @property
    def steps(self) -> int:
        return self._harness.sim.steps

    @property
    def flags(self) -> dict[str, int]:
        """The world's flags and counters that are not 0, by name. A flag that is set is 1."""
        return dict((self._harness.sim.roster.entities.get(WORLD_ID, Flags) or Flags()).values)

    def hash(self) -> str:
        """Return the hash of the whole state."""
        return format_hash(self._harness.sim.hash)

    def creatures(self, kind: str | None = None) -> list[Creature]:
        """Return the living monsters of the floors where heroes are, seen or not, oldest first."""
        if kind is not None:
            require_id(self._harness.sim.catalog, Kind, kind, "kind")
        found = (
            Creature(self._harness, zone, entity)
            for zone in self._harness.zones_in_play()
            for entity in zone.entities.query(Ready, Position)
            if not zone.has(entity, PlayerHero)
        )
        return [creature for creature in found if kind in (None, creature.kind)]

    def people(self, kind: str | None = None) -> list[Creature]:
        """Return the people of the floors where heroes are, seen or not, oldest first."""
        return self._of_section("person", kind)

    def fixtures(self, kind: str | None = None) -> list[Creature]:
        """Return the fixtures of the floors where heroes are, hidden or not, oldest first."""
        return self._of_section("fixture", kind)

    def _of_section(self, section: str, kind: str | None) -> list[Creature]:
        if kind is not None:
            require_id(self._harness.sim.catalog, Kind, kind, section)
        return [
            Creature(self._harness, zone, entity)
            for zone in self._harness.zones_in_play()
            for entity in zone.entities.query(Position)
            if (found := kind_of(zone, entity)) and found.section == section and kind in (None, found.id)
        ]

    def spawn(self, kind: str, position: Cell, depth: int | None = None, *, area: str | None = None) -> Creature:
        """Put a monster, an item or any other kind on a cell, or as near to it as there is room."""
        zone, position = find_zone(self._harness, area, depth), checked_cell(position)
        require_id(zone.catalog, Kind, kind, "kind")
        check_standing_room(self._harness, floor_of(zone), zone.place.address.instance, position)
        step = self._harness.step_order("", Conjure(kind, position, zone.scope))
        # What it carries is made first, and has no place of its own.
        placed = (e.entity for e in step.events[zone.scope] if isinstance(e, Moved) and e.origin is None)
        return Creature(self._harness, zone, next(placed))

    def events(self, name: str | None = None, since: int = 0) -> list[Event]:
        """Return all events or those of one name, such as "hurt", oldest first. `since` is an earlier `steps`."""
        if name is not None and name not in EVENT_CLASSES:
            raise MudError(f'There is no event "{name}".{suggest(name, EVENT_CLASSES)}')
        return self._harness.history.events(name, since)

    def map(self, depth: int | None = None, *, area: str | None = None) -> str:
        """Return a whole floor as it truly is, in ASCII."""
        return draw(find_zone(self._harness, area, depth))

    def save(self, path: AnyPath) -> None:
        """Write a new file for `load`."""
        write_save(Path(path), self._harness.saved())

    def record(self, path: AnyPath) -> None:
        """Write all that has been played as a recording, for `assert_recording` and `mud replay`."""
        export(self._harness.recorder.lines, Path(path), self._harness.sim.registry, self._harness.sim.catalog)

    def describe(self) -> str:
        """Return the map, who is on it and the last events: what the pytest plugin shows when a test fails."""
        return describe(self._harness)


def _add_hero(
    harness: GameHarness, name: str, kind: str, level: int, skills: list[str], *, is_trial: bool = False
) -> Hero:
    transcript = TranscriptFrontend()
    player = transcript.player = harness.log_in(name, class_named(harness.sim.catalog, kind).id, transcript)
    if is_trial:
        harness.host.plugin_sessions.end(player)  # So that plugins hear of only the real login.
    harness.run(player, lambda: player.view is not None and not player.order_pending, "Joining")
    hero = Hero(harness, player, transcript)
    if level > 1:
        hero.apply("experience", amount=experience_for_level(level))
    for skill in skills:
        try:
            harness.step_order(player.key, Learn(skill))
        except MudError as error:
            raise MudError(f'{name} can\'t learn "{skill}". {error}') from None
    return hero


def assert_recording(path: AnyPath, **content: Unpack[Content]) -> None:
    """Play a recording again, and raise AssertionError naming the first checkpoint that differs."""
    __tracebackhide__ = True
    if problem := check_file(Path(path), *_load_content(content)).problem:
        raise AssertionError(f"{os.fspath(path)}: {problem}")


def _load_content(content: Content) -> tuple[Registry, Catalog]:
    options = [*Content.__annotations__, "seed", "strict", "realtime", "server"]
    for key in sorted(content.keys() - Content.__annotations__.keys()):
        raise TypeError(f'There is no option "{key}".{suggest(key, options)}')
    packs = content.get("packs", ())
    folders = [Path(packs)] if isinstance(packs, str | os.PathLike) else [Path(pack) for pack in packs]
    plugins = content.get("plugins", ())
    plugins = [plugins] if isinstance(plugins, str) or callable(plugins) else list(plugins)
    return load_world(folders, plugins, content.get("toml", ""))


def _as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
