"""Placement, by which the directory finds each hero, and chooses a realm for a newcomer.

The directory's own record is only a hint. It asks the realms, and the trail with the most moves is the truth.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress

from mud.core.errors import MudError, Unreachable
from mud.core.text import fold
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY, FindHero
from mud.server.cluster import trails
from mud.server.cluster.key_locks import KeyLocks
from mud.server.cluster.peers import Peers
from mud.server.cluster.realm_list import RealmList
from mud.server.cluster.trails import HeroStatus, Trail
from mud.store.records import DamagedRecord, Records

log = logging.getLogger(__name__)

HOMES = "homes"  # A section of the directory's save: the realm in which each hero was last found, by folded name.

ANSWER_SECONDS = 1.0  # A realm that takes longer to say what it knows of a hero counts as away.
EXPECTED_SECONDS = 5.0  # For so long a newcomer counts as a player of its realm, though it has yet to come in.


@message("location")
class Location:
    """Where a hero is, or else why its player must wait."""

    realm: int = 0
    trail: Trail | None = None
    wait: str = ""
    is_settled: bool = True  # No other realm has a copy that it may yet send.


@message("locate_hero?")
class _LocateHero(Call[Location]):
    key: str
    is_new: bool


@message("hero_arrived?")
class _HeroArrived(Call[None]):
    key: str


class HeroAway(Unreachable):
    """Raised while a hero can't be played. Its text is for the player, who is to wait."""


class Placement:
    """Finds heroes. Any realm may ask, and the directory answers."""

    def __init__(self, peers: Peers, own_records: Records, realms: RealmList, comfortable_players: int) -> None:
        self.players: Callable[[], Mapping[str, int]] = dict  # Gives the realm of each who is playing, by key.
        self.comfortable_players = comfortable_players
        self._peers, self._records, self._realms = peers, own_records, realms
        self._locks = KeyLocks()
        self._expected: dict[str, tuple[int, float]] = {}  # The realm of each newcomer, and until when it counts.
        if peers.is_directory:
            peers.handlers.answer(FindHero, lambda call: self.realm_of(call.name))
            peers.handlers.answer(_LocateHero, lambda call: self.locate(call.key, is_new=call.is_new, may_place=True))
            peers.handlers.answer(_HeroArrived, self._note_arrival)

    async def realm_of(self, name: str, *, is_new: bool = False) -> int:
        """Return the realm that holds an account's hero, or is to make it. Raise `Unreachable` if it must be awaited.

        `is_new` says that the account has never played, so that no realm which is away can hold a hero of it.
        """
        found = await self._peers.ask(DIRECTORY, _LocateHero(fold(name), is_new))
        if found.wait:
            raise HeroAway(f"{found.wait} Stay connected, and you will carry on.")
        return found.realm

    async def report_arrival(self, key: str) -> None:
        """Bring the directory's hint up to date, so that the hero can be played while its last realm is away."""
        with suppress(MudError):
            await self._peers.ask(DIRECTORY, _HeroArrived(key))

    # What only the directory does.

    async def locate(self, key: str, *, is_new: bool = False, may_place: bool = False) -> Location:
        """Find a hero, and set going whatever will leave it in exactly one realm."""
        return await self._locks.run(key, lambda: self._locate(key, is_new, may_place))

    def choose_realm(self) -> int | None:
        """Return the first open realm that is not yet comfortably busy, or else the quietest."""
        now, players = asyncio.get_running_loop().time(), self.players()
        self._expected = {key: each for key, each in self._expected.items() if each[1] > now and key not in players}
        load = Counter([*players.values(), *(realm for realm, _ in self._expected.values())])
        realms = [realm for realm in self._peers.reachable if self._realms.states.get(realm) == "open"]
        return min(realms, key=lambda realm: max(load[realm], self.comfortable_players - 1), default=None)

    async def count_homes(self) -> Counter[int]:
        """Count the heroes that were last found in each realm. It reads a large section."""
        return Counter((await self._records.all(HOMES, int)).values())

    async def _note_arrival(self, call: _HeroArrived) -> None:
        async def note() -> None:
            statuses = await self._survey(call.key)
            if held := [
                (each.trail.moves, realm) for realm, each in statuses.items() if each.trail and _holds(realm, each)
            ]:
                await self._records.put(HOMES, call.key, max(held)[1])

        await self._locks.run(call.key, note)

    async def _locate(self, key: str, is_new: bool, may_place: bool) -> Location:
        if len(self._realms.states) == 1:
            if may_place:  # Its hero may be made just as a second realm joins.
                await self._peers.ask(DIRECTORY, trails.ExpectNewcomer(key))
            return Location(DIRECTORY, Trail(0, DIRECTORY))
        hint = await self._hint(key)
        if hint in self._realms.in_service and hint not in self._peers.reachable:
            return _away(hint)
        statuses = await self._survey(key)
        silent = [realm for realm in self._realms.in_service if realm not in statuses]
        if hint in silent:
            return _away(hint)
        known = {realm: status.trail for realm, status in statuses.items() if status.trail}
        if silent and (self._realms.doubt or not (known or is_new)):
            return _undecided(silent[0])
        if not known:
            return await self._place(key, hint, statuses) if may_place else Location()

        def rank(realm: int) -> tuple[int, bool, int, bool, int]:
            return known[realm].moves, known[realm].realm == realm, known[realm].copy_moves, realm == hint, -realm

        holder = max(known, key=rank)
        trail = known[holder]
        is_settled = await self._remove_old_copies(key, statuses, holder, trail)
        if trail.realm != holder:
            return await self._hasten(key, holder, trail, statuses, silent)
        if hint != holder:
            await self._records.put(HOMES, key, holder)
        return Location(holder, trail, is_settled=is_settled)

    async def _hint(self, key: str) -> int | None:
        with suppress(DamagedRecord):
            return await self._records.get(HOMES, key, int)
        return None

    async def _survey(self, key: str) -> dict[int, HeroStatus]:
        """Ask every realm in reach about a hero. One that does not answer is left out."""

        async def ask(realm: int) -> HeroStatus | None:
            with suppress(MudError, TimeoutError):
                async with asyncio.timeout(None if realm == DIRECTORY else ANSWER_SECONDS):
                    return await self._peers.ask(realm, trails.GetHeroStatus(key))
            return None

        realms = [realm for realm in self._peers.reachable if self._realms.states.get(realm) != "lost"]
        answers = await asyncio.gather(*map(ask, realms))
        return {realm: status for realm, status in zip(realms, answers, strict=True) if status}

    async def _place(self, key: str, hint: int | None, statuses: Mapping[int, HeroStatus]) -> Location:
        realm = hint if hint in self._realms.in_service else self.choose_realm()
        if realm not in statuses or not realm:
            return Location(wait="No realm can take a new hero just now.")
        self._expected[key] = realm, asyncio.get_running_loop().time() + EXPECTED_SECONDS
        await self._records.put(HOMES, key, realm)  # First, so that a second try chooses the same realm.
        await self._peers.ask(realm, trails.ExpectNewcomer(key))
        return Location(realm, Trail(0, realm))

    async def _remove_old_copies(
        self, key: str, statuses: Mapping[int, HeroStatus], holder: int, latest: Trail
    ) -> bool:
        """Take out the copies that a restore has brought back. Return whether there was none, here or on its way."""
        others = {realm: each for realm, each in statuses.items() if realm != holder}
        copies = {realm: each for realm, each in others.items() if _holds(realm, each) or each.unanswered}
        for realm, status in copies.items():
            assert status.trail
            # A parcel is left to arrive, since it may be on its way already. Its copy is taken out of the next realm.
            if _holds(realm, status) or self._is_gone(status.trail.realm, statuses):
                await self._peers.ask(realm, trails.GiveUpHero(key, status.trail, latest))
        return not copies

    async def _hasten(
        self, key: str, sender: int, trail: Trail, statuses: Mapping[int, HeroStatus], silent: list[int]
    ) -> Location:
        """See to a hero that has left one realm, and that no other has."""
        if trail.realm in silent:
            return _away(trail.realm)
        if self._is_gone(trail.realm, statuses):
            if silent:
                return _undecided(silent[0])
            await self._peers.ask(sender, trails.TakeBackHero(key, trail))
        elif not statuses[sender].unanswered:
            await self._peers.ask(sender, trails.ResendHero(key, trail))
        return Location(wait=f"Your hero is on its way to realm {trail.realm or sender}.")

    def _is_gone(self, realm: int, statuses: Mapping[int, HeroStatus]) -> bool:
        return realm not in statuses and realm not in self._realms.in_service


def _holds(realm: int, status: HeroStatus) -> bool:
    return status.trail is not None and status.trail.realm == realm


def _away(realm: int) -> Location:
    return Location(wait=f"Your hero is safe in realm {realm}, which is not running. The host is told of that.")


def _undecided(realm: int) -> Location:
    return Location(wait=f"Your hero may be in realm {realm}, which is not running. The host is told of that.")
