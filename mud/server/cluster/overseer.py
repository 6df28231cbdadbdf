"""The Overseer, by which the directory drains and retires realms, and settles heroes after a restore."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from mud.core.errors import MudError, Unreachable
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.cluster.peers import Peers
from mud.server.cluster.placement import Placement
from mud.server.cluster.realm_list import RealmList, RealmState
from mud.server.cluster.trails import ListHeroes, SendHero

log = logging.getLogger(__name__)

CHECK_SECONDS = 1.0
MISSING_CHECKS = 15  # After so many, the host is told of a realm that is away.
REMINDER_CHECKS = 3600

RealmOrder = Literal["drain", "reopen", "retire", "give up"]


@message("get_realm_states?")
class GetRealmStates(Call[dict[int, RealmState]]):
    pass


@message("order_realm?")
class OrderRealm(Call[str]):
    """An admin's order. The answer is for that admin."""

    realm: int
    order: RealmOrder


@message("dismissed")
class Dismissed:
    """Tells a realm that it was given up for lost while it was out of reach, and must stop."""


class Overseer:
    """Carries out admins' orders about realms. Keep `run` running, in the directory."""

    def __init__(self, peers: Peers, realms: RealmList, placement: Placement) -> None:
        self.tell_admins: Callable[[str], None] = lambda text: None
        self._peers, self._realms, self._placement = peers, realms, placement
        self._absences: dict[int, int] = {}  # For how many checks each realm has been away.
        self._drained: set[int] = set()  # Those of which the admins have been told so.
        self._logged: set[str] = set()
        self._settled: tuple[str | None, set[str]] = None, set()  # A doubt, and the heroes that are clear of it.
        self._ordering = asyncio.Lock()
        if peers.is_directory:
            peers.handlers.answer(GetRealmStates, self._get_states)
            peers.handlers.answer(OrderRealm, self._order)

    async def run(self) -> None:
        while True:
            try:
                await self.check()
            except MudError as error:
                self._log_once(str(error), error)
            await asyncio.sleep(CHECK_SECONDS)

    async def check(self) -> None:
        await self._warn_of_absences()
        for realm in self._peers.reachable:
            if self._realms.states.get(realm) == "lost":
                self._peers.tell(realm, Dismissed())
                await self._realms.raise_doubt()  # It may have delivered heroes who have gone on.
        if self._realms.doubt:
            await self._settle_everyone(self._realms.doubt)
        for realm in [] if self._realms.doubt else self._peers.reachable:
            state = self._realms.states.get(realm)
            # A realm that is retired may have been sent a hero at the last moment.
            if state == "draining" or (state == "retired" and realm not in self._drained):
                await self._drain(realm)

    def _log_once(self, text: str, error: MudError) -> None:
        if not isinstance(error, Unreachable) and text not in self._logged:
            self._logged.add(text)
            log.warning("%s", text)

    def _announce(self, text: str) -> None:
        log.warning("%s", text)
        self.tell_admins(text)

    async def _warn_of_absences(self) -> None:
        away = [realm for realm in self._realms.in_service if realm not in self._peers.reachable]
        self._absences = {realm: self._absences.get(realm, 0) + 1 for realm in away}
        if due := [realm for realm in away if self._absences[realm] % REMINDER_CHECKS == MISSING_CHECKS]:
            counts = await self._placement.count_homes()
            for realm in due:
                self._announce(describe_absence(realm, counts[realm]))

    async def _settle_everyone(self, doubt: str) -> None:
        """Leave each hero in one realm. It takes every realm, and is tried again until nothing is left to do."""
        if not set(self._realms.in_service) <= set(self._peers.reachable):
            return
        if self._settled[0] != doubt:
            self._settled = doubt, set()
        keys: set[str] = set()
        for realm in self._peers.reachable if len(self._realms.states) > 1 else ():
            keys.update(await self._peers.ask(realm, ListHeroes(only_held=False)))
        for key in sorted(keys - self._settled[1]):
            try:
                found = await self._placement.locate(key)
            except MudError as error:
                self._log_once(f"{key} can't be settled. {error}", error)
                continue
            if found.is_settled and not found.wait:
                self._settled[1].add(key)
        if keys <= self._settled[1]:
            await self._realms.clear_doubt(doubt)
            self._settled = None, set()
            self._drained.clear()
            if keys:
                log.info("Each of %d heroes is in one realm", len(keys))

    async def _drain(self, realm: int) -> None:
        keys = await self._peers.ask(realm, ListHeroes(only_held=True))
        if keys:
            self._drained.discard(realm)
        elif realm not in self._drained:
            self._drained.add(realm)
            if self._realms.states[realm] == "draining":
                then = "" if realm == DIRECTORY else f" To retire it: retire {realm}"
                self._announce(f"Realm {realm} is drained, and holds no hero.{then}")
        for key in keys:
            if self._realms.states[realm] == "open" or self._realms.doubt:
                return
            try:
                found = await self._placement.locate(key)
                if found.realm == realm and found.trail and (to := self._placement.choose_realm()):
                    await self._peers.ask(realm, SendHero(key, found.trail, to))
            except MudError as error:
                self._log_once(f"{key} can't be moved out of realm {realm} yet. {error}", error)

    async def _get_states(self, call: GetRealmStates) -> dict[int, RealmState]:
        return dict(self._realms.states)

    async def _order(self, call: OrderRealm) -> str:
        if (state := self._realms.states.get(call.realm, "lost")) == "lost":
            raise MudError(f"There is no realm {call.realm}.")
        if call.realm == DIRECTORY and call.order in ("retire", "give up"):
            raise MudError(f"Realm {DIRECTORY} holds the accounts, so it can be drained and never retired.")
        orders = {"drain": self._begin_drain, "reopen": self._reopen, "retire": self._retire, "give up": self._give_up}
        async with self._ordering:
            self._logged.clear()
            return await asyncio.shield(orders[call.order](call.realm, state))

    async def _begin_drain(self, realm: int, state: RealmState) -> str:
        if state == "retired":
            raise MudError(f"Realm {realm} is retired already.")
        if not any(self._realms.states.get(other) == "open" for other in set(self._peers.reachable) - {realm}):
            raise MudError("No other realm is open, so its heroes would have nowhere to go.")
        left = await self._count_held(realm)
        self._drained.discard(realm)
        await self._realms.set_state(realm, "draining")
        return f"Realm {realm} is being drained, with {_heroes(left)} to go. You will be told when it is empty."

    async def _reopen(self, realm: int, state: RealmState) -> str:
        await self._realms.set_state(realm, "open")
        return f"Realm {realm} is open."

    async def _retire(self, realm: int, state: RealmState) -> str:
        if state == "open":
            raise MudError(f"Drain it first: drain {realm}")
        if state == "draining" and (left := await self._count_held(realm)):
            raise MudError(f"Realm {realm} still holds {_heroes(left)}. The log says if one can't be moved.")
        self._drained.discard(realm)
        await self._realms.set_state(realm, "retired")
        return f"Realm {realm} is retired, and can be stopped. Keep its folder for as long as you keep older backups."

    async def _give_up(self, realm: int, state: RealmState) -> str:
        if realm in self._peers.reachable:
            raise MudError(f"Realm {realm} is running, so it is not lost. To empty it: drain {realm}")
        count = (await self._placement.count_homes())[realm]
        await self._realms.raise_doubt()
        await self._realms.set_state(realm, "lost")
        log.warning("Realm %d is given up for lost, with %s", realm, _heroes(count))
        return (
            f"Realm {realm} is given up for lost, with {_heroes(count)}. Each that came from another realm returns to "
            "it as it left, and the rest start afresh."
        )

    async def _count_held(self, realm: int) -> int:
        with suppress(Unreachable):
            return len(await self._peers.ask(realm, ListHeroes(only_held=True)))
        raise MudError(
            f"Realm {realm} is not running. Start it, or restore it. If it is lost for good: retire {realm} lost"
        )


def describe_absence(realm: int, heroes: int) -> str:
    return (
        f"Realm {realm} is not running. It holds {_heroes(heroes)}, whose players can't play until it is. Start it "
        f"again. To do without it, start it and use `drain {realm}`; or if its folder is lost, `retire {realm} lost`."
    )


def _heroes(count: int) -> str:
    return "1 hero" if count == 1 else f"{count} heroes"
