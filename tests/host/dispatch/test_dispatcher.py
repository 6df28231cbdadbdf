"""One queue and one table: what each kind of input does in each state, and what parsing gives."""

from collections import deque

import pytest

from mud.host.commands.wizard import WIZARD_COMMANDS
from mud.host.dispatch.parsing import Act, Error, HostCall, Query, parse
from mud.host.input.entries import Hover, Key, KeyCommand, Question, TypedCommand
from mud.host.input.queue import MAX_QUEUED
from mud.host.input.states import InputState
from mud.host.social.turn_timeout import NOTICE_SECONDS, TurnTimeout
from mud.rules.turns import Wait
from mud.sim.directives import Send
from mud.view.menus.menu import ShowMenu
from tests.stage import Stage, at_depth

CORRIDOR = "#@.....#"


@pytest.mark.parametrize(
    ("line", "kind"),
    [("east", Act), ("where", Query), ("say hi", HostCall), ("inventory", ShowMenu), ("xyzzy", Error)],
)
def test_parsing_gives_a_typed_result_and_does_nothing(line, kind):
    stage = Stage(CORRIDOR)
    said = list(stage.player.frontend.said)
    assert type(parse(TypedCommand(line), stage.player, stage.view)) is kind
    assert not stage.host.orders and stage.player.frontend.said == said


def test_a_player_is_in_one_state_at_a_time():
    stage = Stage(CORRIDOR)
    player = stage.player
    assert player.state is InputState.FREE
    player.type("east")
    assert player.state is InputState.WAITING
    stage.host.run_until_idle()
    player.add_input(KeyCommand(lambda view: Question(lambda line: None, "Sure?")))
    assert (player.state, player.frontend.said[-1]) == (InputState.ASKED, "Sure?")
    player.question = Question(lambda line: None, is_menu=True)
    assert player.state is InputState.IN_MENU
    stage.host.order("ada", Send(at_depth(0)))
    stage.host.run_until_idle(1)
    assert player.state is InputState.TRAVELLING


@pytest.mark.parametrize(("line", "answer"), [("yes", "Done."), ("where", "You are at")])
def test_a_question_takes_its_answer_and_lets_any_other_command_through(line, answer):
    stage = Stage(CORRIDOR)
    stage.player.question = Question(lambda line: (lambda view: "Done.") if line == "yes" else None)
    assert stage.do(line).startswith(answer)
    assert stage.player.state is InputState.FREE


@pytest.mark.parametrize(("live", "at_once"), [(False, ["hover"]), (True, ["key", "hover"])])
def test_a_key_waits_for_the_act_before_it_only_in_solo_turns(live, at_once):
    stage, seen = Stage(CORRIDOR, live=live), []
    stage.player.type("east")
    stage.player.add_input(Key(lambda view: seen.append("key")))
    stage.player.add_input(Hover(lambda view: seen.append("hover")))
    assert seen == at_once
    stage.host.run_until_idle(5)
    assert sorted(seen) == ["hover", "key"]


def test_input_is_only_queued_while_a_step_is_not_yet_committed():
    stage, seen = Stage(CORRIDOR, live=True), []
    step = stage.host.step()
    before = list(stage.player.frontend.said)
    stage.player.type("where")
    stage.player.add_input(Key(lambda view: seen.append("key")))
    assert (len(stage.player.queue), stage.player.frontend.said, seen) == (2, before, [])
    stage.host.deliver(step)
    assert not stage.player.queue and seen == ["key"] and stage.player.frontend.said[-1].startswith("You are at")


def test_a_connection_is_read_only_once_the_input_before_has_had_its_effect():
    stage = Stage(live=True, shared=True)
    unread, aliases_at_each_read = deque(["alias here where", "here"]), []

    def read():
        if not unread:
            return False
        aliases_at_each_read.append(len(stage.player.preferences.aliases))
        stage.player.type(unread.popleft())
        return True

    stage.player.read_input = read
    stage.player.input_arrived()
    assert aliases_at_each_read == [0, 1]
    assert stage.player.frontend.said[-1].startswith("You are at")


def play(stage, *lines, player=None):
    """Type lines, letting the game settle after each. Return what the typist was told."""
    player = player or stage.player
    before = len(player.frontend.said)
    for line in lines:
        player.type(line)
        stage.host.run_until_idle(40)
    return "\n".join(player.frontend.said[before:])


@pytest.fixture
def town():
    stage = Stage(live=True, shared=True)
    stage.host.verbs += WIZARD_COMMANDS
    stage.player.forget_vocabulary()
    stage.bo = stage.join("Bo")
    play(stage, "watch allow", "west", "west", player=stage.bo)
    return stage


def test_an_act_on_the_same_line_as_watch_does_not_end_it_but_one_on_a_later_line_does(town):
    assert play(town, "watch bo;wait").startswith("You watch Bo.")
    assert town.player.watching and not town.player.queue
    assert play(town, "wait") == "You stop watching."


def test_after_watch_on_one_line_an_act_is_the_watchers_own_and_a_look_is_the_others(town):
    (x, y), (bo_x, bo_y) = town.view.cell, town.bo.view.cell
    assert f"You are at {bo_x},{bo_y} " in play(town, "watch bo;east;where")
    assert town.player.watching and town.player.own_view.cell == (x + 1, y)


@pytest.mark.parametrize("command", ["inventory", "down"])
def test_a_watch_ends_for_a_menu_or_for_leaving_the_town(town, command):
    assert "You stop watching." in play(town, f"watch bo;{command}")
    assert not town.player.watching


@pytest.mark.parametrize("command", ["who", "stop;who", "where"])
def test_a_line_gives_a_bounded_number_of_commands_however_its_aliases_expand(town, command):
    play(town, "alias w " + ";".join([command] * (200 // (len(command) + 1))))
    told = play(town, "w;" * 400)
    assert told.count("the rest of that line was ignored") == 1
    assert 0 < told.count("Bo") + told.count("You are at") <= MAX_QUEUED


@pytest.fixture
def held_up(town):
    """Ada has acted in a delve, and the floor waits for Bo."""
    for player, line in [
        (town.player, "invite bo"),
        (town.bo, "join ada"),
        (town.player, "delve 3"),
        (town.bo, "delve"),
    ]:
        play(town, line, player=player)
    play(town, "wait")
    assert not town.view.ready
    return town


@pytest.mark.parametrize("lines", [["teleport town"], ["east", "east", "teleport town"], ["east;east;tele town"]])
def test_a_teleport_does_not_wait_for_a_partner(held_up, lines):
    play(held_up, *lines)
    assert held_up.view.place.depth == 0 and not held_up.player.queue


def test_a_teleport_gets_past_a_full_queue_of_keys_and_drops_them(held_up):
    pressed_at = []
    for _ in range(2 * MAX_QUEUED):
        held_up.player.press(lambda view: pressed_at.append(view.place.depth) or Wait())
    assert "are dropped" in play(held_up, "teleport 2")
    assert held_up.view.place.depth == 2 and set(pressed_at) == {1}


def test_other_staff_commands_do_not_wait_for_a_partner_and_leave_the_queue_alone(held_up):
    told = play(held_up, "wait", "spawn dummy", "inspect dummy", "teleport bo town")
    assert "dummy #" in told and held_up.bo.view.place.depth == 0


def test_commands_that_need_no_turn_pass_an_act_only_once_the_partner_is_idle(held_up):
    assert play(held_up, "wait;exits", "again", "where") == ""
    timeout = held_up.host.service(TurnTimeout)
    for now in (0, NOTICE_SECONDS):
        timeout.clock = lambda now=now: now
        timeout.check()
    assert held_up.player.frontend.said[-1].startswith("You are at")
    assert [entry.text for entry in held_up.player.queue] == ["wait", "exits", "again"]
    play(held_up, "quit")
    assert held_up.player.frontend.farewell == "Saved."
