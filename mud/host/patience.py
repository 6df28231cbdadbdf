"""A waiting floor waits for all of its heroes, but not for ever: one who keeps others waiting is passed over."""

import time
from collections.abc import Callable
from math import ceil

from mud.core.errors import Refusal
from mud.host.player import Player
from mud.host.table import Table
from mud.rules.heroes import Hero, heroes
from mud.rules.turns import Pass, Passed
from mud.rules.zone import Zone
from mud.sim.pace import awaited
from mud.view.prose import Message

NOTICE_SECONDS, HURRY_SECONDS, PASS_SECONDS = 2, 10, 45
YOUR_TURN = "The floor waits for you. To walk along with someone: follow NAME"


class Patience:
    """A server calls `check` about once a second."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.clock: Callable[[], float] = time.monotonic
        self._since: dict[tuple[str, int], float] = {}  # When each (zone, tick) was first found held up.
        self._told: set[tuple[str, int]] = set()

    def check(self) -> None:
        now, zones = self.clock(), {(z.scope, z.now): z for z in self._table.sim.awake_zones() if _held_up(z)}
        self._since = {moment: self._since.get(moment, now) for moment in zones}
        self._told &= zones.keys()
        for moment, zone in zones.items():
            if now - self._since[moment] >= PASS_SECONDS:
                self._pass_over(zone)
            elif now - self._since[moment] >= NOTICE_SECONDS and moment not in self._told:
                self._told.add(moment)
                idle = self._players(zone, awaited(zone))
                theirs = (
                    f"The floor waits for {', '.join(player.name for player in idle)}. To go on without them: hurry"
                )
                for player in self._players(zone, list(heroes(zone))):
                    player.tell(Message(YOUR_TURN if player in idle else theirs, "faint"))
                    player.face.draw()

    def hurry(self, player: Player) -> str:
        here = self._table.sim.find(player.key)
        if not here or not _held_up(here[0]) or here[1] in awaited(here[0]):
            raise Refusal("Nobody is keeping you waiting.")
        zone = here[0]
        waited = self.clock() - self._since.setdefault((zone.scope, zone.now), self.clock())
        if waited < HURRY_SECONDS:
            raise Refusal(f"Give them {ceil(HURRY_SECONDS - waited)} more seconds.")
        self._pass_over(zone)
        return "You go on without them."

    def _pass_over(self, zone: Zone) -> None:
        for hero in awaited(zone):
            self._table.order(zone.need(hero, Hero).key, Pass())
        for player in self._players(zone, awaited(zone)):
            player.tell(Message("The others go on without you, until you next act.", "warning"))

    def _players(self, zone: Zone, entities: list[int]) -> list[Player]:
        keys = [zone.need(hero, Hero).key for hero in entities]
        return [self._table.players[key] for key in keys if key in self._table.players]


def _held_up(zone: Zone) -> bool:
    return not zone.place.live and 0 < len(awaited(zone)) < sum(not zone.has(hero, Passed) for hero in heroes(zone))
