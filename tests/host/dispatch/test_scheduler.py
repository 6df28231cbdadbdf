"""Budgets of work and turns, on a clock that only the work itself moves."""

from heapq import heappop, heappush
from itertools import count

import pytest

from mud.host.dispatch.scheduler import INPUT_BURST_SECONDS, INPUT_SHARE, PLAYER_BURST_SECONDS, PLAYER_SHARE
from mud.host.input.entries import Hover, Key, KeyCommand, Line
from mud.host.player import HostCommand
from mud.rules.turns import Stop
from tests.stage import Stage

COST = 0.02  # Seconds, for each piece of costly work.


class Clock:
    """Stands in for the event loop's timers, and for both the wall's time and the CPU's."""

    def __init__(self):
        self.now = self.cpu = 0.0
        self.done = []  # Who did each piece of work, and when it ended.
        self._timers, self._order = [], count()

    def work(self, who):
        self.now += COST
        self.cpu += COST
        self.done.append((who, self.now))

    def call_later(self, delay, action):
        heappush(self._timers, (self.now + delay + 1e-9, next(self._order), action))

    def run_until(self, end):
        while self._timers and self._timers[0][0] <= end:
            due, _, action = heappop(self._timers)
            self.now = max(self.now, due)
            action()
        self.now = max(self.now, end)


@pytest.fixture
def town():
    stage = Stage(live=True, shared=True)
    clock = stage.clock = Clock()
    for name, urgent in [("costly", False), ("pressing", True)]:
        stage.host.verbs.append(HostCommand(name, "", "", lambda player, rest: clock.work(player.name), urgent=urgent))
    stage.bo, stage.cy = stage.join("Bo"), stage.join("Cy")
    stage.host.scheduler.enforce_budgets(clock.call_later, lambda: clock.now, lambda: clock.cpu)
    return stage


@pytest.mark.parametrize("kind", ["costly", "pressing", Key, Hover, KeyCommand])
def test_every_kind_of_input_is_held_to_its_share_and_none_is_lost(town, kind):
    clock = town.clock
    for _ in range(200):
        town.bo.add_input(Line(kind) if isinstance(kind, str) else kind(lambda view: clock.work("Bo")))
    assert clock.cpu <= INPUT_BURST_SECONDS / INPUT_SHARE + COST  # It has given the event loop back.
    clock.run_until(10)
    assert clock.cpu == pytest.approx(PLAYER_BURST_SECONDS + 10 * PLAYER_SHARE, abs=2 * COST)
    clock.run_until(60)
    assert len(clock.done) == 200


@pytest.mark.parametrize("moment", [0, 0.1, 3])
def test_a_bystander_goes_ahead_of_a_flood(town, moment):
    clock = town.clock
    town.bo.type("alias w " + "pressing;" * 20)
    for _ in range(10):
        town.bo.type("w;w")
    clock.run_until(moment)
    asked, before = clock.now, len(clock.done)
    town.cy.type("costly")
    clock.run_until(asked + 1)
    who, answered = clock.done[before]
    assert who == "Cy" and answered - asked <= COST + INPUT_BURST_SECONDS / INPUT_SHARE + 1e-6


def test_two_busy_players_take_turns(town):
    for player in (town.bo, town.cy):
        player.type("costly;" * 30)
    town.clock.run_until(30)
    order = "".join(who[0] for who, _ in town.clock.done)
    assert len(order) == 60 and "BBB" not in order and "CCC" not in order


def test_a_costly_step_is_charged_to_whoever_ordered_it(town, monkeypatch):
    clock, step = town.clock, town.sim.step

    def slow_step(orders):
        for _ in range(5):
            clock.work("step")
        return step(orders)

    monkeypatch.setattr(town.sim, "step", slow_step)
    for _ in range(8):
        town.bo.send(Stop())
        town.host.run_until_idle(1)
    clock.done.clear()
    town.bo.type("costly")
    town.cy.type("costly")
    assert [who for who, _ in clock.done] == ["Cy"]
    clock.run_until(30)
    assert [who for who, _ in clock.done] == ["Cy", "Bo"]


def test_a_player_who_leaves_with_input_waiting_is_forgotten(town):
    town.bo.type("costly;" * 30)
    town.host.remove_player(town.bo)
    done = len(town.clock.done)
    town.clock.run_until(30)
    assert len(town.clock.done) == done < 30


def test_a_plain_line_is_read_answered_and_shown_in_one_turn(town):
    unread, drawn, readings = ["where"], [], count()
    town.host.scheduler.cpu_time = lambda: next(readings) * 0.0
    town.bo.read_input = lambda: bool(unread) and not town.bo.type(unread.pop())
    town.bo.frontend.draw = lambda: drawn.append(town.bo.frontend.said[-1])
    town.bo.input_arrived()
    assert [line[:10] for line in drawn] == ["You are at"] and next(readings) == 2  # Before the turn, and after.


def test_after_a_bug_a_client_is_asked_for_more_even_if_what_it_had_sent_is_refused(town):
    unread, asked = ["a line that is too long"], []

    def read_input():  # As a connection does. What it refuses never reaches the queue.
        if not unread:
            asked.append(True)
            return False
        town.bo.tell(f"Refused: {unread.pop()}")
        town.host.update_player(town.bo)
        return True

    town.sim.isolates_faults, town.bo.read_input = True, read_input
    town.bo.add_input(KeyCommand(lambda view: 1 / 0))
    assert not unread and asked
