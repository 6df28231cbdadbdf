import pytest

from mud.core.errors import MudError
from mud.link.run_messages import GetRunPage, GetRunTable, ReadRunRecording
from tests.server.rig import damage, eventually
from tests.server.solo.rig import (
    AT_HOME,
    IN_RUN,
    daily_seed,
    directory,
    finished_ids,
    in_run,
    play_and_give_up,
    wait_for_chores,
    where,
)


@pytest.fixture
def day(monkeypatch):
    """Sets the date."""

    def set_day(text):
        monkeypatch.setattr("mud.host.local_choice.today", lambda: text)

    set_day("2030-01-01")
    return set_day


def ask(game, call):
    return game.run(game.server.peers.ask(1, call))


def test_everyone_has_the_same_seed_once_and_it_is_new_each_day(day, game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("daily", IN_RUN)
    bob.ask("daily warden", IN_RUN)
    seed = daily_seed(game)
    assert len(seed) == 32 and {in_run(game, name, lambda run: run.ticket.seed) for name in ("Ada", "Bob")} == {seed}
    ada.ask("daily abandon", r"(?s)is over.*> ")
    ada.ask("daily", "You have had your try today")
    ada.ask(f"solo {seed}", "practise on it tomorrow")
    day("2030-01-02")
    ada.ask("daily", IN_RUN)
    assert daily_seed(game) != seed


def test_a_daily_run_is_hidden_from_those_yet_to_try_until_its_day_ends(day, game):
    ada, bob, cat = game.player("Ada"), game.player("Bob"), game.player("Cat")
    play_and_give_up(ada)
    play_and_give_up(cat)
    bob.ask("daily", IN_RUN)  # A try that is under way does not count.
    wait_for_chores(game)
    run_id, seed = finished_ids(game)[0], daily_seed(game)
    size = ask(game, GetRunPage(run_id, "Ada")).recording_bytes

    def is_shown_to(viewer):
        tables = [
            ask(game, GetRunTable(name, viewer)) for name in ("2030-01-01", "all", "recent", "lamplighter", "Ada")
        ]
        shown = {seed in repr(each) for each in [*tables, ask(game, GetRunPage(run_id, viewer))]}
        assert all(table.runs for table in tables)
        try:
            shown.add(bool(ask(game, ReadRunRecording(run_id, viewer, size, 0)).data))
        except MudError:
            shown.add(False)
        [answer] = shown
        return answer

    assert [is_shown_to(viewer) for viewer in ("Ada", "Cat", "Bob", "")] == [True, True, False, False]
    assert "gave up" not in bob.ask("runs", "help runs") and seed not in bob.text
    day("2030-01-02")
    assert is_shown_to("")


def test_a_daily_run_is_watched_only_by_those_who_have_tried(day, game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("watch allow")
    ada.ask("watch allow visitors")
    ada.ask("daily", IN_RUN)
    assert not game.call(lambda: game.server.presence.get("Ada").allows_visitors)
    bob.ask("watch ada", "once you have had your own try")
    bob.ask("daily", IN_RUN)
    bob.ask("watch ada", "once you have had your own try")
    bob.ask("daily abandon", r"(?s)is over.*> ")
    bob.ask("watch ada", r"(?s)You watch Ada.*> ")


def test_midnight_scores_a_daily_run_as_it_stands_and_streaks_count_days(day, game):
    ada, bob = game.player("Ada"), game.player("Bob")
    for client in (ada, bob):
        client.ask("daily", IN_RUN)
        client.ask("down")
    bob.ask("solo leave", AT_HOME)
    day("2030-01-02")
    game.run(directory(game).end_overdue_runs())
    ada.expect(r"(?s)Your daily run of 2030-01-01 is over.*> ")
    assert "depth 0" in where(ada)
    assert ada.ask("runs yesterday", r"(?s) 2\..*> ").count("ran out of time at depth 1") == 2
    assert "2 days in a row" in play_and_give_up(ada)
    day("2030-01-04")
    assert "in a row" not in play_and_give_up(ada)
    streaks = ada.ask("runs streaks", r"(?s)Bob.*> ")
    assert (
        "Ada, daily runs in a row: 2 at best, 1 now" in streaks and "Bob, daily runs in a row: 1 at best, 0" in streaks
    )


def test_tables_rank_by_score_and_leave_out_chosen_seeds(day, host):
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=2), game.player("Bob", realm=1)
    play_and_give_up(bob, "solo", "warden")
    play_and_give_up(bob, "solo", "7")
    ada.ask("solo", IN_RUN)
    ada.ask("down")
    ada.ask("solo abandon", r"(?s)number 1 of all time.*> ")
    assert [run.name for run in ask(game, GetRunTable("all", "")).runs] == ["Ada", "Bob"]
    assert "Ada" not in ada.ask("runs warden", r"(?s)Bob, level 1 warden.*> ")
    assert "(seed 7)" in ada.ask("runs bob", r"(?s)The runs of Bob.*> ")


@pytest.mark.parametrize("realm", [1, 2])
def test_a_watcher_sees_a_run_that_allows_it_and_can_change_nothing(host, realm):
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=1), game.player("Bob", realm=realm)
    ada.ask("solo 7", IN_RUN)
    eventually(lambda: game.call_in(realm, lambda server: server.presence.get("Ada").elsewhere))
    bob.ask("watch ada", "may not be watched")
    ada.ask("watch allow")
    bob.ask("watch ada", r"(?s)You watch Ada.*> ")
    ada.ask("down")
    before = where(ada)
    assert where(bob) == before
    bob.ask("tell ada well done", "You tell")
    bob.ask("west", r"(?s)You stop watching.*> ")
    assert where(ada) == before and "depth 0" in where(bob)
    for ending in ("ignore bob", "watch forbid", "solo leave"):
        bob.ask("watch ada", r"(?s)You watch Ada.*> ")
        ada.ask(ending)
        bob.expect(r"(?s)You can watch no longer.*> ")
        ada.ask("ignore bob" if "ignore" in ending else "watch allow", "no longer ignore|Others may")


def test_a_chosen_seed_obeys_ignore_and_mutes(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    play_and_give_up(bob, "solo", "Ada-smells")
    ada.ask("runs recent", "seed Ada-smells")
    ada.ask("ignore bob;runs recent", "chosen seed")
    game.run(game.server.moderation.impose("mutes", "Bob", "", "Ada"))
    bob.ask("solo Ada-reeks", "You are muted")
    bob.ask("solo 7", IN_RUN)


def test_a_damaged_seed_or_account_stops_no_other_daily_run(day, game):
    damage(game, "solo seeds", "2030-01-01", "{not json")
    for name in ("Ada", "Bob"):
        game.player(name).ask("daily", IN_RUN)
    damage(game, "accounts", "ada", "{not json")
    day("2030-01-02")
    game.run(directory(game).end_overdue_runs())
    assert len(finished_ids(game)) == 2
