"""One queue and one table: what each kind of input does in each state, and what parsing gives."""

from collections import deque

import pytest

from mud.host.dispatch.parsing import Act, Error, HostCall, Query, parse
from mud.host.input.entries import Hover, Key, KeyCommand, Question, TypedCommand
from mud.host.input.states import InputState
from mud.rules.movement.travel import Destination
from mud.sim.directives import Send
from mud.view.menus.menu import ShowMenu
from tests.stage import Stage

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
    stage.host.order("ada", Send(Destination("main", 0)))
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


def test_an_act_typed_on_the_same_line_as_watch_is_the_watchers_own():
    stage = Stage(live=True, shared=True)
    stage.join("Bo").type("watch allow")
    stage.player.type("watch bo;wait")
    assert not stage.player.watching and stage.player.frontend.said[-1] == "You stop watching."
