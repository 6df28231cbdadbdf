"""A turn-based floor waits for all of its heroes, but not for ever: one who keeps the others waiting is skipped."""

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

NOTICE_SECONDS = 2  # Until the players are told whom the floor waits for.
HURRY_SECONDS = 10  # Until the others may skip that hero, with `hurry`.
PASS_SECONDS = 45  # Until that hero is skipped in any case.
YOUR_TURN = "The floor waits for you. To walk along with someone: follow NAME"


class TurnTimeout:
    """The timer on heroes who keep a floor waiting. A server calls `check` about once a second."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.clock: Callable[[], float] = time.monotonic
        self._held_up_since: dict[tuple[str, int], float] = {}  # When each (zone, tick) was first found held up.
        self._told: set[tuple[str, int]] = set()

    def check(self) -> None:
        """Tell each floor that has waited a little whom it waits for, and skip those who have been idle too long."""
        now = self.clock()
        zones = {(zone.scope, zone.now): zone for zone in self._host.sim.awake_zones() if _is_held_up(zone)}
        self._held_up_since = {moment: self._held_up_since.get(moment, now) for moment in zones}
        self._told &= zones.keys()
        for moment, zone in zones.items():
            if now - self._held_up_since[moment] >= PASS_SECONDS:
                self._skip_idle_heroes(zone)
            elif now - self._held_up_since[moment] >= NOTICE_SECONDS and moment not in self._told:
                self._told.add(moment)
                idle = self._players(zone, awaited_heroes(zone))
                names = ", ".join(player.name for player in idle)
                to_others = f"The floor waits for {names}. To go on without them: hurry"
                for player in self._players(zone, list(heroes(zone))):
                    player.tell(Message(YOUR_TURN if player in idle else to_others, "faint"))
                    self._host.update_player(player)

    def has_announced_wait(self, player: Player) -> bool:
        """Return whether this player's floor has waited long enough for its players to be told so."""
        here = self._host.sim.find_hero(player.key)
        return here is not None and (here[0].scope, here[0].now) in self._told

    def hurry(self, player: Player) -> str:
        """Skip the heroes who keep this player waiting, if they have had time enough. Return the answer to show."""
        here = self._host.sim.find_hero(player.key)
        if not here or not _is_held_up(here[0]) or here[1] in awaited_heroes(here[0]):
            raise Refusal("Nobody is keeping you waiting.")
        zone = here[0]
        waited = self.clock() - self._held_up_since.setdefault((zone.scope, zone.now), self.clock())
        if waited < HURRY_SECONDS:
            raise Refusal(f"Give them {ceil(HURRY_SECONDS - waited)} more seconds.")
        self._skip_idle_heroes(zone)
        return "You go on without them."

    def _skip_idle_heroes(self, zone: Zone) -> None:
        for hero in awaited_heroes(zone):
            self._host.order(zone.need(hero, PlayerHero).key, SkipTurns())
        for player in self._players(zone, awaited_heroes(zone)):
            player.tell(Message("The others go on without you, until you next act.", "warning"))

    def _players(self, zone: Zone, entities: list[int]) -> list[Player]:
        keys = [zone.need(hero, PlayerHero).key for hero in entities]
        return [self._host.players[key] for key in keys if key in self._host.players]


def _is_held_up(zone: Zone) -> bool:
    """Return whether a turn-based zone waits for some of its heroes while others have already acted."""
    if zone.place.live:
        return False
    taking_turns = [hero for hero in heroes(zone) if not zone.has(hero, SkippingTurns)]
    return 0 < len(awaited_heroes(zone)) < len(taking_turns)
