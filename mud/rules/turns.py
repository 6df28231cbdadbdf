"""Taking turns: when a creature may act, and how its commands are carried out.

Heroes and monsters act through the same commands. A command that is refused takes no time.
"""

from collections.abc import Callable, Collection
from typing import ClassVar

from mud.core.component import Command, Entity, command, component, interned
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.blocks import SpatialIndex, blocks_about
from mud.grid.geometry import Cell
from mud.rules.combat.health import Dead
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import INIT_ENTITY, Identity, Kind, kind_of
from mud.rules.perception.sight import Hidden, concealed, sight_of
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.sides import HEROES, Side, hostile, side_of
from mud.rules.space import Position
from mud.rules.states.definition import CombatMachine, EntityContext
from mud.rules.states.machines import is_locked, machine_driver, machines_that_handle, traits_of
from mud.rules.stats import stat
from mud.rules.zone import Zone

CONTINUE_ACTIVITY: Hook[Callable[[Zone, Entity], None]] = Hook("take an occupied hero's turn, or free the hero")
IS_HUNTED: Hook[Callable[[Zone, Entity], bool]] = Hook("whether something is after this hero")


@component(name="ready")
class Ready:
    """The mark of a creature that takes turns, with the tick at which its next turn comes."""

    at: Tick


_cached_ready = interned(Ready)


@component(name="occupied")
class Occupied:
    """The mark of a hero who is busy with an activity, such as exploring, until it ends or an order comes."""

    yields: bool = False  # In a live zone, the player's next line does not wait for it to end.


@component(name="passed")
class SkippingTurns:
    """The mark of an idle hero for whom a waiting zone does not wait, until the player's next order."""


@component(name="retired")
class Retired:
    """The mark of a hero whose run is over."""


class FreeCommand(Command):
    """The base class of commands that take no turn, and so need not wait for one."""

    __slots__ = ()


@command(name="wait")
class Wait(Command):
    """The command to let one turn go by."""


@command(name="stop")
class Stop(FreeCommand):
    """The command to end whatever activity the hero is busy with."""


@command(name="pass")
class SkipTurns(FreeCommand):
    """The host's command that an idle hero is not to be waited for."""


class NeedsConfirmation(Refusal):
    """A refusal that the player may overrule, by sending `command` instead."""

    def __init__(self, reason: str, command: Command) -> None:
        super().__init__(reason)
        self.command = command


@event(name="refused")
class Refused(ObservableEvent):
    """A hero's command was refused. `confirm` is the command that overrules the refusal, if one does."""

    private: ClassVar[bool] = True
    words = "$reason"
    actor: Entity
    reason: str
    confirm: Command | None = None

    def tone(self, hero: Entity) -> Tone:
        return "warning" if self.confirm else "faint"


@event(name="acted")
class Acted:
    """A hero has carried out its player's command."""

    entity: Entity
    command: Command


class _OutOfPlay:
    """An index of the entities that are dead or retired."""

    def __init__(self, zone: Zone) -> None:
        self.entities: set[Entity] = set()
        self._zone = zone
        for kind in (Dead, Retired):
            zone.entities.watch(kind, self._changed)

    def _changed(self, entity: Entity, old: object, new: object) -> None:
        if self._zone.has(entity, Dead) or self._zone.has(entity, Retired):
            self.entities.add(entity)
        else:
            self.entities.discard(entity)


def in_play(zone: Zone, entity: Entity) -> bool:
    """Return whether an entity is neither dead nor retired."""
    return entity not in zone.cache(_OutOfPlay).entities


def any_hero_in_play(zone: Zone) -> bool:
    return not zone.cache(_OutOfPlay).entities.issuperset(zone.table(PlayerHero))


def can_act(zone: Zone, entity: Entity) -> bool:
    """Return whether a creature's turn has come, and nothing keeps it from taking it."""
    ready = zone.get(entity, Ready)
    return ready is not None and ready.at <= zone.now and in_play(zone, entity) and not is_locked(zone, entity)


def duration(zone: Zone, entity: Entity, ticks: int) -> int:
    """Return how many ticks an entity takes, at its speed, over what normally takes `ticks`. It is at least 1."""
    return max(1, ticks * 100 // max(1, stat(zone, entity, STATS.speed)))


def spend(zone: Zone, entity: Entity, ticks: int = ACTION) -> None:
    """End a creature's turn: its next one comes after `ticks`, scaled by its speed."""
    if zone.has(entity, Ready):
        zone.set(entity, _cached_ready(zone.now + duration(zone, entity, ticks)))


def _why_unable(zone: Zone, actor: Entity) -> str:
    if not in_play(zone, actor):
        return "Your run is over."
    doing = traits_of(zone, actor, CombatMachine).label or traits_of(zone, actor).label
    return f"You are {doing}." if is_locked(zone, actor) and doing else "You are not ready yet."


def perform(zone: Zone, actor: Entity, command: Command) -> None:
    """Carry out a command, or raise `Refusal`. The actor's current state may refuse it, or handle it in its own way."""
    if not isinstance(command, FreeCommand):
        if not can_act(zone, actor):
            raise Refusal(_why_unable(zone, actor))
        for machine in machines_that_handle(zone, actor):
            if machine_driver(zone).handle(EntityContext(zone, actor, machine), command):
                return
    zone.registry.performers[type(command)](zone, actor, command)


def perform_order(zone: Zone, hero: Entity, command: Command) -> None:
    """Carry out a player's command, in place of any activity, and report a refusal instead of raising it."""
    if not isinstance(command, FreeCommand) or isinstance(command, Stop):
        zone.remove(hero, Occupied)
        zone.remove(hero, SkippingTurns)
    try:
        perform(zone, hero, command)
        zone.emit(Acted(hero, command))
    except Refusal as refusal:
        report(zone, Refused(hero, str(refusal), refusal.command if isinstance(refusal, NeedsConfirmation) else None))
    zone.events.drain()


def is_walker(zone: Zone, entity: Entity) -> bool:
    """Return whether an entity is a person or a fixture that takes turns, but is no fighter."""
    return entity in zone.cache(_CreatureIndex).walkers


def walkers_in(zone: Zone) -> Collection[Entity]:
    """Return the live set of a zone's walkers."""
    return zone.cache(_CreatureIndex).walkers


class _CreatureIndex:
    """An index of the walkers, and of where the other creatures are. Every frame asks, and most things are neither."""

    def __init__(self, zone: Zone) -> None:
        self.friends = SpatialIndex[Entity]()  # Those on the heroes' side, who are no foes of one another.
        self.others = SpatialIndex[Entity]()
        self.walkers: set[Entity] = set()
        self.dead, self.hidden = zone.table(Dead), zone.table(Hidden)
        self._zone = zone
        self.homes: dict[Entity, SpatialIndex[Entity]] = {}  # The one of those two that each creature belongs in.
        zone.entities.watch(Ready, self._classify, among=())
        zone.entities.watch(Position, self._on_position, among=self.homes)
        for kind in (Identity, Side):
            zone.entities.watch(kind, self._classify)

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if home := self.homes.get(entity):
            if new:
                home.put(entity, new.cell)
            else:
                home.discard(entity)

    def _classify(self, entity: Entity, old: object, new: object) -> None:
        zone = self._zone
        self.walkers.discard(entity)
        if home := self.homes.pop(entity, None):
            home.discard(entity)
        if not zone.has(entity, Ready):
            return
        if (kind := kind_of(zone, entity)) and not kind.fights:
            self.walkers.add(entity)
        else:
            self.homes[entity] = self.friends if side_of(zone, entity) == HEROES else self.others
            self._on_position(entity, None, zone.get(entity, Position))


def actors_around(zone: Zone, cell: Cell, radius: int) -> set[Entity]:
    """Return all who take turns within `radius` steps of a cell, and some who are farther off."""
    creatures, blocks = zone.cache(_CreatureIndex), blocks_about(cell, radius)
    return creatures.walkers.union(creatures.others.within(blocks), creatures.friends.within(blocks))


def creatures_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    """Return the other living creatures that `viewer` sees, in id order. Walkers count as things, and are left out."""
    creatures, sight = zone.cache(_CreatureIndex), sight_of(zone, viewer)
    near = creatures.others.within(sight.blocks) | creatures.friends.within(sight.blocks)
    near.pop(viewer, None)
    return _noticed(zone, viewer, sight.visible_keys(near)) if near else []


def _noticed(zone: Zone, viewer: Entity, in_view: list[Entity]) -> list[Entity]:
    """Return those of the creatures in view that are alive and not hidden from `viewer`, in id order."""
    creatures = zone.cache(_CreatureIndex)
    dead, hidden = creatures.dead, creatures.hidden
    in_view.sort()
    return [each for each in in_view if each not in dead and not (each in hidden and concealed(zone, viewer, each))]


def hostiles_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    """Return the creatures of another side that `viewer` sees, even in a safe place."""
    creatures = zone.cache(_CreatureIndex)
    if creatures.homes.get(viewer) is not creatures.friends:
        return [each for each in creatures_in_sight(zone, viewer) if hostile(zone, viewer, each)]
    sight = sight_of(zone, viewer)
    if not (near := creatures.others.within(sight.blocks)) or not (seen := sight.visible_keys(near)):
        return []
    return _noticed(zone, viewer, [each for each in seen if zone.has(each, Side)])


def foes_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    """Return the hostile creatures in sight that could do harm. In a safe place there are none."""
    return [] if zone.place.safe else hostiles_in_sight(zone, viewer)


def is_calm(zone: Zone, hero: Entity) -> bool:
    """Return whether a hero sees no foe and is not being hunted."""
    for is_hunted in zone.registry.answers(IS_HUNTED):
        if is_hunted(zone, hero):
            return False
    return not foes_in_sight(zone, hero)


def _give_first_turn(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        zone.set(entity, Ready(zone.now))


def register(registry: Registry) -> None:
    registry.component(Ready, Occupied, SkippingTurns, Retired)
    registry.hook(INIT_ENTITY, _give_first_turn)
    registry.command(Wait, lambda zone, actor, _: spend(zone, actor))
    registry.command(Stop, lambda zone, actor, _: None)
    registry.command(SkipTurns, lambda zone, actor, _: zone.set(actor, SkippingTurns()))
    registry.hook(REQUIRED_OF_HEROES, Ready)
