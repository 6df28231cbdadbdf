"""A waiting floor waits for all of its heroes, but not for ever: one who keeps others waiting is passed over."""

import time
from collections.abc import Callable
from math import ceil

from mud.core.errors import Refusal
from mud.host.player import Host, Player
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.turns import SkippingTurns, SkipTurns
from mud.rules.zone import Zone
from mud.sim.pace import awaited_heroes
from mud.view.messages import Message

NOTICE_SECONDS, HURRY_SECONDS, PASS_SECONDS = 2, 10, 45
YOUR_TURN = "The floor waits for you. To walk along with someone: follow NAME"


class TurnTimeout:
    """A server calls `check` about once a second."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.clock: Callable[[], float] = time.monotonic
        self._since: dict[tuple[str, int], float] = {}  # When each (zone, tick) was first found held up.
        self._told: set[tuple[str, int]] = set()

    def check(self) -> None:
        now, zones = self.clock(), {(z.scope, z.now): z for z in self._host.sim.awake_zones() if _held_up(z)}
        self._since = {moment: self._since.get(moment, now) for moment in zones}
        self._told &= zones.keys()
        for moment, zone in zones.items():
            if now - self._since[moment] >= PASS_SECONDS:
                self._pass_over(zone)
            elif now - self._since[moment] >= NOTICE_SECONDS and moment not in self._told:
                self._told.add(moment)
                idle = self._players(zone, awaited_heroes(zone))
                theirs = (
                    f"The floor waits for {', '.join(player.name for player in idle)}. To go on without them: hurry"
                )
                for player in self._players(zone, list(heroes(zone))):
                    player.tell(Message(YOUR_TURN if player in idle else theirs, "faint"))
                    player.frontend.draw()

    def hurry(self, player: Player) -> str:
        here = self._host.sim.find_hero(player.key)
        if not here or not _held_up(here[0]) or here[1] in awaited_heroes(here[0]):
            raise Refusal("Nobody is keeping you waiting.")
        zone = here[0]
        waited = self.clock() - self._since.setdefault((zone.scope, zone.now), self.clock())
        if waited < HURRY_SECONDS:
            raise Refusal(f"Give them {ceil(HURRY_SECONDS - waited)} more seconds.")
        self._pass_over(zone)
        return "You go on without them."

    def _pass_over(self, zone: Zone) -> None:
        for hero in awaited_heroes(zone):
            self._host.order(zone.need(hero, PlayerHero).key, SkipTurns())
        for player in self._players(zone, awaited_heroes(zone)):
            player.tell(Message("The others go on without you, until you next act.", "warning"))

    def _players(self, zone: Zone, entities: list[int]) -> list[Player]:
        keys = [zone.need(hero, PlayerHero).key for hero in entities]
        return [self._host.players[key] for key in keys if key in self._host.players]


def _held_up(zone: Zone) -> bool:
    return not zone.place.live and 0 < len(awaited_heroes(zone)) < sum(
        not zone.has(hero, SkippingTurns) for hero in heroes(zone)
    )
