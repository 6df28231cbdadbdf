import asyncio
import gc
import weakref

import pytest

from mud.host.frontends.line import LineFrontend
from mud.host.local import open_local
from mud.host.local_choice import LocalChoice
from mud.host.player import HostCommand
from mud.rules.zone import Zone
from tests.server.rig import PASSWORD, eventually
from tests.server.solo.rig import AT_HOME, IN_RUN, die, directory, finished_ids, in_run, where, world

COMMANDS = ["east", "say hello", "down", "explore", "wait", "lamp dim", "explore", "rest", "south"]


async def local_hash(data, kind):
    async with open_local(*world(), data, LocalChoice("Ada", kind, "7")) as game:
        frontend = LineFrontend(lambda lines: None)
        frontend.player = game.add_player(frontend)
        running = asyncio.create_task(game.loop.run())
        for command in ["look", *COMMANDS]:
            frontend.type(command)
            while not frontend.player.idle:
                await asyncio.sleep(0.001)
        game.loop.stop()
        await running
        return game.host.sim.hash


@pytest.mark.parametrize("kind", ["", "warden"])
def test_a_run_has_the_hash_of_a_local_game_though_it_is_left_and_resumed(game, tmp_path, kind):
    ada = game.player("Ada")
    ada.ask(f"solo 7 {kind}", IN_RUN)
    for number, command in enumerate(COMMANDS):
        ada.ask(command)
        if number == 4:
            ada.ask("solo leave", AT_HOME)
            ada.ask("solo", IN_RUN)
    assert in_run(game, "Ada", lambda run: run.host.sim.hash) == asyncio.run(local_hash(tmp_path / "local", kind))


def test_the_shared_hero_is_untouched_by_a_death(game):
    ada = game.player("Ada")
    ada.ask("south")
    before = where(ada), ada.ask("inventory")
    ada.ask("solo 7", IN_RUN)
    assert "ada" not in game.call(lambda: list(game.server.host.sim.roster.present))
    die(game, ada, "Ada")
    ada.until(lambda: "Its seed was chosen, so it is not ranked" in ada.text)
    ada.ask("solo leave", AT_HOME)
    assert (where(ada), ada.ask("inventory")) == before
    assert "Ada, level" in ada.ask("runs mine", r"(?s)The runs of Ada.*> ")
    ada.ask("solo", r"(?s)You begin a run.*> ")


def test_talk_goes_both_ways(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("solo", IN_RUN)
    bob.ask("tell ada psst")
    ada.expect('Bob tells you, "psst"')
    ada.send("reply one\r\nchat two\r\nreply three\r\n")
    bob.expect(r"(?s)one.*two.*three")
    assert "Ada, on a solo run" in bob.ask("who", "playing")


def test_a_players_channel_is_spoken_on_by_its_name_from_a_run(game):
    ada = game.player("Ada")
    ada.ask("channels create moths", r"(?s)moths.*> ")
    ada.ask("solo", IN_RUN)
    ada.ask("moths hello", r"\[moths\] Ada: hello")


def test_the_full_screen_keeps_its_log_and_leaves_an_ended_run_for_the_town(game):
    ada = game.terminal("Ada")
    ada.send("\rchat before the run\r\rsolo 7 warden\r")
    ada.sees("solo leave")
    ada.send("p")
    ada.sees("before the run")
    ada.send("\x1b\x1b")
    die(game, ada, "Ada")
    ada.sees("S Leave")
    ada.send("S")
    ada.sees(r"(?s)lamplighter.*back in the shared world")


def test_mail_is_read_from_a_run_by_its_menu(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("solo", IN_RUN)
    bob.ask("mail ada Meet me at the inn, when that run of yours is over at last", "ent")
    ada.ask("mail\r\n1", "is over at last")


def test_every_command_of_a_run_can_be_typed_there_and_none_is_a_cheat(game):
    ada = game.player("Ada", role="admin")
    ada.ask("solo", IN_RUN)
    verbs = in_run(game, "Ada", lambda run: run.runner.vocabulary.verbs)
    names = {verb.name for verb in verbs if isinstance(verb, HostCommand)}
    assert {"kick", "who", "runs"} <= names and not names & {"heal", "spawn", "inspect", "delve", "realm"}
    for name in sorted(names - {"quit", "password", "daily", "shutdown", "restart", "reload"}):
        assert "went wrong" not in ada.ask(f"{name}\r\nwhere", r"You are at .*\)"), name


def test_others_are_refused_what_needs_the_hero_of_one_who_is_on_a_run(game):
    ada, bob = game.player("Ada"), game.player("Bob", role="admin")
    ada.ask("solo", IN_RUN)
    for line in ("trade ada", "invite ada", "follow ada", "heal ada", "teleport ada", "teleport ada 1", "whois ada"):
        assert "went wrong" not in bob.ask(f"{line}\r\nwhere", r"You are at .*\)"), line
    assert "depth 0" in where(ada)
    bob.ask("kick ada")
    assert "disconnected by Bob" in ada.last_words()


def test_an_idle_run_leaves_memory_and_still_hears_chat(host):
    game = host(solo={"idle_seconds": 0.05})
    ada, bob = game.terminal("Ada"), game.player("Bob")
    ada.send("\rsolo 7\r")
    ada.sees("You begin a run")
    ada.send(">")
    ada.sees("Depth 1")
    [run] = directory(game).open_runs.runs
    eventually(lambda: not run.awake)
    gc.collect()
    assert not [
        each
        for each in gc.get_objects()
        if isinstance(each, Zone) and each.catalog is run.host.sim.catalog and each.place.depth
    ]
    bob.ask("chat are you there")
    ada.sees("are you there")
    assert not run.awake and "Depth 1" in ada.screen
    ada.send("\rwhere\r")
    ada.sees(r"You are at .*")


def test_a_run_that_is_left_is_forgotten(game):
    ada = game.player("Ada")
    ada.ask("solo", IN_RUN)
    sim = in_run(game, "Ada", lambda run: weakref.ref(run.host.sim))
    ada.ask("solo leave", AT_HOME)
    eventually(lambda: gc.collect() is None or sim() is None)


def test_runs_take_turns_at_the_limit_of_those_in_memory(host, monkeypatch):
    monkeypatch.setattr("mud.server.solo.open_runs.YIELDS_AFTER_SECONDS", 0)
    game = host(solo={"open_runs": 1})
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("solo 7", IN_RUN)
    bob.ask("solo 7", IN_RUN)
    for client in (ada, bob):
        client.ask("down")
    assert where(ada) == where(bob) and sum(run.awake for run in directory(game).open_runs.runs) == 1


def test_what_is_typed_ahead_goes_to_the_game_that_it_was_meant_for(host):
    game = host(realms=2)
    for name, realm in (("Ada", 1), ("Bob", 2)):
        client = game.player(name, realm=realm)
        client.send("solo 7; down\r\nwhere\r\nsolo leave; where\r\n")
        client.expect(r"(?s)You are at [^\n]*depth 1.*back in the shared world.*You are at [^\n]*depth 0")


def test_a_hero_stays_in_its_own_realm_through_a_run_and_a_second_login(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=2), game.player("Bob", realm=2)
    ada.ask("south")
    before = where(ada)
    ada.ask("solo", IN_RUN)
    eventually(lambda: game.realms[2].presence.realm_of("Ada") == 1)
    bob.ask("tell ada hello")
    ada.expect("hello")
    again = game.player("Ada", "connect")
    assert "somewhere else" in ada.last_words()
    assert where(again) == before and "realm 2." in again.ask("realm", r"You are in realm \d\.")


def test_a_restart_resumes_the_run_and_the_watching_of_it(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=2), game.player("Bob", realm=1)
    ada.ask("watch allow")
    ada.ask("solo 7", IN_RUN)
    ada.ask("down")
    before = where(ada)
    bob.ask("watch ada", r"(?s)You watch Ada.*> ")
    game.stop_realm(1)
    game.start_realm(1)
    ada.expect(IN_RUN)
    bob.expect(r"(?s)You watch Ada.*> ")
    assert where(ada) == where(bob) == before


def test_a_death_that_a_kill_left_unscored_is_scored_once(host, monkeypatch):
    game = host()
    ada = game.player("Ada")
    ada.ask("daily", IN_RUN)
    monkeypatch.setattr(directory(game), "note_ending", lambda run: None)
    die(game, ada, "Ada")
    game.stop()
    game = host()
    assert not finished_ids(game)
    ada = game.player("Ada", "connect")
    ada.ask("daily", "number 1 of the day")
    ada.ask("daily", "You have had your try today")
    assert len(finished_ids(game)) == 1


def test_a_lost_save_is_not_made_again(host, caplog):
    game = host()
    ada = game.player("Ada")
    ada.ask("daily", IN_RUN)
    ada.ask("solo leave", AT_HOME)
    eventually(lambda: not directory(game).open_runs.runs)
    next((game.data / "solo/playing").glob("*.db")).unlink()
    assert str(game.data) not in ada.ask("daily", "daily abandon")
    ada.ask("daily abandon", "score of 0")
    ada.ask("daily", "You have had your try")


def test_bad_requests_name_their_cause_and_lose_nothing(host):
    game = host(solo={"new_runs_per_hour": 1})
    ada = game.player("Ada")
    ada.ask("solo leave", "in the shared world already")
    ada.ask("solo abandon", "no solo run under way")
    ada.ask("solo 7 baker", 'no class "baker"')
    ada.ask(f"solo {'x' * 101}", "up to 100 characters")
    ada.ask("solo warden", r"(?s)a random seed.*> ")
    ada.ask("solo 8", "under way, on a random seed")
    ada.ask("solo", "on that run now")
    ada.ask("daily", "limited to 1 an hour")
    ada.ask("runs 2026-13-01", "not a date")
    ada.ask("runs nobody", "The tables are")
    assert in_run(game, "Ada", lambda run: run.view().kind.id) == "warden"


def test_no_run_starts_once_the_saves_fill_their_limit(host):
    ada = host(solo={"saves_mb": 0.001}).player("Ada")
    ada.ask("solo", IN_RUN)
    ada.ask("daily", "no room for another run's save")


def test_a_new_login_leads_to_the_town_and_the_run_waits(game):
    ada = game.player("Ada")
    ada.ask("solo 7", IN_RUN)
    ada.ask("down")
    before = where(ada)
    ada.ask("quit", "Saved")
    ada = game.connect()
    ada.ask(f"connect Ada {PASSWORD}", r"(?s)Exits:.*> ")
    assert "depth 0" in where(ada)
    ada.ask("solo", r"(?s)You go on with your run.*> ")
    assert where(ada) == before


def test_a_run_has_the_class_of_the_player_s_hero_and_resume_starts_none(game):
    ada = game.connect()
    ada.ask(f"create Ada {PASSWORD} yardmaster", r"(?s)You are in.*> ")
    assert "To use it: cast hire" in ada.ask("help hire", r"(?s)an ability.*> ")
    ada.ask("help fireb", "(?s)Firebolt, an ability.*You do not have it")
    ada.ask("daily resume", "That run has ended")
    assert not game.run(game.server.records.keys("solo tickets"))
    ada.ask("daily", IN_RUN)
    ada.ask("score", "yardmaster")
    ada.ask("solo leave", AT_HOME)
    ada.ask("daily resume", IN_RUN)


def test_a_login_that_takes_over_a_hero_is_told_where_it_is(game):
    game.player("Ada")
    game.terminal("Ada", "connect").sees("You are in Lantern's End")
