"""On a server, whatever a plugin raises is logged and undone, and everyone plays on."""

import sys
from itertools import cycle
from typing import Any

import pytest

from mud import Game, MudError, assert_recording
from mud.bot.runner import BotRunner
from mud.core.plugin_guard import PLUGIN_ERROR_MESSAGE
from mud.host.replay.export import export
from mud.plugin import (
    CHAT,
    EXAMINE,
    LOGIN,
    LOGOUT,
    MENU_ROWS,
    SESSION_VERBS,
    VERBS,
    Arrived,
    Choice,
    Condition,
    Count,
    Effect,
    FreeCommand,
    Hurt,
    KindPart,
    Menu,
    Moved,
    Refusal,
    SessionVerb,
    ShowMenu,
    Spawned,
    System,
    Verb,
    affect,
    cell_of,
    command,
    component,
    destroy,
    heroes,
    maker_of,
    near,
    spawn,
    tell,
)
from mud.rules.abilities.definition import Ability
from mud.rules.kinds import Kind
from mud.rules.space import change_tile
from mud.sim.changes import hash_of
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.store.recorder import recorded_lines
from tests import stage as stage_module
from tests.server.rig import ServerThread, eventually
from tests.stage import PROPS, Stage

ROOM = "#@....#\n#.....#\n#....d#"


@component
class Mark:
    count: Count = 0


@component
class Anything:
    value: Any


@command
class Poke(FreeCommand):
    value: Any = 0


def fail(*_):
    raise KeyError("boom")


def refuse(*_):
    raise Refusal("No.")


def mark_heroes(zone, *_):
    for hero in heroes(zone):
        zone.set(hero, Mark())


class Fizzle(Effect):
    key = "fizzle"
    apply = fail


class Doubt(Condition):
    key = "doubt"
    test = fail


class Flaw(KindPart):
    key = "flaw"
    attach = fail


@pytest.fixture
def staged(monkeypatch):
    """Return a function that makes a live Stage with one plugin, which deals with faults as a server does."""

    def make(add, picture="", toml=""):
        def register(registry):
            registry.component(Mark, Anything)
            add(registry)

        monkeypatch.setattr(stage_module, "world", lambda toml: load_world(plugins=[register], text=PROPS + toml))
        monkeypatch.setattr(stage_module, "Simulation", lambda *world: Simulation(*world, isolates_faults=True))
        return Stage(picture, toml, live=True, shared=True)

    return make


def timer(due, fire):
    return lambda registry: (registry.on(Arrived, mark_heroes), registry.timer(Mark, due, fire, 0))


def each_tick(run):
    return lambda registry: registry.system(System(0, run))


def strategy(family, member):
    return lambda registry: registry.strategy(family, member)


def on_entering(keys):
    return f'[script]\ntrial = {{ on = "enter", area = "lanterns_end", {keys} }}'


RULES = {
    "a system": (each_tick(fail), ""),
    "a system's start": (lambda registry: registry.system(System(0, start=fail)), ""),
    "a system's stop": (lambda registry: registry.system(System(0, stop=fail)), ""),
    "a timer": (timer(lambda mark: 0, fail), ""),
    "a timer's deadline": (timer(fail, fail), ""),
    "a deadline that is no tick": (timer(lambda mark: "soon", fail), ""),
    "an arrival": (lambda registry: registry.on(Arrived, fail), ""),
    "a spawning": (lambda registry: registry.on(Spawned, fail), ""),
    "a move": (lambda registry: registry.on(Moved, fail), ""),
    "an exit": (each_tick(lambda zone: sys.exit(1)), ""),
    "a stray refusal": (each_tick(refuse), ""),
    "no component": (each_tick(lambda zone: zone.set(zone.id, 5)), ""),
    "a value with no JSON": (each_tick(lambda zone: zone.set(zone.id, Anything(object()))), ""),
    "a cell off the map": (each_tick(lambda zone: spawn(zone, "rat", (999, 999))), ""),
    "a part": (strategy(KindPart, Flaw), "[class.tester.flaw]"),
    "an effect": (strategy(Effect, Fizzle), on_entering('effects = [{ do = "fizzle" }]')),
    "a condition": (strategy(Condition, Doubt), on_entering('when = [{ is = "doubt" }], tells = "Hello."')),
}


@pytest.mark.parametrize(("add", "toml"), RULES.values(), ids=RULES)
def test_heroes_come_and_walk_in_the_town_whichever_rule_fails(staged, caplog, add, toml):
    stage = staged(add, toml=toml)
    stage.reload()
    bob, (x, y) = stage.join("Bob"), stage.cell()
    assert "Something went wrong" not in stage.do("east")
    assert stage.cell() == (x + 1, y)
    assert bob.view.place.safe
    assert stage.sim.hash == hash_of(stage.sim.rows())
    assert f'The plugin "{__name__}" failed' in caplog.text


def test_all_that_a_failed_call_did_is_undone_and_the_calls_around_it_stand(staged, caplog):
    def wreck(zone, moved):
        if (hero := moved.entity) not in heroes(zone):
            return
        [dummy] = near(zone, (5, 2), 0)
        zone.set(hero, Mark(99))
        spawn(zone, "rat", (3, 1))
        change_tile(zone, (4, 0), "deep_water")
        change_tile(zone, (3, 0), "wall")
        affect(zone, zone.catalog.get(Kind, "wrecker").parts["use"].effects, maker_of(zone, hero), hero)
        destroy(zone, dummy)
        tell(zone, hero, f"Wrecked {zone.rng.between(1, 6)}.")
        fail()

    def play(handlers):
        def add(registry):
            for handler in (mark_heroes, *handlers, lambda zone, moved: tell(zone, moved.entity, "Afterwards.")):
                registry.on(Moved, handler)

        stage = staged(add, ROOM, toml)
        said = [stage.do(line) for line in ("east", "east", "east", "look", "southeast", "south", "east", "look")]
        return said, stage.sim.rows(), stage.sim.hash, stage.host.plugin_faults.total

    toml = """
        [fixture.wrecker]
        name = "wrecker"
        glyph = "w"
        use.prompt = "wreck"
        use.effects = [
            { do = "damage", amount = 7 },
            { do = "status", status = "poisoned" },
            { do = "flag", name = "wrecked", world = true },
            { do = "whisk" },
            { do = "travel", to = "lanterns_end" },
        ]
    """
    (*with_fault, faults), (*without, none) = play([wreck]), play([])
    assert with_fault == without
    assert (faults, none, with_fault[0][0].count("Afterwards.")) == (5, 0, 1)
    assert [record.exc_info[1].args for record in caplog.records] == [("boom",)]


@pytest.mark.parametrize("seed", ["1", "2"])
def test_a_bot_plays_the_same_game_with_a_plugin_that_does_all_manner_of_harm_and_fails(seed):
    """So the zone's indexes are put right too, and not only its components."""

    def wreck(zone, *_):
        for hero in heroes(zone):
            cell = cell_of(zone, hero)
            for entity in near(zone, cell, 8)[:4]:
                affect(zone, next(abilities).effects, maker_of(zone, hero), entity)
            spawn(zone, "goblin", cell)
            change_tile(zone, (cell[0] + 1, cell[1]), "wall")
            for entity in near(zone, cell, 8):
                if entity != hero:
                    destroy(zone, entity)
        fail()

    def hashes(*plugins):
        (registry, catalog), seen = load_world(plugins=plugins), []
        registry.guard.on_fault = lambda fault: errors.add(fault.error.args)
        BotRunner(registry, catalog, lambda changes: seen.append(changes.hash)).play(seed, "warden", 300)
        return seen

    abilities, errors = cycle(load_world()[1].all(Ability).values()), set()
    assert hashes(lambda registry: (registry.system(System(0, wreck, 40)), registry.on(Hurt, wreck))) == hashes()
    assert errors == {("boom",)}


def test_a_failed_command_is_refused_and_costs_nobody_else_their_move(staged, caplog):
    def poke(zone, hero, command):
        zone.set(hero, Mark())
        fail()

    stage = staged(lambda registry: registry.command(Poke, poke), ROOM)
    bob = stage.join("Bob")
    x, y = bob.view.cell
    bob.type("east")
    assert [stage.do(Poke()) for _ in range(5)] == [PLUGIN_ERROR_MESSAGE] * 5
    assert (bob.view.cell, bob.view.place.depth, stage.zone.has(stage.hero, Mark)) == ((x + 1, y), 1, False)
    assert "failed in zone/main/gloamdeep/1 at tick" in caplog.text
    assert "seed '1', and was undone" in caplog.text


def test_a_command_that_could_not_be_recorded_is_never_ordered(staged):
    stage = staged(lambda registry: registry.command(Poke, lambda *_: None), ROOM)
    with pytest.raises(ValueError, match="serialize"):
        stage.host.order("ada", Poke(object()))
    assert not stage.host.orders


def test_a_condition_that_fails_does_not_hold_either_way(staged):
    for unless in ("true", "false"):
        toml = on_entering(f'when = [{{ is = "doubt", unless = {unless} }}], tells = "Open.", refusal = "Shut."')
        assert "Shut." in staged(strategy(Condition, Doubt), toml=toml).player.frontend.said


def test_a_fault_at_every_tick_does_not_flood_the_log(staged, caplog):
    stage = staged(each_tick(fail), ROOM)
    stage.host.run_until_idle(200)
    assert stage.host.plugin_faults.total == stage.zone.now > 200
    assert [record.getMessage().partition("undone")[2] for record in caplog.records] == [
        "",
        ". That has now happened 10 times",
        ". That has now happened 100 times",
    ]


def test_a_system_with_no_period_is_refused():
    with pytest.raises(MudError, match="`every` must be a whole number of ticks from 1 up, not 0"):
        Game(plugins=[lambda registry: registry.system(System(0, fail, every=0))])


def test_in_a_test_the_exception_comes_through():
    with pytest.raises(KeyError, match="boom"):
        Game(plugins=[lambda registry: registry.on(Arrived, fail)], server=True).join("Ada")


def test_a_real_server_outlives_every_hook_before_and_after_a_reload_and_its_recording_holds(tmp_path, install, caplog):
    def leave(*_):
        sys.exit(1)

    def register(registry):
        registry.component(Mark)
        timer(fail, fail)(registry)
        each_tick(fail)(registry)
        for hook in (LOGIN, LOGOUT, CHAT, EXAMINE):
            registry.hook(hook, leave)
        registry.hook(MENU_ROWS, lambda *_: 1 / 0)
        inner = Menu("Outer", (Choice("Deeper", ShowMenu(lambda view: view.nothing)),))
        verbs = [Verb("exeunt", "", "", leave), Verb("outer", "", "", lambda *_: ShowMenu(lambda view: inner))]
        registry.hook(VERBS, lambda: verbs)
        registry.hook(SESSION_VERBS, lambda: [SessionVerb("depart", "", "", leave)])

    install("trial", register)
    server = ServerThread(tmp_path, plugins=["trial"], record_mb=1)
    try:
        ada, bob = server.player("Ada", role="builder"), server.terminal("Bob")
        for _ in range(2):
            ada.ask("say hello", "You say")
            ada.ask("examine bob", "(?i)health")
            for line in ("exeunt", "depart"):
                ada.ask(line, PLUGIN_ERROR_MESSAGE)
            ada.ask("reload", "The packs are reloaded")
        bob.send("\router\r")
        bob.sees("Deeper")
        bob.send("\r")
        eventually(lambda: "in _build" in caplog.text)
        ada.ask("say still here", "You say")
        bob.sees("still here")
        (cai := server.terminal("Cai")).send("i")
        eventually(lambda: "in rows_from" in caplog.text)
        cai.sees("(?i)inventory|pack")
        assert server.call(lambda: server.server.status.figures(server.server.frames).faults) > 0
    finally:
        server.stop()
    assert "Serving" not in caplog.text
    export(recorded_lines(tmp_path / "server.db"), tmp_path / "night.rec", *load_world(plugins=["trial"]), "Ada")
    assert_recording(tmp_path / "night.rec", plugins=["trial"])


def test_a_reload_outlives_a_plugins_checks_and_handlers(tmp_path, install, caplog):
    class Fussy(KindPart):
        key = "fussy"
        faults = fail

    install("trial", lambda registry: (registry.strategy(KindPart, Fussy), registry.on(Spawned, fail)))
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "trial"\nversion = "1"')
    server = ServerThread(tmp_path / "data", plugins=["trial"], worlds=[pack])
    try:
        ada = server.player("Ada", role="builder")
        (pack / "more.toml").write_text("[monster.rat.fussy]")
        ada.ask("reload", "Something went wrong")
        assert "boom" in caplog.text
        newcomer = 'inherit = "townsfolk"\nname = "Brann"\ntown = { area = "lanterns_end", spot = "gate" }'
        (pack / "more.toml").write_text(f"[person.brann]\n{newcomer}")
        ada.ask("reload", "The packs are reloaded")
        ada.ask("look", "Brann")
    finally:
        server.stop()
