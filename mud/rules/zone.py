"""The Zone: one floor of one area. It is the context that every rule is given, and it never touches another zone.

A zone's whole state is in components. Its own (`Place`, `Clock` and `Terrain`) sit on the entity `zone.id`. Anything
else is a cache, and is rebuilt from them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from typing import Annotated, Any, Protocol, TypeVar

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Count, Entity, Word, component, encode
from mud.core.entities import COUNTER_BITS, Destroyed, Entities
from mud.core.events import EventQueue
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.core.systems import DeadlineQueue, System
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.tiles import Ground, Terrain

T = TypeVar("T")

COMMON_WORLD = "main"  # The instance that all of a server's heroes share, and the only one of a local game.
MAX_DEPTH = 1000
WORLD_ID = 1  # The entity of the world's scope that holds what belongs to the whole game.


@component
class Address:
    """Where a zone is in the world: one floor of one area, in the common world or in a delve."""

    instance: Word
    area: Word
    floor: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 1

    @property
    def scope(self) -> str:
        """The name under which the zone is saved and looked up."""
        return f"zone/{self.instance}/{self.area}/{self.floor}"


def instance_of_scope(scope: str) -> str | None:
    """Return the instance in a zone's scope name, or None for a scope that is no zone's."""
    return scope.split("/")[1] if scope.startswith("zone/") else None


@component(name="place")
class Place:
    """The component that says which floor a zone is, and under which settings it is played."""

    name: Word
    region: Word  # The id of its style, or of its area if that is drawn. Empty for a map that a test has drawn.
    address: Address
    depth: Annotated[int, Field(ge=0, le=MAX_DEPTH)]  # How dangerous it is.
    start: Cell  # Where one arrives from above.
    goal: Cell  # The way down, or the boss.
    seed: Word = ""  # Its instance's.
    safe: bool = False  # Nobody can be harmed here.
    live: bool = False  # One tick a step; otherwise the zone waits for its heroes.
    shared: bool = False  # Part of a server's world, where heroes outlive death and victory.
    barren: bool = False  # It has nothing to take: it is part of a delve whose seed was chosen.
    casual: bool = False  # A local game in which heroes outlive death.

    @property
    def is_common(self) -> bool:
        """Whether it is in a server's common world, which outlasts any one hero's visit."""
        return self.shared and self.address.instance == COMMON_WORLD


@component(name="clock")
class Clock:
    """A zone's counters. They change too often to be saved each time, so `Zone.flush` writes them once a step."""

    now: Tick
    created: Count  # How many entities have been created here.
    dice: Annotated[int, Field(ge=0, lt=2**64)]  # The state of `Zone.rng`.


_COUNTERS = attrgetter("now", "created", "dice")


class _Cache(Protocol):
    """The type of `Zone.cache`."""

    def __call__(self, make: Callable[["Zone"], T], /) -> T:
        """Return the zone's one instance of an index, made on first use. It must hold only what can be rebuilt."""


class _Indexes(dict[Callable[["Zone"], Any], Any]):
    """A zone's indexes, keyed by the class or function that makes each. A dict, because lookups must be quick."""

    def __init__(self, zone: "Zone") -> None:
        self._zone = zone

    def __missing__(self, make: Callable[["Zone"], Any]) -> Any:
        return self.setdefault(make, make(self._zone))


def _empty_world() -> Callable[[], Entities]:
    world = Entities()
    world.adopt(WORLD_ID, [])
    return lambda: world


class Zone:
    """One map, with its entities, clock, random numbers and event queue.

    `get`, `need`, `has`, `set`, `remove` and `table` are shortcuts to the methods of `entities`, and `emit` to that of
    `events`.
    """

    def __init__(
        self,
        registry: Registry,
        catalog: Catalog,
        contents: Mapping[Entity, Iterable[object]],
        world: Callable[[], Entities] | None = None,
    ) -> None:
        """`world` returns the world's scope, where scripts keep what all zones share. By default it is an empty one."""
        self.registry, self.catalog = registry, catalog
        self.world = world or _empty_world()
        self.events = EventQueue(self, registry.listeners)
        self.emit = self.events.emit
        self.entities = entities = Entities(emit=self.emit, announced=registry.announced)
        self.get, self.need, self.has = entities.get, entities.need, entities.has
        self.set, self.remove, self.table = entities.set, entities.remove, entities.table
        with self.events.muted():
            for entity, components in contents.items():
                entities.adopt(entity, components)
        entities.journal.clear()

        [self.id] = entities.query(Place)
        self.place: Place
        entities.watch(Place, self._on_place)
        clock = entities.need(self.id, Clock)
        entities.serial, entities.counter = self.id >> COUNTER_BITS, clock.created
        self.now: int = clock.now
        self.rng = Rng(clock.dice)
        self.ground = Ground(catalog, entities.need(self.id, Terrain))
        self.deadlines = DeadlineQueue(entities, registry.systems)
        self.outbox: list[object] = []  # Messages for the Simulation, which takes them between ticks.
        self.cache: _Cache = _Indexes(self).__getitem__
        for system in self._systems():
            if system.start:
                system.start(self)

    @property
    def scope(self) -> str:
        """The name under which this zone is saved and looked up."""
        return self.place.address.scope

    def tick(self, now: int) -> None:
        """Move the clock to `now`, and run what is due. The caller may skip only ticks in which nothing is due."""
        self.now = now
        self.deadlines.run(self, now, self.events.drain)

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """Undo all that the block did here if it raises, or if it sets a component that could not be saved."""
        dice, posted = self.rng.state, len(self.outbox)
        try:
            with (
                self.events.undone_on_error(),  # It is left last, and so drops the events of the undoing too.
                self.world().undone_on_error(),
                self.entities.undone_on_error(),
                self.ground.undone_on_error(),
            ):
                yield
                self._check_savable()
        except BaseException:
            self.rng.state = dice
            del self.outbox[posted:]
            raise

    def _check_savable(self) -> None:
        for entity, kind in self.entities.journal:
            if kind not in self.registry.names:
                raise LookupError(f"{kind.__qualname__} was set on an entity, and is not a registered component")
            if kind in self.registry.owners and (value := self.get(entity, kind)) is not None:
                encode(value)

    def run_method(self, owner: object, method: Callable[..., T], *arguments: object) -> T | None:
        """Call a method of an effect, a condition or a part with this zone. A plugin's gives None if it fails."""
        if plugin := self.registry.owners.get(type(owner)):
            return self.registry.guard.call(plugin, method, self, *arguments, zone=self)
        return method(self, *arguments)

    def flush(self) -> None:
        """Write the counters and the ground back into their components, at the end of a step."""
        if self.entities.journal:
            self.deadlines.prune()
        counters = self.now, self.entities.counter, self.rng.state
        if counters != _COUNTERS(self.need(self.id, Clock)):
            self.set(self.id, Clock(*counters))
        if self.ground.replaced:
            self.set(self.id, self.ground.take_changes())

    def close(self) -> None:
        """Stop the zone's systems, before it is unloaded."""
        for system in reversed(self._systems()):
            if system.stop:
                system.stop(self)

    def _on_place(self, entity: Entity, old: Place | None, new: Place | None) -> None:
        self.place = new or self.place
        self.events.forget_audiences()

    def _systems(self) -> list[System]:
        return sorted((s for s in self.registry.systems if isinstance(s, System)), key=lambda s: s.priority)


def register(registry: Registry) -> None:
    registry.component(Place, Clock)
    registry.on(Destroyed, lambda zone, gone: zone.events.unsubscribe(gone.entity))
