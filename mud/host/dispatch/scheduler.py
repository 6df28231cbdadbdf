"""Decides whose input is handled next, so that on a server nothing that one player sends can stall the others.

Work is measured in CPU time, so every kind counts for what it really costs: an alias after its expansion, a long
answer, a menu, a paste, or a word to a thousand listeners. Nothing is dropped here. Input past a budget only waits.
"""

import time
from collections.abc import Callable, Collection
from heapq import heappop, heappush
from itertools import count

from mud.host.player import Player

PLAYER_SHARE, PLAYER_BURST_SECONDS = 0.1, 0.25  # One player may use a tenth of the time, and this much at once.
INPUT_SHARE, INPUT_BURST_SECONDS = 0.5, 0.01  # All of them together. The rest is for steps, frames and sockets.
MAX_CHARGE_SECONDS = 0.1  # For one piece of work. More is the server's own doing, such as a first import.
STEPS_AVERAGED = 50  # To find what a step usually costs.


class WorkBudget:
    """An allowance of work: a `share` of the time that passes, of which `burst` seconds can be saved up."""

    def __init__(self, share: float, burst: float) -> None:
        self._share, self._seconds_to_fill = share, burst / share
        self.available_at = float("-inf")  # It is overspent until then. The less it is used, the longer ago this is.

    def spend(self, seconds: float, now: float) -> None:
        when_full = now - self._seconds_to_fill
        self.available_at = (when_full if when_full > self.available_at else self.available_at) + seconds / self._share


class InputScheduler:
    """The queue of players who have input to handle. Whoever has had the least work done lately goes next.

    Until `enforce_budgets` it reads no clock and handles all input at once, so local games and tests repeat exactly.
    """

    def __init__(self, take_turn: Callable[[Player], bool]) -> None:
        """Start empty. `take_turn` handles one piece of a player's input, and returns whether there may be more."""
        self.suspended = False  # While it is set, players are only queued.
        self._take_turn = take_turn
        self._budgets: dict[Player, WorkBudget] = {}
        self.shared_budget = WorkBudget(INPUT_SHARE, INPUT_BURST_SECONDS)  # Games in one process use the same.
        self._heap: list[tuple[float, int, Player]] = []  # Ordered by `available_at` and then by order of arrival.
        self._queued: set[Player] = set()  # With the player whose turn it is, since that turn will find any new input.
        self._arrivals = count()
        self._running = False
        self._usual_step_seconds = 0.0
        self._call_later: Callable[[float, Callable[[], None]], object] | None = None
        self._wake_at = float("inf")
        self._now: Callable[[], float] = lambda: 0.0
        self.cpu_time: Callable[[], float] = lambda: 0.0

    def enforce_budgets(
        self,
        call_later: Callable[[float, Callable[[], None]], object],
        now: Callable[[], float] = time.monotonic,
        cpu_time: Callable[[], float] = time.thread_time,
    ) -> None:
        """Start to measure work, and to put off what is over budget with the event loop's `call_later`."""
        self._call_later, self._now, self.cpu_time = call_later, now, cpu_time

    def add_player(self, player: Player) -> None:
        self._budgets[player] = WorkBudget(PLAYER_SHARE, PLAYER_BURST_SECONDS)

    def remove_player(self, player: Player) -> None:
        del self._budgets[player]

    def enqueue(self, player: Player) -> None:
        """Queue a player, unless they are queued already. `run` works through the queue."""
        if player not in self._queued and (budget := self._budgets.get(player)):
            self._queued.add(player)
            heappush(self._heap, (budget.available_at, next(self._arrivals), player))

    def charge_for_step(self, players: Collection[Player], seconds: float) -> None:
        """Charge what a step cost beyond the usual, such as a new floor, to the players who acted or arrived in it."""
        excess = seconds - self._usual_step_seconds
        self._usual_step_seconds += excess / STEPS_AVERAGED
        if excess > 0:
            for player in players:
                self._budgets[player].spend(min(excess / len(players), MAX_CHARGE_SECONDS), self._now())

    def run(self) -> None:
        """Give turns until the queue is empty, or until those in it must wait for their budgets."""
        if self.suspended or self._running:
            return
        self._running = True
        try:
            heap, shared, now = self._heap, self.shared_budget, self._now()
            while heap and ((heap[0][0] <= now and shared.available_at <= now) or not self._put_off(now)):
                now = self._give_turn()
        finally:
            self._running = False

    def _put_off(self, now: float) -> bool:
        """Arrange to run again when the budgets allow the next turn. Return False if they are not enforced."""
        if self._call_later is None:
            return False
        if (due := max(self._heap[0][0], self.shared_budget.available_at)) < self._wake_at:
            self._wake_at = due
            self._call_later(due - now, self._wake)
        return True

    def _wake(self) -> None:
        self._wake_at = float("inf")
        self.run()

    def _give_turn(self) -> float:
        """Give the first in the queue a turn, and charge for it. Return the time at which it ended."""
        available_at, arrival, player = heappop(self._heap)
        budget = self._budgets.get(player)  # There is none for a player who has left.
        # One who was charged for a step while queued only goes back in the queue, to their new place.
        stays = budget is not None and budget.available_at != available_at
        try:
            if budget and not stays:
                began = self.cpu_time()
                stays = self._take_turn(player)
                self._charge(budget, self.cpu_time() - began)
        finally:
            if budget and stays:
                heappush(self._heap, (budget.available_at, arrival, player))
            else:
                self._queued.remove(player)
        return self._now()

    def _charge(self, budget: WorkBudget, seconds: float) -> None:
        if seconds:
            seconds, now, shared = min(seconds, MAX_CHARGE_SECONDS), self._now(), self.shared_budget
            budget.spend(seconds, now)
            shared.spend(seconds, now)
            # The shared budget only makes way for other work. One long piece must not add a long wait for everyone.
            if shared.available_at > now + INPUT_BURST_SECONDS:
                shared.available_at = now + INPUT_BURST_SECONDS
