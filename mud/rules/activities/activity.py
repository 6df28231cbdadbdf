"""Starting, continuing and ending activities. A hero has at most one, stored as a component beside `Occupied`."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from mud.core.component import Entity, changed, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook
from mud.core.ticks import ACTION, Tick
from mud.rules.activities.routes import Route
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.turns import Acted, Occupied
from mud.rules.zone import Zone

HaltCause = Literal["done", "foe", "harm", "found", "blocked", "refused"]
TakeTurn = Callable[[Zone, Entity, Any], None]

ACTIVITY_TURNS: Hook[Any] = Hook("each kind of Activity, paired with the function that takes one turn of it")


@component
class Activity:
    """The base of every activity's component. A subclass adds what that activity must remember between turns."""

    max_ticks: ClassVar[int] = 2000 * ACTION  # Far more than any floor needs.
    yields: ClassVar[bool] = False  # In a live zone, the player's next line does not wait for it to end.
    stops_when_hurt: ClassVar[bool] = True

    since: Tick
    heeded: tuple[Entity, ...] = ()  # The foes that the hero has already stopped for, or chosen to pass.


class Halt(Refusal):
    """Raised by an activity's turn to end it. On the very first turn, it is an ordinary refusal of the command."""

    def __init__(self, reason: str, why: HaltCause = "done") -> None:
        super().__init__(reason)
        self.why = why


@event(name="halted")
class Halted(ObservableEvent):
    """An activity ended, for a reason that the player is told."""

    private: ClassVar[bool] = True
    words = "$reason"
    actor: Entity
    reason: str
    why: HaltCause

    def tone(self, hero: Entity) -> Tone:
        return "warning" if self.why in ("foe", "harm") else "plain"


def _activity_types(zone: Zone) -> list[tuple[type[Activity], TakeTurn]]:
    return zone.registry.answers(ACTIVITY_TURNS)


def activity_of(zone: Zone, hero: Entity) -> Activity | None:
    if not zone.has(hero, Occupied):
        return None
    return next((activity for kind, _ in _activity_types(zone) if (activity := zone.get(hero, kind))), None)


def queue_activity(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Start an activity, whose first turn will be the hero's next."""
    end_activity(zone, hero)
    zone.set(hero, activity)
    zone.set(hero, Occupied(activity.yields))


def start_activity(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Start an activity and take its first turn at once, or raise `Refusal`."""
    queue_activity(zone, hero, activity)
    try:
        dict(_activity_types(zone))[type(activity)](zone, hero, activity)
    except Refusal:
        end_activity(zone, hero)
        raise


def update_activity(zone: Zone, hero: Entity, kind: type[Activity], **changes: Any) -> None:
    zone.set(hero, changed(zone.need(hero, kind), **changes))


def end_activity(zone: Zone, hero: Entity) -> None:
    """End the hero's activity, if any, without a message."""
    zone.remove(hero, Occupied)
    zone.remove(hero, Route)
    for kind, _ in _activity_types(zone):
        if hero in zone.table(kind):
            zone.remove(hero, kind)


def halt(zone: Zone, hero: Entity, reason: str, why: HaltCause = "done") -> None:
    """End the hero's activity, and tell the player why."""
    end_activity(zone, hero)
    report(zone, Halted(hero, reason, why))


def continue_activity(zone: Zone, hero: Entity) -> None:
    """Take one turn of the hero's activity, and halt it if it is finished, refused or out of time."""
    for kind, take_turn in _activity_types(zone):
        if activity := zone.get(hero, kind):
            try:
                if zone.now - activity.since > activity.max_ticks:
                    raise Halt("This is getting you nowhere, so you stop.", "blocked")
                take_turn(zone, hero, activity)
            except Halt as stop:
                halt(zone, hero, str(stop), stop.why)
            except Refusal as refusal:
                halt(zone, hero, str(refusal), "refused")
            return


def on_acted(zone: Zone, acted: Acted) -> None:
    """Remove the old activity of a hero whose new command has ended it."""
    if not zone.has(acted.entity, Occupied):
        end_activity(zone, acted.entity)
