"""A plugin may take no name that the first release used, and keeps any that the game has added since."""

import json
from pathlib import Path
from typing import Annotated

import pytest

from mud import Game, MudError, assert_recording
from mud.cli.commands import check
from mud.content.model_walk import ModelWalk
from mud.core import registry as registry_module
from mud.core.naming import stable_name
from mud.core.reserved_names import GAME_PREFIX, is_reserved
from mud.host.commands.standard import STANDARD_VERBS
from mud.plugin import (
    SESSION_VERBS,
    VERBS,
    Arrived,
    Condition,
    Definition,
    Effect,
    FreeCommand,
    KindPart,
    Ref,
    SessionVerb,
    Verb,
    command,
    component,
    part_of,
    tell,
)
from mud.rules.kinds import Kind
from mud.rules.movement.travel import Depart
from mud.sim.features import built_in_registry, load_world
from mud.view.verb import FIRST_RELEASE

RELEASED_KIND_FIELDS = "id section parts name proper description glyph symbol colour tags solid"
SHORT_FORMS = json.loads((Path(__file__).parents[1] / "released/0.1.0/short_forms.json").read_text())


def with_verb(name, *aliases):
    return lambda registry: registry.hook(VERBS, lambda: [Verb(name, "", "Ours.", lambda *_: "Mine.", aliases)])


def declare(name):
    return component(name=name)(type("Thing", (), {}))


@pytest.mark.parametrize("words", [["quit"], ["n"], ["nap", "n"], ["party"], ["drink"]])
def test_a_verb_that_would_replace_a_released_one_is_refused_by_name(words, install):
    install("naps", with_verb(*words))
    with pytest.raises(MudError, match=f'plugin "naps" is refused.*"{words[0]}" would replace "{words[-1]}"'):
        Game(plugins=["naps"])


def test_mud_check_refuses_such_a_verb_too(install):
    install("naps", with_verb("n"))
    with pytest.raises(MudError, match='would replace "n"'):
        check.command(plugin=["naps"], seeds=0)


def test_every_released_command_of_a_player_is_reserved():
    assert [name for name in (*SHORT_FORMS["local"], *SHORT_FORMS["player"]) if not is_reserved("verb", name)] == []


def test_two_plugins_may_not_share_a_word(install):
    install("a", with_verb("nap"))
    install("b", lambda registry: registry.hook(SESSION_VERBS, lambda: [SessionVerb("nap", "", "", None)]))
    with pytest.raises(MudError, match=r'"b" is refused.*"nap", which the plugin "a" has'):
        Game(plugins=["a", "b"])


def test_a_verb_wins_over_a_newer_command_of_the_games():
    newer = {verb.name for verb in STANDARD_VERBS if verb.since > FIRST_RELEASE} | {"lamp", "enter"}
    free = sorted(name for name in newer if not is_reserved("verb", name))
    hero = Game(plugins=[with_verb(name) for name in free]).join("Ada")
    for name in free:
        assert (hero.do(name), hero.do(f"help {name}")) == ("Mine.", f"{name}: Ours.")


def test_on_a_server_staff_keep_a_released_command_and_lose_a_newer_one(serve):
    def register(registry):
        with_verb("kick")(registry)
        with_verb("encoding")(registry)

    server = serve(register)
    ada, bob = server.player("ada", role="admin"), server.player("bob")
    bob.ask("kick", "Mine.")
    ada.ask("encoding", "Mine.")
    assert ada.ask("help", r"(?s)Staff:.*help TOPIC").count("encoding") == 1
    ada.send("kick bob\r\n")
    bob.last_words()


@pytest.mark.parametrize(
    ("register", "message"),
    [
        (lambda r: r.component(declare("health")), 'component "health" is taken by the game'),
        (lambda r: r.component(declare("health"), migrations=[dict]), 'component "health" is taken by the game'),
        (lambda r: r.component(declare("mud.pie")), 'component "mud.pie" has a name that is reserved'),
        (lambda r: r.component(declare("pie"), declare("pie")), 'component "pie" is taken by the plugin "pies"'),
        (lambda r: r.component(declare("pie@2")), 'component "pie@2" has "@" in its name'),
        (lambda r: [r.account_data(declare("pie")) for _ in "12"], 'account data "pie" is taken by the plugin'),
        (lambda r: r.component(dict), "dict must be declared with @component"),
        (lambda r: r.command(command(name="move")(type("Go", (), {})), None), 'command "move" is taken'),
        (lambda r: r.section("monster", Definition), 'section "monster" is taken'),
        (lambda r: r.strategy(Effect, type("Mend", (Effect,), {"key": "heal"})), 'effect "heal" is taken'),
        (lambda r: r.on(Depart, None), "Depart is a zone's message to the Simulation"),
    ],
)
def test_a_clash_is_refused_by_name(register, message, install):
    install("pies", register)
    with pytest.raises(MudError, match=f'The plugin "pies" is refused. .*{message}'):
        load_world(plugins=["pies"])


def test_each_component_since_the_first_release_has_the_games_prefix():
    unprefixed = [name for name in built_in_registry().components if not is_reserved("component", name)]
    assert unprefixed == [], f'A plugin may have saved these names. Start each with "{GAME_PREFIX}".'


def test_each_newer_key_of_a_kind_is_a_part():
    """A field would hide a plugin's part of the same name. A part gives way to it."""
    assert set(Kind.model_fields) == set(RELEASED_KIND_FIELDS.split())


def take_every_newer_name(registry):
    """Register a class under each name that the game has added since the first release."""
    for family, members in list(registry.strategies.items()):
        for key in [key for key in members if not is_reserved(stable_name(family), key)]:
            registry.strategy(family, type("Theirs", (family,), {"key": key, "__module__": __name__}))
    for name in [name for name in registry.sections if not is_reserved("section", name)]:
        registry.section(name, type("Theirs", (Definition,), {"__module__": __name__}))
    for name in [name for name in registry.commands if not is_reserved("command", name)]:
        registry.command(command(name=name)(type("Theirs", (), {})), None)
    for name in [name for name in registry.components if name.startswith(GAME_PREFIX)]:
        registry.component(declare(name.removeprefix(GAME_PREFIX)))


def test_the_built_in_packs_mean_the_same_whatever_newer_names_a_plugin_takes(tmp_path):
    plain, beside = load_world()[1], load_world(plugins=[take_every_newer_name])[1]
    assert [ModelWalk(each).canonical for each in beside] == [ModelWalk(each).canonical for each in plain]
    games = Game(seed=1), Game(seed=1, plugins=[take_every_newer_name])
    first, second = (game.join("Ada").do("down;explore") for game in games)
    assert first == second
    games[1].save(tmp_path / "game.db")
    assert Game.load(tmp_path / "game.db", plugins=[take_every_newer_name]).hash() == games[1].hash()


def test_a_plugin_keeps_its_meaning_for_names_that_the_game_adds(monkeypatch, tmp_path):
    """The game's `status` section, `heal` effect and so on stand in for names that it might add."""
    newer = {
        ("section", "status"),
        ("effect", "heal"),
        ("condition", "has"),
        ("kind_part", "found"),
        ("command", "wait"),
    }
    monkeypatch.setattr(registry_module, "is_reserved", lambda *name: name not in newer and is_reserved(*name))

    class Rank(Definition):
        title: str

    @component
    class Ranked:
        rank: Annotated[str, Ref("status")]

    class Promote(Effect):
        key = "heal"
        to: Annotated[str, Ref("status")]

        def apply(self, zone, impact):
            zone.set(impact.target, Ranked(self.to))

    class HasRank(Condition):
        key = "has"

        def test(self, zone, subject, thing):
            return zone.has(subject, Ranked)

    class Motto(KindPart):
        key = "found"
        words: str

    @command(name="wait")
    class Salute(FreeCommand):
        pass

    def salute(zone, hero, _):
        title = zone.catalog.get(Rank, zone.get(hero, Ranked).rank).title
        tell(zone, hero, f"{part_of(zone, hero, Motto).words} {title}")

    def register(registry):
        registry.section("status", Rank)
        registry.component(Ranked)
        registry.strategy(Effect, Promote)
        registry.strategy(Condition, HasRank)
        registry.strategy(KindPart, Motto)
        registry.command(Salute, salute)
        registry.hook(VERBS, lambda: [Verb("salute", "", "", lambda *_: Salute())])

    toml = 'status.major.title = "Major"\nclass.warden.found.words = "Onward,"'
    content = {"plugins": [register], "toml": toml}
    game = Game.from_map("#@#", **content)
    hero = game.join("Ada", "warden")
    hero.apply("heal", to="major", when=[{"is": "has", "unless": True}])
    hero.add_status("poisoned")
    hero.do("wait")
    hero.apply("mud.heal", percent=100)
    game.record(tmp_path / "game.rec")
    assert_recording(tmp_path / "game.rec", **content)
    game.save(tmp_path / "game.db")
    hero = Game.load(tmp_path / "game.db", **content).join("Ada")
    assert (hero.do("salute"), hero.statuses, hero.hp) == ("Onward, Major", ["poisoned"], hero.max_hp)


def test_every_handler_is_given_a_zone():
    given = []
    game = Game(plugins=[lambda registry: registry.on(Arrived, lambda zone, _: given.append(type(zone).__name__))])
    game.join("Ada").do("down")
    assert given == ["Zone", "Zone"]
