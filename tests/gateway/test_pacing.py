import selectors
import socket

import pytest

from mud.gateway import pacing
from mud.gateway.pacing import BURST_WAKES, WAKE_SECONDS, PacedSelector


class Clock:
    def __init__(self):
        self.now, self.pauses = 100.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds


@pytest.fixture
def busy(monkeypatch):
    """A selector that always has something to read, and its clock."""
    monkeypatch.setattr(pacing, "time", clock := Clock())
    near, far = socket.socketpair()
    with near, far, PacedSelector() as selector:
        far.send(b"x")
        selector.register(near, selectors.EVENT_READ)
        yield selector, clock


def test_a_flood_is_taken_at_a_steady_pace_after_a_burst(busy):
    selector, clock = busy
    assert all(selector.select() for _ in range(BURST_WAKES)) and not clock.pauses
    assert all(selector.select() for _ in range(1000))
    assert clock.now - 100 == pytest.approx(1000 * WAKE_SECONDS, rel=0.01)
    assert max(clock.pauses) == pytest.approx(WAKE_SECONDS)


def test_there_is_no_pause_when_wakes_are_far_apart_or_the_work_between_them_is_long(busy):
    selector, clock = busy
    for _ in range(1000):
        clock.now += WAKE_SECONDS * 1.01
        selector.select()
    assert not clock.pauses


def test_no_timer_and_no_callback_is_made_late(busy):
    selector, clock = busy
    for _ in range(2 * BURST_WAKES):
        selector.select()
    clock.pauses.clear()
    selector.select(0), selector.select(WAKE_SECONDS / 4)
    assert clock.pauses == [WAKE_SECONDS / 4]
