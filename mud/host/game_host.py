"""The Table: a Simulation and the players seated at it. It is synchronous, so tests can run it with no event loop.

Whoever runs it repeats: `step`, commit the change set, `deliver`. Between `step` and `deliver`
the game is ahead of its save, so input is only queued, and no face is called.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar, cast

from mud.core.component import Command
from mud.core.text import fold
from mud.host.player import Frontend, Player
from mud.host.redraw import RedrawFilter
from mud.rules.heroes import MAIN_DUNGEON
from mud.rules.reports import Report
from mud.sim.changes import Order
from mud.sim.directives import CloseZone, Join, Withdraw
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE, Simulation, Step
from mud.view.messages import Message
from mud.view.verb import VERBS, Verb, discover_verbs

log = logging.getLogger("mud.host")

T = TypeVar("T")

FAULTS_TO_CLOSE = 3  # In steps that follow one another.
_FAILED = object()
VERB_MODULES = (
    "mud.view.verbs.character",
    "mud.view.verbs.fighting",
    "mud.view.verbs.items",
    "mud.view.verbs.looking",
    "mud.view.verbs.moving",
    "mud.view.verbs.town",
    "mud.host.commands.chat",
    "mud.host.commands.parties",
    "mud.host.commands.help",
    "mud.host.commands.session",
    "mud.host.commands.trading",
    "mud.host.commands.watching",
)


class GameHost:
    def __init__(self, sim: Simulation, verbs: Iterable[Verb[Any]] = ()) -> None:
        self.sim = sim
        self.players: dict[str, Player] = {}
        self.verbs: list[Verb[Any]] = [*discover_verbs(VERB_MODULES), *verbs]
        self.verbs += [verb for offer in sim.registry.answers(VERBS) for verb in offer()]
        self.orders: list[Order] = []  # For the next step.
        self.on_work: Callable[[], None] = lambda: None  # Wakes the loop.
        self.after_step: list[Callable[[Step], None]] = []  # Called once a step is committed.
        self._held: list[Callable[[], None]] | None = None  # Input, while a step is not yet committed.
        self._faults: Counter[str] = Counter()
        self._services: dict[object, object] = {}

    def service(self, make: Callable[["GameHost"], T]) -> T:
        """This table's one instance of something that its matters share, made on first use."""
        if make not in self._services:
            self._services[make] = make(self)
        return cast(T, self._services[make])

    def add_player(self, name: str, kind: str, frontend: Frontend) -> Player:
        """Brings the hero into the game. Anyone who already plays it is sent away: there is only ever one body."""
        if earlier := self.players.pop(fold(name), None):
            earlier.queue.clear()
            earlier.frontend.close("You have logged in from somewhere else.")
        player = self.players[fold(name)] = Player(self, name, frontend)
        player.order_pending = True
        self.order(player.key, Join(name, kind))
        return player

    def remove_player(self, player: Player, *, leaves: bool = True) -> None:
        """Quitting a local game is only a save, so there the hero stays."""
        player.queue.clear()
        if self.players.get(player.key) is player:
            del self.players[player.key]
            if leaves:
                self.order(player.key, Withdraw())
            for watcher in [other for other in self.players.values() if other.viewed_key == player.key]:
                self.when_committed(partial(self.stop_watching, watcher))

    def stop_watching(self, watcher: Player) -> None:
        watcher.viewed_key = watcher.key
        watcher.tell("You can watch no longer.")
        watcher.frontend.draw()

    def order(self, key: str, command: Command) -> None:
        self.orders.append(Order(key, command))
        self.on_work()

    def when_committed(self, action: Callable[[], None]) -> None:
        """Runs something that reads the game: now, or as soon as the step under way is committed."""
        if self._held is None:
            self._shielded("Input", action)
        else:
            self._held.append(action)

    def serve(self, player: Player) -> None:
        """Gets on with a player's queue, and shows the result."""
        self._for(player, player.advance)
        self._for(player, player.frontend.draw)

    def has_work(self) -> bool:
        return bool(self.orders) or self.sim.has_work()

    def step(self) -> Step | None:
        orders, self.orders = self.orders, []
        step = self.sim.step(orders)
        if step:
            self._held = []
        return step

    def deliver(self, step: Step) -> None:
        held, self._held = self._held or [], None
        self._note_faults(step)
        reports: dict[str, list[Report]] = {}
        for report in step.reports:
            reports.setdefault(report.key, []).append(report)
        answered = {order.hero for order in step.changes.orders}
        still_waiting = {order.hero for order in self.orders}
        redraw_filter = RedrawFilter(self.sim, step)
        for key, player in list(self.players.items()):
            player.order_pending = player.order_pending and key in still_waiting
            heard = reports.get(key) if player.viewed_key == key else _public(reports.get(player.viewed_key, ()))
            if heard:
                self._for(player, player.receive_reports, heard)
            advanced = player.queue and self._for(player, player.advance)
            if advanced or heard or key in answered or redraw_filter.affects(player.viewed_key):
                self._for(player, player.frontend.draw)
        for watcher in self.after_step:
            self._shielded("A watcher of the steps", watcher, step)
        for action in held:
            self._shielded("Input", action)

    def release_input(self) -> None:
        """For a step that could not be committed, once the game has been put back to what is saved."""
        held, self._held = self._held or [], None
        for action in held:
            self._shielded("Input", action)

    def run_until_idle(self, limit: int = 10_000) -> list[Step]:
        """Runs a game that is wholly in memory until it has no work, or for `limit` steps."""
        steps: list[Step] = []
        while len(steps) < limit:
            if not (step := self.step()):
                break
            self.deliver(step)
            steps.append(step)
        return steps

    def _for(self, player: Player, action: Callable[..., object], *arguments: object) -> object:
        if self.players.get(player.key) is not player:
            return None
        result = self._shielded(player.name, action, *arguments)
        if result is _FAILED:
            player.queue.clear()
            player.tell(Message(INTERNAL_ERROR_MESSAGE, "warning"))
        return result

    def _shielded(self, who: str, action: Callable[..., object], *arguments: object) -> object:
        """On a server, a bug met while serving one player stops nobody else."""
        try:
            return action(*arguments)
        except Exception:
            if not self.sim.contains_faults:
                raise
            here = self.sim.find_hero(fold(who))
            dungeon = self.sim.roster.dungeons.get((here and here[0].place.dungeon) or MAIN_DUNGEON)
            moment = f"tick {here[0].now} of {here[0].scope}" if here else f"step {self.sim.steps}"
            log.exception("Serving %r failed at %s, seed %r", who, moment, dungeon and dungeon.seed)
            return _FAILED

    def _note_faults(self, step: Step) -> None:
        self._faults = Counter({fault.scope: self._faults[fault.scope] + 1 for fault in step.faults})
        for scope, tick, error in step.faults:
            dungeon = scope.split("/")[1] if scope.count("/") == 2 else None  # Only a floor's scope names one.
            seeded = self.sim.roster.dungeons.get(dungeon or MAIN_DUNGEON)
            log.error("Undid a fault in %s at tick %d, seed %r", scope, tick, seeded and seeded.seed, exc_info=error)
            if dungeon and self._faults[scope] == FAULTS_TO_CLOSE:
                self.order("", CloseZone(scope))


def _public(reports: Iterable[Report]) -> list[Report]:
    return [report for report in reports if not report.deed.private]
