"""A game of another genre, played in every front end, shows none of the built-in campaign's words."""

import asyncio
import re

import pytest

from mud import Game
from mud.gateway.telnet import wire
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.host.local_choice import LocalChoice
from mud.rules.combat.health import kill
from mud.rules.effects.base import affect
from mud.rules.progression.endings import Win
from mud.rules.sides import Maker
from mud.sim.directives import Begin
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.tui.app import GloamdeepApp
from mud.view.screen.actions import ACTIONS
from mud.view.screen.drawing.theme import Display
from mud.view.screen.panes.hints import BELOW, IN_TOWN
from tests.server.rig import PASSWORD, Client, ServerThread
from tests.stage import zone_behind
from tests.support import ROOT, mud
from tests.tui.harness import screen_text, settled, wait_for_text

RELAY = ROOT / "examples" / "cold_relay"
OURS = re.compile(
    r"(?i)\b(gloam\w*|lamp\w*|lanterns?|gold|dungeons?|towns?|mines?|goblins?|potions?|tapers?|chests?|shrines?"
    r"|wardens?|cutpurses?|firebolt|mana|spells?|swords?|fantasy)\b"
)
ENDS_THE_SESSION = {"quit", "save", "abandon"}


def leaks(*texts):
    return [line for text in texts for line in text.splitlines() if OURS.search(line)]


def test_the_built_in_game_would_fail_this_check():
    assert leaks(Game().join("Ada").do("help"))


@pytest.mark.parametrize("server", [False, True])
@pytest.mark.parametrize("area", ["dock", "decks"])
def test_no_line_command_leaks_nor_its_help(server, area):
    game = Game(seed=1, packs=[RELAY], server=server)
    hero, _ = game.join("Ada", area=area), game.join("Bob", area=area)
    listed = re.findall(r"(?m)^(\w+): (.*)\.$", hero.do("help"))
    commands = {name for _, names in listed for name in names.split(", ")} - ENDS_THE_SESSION
    assert {"look", "buy", "explore"} <= commands
    for word in sorted(commands | {topic.lower() for topic, _ in listed}):
        hero.do(f"help {word}")
    for word in sorted(commands):
        for rest in ("", "nothing", "5 credits", "bob", "spanner"):
            hero.apply("heal", percent=100)
            hero.do(f"{word} {rest}")
    assert leaks(*hero.heard) == []


def test_a_whole_run_in_lines_does_not_leak_nor_do_its_records(tmp_path):
    lines = ["help", "help teleport", "teleport", "talk", "1", "buy medgel", "sell spanner", "stash", "down"]
    lines += ["goto core", "purge assembler", "set flag assembler_down on", "teleport 14,2", "use breaker"]
    played = mud("play", "--world", RELAY, "--data", tmp_path, "--name", "Ada", "--wizard", input="\n".join(lines))
    assert "Relay Nine has stopped answering" in played.stdout
    assert "Signal restored" in played.stdout
    [record] = tmp_path.glob("runs/*.txt")
    assert leaks(played.stdout.replace(str(tmp_path), ""), played.stderr, record.read_text("utf-8")) == []


def test_stairs_go_by_the_name_of_their_tile():
    assert "You go down the ladder." in Game(seed=1, packs=[RELAY]).join("Ada").do("down")


def test_outliving_a_death_does_not_leak():
    hero = Game(seed=1, packs=[RELAY], server=True).join("Ada", area="decks")
    hero.apply("damage", amount=999)
    hero.do("look")
    assert "A recovery drone tows you back to the dock." in hero.heard
    assert leaks(*hero.heard, hero.screen()) == []


@pytest.mark.parametrize("server", [False, True])
def test_no_key_of_the_full_screen_leaks(server):
    host = GameHost(Simulation(*load_world([RELAY])))
    host.order("", Begin("1", False, server))
    frontend = ScreenFrontend(lambda: None, lambda farewell: None, Display(), None)
    frontend.player = host.add_player("Ada", "", frontend)
    frontend.resize(160, 80)
    host.run_until_idle(10_000)
    frames = []
    keys = [action.keys[0] for action in ACTIONS if action.keys and action.name not in ENDS_THE_SESSION]
    for key in [*keys, ">", *keys]:
        for each in (key, "escape"):
            frontend.key(each)
            host.run_until_idle(10_000)
            frames += frontend.frame().lines()
    assert any("Credits" in line or "credits" in line for line in frames)
    assert leaks(*frames) == []


def test_no_hint_leaks():
    assert leaks(*(f"{hint.text} {hint.short}" for hint in (*IN_TOWN, *BELOW))) == []


@pytest.mark.parametrize("last_page", ["Signal lost", "Signal restored"])
def test_the_app_does_not_leak_from_its_title_to_its_scores(tmp_path, last_page):
    app, seen = GloamdeepApp(lambda: load_world([RELAY]), tmp_path, LocalChoice("", "", "1")), []

    async def press(pilot, keys, expected):
        await pilot.press(*keys)
        await wait_for_text(app, expected)
        seen.append(screen_text(app).replace(str(tmp_path), ""))

    async def play():
        async with app.run_test(size=(160, 40)) as pilot:
            await press(pilot, [], "Forty days of silence")
            await press(pilot, ["n"], "Rigger")
            await press(pilot, [*"Ada", "enter"], "heads for the decks")
            await press(pilot, [">"], "Depth 1")
            await settled(app)
            zone, hero = zone_behind(view := app.game.view()), view.hero
            if last_page == "Signal lost":
                kill(zone, hero, Maker(name="a test"))
            else:
                affect(zone, [Win()], Maker(), hero)
            await press(pilot, ["."], last_page)
            await press(pilot, ["enter"], "New hero")
            await press(pilot, ["s"], "Ada the rigger")

    async def play_and_close():
        try:
            await play()
        finally:
            await app.close_game()

    asyncio.run(play_and_close())
    assert leaks(*seen) == []


def test_a_server_names_the_engine_only_as_its_codebase(tmp_path):
    server = ServerThread(tmp_path, worlds=[RELAY])
    try:
        ada = server.connect()
        assert "Welcome to Cold Relay." in ada.text
        ada.ask("help")
        ada.ask(f"create Ada {PASSWORD}", r"(?s)Exits:.*> ")
        for line in ("help", "who", "scores", "delve", "down"):
            ada.ask(line)
        ada.ask("where", "You are at")
        bob = server.terminal("Bob")
        server.clients.append(crawler := Client(server.port, names=["crawler"], accepts=[wire.MSSP]))
        [listing] = crawler.until(lambda: crawler.subnegotiations(wire.MSSP))
        crawler.ask("status", "Uptime")
        assert leaks(ada.text, bob.screen, crawler.text) == []
        variables = dict(pair.split("\x02") for pair in listing.decode().split("\x01")[1:])
        assert (variables["NAME"], variables["GENRE"]) == ("Cold Relay", "Science Fiction")
        assert [name for name, value in variables.items() if leaks(value)] == ["CODEBASE"]
    finally:
        server.stop()
