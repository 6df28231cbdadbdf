"""The GameHost: a Simulation and its players. It is synchronous, so tests can run it with no event loop.

Whoever runs it repeats: `step`, commit the change set, `deliver`. Between `step` and `deliver`
the game is ahead of its save, so input is only queued, and no front end is called.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar, cast

from mud.core.component import Command, encode
from mud.core.text import fold
from mud.host.commands.standard import standard_verbs
from mud.host.dispatch.dispatcher import InputDispatcher
from mud.host.dispatch.scheduler import InputScheduler
from mud.host.player import Frontend, Host, HostCommand, Player
from mud.host.plugins.fault_log import PluginFaultLog
from mud.host.plugins.sessions import PluginSessions
from mud.host.plugins.verbs import plugin_verbs
from mud.host.redraw import RedrawFilter
from mud.rules.movement.travel import home
from mud.rules.reports import Report
from mud.rules.zone import COMMON_WORLD, instance_of_scope
from mud.sim.changes import Order
from mud.sim.directives import CloseZone, Join, Withdraw
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE, Simulation, Step
from mud.view.messages import Message
from mud.view.verb import Verb

log = logging.getLogger("mud.host")

T = TypeVar("T")

FAULTS_TO_CLOSE = 3  # A zone that fails in this many steps in a row is closed.


class GameHost:
    """A Simulation with its players. It turns their input into orders, and each step into messages and redraws."""

    def __init__(self, sim: Simulation, verbs: Iterable[Verb | HostCommand] = ()) -> None:
        """Start with no players. `verbs` are line commands to offer besides the standard ones and those of plugins."""
        self.sim = sim
        self.players: dict[str, Player] = {}  # By folded name.
        self.verbs: list[Verb | HostCommand] = [*standard_verbs(sim.catalog), *verbs, *plugin_verbs(sim.registry)]
        self.orders: list[Order] = []  # For the next step.
        self.on_work: Callable[[], None] = lambda: None  # Wakes the loop.
        self.after_step: list[Callable[[Step], None]] = []  # Called once a step is committed.
        self.pause_reason: Message | None = None  # The loop sets it while the save can't be written or read.
        self.save_is_lost = False  # Whether that is because its files are gone, with steps that players saw.
        self.scheduler = InputScheduler(self._take_turn)  # It is suspended while the game is ahead of its save.
        self._dispatchers: dict[Player, InputDispatcher] = {}
        self._after_commit: list[Callable[[], None]] = []
        self._faults: Counter[str] = Counter()  # For each scope, how many steps in a row it has failed in.
        self._services: dict[object, object] = {}
        self.plugin_faults = PluginFaultLog()
        if sim.isolates_faults and not sim.registry.guard.on_fault:  # Several games may share a server's registry.
            sim.registry.guard.on_fault = self.plugin_faults
        self.plugin_sessions = self.service(PluginSessions)

    def service(self, make: Callable[[Host], T]) -> T:
        """Return this host's one instance of a shared service, such as chat, making it on first use."""
        if make not in self._services:
            self._services[make] = make(self)
        return cast(T, self._services[make])

    def add_player(self, name: str, kind: str, frontend: Frontend) -> Player:
        """Bring a hero into the game, as a new one of the class `kind` if need be, and return its player."""
        player = self.attach_player(name, frontend)
        player.send(Join(name, kind))
        self.plugin_sessions.begin(player)
        return player

    def attach_player(self, name: str, frontend: Frontend, make: type[Player] = Player) -> Player:
        """Give a hero a player, without ordering it to join. Whoever was playing that hero is disconnected."""
        if earlier := self.players.get(fold(name)):
            self._detach(earlier)
            earlier.frontend.close("You have logged in from somewhere else.")
        player = self.players[fold(name)] = make(self, name, frontend)
        self._dispatchers[player] = InputDispatcher(player)
        self.scheduler.add_player(player)
        return player

    def remove_player(self, player: Player, *, leaves: bool = True) -> None:
        """Forget a player. Their hero `leaves` too, except in a local game, where quitting is only a save."""
        if player not in self._dispatchers:
            return
        self._detach(player)
        if leaves:
            self.order(player.key, Withdraw())
        for watcher in [other for other in self.players.values() if other.viewed_key == player.key]:
            self.when_committed(watcher.lose_watched_player)

    def order(self, key: str, command: Command) -> None:
        """Add a command to the next step. `key` is a hero's folded name, or "" for the host's own command."""
        if type(command) not in self.sim.registry.performers:  # It could not be recorded, so no step could be saved.
            raise TypeError(f"{command!r:.100} is not a registered command")
        if type(command) in self.sim.registry.owners:
            encode(command)  # It raises for a plugin's that holds what JSON can't, for the same reason.
        self.orders.append(Order(key, command))
        self.on_work()

    def update_player(self, player: Player, *, redraw: bool = True) -> None:
        """Handle a player's queue and show the result, as soon as no step is under way and their budget allows."""
        if dispatcher := self._dispatchers.get(player):
            dispatcher.game_changed(visibly=redraw)
            if not dispatcher.in_turn:
                self.scheduler.enqueue(player)
                self.scheduler.run()

    def when_committed(self, action: Callable[[], None]) -> None:
        """Run something that reads the game: now, or as soon as the step under way is committed."""
        if self.scheduler.suspended:
            self._after_commit.append(action)
        else:
            self._guarded("A deferred action", action)

    def has_work(self) -> bool:
        return bool(self.orders) or self.sim.has_work()

    def step(self) -> Step | None:
        """Step the game with the orders given so far. Commit the result and `deliver` it, unless it is None."""
        orders, self.orders = self.orders, []
        acting = {order.hero for order in orders}
        if self.sim.scopes:
            acting.update(self.sim.roster.in_transit)
        began = self.scheduler.cpu_time()
        step = self.sim.step(orders)
        if step:
            players = [self.players[key] for key in acting if key in self.players]
            self.scheduler.charge_for_step(players, self.scheduler.cpu_time() - began)
            self.scheduler.suspended = True
        return step

    def deliver(self, step: Step) -> None:
        """Show each player their part of a committed step, and go on with the input that waited for it."""
        self.scheduler.suspended = False
        self._note_faults(step)
        reports: dict[str, list[Report]] = {}
        for report in step.reports:
            reports.setdefault(report.key, []).append(report)
        answered = {order.hero for order in step.changes.orders}
        redraw_filter = RedrawFilter(self.sim, step)
        concerned = redraw_filter.candidates | answered | reports.keys()
        still_waiting = {order.hero for order in self.orders}
        for player, dispatcher in list(self._dispatchers.items()):
            dispatcher.steps_unseen += 1
            if player.order_pending:
                player.order_pending = player.key in still_waiting
            if player.viewed_key != player.key:
                heard = self._seen_by_watcher(player, reports)
            elif player.key in concerned or player.queue:
                heard = reports.get(player.key, [])
            else:
                continue
            if heard:
                self._for_player(player, partial(player.receive_reports, heard))
            changed = (
                bool(heard)
                or player.key in answered
                or redraw_filter.affects(player.viewed_key, dispatcher.steps_unseen)
            )
            if player.queue:
                dispatcher.game_changed(visibly=changed)
                self.scheduler.enqueue(player)
            elif changed:
                dispatcher.game_changed(visibly=True)
                self._for_player(player, dispatcher.draw_if_due)
        self.scheduler.run()
        for listener in self.after_step:
            self._guarded("A listener to the steps", partial(listener, step))
        self._run_deferred()

    def release_input(self) -> None:
        """Go on with input after a step that could not be committed, once the game is back to what is saved."""
        self.scheduler.suspended = False
        self.scheduler.run()
        self._run_deferred()

    def run_until_idle(self, limit: int = 10_000) -> list[Step]:
        """Run a game that is wholly in memory until it has no work, or for `limit` steps."""
        steps: list[Step] = []
        while len(steps) < limit:
            if not (step := self.step()):
                break
            self.deliver(step)
            steps.append(step)
        return steps

    def _seen_by_watcher(self, player: Player, reports: dict[str, list[Report]]) -> list[Report]:
        """Return the reports for a player who was watching another as the step began."""
        if not player.may_look_away:
            self._for_player(player, player.stop_watching)  # Nobody stands in danger with their eyes elsewhere.
        heard = reports.get(player.viewed_key, [])
        return [report for report in heard if not (player.watching and report.deed.private)]

    def _detach(self, player: Player) -> None:
        player.queue.clear()
        del self.players[player.key]
        self._dispatchers.pop(player).has_left = True
        self.scheduler.remove_player(player)
        self.plugin_sessions.end(player)

    def _take_turn(self, player: Player) -> bool:
        try:
            return self._dispatchers[player].take_turn()
        except Exception as error:
            self._recover(player, error)
            return bool(player.queue)

    def _run_deferred(self) -> None:
        actions, self._after_commit = self._after_commit, []
        for action in actions:
            self._guarded("A deferred action", action)

    def _for_player(self, player: Player, action: Callable[[], object]) -> None:
        """Do something for a player who is still here."""
        if player in self._dispatchers:
            try:
                action()
            except Exception as error:
                self._recover(player, error)

    def _recover(self, player: Player, error: Exception) -> None:
        """Deal with a bug in serving a player. On a server, drop their input and tell them."""
        self._log_or_raise(player.name, error)
        player.queue.clear()
        player.tell(Message(INTERNAL_ERROR_MESSAGE, "warning"))
        self._guarded(player.name, player.frontend.draw)
        self._guarded(player.name, partial(_read_until_queued, player))

    def _guarded(self, who: str, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            self._log_or_raise(who, error)

    def _log_or_raise(self, who: str, error: Exception) -> None:
        """Log a bug with all that is needed to find it again, so that it stops nobody else. Off a server, raise it."""
        if not self.sim.isolates_faults:
            raise error
        here = self.sim.find_hero(fold(who))
        dungeon = self.sim.roster.instances.get(here[0].place.address.instance if here else COMMON_WORLD)
        moment = f"tick {here[0].now} of {here[0].scope}" if here else f"step {self.sim.steps}"
        log.error("Serving %r failed at %s, seed %r", who, moment, dungeon and dungeon.seed, exc_info=error)

    def _note_faults(self, step: Step) -> None:
        """Log the bugs that the step undid, and close a floor that keeps failing."""
        self._faults = Counter({fault.scope: self._faults[fault.scope] + 1 for fault in step.faults})
        for scope, tick, error in step.faults:
            instance = instance_of_scope(scope)
            seeded = self.sim.roster.instances.get(instance or COMMON_WORLD)
            log.error("Undid a fault in %s at tick %d, seed %r", scope, tick, seeded and seeded.seed, exc_info=error)
            if instance and self._faults[scope] == FAULTS_TO_CLOSE and scope != home(self.sim.catalog).address.scope:
                self.order("", CloseZone(scope))


def _read_until_queued(player: Player) -> None:
    """Read until some input is queued or none is left. A remote client sends more only after a read that finds none."""
    while player.read_input() and not player.queue:
        pass
