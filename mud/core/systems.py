"""Systems, and the deadline queue that wakes them.

Most systems are timers: they run for one entity when a moment held in one of its components comes. The queue is only
an index of those moments, so it is rebuilt on loading, and whatever has no deadline costs nothing.
"""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from mud.core.component import NOBODY, Entity
from mud.core.entities import Entities

NEVER = 2**62
MAX_ENTRIES_PER_ENTITY = 4
_RANK = itemgetter(0)


@dataclass(frozen=True)
class Timer:
    """A system that calls `fire(context, entity)` when the tick `due(component)` comes.

    It fires again at each later tick, until the component is removed or holds another moment.
    """

    kind: type
    due: Callable[[Any], int | None]
    fire: Callable[[Any, Entity], None]
    priority: int
    cap: int | None = None  # At most this many in one tick; those that have waited longest go first.


@dataclass(frozen=True)
class System:
    """A system that calls `run(context)` once in `every` ticks.

    `start` and `stop` are called as a zone enters and leaves memory. They must change no component, since loading a
    game changes nothing that follows.
    """

    priority: int
    run: Callable[[Any], None] | None = None
    every: int = 1
    start: Callable[[Any], None] | None = None
    stop: Callable[[Any], None] | None = None


class DeadlineQueue:
    """A heap of the moments at which one zone's timers are due. It watches their components to stay current."""

    def __init__(self, entities: Entities, systems: Sequence[Timer | System]) -> None:
        self._entities = entities
        self._systems = sorted(systems, key=lambda system: system.priority)
        self._heap: list[tuple[int, int, Entity]] = []  # (due, rank, entity); an entry that was moved is skipped.
        self._periodic = [(rank, s.every) for rank, s in enumerate(self._systems) if isinstance(s, System) and s.run]
        self._periods = {every for _, every in self._periodic}
        for rank, system in enumerate(self._systems):
            if isinstance(system, Timer):
                entities.watch(system.kind, partial(self._schedule, rank, system.due))

    def __len__(self) -> int:
        return len(self._heap)

    def _schedule(self, rank: int, due: Callable[[Any], int | None], entity: Entity, old: object, new: object) -> None:
        if new is not None and (moment := due(new)) is not None and (old is None or due(old) != moment):
            heapq.heappush(self._heap, (moment, rank, entity))

    def prune(self) -> None:
        """Drop the entries that were moved or cancelled, if they are many. A zone that sleeps would keep them."""
        if len(self._heap) > MAX_ENTRIES_PER_ENTITY * len(self._entities):
            self._heap[:] = sorted({entry for entry in self._heap if self._is_current(*entry)})  # Sorted is a heap.

    def _is_current(self, moment: int, rank: int, entity: Entity) -> bool:
        timer = self._systems[rank]
        assert isinstance(timer, Timer)
        value = self._entities.get(entity, timer.kind)
        return value is not None and timer.due(value) == moment

    def next_after(self, now: int) -> int:
        """Return the first tick after `now` at which a system may have work."""
        soonest = self._heap[0][0] if self._heap else NEVER
        for every in self._periods:
            if (moment := now + every - now % every) < soonest:
                soonest = moment
        return soonest if soonest > now else now + 1

    def run(self, context: object, now: int, settle: Callable[[], None]) -> None:
        """Run what is due, in order of priority, deadline and id. Call `settle` after each, to handle its events."""
        heap = self._heap
        work = set()
        for period in self._periods:
            if now % period == 0:
                work.update([(rank, now, NOBODY) for rank, every in self._periodic if every == period])
        while heap and heap[0][0] <= now:
            moment, rank, entity = heapq.heappop(heap)
            work.add((rank, moment, entity))
        for rank, due in groupby(sorted(work), key=_RANK) if work else ():
            system = self._systems[rank]
            if isinstance(system, Timer):
                self._fire(system, due, context, settle)
            elif system.run:
                system.run(context)
                settle()

    def _fire(
        self, timer: Timer, entries: Iterable[tuple[int, int, Entity]], context: object, settle: Callable[[], None]
    ) -> None:
        """Fire a timer for each (rank, moment, entity) that is still current, and queue again those that stay due."""
        table: Mapping[Entity, object] = self._entities.table(timer.kind)
        due, left = timer.due, NEVER if timer.cap is None else timer.cap
        for rank, moment, entity in entries:
            if entity in table and due(table[entity]) == moment:
                if left > 0:
                    left -= 1
                    timer.fire(context, entity)
                    settle()
                    if entity not in table or due(table[entity]) != moment:
                        continue
                heapq.heappush(self._heap, (moment, rank, entity))
