"""The Mover: one realm's side of a hero's move, which happens exactly once whatever is lost, repeated or killed.

The sender commits the removal with an outbox row, and sends the parcel until it is answered. The receiver commits the
arrival with the move's count, ignores a count that it has reached, and only then answers.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from mud.core.errors import MudError, Unreachable
from mud.server.cluster import trails
from mud.server.cluster.hero_store import HeroStore, parse_parcel
from mud.server.cluster.key_locks import KeyLocks
from mud.server.cluster.peers import Peers
from mud.server.cluster.trails import NOWHERE, OUTBOX, HeroStatus, Stamp, Trail

log = logging.getLogger(__name__)

RESEND_SECONDS = 1.0
LEAVING_SECONDS = 2.0  # For a hero whose player has been taken out to leave its floor.
POLL_SECONDS = 0.01
MAX_SENT_AT_ONCE = 4  # Parcels, so that they can't overfill a link.


class Mover:
    """Sends this realm's heroes, and takes in those of others. Keep `run` running."""

    def __init__(self, peers: Peers, heroes: HeroStore) -> None:
        self.heroes = heroes
        self.locks = KeyLocks()
        # Called with the key of a hero that has a player, and a realm to which the player should go.
        self.ask_to_move: Callable[[str, int], None] = lambda key, realm: None
        self.evict: Callable[[str], None] = lambda key: None  # Ends the play of a copy that is out of date.
        self.on_arrival: Callable[[str], object] = lambda key: None
        self._peers = peers
        self._unanswered: dict[str, asyncio.Event] = {}  # The outbox. Each is set when its parcel is answered.
        self._refusals: dict[str, str] = {}  # The last that was logged for each of those.
        self._wake = asyncio.Event()
        self._sending: dict[int, asyncio.Semaphore] = {}
        peers.on_joined.append(lambda realm: self._wake.set())
        peers.handlers.answer(trails.CheckStamp, self._check_stamp)
        peers.handlers.answer(trails.ListHeroes, self._list_heroes)
        peers.handlers.answer(trails.GetHeroStatus, self._status)
        self._answer_locked(trails.DeliverHero, self._receive)
        self._answer_locked(trails.ExpectNewcomer, self._expect)
        self._answer_locked(trails.ResendHero, self._resend)
        self._answer_locked(trails.TakeBackHero, self._take_back)
        self._answer_locked(trails.GiveUpHero, self._give_up)
        self._answer_locked(trails.SendHero, self._send_for_directory)

    async def load(self) -> None:
        self._unanswered = {key: asyncio.Event() for key in await self.heroes.records.keys(OUTBOX)}

    async def run(self) -> None:
        """Send what is in the outbox, again and again, until cancelled."""
        deliveries: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                self._wake.clear()
                deliveries = {key: task for key, task in deliveries.items() if not task.done()}
                for key in self._unanswered:
                    if key not in deliveries:
                        deliveries[key] = group.create_task(self._deliver(key))
                with suppress(TimeoutError):
                    async with asyncio.timeout(RESEND_SECONDS if self._unanswered else None):
                        await self._wake.wait()

    @asynccontextmanager
    async def keeping(self, key: str) -> AsyncIterator[None]:
        """Keep a hero from leaving, until it has been given a player. Raise `Unreachable` if it has just left."""
        async with self.locks[key]:
            if not (trail := await self.heroes.trail(key)) or trail.realm != self._peers.number:
                raise Unreachable("That hero is not in this realm.")
            yield

    async def check_match(self, realm: int) -> None:
        """Raise MudError unless a realm can be reached, and could take a hero now."""
        await self._peers.ask(realm, trails.CheckStamp(self.heroes.stamp))

    async def send(self, key: str, to: int) -> None:
        """Move a hero whose player has been taken out. If this returns, the hero has left and is sure to arrive."""

        async def send() -> None:
            trail = await self.heroes.trail(key)
            if not trail or trail.realm != self._peers.number:
                raise MudError("That hero is not in this realm.")
            await self._wait_until_unused(key)
            await self._depart(key, trail, to)

        await self.locks.run(key, send)

    async def wait_for_answer(self, key: str, seconds: float) -> None:
        """Wait until a hero that was sent has arrived, or for so long."""
        if answered := self._unanswered.get(key):
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await answered.wait()

    def _answer_locked(self, kind: type[Any], answerer: Callable[[Any], Awaitable[object]]) -> None:
        self._peers.handlers.answer(kind, lambda call: self.locks.run(call.key, lambda: answerer(call)))

    async def _wait_until_unused(self, key: str) -> None:
        for _ in range(round(LEAVING_SECONDS / POLL_SECONDS)):
            if self.heroes.is_playing(key) or not self.heroes.is_in_use(key):
                return
            await asyncio.sleep(POLL_SECONDS)

    async def _depart(self, key: str, trail: Trail, to: int, *news: str) -> None:
        moves = trail.moves + 1
        await self.heroes.remove(key, Trail(moves, to, moves), to_send=True, news=news)
        log.info("%s leaves for realm %d, on move %d", key, to, moves)
        self._put_in_outbox(key)

    def _put_in_outbox(self, key: str) -> None:
        self._unanswered.setdefault(key, asyncio.Event())
        self._wake.set()

    def _take_from_outbox(self, key: str) -> None:
        self._refusals.pop(key, None)
        if answered := self._unanswered.pop(key, None):
            answered.set()

    async def _deliver(self, key: str) -> None:
        try:
            if (trail := await self.heroes.trail(key)) and trail.realm not in self._peers.reachable:
                return
            async with self._sending.setdefault(trail.realm if trail else 0, asyncio.Semaphore(MAX_SENT_AT_ONCE)):
                async with self.locks[key]:
                    if key not in self._unanswered or not (trail := await self.heroes.trail(key)):
                        return
                    call = trails.DeliverHero(key, trail.moves, self.heroes.stamp, await self.heroes.parcel(key))
                await self._peers.ask(trail.realm, call)
            await self.locks.run(key, lambda: self._note_answer(key, trail))
        except Unreachable:
            pass
        except MudError as error:
            if self._refusals.get(key) != str(error):
                self._refusals[key] = str(error)
                log.warning("%s is kept until the other realm can take it. %s", key, error)
        except Exception:  # One hero's fault must not end the sending of the others.
            log.exception("Sending %s failed", key)

    async def _note_answer(self, key: str, sent: Trail) -> None:
        if await self.heroes.trail(key) == sent:  # It may have come back and left again since.
            await self.heroes.records.delete(OUTBOX, key)
            self._take_from_outbox(key)
        else:
            self._wake.set()

    async def _check_stamp(self, call: trails.CheckStamp) -> None:
        self._require_match(call.sender)

    def _require_match(self, sender: Stamp) -> None:
        if sender != (own := self.heroes.stamp):
            difference = "runs another version" if sender.version != own.version else "has other content"
            raise MudError(f"Realm {self._peers.number} {difference} just now. Try again after its reload or restart.")

    async def _receive(self, call: trails.DeliverHero) -> None:
        key, trail = call.key, await self.heroes.trail(call.key)
        is_here = trail is not None and trail.realm == self._peers.number
        # At an equal count, a trail that leads elsewhere can only come of a restore, and must not keep the hero out.
        if trail and (call.moves < trail.moves or (call.moves == trail.moves and is_here)):
            return
        parcel = parse_parcel(call.parcel)
        if parcel.stamp != self.heroes.stamp:
            self._require_match(call.sender)
        if trail and is_here:  # This realm was restored to before the hero left it.
            await self._remove_old_copy(key, trail, trail)
        await self.heroes.add(key, call.moves, parcel)
        self._take_from_outbox(key)
        log.info("%s has arrived, on move %d", key, call.moves)
        self.on_arrival(key)

    async def _remove_old_copy(self, key: str, trail: Trail, later: Trail) -> None:
        self.evict(key)
        await self._wait_until_unused(key)
        # If the later copy is on its way here, the trail must not say that it has come.
        leads_to = NOWHERE if later.realm == self._peers.number else later.realm
        await self.heroes.remove(key, Trail(later.moves, leads_to, trail.moves), to_send=False)
        log.warning("The copy of %s in this realm is out of date, and is taken out", key)

    async def _status(self, call: trails.GetHeroStatus) -> HeroStatus:
        return HeroStatus(await self.heroes.trail(call.key), call.key in self._unanswered)

    async def _list_heroes(self, call: trails.ListHeroes) -> list[str]:
        known = await self.heroes.all_trails()
        held = {key for key, trail in known.items() if trail.realm == self._peers.number} | self._unanswered.keys()
        return sorted(held if call.only_held else known)

    async def _expect(self, call: trails.ExpectNewcomer) -> None:
        if not await self.heroes.trail(call.key):
            await self.heroes.expect(call.key)

    async def _resend(self, call: trails.ResendHero) -> None:
        if await self.heroes.trail(call.key) == call.trail:
            await self.heroes.records.put(OUTBOX, call.key, True)
            self._put_in_outbox(call.key)

    async def _take_back(self, call: trails.TakeBackHero) -> None:
        key, lost = call.key, call.trail.realm
        if await self.heroes.trail(key) != call.trail:
            return
        parcel = parse_parcel(await self.heroes.parcel(key))
        news = f"Your hero's latest save was lost, so it is as it was when it last left realm {self._peers.number}."
        contents = parcel.luggage.model_copy(update={"notices": [*parcel.luggage.notices, news]})
        await self.heroes.add(key, call.trail.moves + 1, parcel.model_copy(update={"luggage": contents}))
        self._take_from_outbox(key)
        log.warning("%s is brought back as it left for realm %d, which is gone", key, lost)

    async def _give_up(self, call: trails.GiveUpHero) -> None:
        key, trail = call.key, call.trail
        if await self.heroes.trail(key) != trail:
            return
        if trail.realm == self._peers.number:
            await self._remove_old_copy(key, trail, call.later)
        else:
            await self.heroes.records.delete(OUTBOX, key)
            self._take_from_outbox(key)

    async def _send_for_directory(self, call: trails.SendHero) -> bool:
        if await self.heroes.trail(call.key) != call.trail:
            return False
        if self.heroes.is_in_use(call.key):
            self.ask_to_move(call.key, call.to)
            return False
        await self.check_match(call.to)
        news = (
            f"Realm {self._peers.number} was closed while you were away, so you are now in realm {call.to}. "
            "Any delve or lost pack of yours has stayed behind."
        )
        await self._depart(call.key, call.trail, call.to, news)
        return True
