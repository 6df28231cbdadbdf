"""The GameHarness behind a Game: the same GameHost that a server runs, in memory and with no event loop."""

from collections.abc import Callable, Sequence
from functools import partial

from mud.api.errors import CommandError
from mud.api.events import EventHistory
from mud.api.saves import SaveSnapshot
from mud.content.catalog import Catalog
from mud.core.component import Command, Entity
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.host.commands.parties import PartyRequests
from mud.host.frontends.line import LineFrontend
from mud.host.game_host import GameHost
from mud.host.player import Frontend, Player
from mud.host.plugins.account_data import AccountData
from mud.host.social.hall_of_fame import HallOfFame
from mud.host.social.turn_timeout import TurnTimeout
from mud.rules.activities.activity import Halted
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.reports import Report
from mud.rules.turns import Refused, SkippingTurns, SkipTurns, Stop
from mud.rules.zone import Address, Zone
from mud.sim.changes import format_hash
from mud.sim.memory_store import MemoryStore
from mud.sim.recording_lines import MemoryRecorder
from mud.sim.simulation import Simulation, Step

MAX_TICKS = 20_000  # For one command, unless it is given its own bound.


class TranscriptFrontend(LineFrontend):
    """A line-mode front end that keeps all that it is told, as a list of lines."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        super().__init__(lambda messages: self.lines.extend(each.text for each in messages), close=self.lines.append)

    def close(self, farewell: str) -> None:
        super().close(farewell)
        if self.player.on_a_server:  # To quit a local game is only to save it.
            self.player.host.remove_player(self.player)

    def witness(self, reports: Sequence[Report]) -> None:
        super().witness(reports)
        for report in reports:
            event = report.deed
            # What the hero walked up to do can be refused when the walk ends.
            if isinstance(event, Refused) or (isinstance(event, Halted) and event.why == "refused"):
                self.player.last_refusal = event.reason


class GameHarness:
    """A GameHost with its save, recording and history of events all in memory."""

    def __init__(self, registry: Registry, catalog: Catalog, saved: SaveSnapshot, strict: bool) -> None:
        self.strict = strict
        self.sim = Simulation(registry, catalog, saved.step, saved.hash, read_scope=MemoryStore(saved.rows).take)
        self.host = GameHost(self.sim)
        self.recorder = MemoryRecorder(registry, catalog, saved.step, saved.hash, saved.rows)
        self.history = EventHistory()
        self._saved, self._accounts = saved, dict(saved.accounts)
        # What a server leaves to chance or to its clock must be the same in every run.
        self.host.service(PartyRequests).new_seed = lambda: format_hash(self.sim.hash)
        self.host.service(TurnTimeout).clock = lambda: 0.0
        self.host.service(HallOfFame)
        self.sim.load_missing()

    def log_in(self, name: str, kind: str, frontend: Frontend) -> Player:
        """Add a player, with the data that plugins have kept for that name."""
        player = self.host.add_player(name, kind, frontend)
        data = AccountData(self._accounts.get(player.key, {}), partial(self._accounts.__setitem__, player.key))
        self.host.plugin_sessions.set_data(player, data)
        return player

    def is_playing(self, player: Player) -> bool:
        return self.host.players.get(player.key) is player

    def step(self) -> Step | None:
        if step := self.host.step():
            self.recorder.add(step.changes)
            self.history.add(step)
            self.host.deliver(step)
        return step

    def step_order(self, key: str, order: Command) -> Step:
        """Step an order of the kit's own. A refusal is the test's mistake, so it raises in any game."""
        self.host.order(key, order)
        step = self.step()
        assert step
        for report in step.reports:
            if report.key == key and isinstance(report.deed, Refused):
                raise MudError(report.deed.reason)
        return step

    def run(self, player: Player, done: Callable[[], bool], what: str, max_ticks: int = MAX_TICKS) -> None:
        """Step until `done`. Meanwhile the other heroes in the zone stand still, and are not waited for."""
        ticks = 0
        while not done():
            here = self.sim.find_hero(player.key)
            if ticks >= max_ticks:
                player.queue.clear()
                self.step_order(player.key, Stop())
                raise CommandError(f"{what} did not finish in {max_ticks} ticks. Raise max_ticks if it needs more.")
            if here:
                self._wait_only_for(*here)
            before = here[0].now if here else 0
            self.step()
            ticks += max(1, here[0].now - before if here else 0)

    def _wait_only_for(self, zone: Zone, hero: Entity) -> None:
        """Have a turn-based zone skip every hero's turns but this one's."""
        if zone.place.live:
            return
        for other in heroes(zone):
            if other != hero and not zone.has(other, SkippingTurns):
                self.host.order(zone.need(other, PlayerHero).key, SkipTurns())
        if zone.has(hero, SkippingTurns) and not self.host.has_work():
            self.host.order(zone.need(hero, PlayerHero).key, Stop())

    def zones(self) -> list[Zone]:
        """Return the zones in memory, shallowest first."""
        zones = (scope.zone for scope in self.sim.scopes.values() if scope.zone)
        return sorted(zones, key=lambda zone: (zone.place.depth, zone.scope))

    def zones_in_play(self) -> list[Zone]:
        """Return the zones where heroes are. Before anyone has joined, that is the drawn map."""
        return self.sim.awake_zones() or self.zones()

    def zone_at(self, address: Address) -> Zone | None:
        """Return a zone, reading it from the save if need be, or None if it has not been made."""
        if address.scope not in self.sim.scopes:
            self.sim.load(address.scope, self.sim.read_scope(address.scope))
        return self.sim.scopes[address.scope].zone

    def zone_of(self, entity: Entity) -> Zone | None:
        return next((zone for zone in self.zones() if entity in zone.entities), None)

    def saved(self) -> SaveSnapshot:
        unread = (row for row in self._saved.rows if row.scope not in self.sim.scopes)
        return SaveSnapshot(self.sim.steps, self.sim.hash, (*self.sim.rows(), *unread), dict(self._accounts))
