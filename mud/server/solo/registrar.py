"""The Registrar, which opens and closes runs in the ledger, and decides which are ranked and who may see them."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress

from mud.core.errors import MudError
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import fold
from mud.host import local_choice
from mud.host.game_host import GameHost
from mud.link.run_messages import RunStory
from mud.rules.kinds import Kind
from mud.server.settings import SoloSettings
from mud.server.solo import ledger
from mud.server.solo.archive import Archive
from mud.server.solo.ledger import CHORES, SEEDS, TICKETS, FinishedRun, Mode, Slot, Ticket, ticket_key
from mud.server.solo.run import HostedRun
from mud.server.solo.story import story_of
from mud.server.tasks import between_steps
from mud.sim.directives import class_named
from mud.store.records import DamagedRecord, RecordChange, Records, removals
from mud.view.knowledge.character import current_score, ending_of, progress

log = logging.getLogger(__name__)

DAY_SECONDS = 86_400
RUN_ENDED = "That run has ended. To see how it went: runs mine"


class Registrar:
    """The one writer of tickets and of finished runs. It works in the directory."""

    def __init__(self, settings: SoloSettings, shared: GameHost, records: Records, archive: Archive) -> None:
        self._settings, self._shared, self._records, self._archive = settings, shared, records, archive
        self._new_runs = KeyedRateLimiter(settings.new_runs_per_hour, 3600)
        self._writing = archive.ledger_lock

    async def ticket(self, name: str, slot: Slot) -> Ticket | None:
        try:
            return await self._records.get(TICKETS, ticket_key(name, slot), Ticket.model_validate)
        except DamagedRecord:  # Without its id the run can't be found, and its player should be able to start another.
            await self._records.set_aside(TICKETS, ticket_key(name, slot))
            return None

    async def issue(self, name: str, slot: Slot, seed: str, class_name: str, usual_class: str) -> None:
        """Give a player a ticket, unless they hold one that agrees with what they ask for. `seed` may be empty."""
        kind = class_named(self._shared.sim.catalog, class_name or usual_class)
        async with self._writing:
            today = local_choice.today()
            if ticket := await self.ticket(name, slot):
                _check_agrees(ticket, seed, kind.id if class_name else "")
                return
            if slot == "daily" and await self.has_tried(name, today):
                raise MudError(f"You have had your try today. The next daily run opens in {time_left_today()}.")
            if seed and seed == await self._drawn_seed(today):
                raise MudError("That is the seed of today's daily run. You can practise on it tomorrow.")
            if not self._new_runs.take(fold(name), time.monotonic()):
                raise MudError(f"New runs are limited to {self._settings.new_runs_per_hour} an hour. Try again later.")
            if await asyncio.to_thread(self._archive.files.playing_size) > self._settings.saves_mb * 2**20:
                log.warning("No run can be started: the saves of those under way fill saves_mb, in [solo]")
                raise MudError("This server has no room for another run's save. The host has been told.")
            mode: Mode = "daily" if slot == "daily" else "chosen" if seed else "random"
            seed = await self._daily_seed(today) if slot == "daily" else seed or secrets.token_hex(8)
            ticket = Ticket(id=secrets.token_hex(8), hero=name, class_id=kind.id, seed=seed, mode=mode, day=today)
            await self._records.put(TICKETS, ticket_key(name, slot), ticket.model_dump())

    async def overdue(self) -> list[tuple[str, Ticket]]:
        """Return the daily runs under way whose day has ended, each with its account's folded name."""
        keys = [key.removesuffix("/daily") for key in await self._records.keys(TICKETS) if key.endswith("/daily")]
        return [(key, ticket) for key in keys if (ticket := await self.ticket(key, "daily")) and is_overdue(ticket)]

    async def mark_begun(self, name: str, run: HostedRun) -> None:
        """Note that a run has a save. Raise MudError if its ticket has been voided since it was read."""
        async with self._writing:
            if not await self._holds(name, run.ticket):
                raise MudError(RUN_ENDED)
            if not run.ticket.begun:
                run.ticket = run.ticket.model_copy(update={"begun": True})
                await self._records.put(TICKETS, ticket_key(name, run.ticket.slot), run.ticket.model_dump())

    async def finish(self, name: str, ticket: Ticket, run: HostedRun | None) -> FinishedRun | None:
        """Enter a run that has ended or is abandoned, and void its ticket. Return None if that was done before.

        `run` is awake, or None if its save can't be opened.
        """
        if run:
            await between_steps(run.host)
        entry, view = self._entry(name, ticket, run), run.view() if run else None
        story = story_of(view, run.last_messages) if run and view else RunStory()
        async with self._writing:
            if not await self._holds(name, ticket):
                return None
            await asyncio.to_thread(self._archive.write_story, ticket.id, story)
            void = RecordChange("delete", TICKETS, ticket_key(name, ticket.slot))
            pack = RecordChange("put", CHORES, ticket.id, "pack")
            is_stored = await ledger.store_finished_run(self._records, entry, void, pack)
        self._archive.look_for_chores()
        return entry if is_stored else None

    async def has_tried(self, name: str, day: str) -> bool:
        """Return whether a player's daily run of that day has ended. One that is under way does not count."""
        return bool(name) and (await ledger.standing_of(self._records, name)).tried >= day

    async def may_see(self, name: str, run: Ticket | FinishedRun) -> bool:
        """Return whether an account, or a visitor for "", may see what happened in a run."""
        return not is_secret(run) or await self.has_tried(name, run.day)

    async def _holds(self, name: str, ticket: Ticket) -> bool:
        held = await self.ticket(name, ticket.slot)
        return held is not None and held.id == ticket.id

    async def _daily_seed(self, day: str) -> str:
        """Return a day's seed, which is drawn when it is first needed, and follows from nothing."""
        if not (seed := await self._drawn_seed(day)):
            earlier = [each for each in await self._records.keys(SEEDS) if each < day]
            drawn = RecordChange("put", SEEDS, day, seed := secrets.token_hex(16))
            await self._records.change(drawn, *removals(SEEDS, *earlier))
        return seed

    async def _drawn_seed(self, day: str) -> str | None:
        with suppress(DamagedRecord):  # The rest of the day then has another seed.
            return await self._records.get(SEEDS, day, str)
        return None

    def _entry(self, name: str, ticket: Ticket, run: HostedRun | None) -> FinishedRun:
        class_name, view = ticket.class_id, run.view() if run else None
        with suppress(LookupError, MudError):
            class_name = self._shared.sim.catalog.get(Kind, ticket.class_id).name
        entry = FinishedRun(
            **ticket.model_dump(include={"id", "class_id", "seed", "mode", "day"}),
            name=name,
            class_name=class_name,
            ended=int(time.time()),
            outcome="abandoned",
            cause="ran out of time" if is_overdue(ticket) else "gave up",
            ranked=False,
        )
        if not view:
            return entry
        hero, place = progress(view), view.place
        reached: dict[str, object] = {"place": place.name, "depth": place.depth, "level": hero.level}
        reached |= {"turns": hero.turns, "score": current_score(view)}
        if view.over and (ending := ending_of(view)):
            reached = {field: getattr(ending, field) for field in (*reached, "outcome", "cause")}
        # Anyone can practise on a chosen seed. And a run in which nothing was done is no day of a streak.
        return entry.model_copy(update=reached | {"ranked": ticket.mode != "chosen" and hero.turns > 0})


def is_overdue(ticket: Ticket) -> bool:
    """Return whether a run is the daily one of a day that has ended. Its seed is public, so it can't go on."""
    return ticket.mode == "daily" and not is_secret(ticket)


def seconds_left_today() -> float:
    return DAY_SECONDS - time.time() % DAY_SECONDS


def is_secret(run: Ticket | FinishedRun) -> bool:
    """Return whether a run is the daily one of a day that has yet to end."""
    return run.mode == "daily" and run.day >= local_choice.today()


def time_left_today() -> str:
    minutes = int(seconds_left_today()) // 60
    return f"{minutes // 60}h {minutes % 60}m"


def _check_agrees(ticket: Ticket, seed: str, class_id: str) -> None:
    if seed and (ticket.mode != "chosen" or seed != ticket.seed):
        differs = f"on the seed {ticket.seed}" if ticket.mode == "chosen" else "on a random seed"
    elif class_id and class_id != ticket.class_id:
        differs = f"as a {ticket.class_id}"
    else:
        return
    raise MudError(f"You have a run under way, {differs}. Type {ticket.slot} to go on, or {ticket.slot} abandon.")
