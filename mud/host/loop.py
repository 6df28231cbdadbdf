"""The fixed-step loop: step, commit, then show. So a killed process loses nothing that anyone saw."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TypeVar

from mud.content.catalog import Catalog
from mud.core.errors import MudError, Unreachable
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.game_host import GameHost
from mud.host.joint_orders import JointOrder, JointRequest
from mud.host.player import Player
from mud.sim.changes import ChangeSet, Order, Row
from mud.sim.decoding import BadRow
from mud.sim.simulation import Simulation, Step
from mud.store.database import RESTORE_ADVICE
from mud.store.reconcile.records import NOTICES, parse_notices
from mud.store.records import DamagedRecord
from mud.store.store import SaveFailed, SaveLost, Store, Writer
from mud.view.messages import Message

T = TypeVar("T")

log = logging.getLogger("mud.host")

TICK_SECONDS = 1 / TICKS_PER_SECOND
MAX_CATCH_UP = 5  # Ticks. A loop that is later than this lets the world run slow instead.
RETRY_SECONDS = 1.0
STOPPING = "This realm is stopping."
FILE_CHECK_SECONDS = 1.0  # While idle. Otherwise every commit checks that the save's files are still there.
STEPS_BETWEEN_SWEEPS = 200  # A sweep drops sleeping zones from memory. One soon re-entered is not read again.


def _never_read(scope: str) -> list[Row]:
    """Stand in for `Simulation.read_scope`, whose default would take a saved scope for an empty one."""
    raise RuntimeError(f"{scope} was not read from the save before the step")


class GameLoop:
    """The asyncio task that steps a GameHost, and commits each step to a Store before it is delivered."""

    def __init__(self, host: GameHost, store: Store, step_delay: float = 0.0) -> None:
        """Join a host to its save. `step_delay` is a pause between turn-based steps, so that a walk can be watched."""
        self.host, self.store, self.step_delay = host, store, step_delay
        self.step_seconds: deque[float] = deque(maxlen=10 * TICKS_PER_SECOND)  # The last steps' lengths.
        self.idle = asyncio.Event()  # Set while there is nothing to do.
        self.has_strangers = store.is_server  # Its players are not the host, so paths and warnings go to the log.
        self.due = time.monotonic()  # When the step under way should have begun.
        # Given a step, returns what writes the records that must be committed with it, if there are any.
        self.records_for_step: Callable[[Step], Writer | None] = lambda step: None
        self._work = asyncio.Event()
        self._stepping = asyncio.Lock()
        self._unread_notices: set[str] = set()  # The keys that they are stored under.
        self._joint_requests: deque[JointRequest] = deque()
        self._stopping = False
        host.on_work = self._wake
        host.sim.read_scope = _never_read
        store.loaded = lambda: host.sim.scopes

    @property
    def paused(self) -> Message | None:
        """The reason for the pause, while the save can't be written or read."""
        return self.host.pause_reason

    async def load(self) -> None:
        """Read what the next step needs. Call it once before looking at the game."""
        sim = self.host.sim
        if not sim.scopes:
            await self._adopt_content(sim.registry, sim.catalog)
            sim.hash = self.store.hash
        await self._load_missing(sim)

    async def run(self) -> None:
        """Step the game whenever it has work, until `stop`. If it returns, all that was played is on the disk."""
        await self.load()
        self.due = time.monotonic()
        while not self._stopping:
            if not (self.host.has_work() or self._joint_requests):
                self.host.sim.drop_sleeping()
                self._work.clear()
                self.idle.set()
                await self._wait_for_work()
                self.due = max(self.due, time.monotonic())
                continue
            self.host.scheduler.run()  # For input that was left until the tick.
            await self.step()
            if self.host.sim.has_live_zone():
                self.due = max(self.due + TICK_SECONDS, time.monotonic() - MAX_CATCH_UP * TICK_SECONDS)
                await asyncio.sleep(max(0.0, self.due - time.monotonic()))
            else:
                await asyncio.sleep(self.step_delay if self.host.sim.has_work() else 0)
                self.due = time.monotonic()
        if self.host.orders:
            await self.step()
        await self._check_files()

    def stop(self) -> None:
        """End `run`, once the orders already given have been stepped and saved."""
        self._stopping = True
        while self._joint_requests:
            if not (done := self._joint_requests.pop().done).done():
                done.set_exception(Unreachable(STOPPING))
        self._wake()

    async def reopen(self, store: Store, registry: Registry, catalog: Catalog) -> None:
        """Read the game afresh from a save that has been opened again, so that a stopped loop can `run` once more."""
        self.store, self._stopping = store, False
        store.loaded = lambda: self.host.sim.scopes
        await self.swap_content(registry, catalog)

    async def step(self) -> None:
        async with self._stepping:
            began = time.perf_counter()
            await self.load()
            request = self._joint_requests.popleft() if self._joint_requests else None
            joint = await self._prepare_joint_order(request) if request else None
            if step := self.host.step():
                took_effect = joint if joint and joint.took_effect() else None
                writers = (took_effect.write if took_effect else None, self.records_for_step(step))
                await self._commit(step.changes, [write for write in writers if write])
                if request and not request.done.done():
                    request.done.set_result(bool(took_effect))
                if request and took_effect and took_effect.has_notices:
                    self._unread_notices.add(request.like.hero)
                self.host.deliver(step)
                if step.changes.step % STEPS_BETWEEN_SWEEPS == 0:
                    self.host.sim.drop_sleeping()
                self.step_seconds.append(time.perf_counter() - began)
                await self._pass_on_notices()

    async def step_with_records(self, like: Order, prepare: Callable[[], Awaitable[JointOrder]]) -> bool:
        """Have a directive go first in a step, and be committed with its records. Return whether it took effect.

        Nothing changes the game between `prepare` and that step. A step takes one of these, and the rest wait.
        """
        if self._stopping:
            raise Unreachable(STOPPING)
        self._joint_requests.append(request := JointRequest(like, prepare, asyncio.get_running_loop().create_future()))
        self._wake()
        return await request.done

    async def swap_content(self, registry: Registry, catalog: Catalog) -> None:
        """Swap the content between two steps. If the save can't be reconciled, this raises and nothing changes."""
        registry.guard.on_fault = self.host.sim.registry.guard.on_fault
        async with self._stepping:
            await self._adopt_content(registry, catalog)
            reloaded = Simulation(registry, catalog, self.store.step, self.store.hash)
            await self._load_missing(reloaded)
            self._adopt(reloaded)
            await self._pass_on_notices()

    async def repair(self, scopes: Collection[str]) -> None:
        """Deal, between two steps, with scopes that were found to be damaged on the disk."""
        async with self._stepping:
            await self._retrying(partial(self._reconcile, self.host.sim, scopes))
            await self.load()
            await self._pass_on_notices()

    def _wake(self) -> None:
        self.idle.clear()
        self._work.set()

    async def _wait_for_work(self) -> None:
        try:
            await asyncio.wait_for(self._work.wait(), FILE_CHECK_SECONDS)
        except TimeoutError:
            await self._check_files()

    async def _check_files(self) -> None:
        async with self._stepping:
            await self._retrying(self.store.check_files)
            await self._pass_on_notices()

    async def _adopt_content(self, registry: Registry, catalog: Catalog) -> None:
        await self.store.adopt_content(registry, catalog)
        self._unread_notices = set(await self._retrying(partial(self.store.records.keys, NOTICES)))

    async def _prepare_joint_order(self, request: JointRequest) -> JointOrder | None:
        joint = None
        try:
            await self._load_missing(self.host.sim, request.like)
            joint = await request.prepare()
        except Exception as error:  # It is the caller's, and must not stop the game.
            if not request.done.done():
                request.done.set_exception(error)
        await self.load()  # For the orders that came meanwhile.
        if joint:
            self.host.orders.insert(0, Order(request.like.hero, joint.directive))
        return joint

    async def _load_missing(self, sim: Simulation, *further: Order) -> None:
        """Read from the save all that `sim` needs for the next step, reconciling any scope that needs it."""
        reconciled: set[str] = set()
        while missing := sim.missing_scopes([*self.host.orders, *further]):
            for scope in missing:
                if (rows := await self._retrying(partial(self.store.read_verified, scope))) is not None:
                    with suppress(BadRow):
                        sim.load(scope, rows)
                        continue
                if scope in reconciled:
                    raise MudError(f"{self.store.path} is damaged in {scope}, beyond repair. {RESTORE_ADVICE}")
                reconciled.add(scope)
                await self._retrying(partial(self._reconcile, sim, [scope]))
                break  # The roster may have changed, and with it what is needed.

    async def _reconcile(self, sim: Simulation, scopes: Collection[str]) -> None:
        outcome = await self.store.reconcile(scopes)
        # All are read before any is swapped, so that nobody who looks meanwhile sees half of the change.
        changed = {
            scope: await self._retrying(partial(self.store.read, scope))
            for scope in outcome.changed & sim.scopes.keys()
        }
        for scope, rows in changed.items():
            sim.load(scope, rows)
        sim.hash = self.store.hash
        self._unread_notices |= outcome.notified

    async def _pass_on_notices(self) -> None:
        """Tell players what became of their things when the save was reconciled, and the host what became of it."""
        while self.store.database.warnings:
            self._log(logging.WARNING, warning := self.store.database.warnings.popleft())
            if not self.has_strangers:
                self._announce(Message(warning, "warning"))
        for player in list(self.host.players.values()) if self._unread_notices else ():
            key = player.key if self.store.is_server else ""
            if key in self._unread_notices and player.view:
                self._unread_notices.remove(key)
                with suppress(SaveFailed):  # They are then told after a restart.
                    await self._tell_notices(player, key)

    async def _tell_notices(self, player: Player, key: str) -> None:
        try:
            notices = await self.store.records.get(NOTICES, key, parse_notices)
        except DamagedRecord:
            await self.store.records.set_aside(NOTICES, key)
            return
        if notices and self.host.players.get(player.key) is player:
            player.frontend.tell([Message(text, "warning") for text in notices])
            await self.store.records.delete(NOTICES, key)

    async def _commit(self, changes: ChangeSet, also: Sequence[Writer]) -> None:
        """Save a step. While that fails, players are shown the game as it was before, and can still talk or quit."""
        sim = self.host.sim
        commit = partial(self.store.commit, changes, tuple(sim.scopes), also)
        try:
            await commit()
        except SaveFailed as failure:
            ahead = copy(sim)
            if not isinstance(failure, SaveLost):  # Otherwise there is no saved game to show.
                with suppress(BadRow):
                    self._adopt(await self._read_last_commit())
            self.host.release_input()
            await self._pause_until_it_works(commit, failure)
            self._adopt(ahead)

    async def _read_last_commit(self) -> Simulation:
        """Return the game as it was saved, only to be looked at. Nothing is written, since the disk may be full."""
        saved = Simulation(self.host.sim.registry, self.host.sim.catalog, self.store.step, self.store.hash)
        while missing := saved.missing_scopes():
            for scope in missing:
                saved.load(scope, await self._retrying(partial(self.store.read, scope)))
        return saved

    def _adopt(self, other: Simulation) -> None:
        """Give the host's Simulation the state of another, since players and commands hold on to the first."""
        sim = self.host.sim
        sim.registry, sim.catalog, sim.scopes = other.registry, other.catalog, other.scopes
        sim.steps, sim.hash = other.steps, other.hash

    async def _retrying(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Make an attempt on the save. If it fails, pause the world until it works."""
        try:
            return await attempt()
        except SaveFailed as failure:
            return await self._pause_until_it_works(attempt, failure)

    async def _pause_until_it_works(self, attempt: Callable[[], Awaitable[T]], failure: SaveFailed) -> T:
        """Pause the world until the attempt works. If the loop is stopped first, the last failure comes through."""
        told: list[Player] = []
        try:
            while True:
                if not self.paused or isinstance(failure, SaveLost) != self.host.save_is_lost:
                    why, told = self._pause(failure), []
                for player in self._announce(why, but=told):
                    told.append(player)
                    self.host.when_committed(partial(self.host.update_player, player))  # A quit may be in its queue.
                await asyncio.sleep(0 if self._stopping else RETRY_SECONDS)
                try:
                    result = await attempt()
                except SaveFailed as again:
                    if self._stopping:
                        raise
                    failure = again
                else:
                    self._log(logging.WARNING, "Saving works again, and the world goes on")
                    self._announce(Message("The game is saved, and goes on.", "good"))
                    return result
        finally:
            self.host.pause_reason, self.host.save_is_lost = None, False

    def _pause(self, failure: SaveFailed) -> Message:
        """Mark the world as paused, and return what to tell its players."""
        self._log(logging.ERROR, f"The world is paused: {failure}")
        self.host.save_is_lost = isinstance(failure, SaveLost)
        outlook = "Its save has been deleted or replaced." if self.host.save_is_lost else "Nothing is lost."
        # A server's paths are for its log, and no business of its players. A local game has only the player to tell.
        cause = "" if self.has_strangers else f" {failure}"
        self.host.pause_reason = Message(f"The game can't be saved, so it is paused. {outlook}{cause}", "warning")
        return self.host.pause_reason

    def _log(self, level: int, text: str) -> None:
        """Write to a server's log. A local game's warnings would be printed over its screen, so it has none."""
        log.log(level if self.has_strangers else logging.INFO, "%s", text)

    def _announce(self, message: Message, but: Sequence[Player] = ()) -> list[Player]:
        players = [player for player in self.host.players.values() if player not in but]
        for player in players:
            player.tell(message)
        return players
