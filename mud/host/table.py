"""The Table: a Simulation and the players seated at it. It is synchronous, so tests can run it with no event loop.

Whoever runs it repeats: load what it `wants`, `step`, commit the change set, `deliver`. Between `step` and `deliver`
the game is ahead of its save, so input is only queued, and no face is called.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar, cast

from mud.core.text import fold
from mud.host.player import Face, Player
from mud.host.redraw import Stirrings
from mud.rules.heroes import MAIN_DUNGEON
from mud.rules.reports import Report
from mud.sim.changes import Order
from mud.sim.directives import CloseZone, Join, Withdraw
from mud.sim.simulation import SORRY, Simulation, Step
from mud.view.prose import Message
from mud.view.verb import VERBS, Verb, discover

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
    "mud.host.verbs.chat",
    "mud.host.verbs.company",
    "mud.host.verbs.help",
    "mud.host.verbs.session",
    "mud.host.verbs.trading",
    "mud.host.verbs.watching",
)


class Table:
    def __init__(self, sim: Simulation, verbs: Iterable[Verb[Any]] = ()) -> None:
        self.sim = sim
        self.players: dict[str, Player] = {}
        self.verbs: list[Verb[Any]] = [*discover(VERB_MODULES), *verbs]
        self.verbs += [verb for offer in sim.registry.answers(VERBS) for verb in offer()]
        self.orders: list[Order] = []  # For the next step.
        self.on_work: Callable[[], None] = lambda: None  # Wakes the loop.
        self.after_step: list[Callable[[Step], None]] = []  # Called once a step is committed.
        self._held: list[Callable[[], None]] | None = None  # Input, while a step is not yet committed.
        self._faults: Counter[str] = Counter()
        self._services: dict[object, object] = {}

    def service(self, make: Callable[["Table"], T]) -> T:
        """This table's one instance of something that its matters share, made on first use."""
        if make not in self._services:
            self._services[make] = make(self)
        return cast(T, self._services[make])

    def seat(self, name: str, kind: str, face: Face) -> Player:
        """Brings the hero into the game. Anyone who already plays it is sent away: there is only ever one body."""
        if earlier := self.players.pop(fold(name), None):
            earlier.queue.clear()
            earlier.face.close("You have logged in from somewhere else.")
        player = self.players[fold(name)] = Player(self, name, face)
        player.ordered = True
        self.order(player.key, Join(name, kind))
        return player

    def unseat(self, player: Player, *, leaves: bool = True) -> None:
        """Quitting a local game is only a save, so there the hero stays."""
        player.queue.clear()
        if self.players.get(player.key) is player:
            del self.players[player.key]
            if leaves:
                self.order(player.key, Withdraw())
            for watcher in [other for other in self.players.values() if other.eyes == player.key]:
                self.soon(partial(self.stop_watching, watcher))

    def stop_watching(self, watcher: Player) -> None:
        watcher.eyes = watcher.key
        watcher.tell("You can watch no longer.")
        watcher.face.draw()

    def order(self, key: str, command: object) -> None:
        self.orders.append(Order(key, command))
        self.on_work()

    def soon(self, action: Callable[[], None]) -> None:
        """Runs something that reads the game: now, or as soon as the step under way is committed."""
        if self._held is None:
            self._shielded("Input", action)
        else:
            self._held.append(action)

    def attend(self, player: Player) -> None:
        """Gets on with a player's queue, and shows the result."""
        self._for(player, player.advance)
        self._for(player, player.face.draw)

    def has_work(self) -> bool:
        return bool(self.orders) or self.sim.has_work()

    def wants(self) -> list[str]:
        return self.sim.wants(self.orders)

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
        stirrings = Stirrings(self.sim, step)
        for key, player in list(self.players.items()):
            player.ordered = player.ordered and key in still_waiting
            heard = reports.get(key) if player.eyes == key else _public(reports.get(player.eyes, ()))
            if heard:
                self._for(player, player.hear, heard)
            advanced = player.queue and self._for(player, player.advance)
            if advanced or heard or key in answered or stirrings.concern(player.eyes):
                self._for(player, player.face.draw)
        for watcher in self.after_step:
            self._shielded("A watcher of the steps", watcher, step)
        for action in held:
            self._shielded("Input", action)

    def release(self) -> None:
        """For a step that could not be committed, once the game has been put back to what is saved."""
        held, self._held = self._held or [], None
        for action in held:
            self._shielded("Input", action)

    def settle(self, limit: int = 10_000) -> list[Step]:
        """Runs a game that is wholly in memory until it has no work, or for `limit` steps."""
        steps: list[Step] = []
        while len(steps) < limit:
            while wanted := self.wants():
                for scope in wanted:
                    self.sim.load(scope)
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
            player.tell(Message(SORRY, "warning"))
        return result

    def _shielded(self, who: str, action: Callable[..., object], *arguments: object) -> object:
        """On a server, a bug met while serving one player stops nobody else."""
        try:
            return action(*arguments)
        except Exception:
            if not self.sim.forgiving:
                raise
            here = self.sim.find(fold(who))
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
