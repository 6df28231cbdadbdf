"""Taking turns. Heroes and monsters act through the same commands; a refused one costs nothing."""

from collections.abc import Callable
from typing import ClassVar

from mud.core.component import Command, Entity, command, component, interned
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.combat.health import Dead
from mud.rules.kinds import INIT_ENTITY, Kind
from mud.rules.perception.sight import Hidden, concealed, sight_of
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.sides import hostile
from mud.rules.space import Position
from mud.rules.states.definition import CombatMachine, EntityContext
from mud.rules.states.machines import is_locked, machine_driver, traits_of
from mud.rules.stats import stat
from mud.rules.zone import Zone

CONTINUE_ACTIVITY: Hook[Callable[[Zone, Entity], None]] = Hook("take an occupied hero's turn, or free the hero")
IS_HUNTED: Hook[Callable[[Zone, Entity], bool]] = Hook("whether something is after this hero")


@component(name="ready")
class Ready:
    """It takes turns, and the next may come at this moment."""

    at: Tick


_ready = interned(Ready)


@component(name="occupied")
class Occupied:
    """The hero is in the middle of something long, such as exploring, which takes its turns until it is ordered."""

    yields: bool = False  # In a live zone, the player's next line does not wait for it to end.


@component(name="passed")
class SkippingTurns:
    """A waiting zone does not wait for this hero, until it is next ordered."""


@component(name="retired")
class Retired:
    """The hero's run is over."""


class FreeCommand(Command):
    """Marks a command that takes no turn, and so need not wait for one."""

    __slots__ = ()


@command(name="wait")
class Wait(Command):
    pass


@command(name="stop")
class Stop(FreeCommand):
    pass


@command(name="pass")
class SkipTurns(FreeCommand):
    """The host's word that an idle hero is not to be waited for."""


class NeedsConfirmation(Refusal):
    """A refusal that the player may overrule, by sending `command` instead."""

    def __init__(self, reason: str, command: Command) -> None:
        super().__init__(reason)
        self.command = command


@event(name="refused")
class Refused(ObservableEvent):
    private: ClassVar[bool] = True
    words = "$reason"
    actor: Entity
    reason: str
    confirm: Command | None = None

    def tone(self, hero: Entity) -> Tone:
        return "warning" if self.confirm else "faint"


@event(name="acted")
class Acted:
    """A hero did what its player asked."""

    entity: Entity
    command: Command


class _Over:
    """The dead and the retired."""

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
    return entity not in zone.cache(_Over).entities


def can_act(zone: Zone, entity: Entity) -> bool:
    ready = zone.get(entity, Ready)
    return ready is not None and ready.at <= zone.now and in_play(zone, entity) and not is_locked(zone, entity)


def duration(zone: Zone, entity: Entity, ticks: int) -> int:
    """How long this entity takes over what is normally `ticks` long."""
    return ticks * 100 // stat(zone, entity, "speed") or 1


def spend(zone: Zone, entity: Entity, ticks: int = ACTION) -> None:
    if zone.has(entity, Ready):
        zone.set(entity, _ready(zone.now + duration(zone, entity, ticks)))


def perform(zone: Zone, actor: Entity, command: Command) -> None:
    """Does a command or raises `Refusal`. The actor's states may refuse it, or deal with it themselves."""
    if not isinstance(command, FreeCommand):
        if not can_act(zone, actor):
            doing = traits_of(zone, actor, CombatMachine).label or traits_of(zone, actor).label
            if not in_play(zone, actor):
                raise Refusal("Your run is over.")
            raise Refusal(f"You are {doing}." if is_locked(zone, actor) and doing else "You are not ready yet.")
        if traits_of(zone, actor).handles and machine_driver(zone).handle(EntityContext(zone, actor), command):
            return
    zone.registry.performers[type(command)](zone, actor, command)


def perform_order(zone: Zone, hero: Entity, command: Command) -> None:
    """A player's command. It always goes ahead of whatever the hero was doing by itself."""
    if isinstance(command, Stop) or not isinstance(command, FreeCommand):
        zone.remove(hero, Occupied)
        zone.remove(hero, SkippingTurns)
    try:
        perform(zone, hero, command)
        zone.emit(Acted(hero, command))
    except Refusal as refusal:
        report(zone, Refused(hero, str(refusal), refusal.command if isinstance(refusal, NeedsConfirmation) else None))
    zone.events.drain()


class _Creatures:
    """Where those who take turns are. Every frame asks, and most things on a floor are not creatures."""

    def __init__(self, zone: Zone) -> None:
        self.cells: dict[Entity, Cell] = {}
        self._actors, self._positions = zone.entities.table(Ready), zone.entities.table(Position)
        self.dead, self.hidden = zone.entities.table(Dead), zone.entities.table(Hidden)
        zone.entities.watch(Position, self._moved)
        zone.entities.watch(Ready, self._readied)

    def _moved(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if new and entity in self._actors:
            self.cells[entity] = new.cell
        else:
            self.cells.pop(entity, None)

    def _readied(self, entity: Entity, old: Ready | None, new: Ready | None) -> None:
        if old is None or new is None:
            self._moved(entity, None, self._positions.get(entity))


def creatures_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    """The others who take turns and can be seen, in id order."""
    creatures = zone.cache(_Creatures)
    seen = [e for e in sight_of(zone, viewer).visible_keys(creatures.cells) if e != viewer and e not in creatures.dead]
    return sorted([e for e in seen if e not in creatures.hidden or not concealed(zone, viewer, e)])


def hostiles_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    return [e for e in creatures_in_sight(zone, viewer) if hostile(zone, viewer, e)]


def foes_in_sight(zone: Zone, viewer: Entity) -> list[Entity]:
    """Those who could do harm, as none can in the town."""
    return [] if zone.place.safe else hostiles_in_sight(zone, viewer)


def is_calm(zone: Zone, hero: Entity) -> bool:
    """It sees no enemy and is not hunted."""
    return not any(hunted(zone, hero) for hunted in zone.registry.answers(IS_HUNTED)) and not foes_in_sight(zone, hero)


def _outfit(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        zone.set(entity, Ready(zone.now))


def register(registry: Registry) -> None:
    registry.component(Ready, Occupied, SkippingTurns, Retired)
    registry.hook(INIT_ENTITY, _outfit)
    registry.command(Wait, lambda zone, actor, _: spend(zone, actor))
    registry.command(Stop, lambda zone, actor, _: None)
    registry.command(SkipTurns, lambda zone, actor, _: zone.set(actor, SkippingTurns()))
    registry.hook(REQUIRED_OF_HEROES, Ready)
