"""What every activity shares. A hero has at most one, as a component beside `Occupied`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Literal

from mud.core.component import Entity, component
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
    limit: ClassVar[int] = 2000 * ACTION  # Far more than any floor needs.
    yields: ClassVar[bool] = False
    wary: ClassVar[bool] = True  # It stops for a foe, and for a wound.

    since: Tick
    heeded: tuple[Entity, ...] = ()  # The foes that the hero has already stopped for, or chosen to pass.


class Halt(Refusal):
    """Ends an activity. If not even its first turn could be taken, it is an ordinary refusal."""

    def __init__(self, reason: str, why: HaltCause = "done") -> None:
        super().__init__(reason)
        self.why = why


@event(name="halted")
class Halted(ObservableEvent):
    private: ClassVar[bool] = True
    words = "$reason"
    actor: Entity
    reason: str
    why: HaltCause

    def tone(self, hero: Entity) -> Tone:
        return "warning" if self.why in ("foe", "harm") else "plain"


def _kinds(zone: Zone) -> list[tuple[type[Activity], TakeTurn]]:
    return zone.registry.answers(ACTIVITY_TURNS)


def activity_of(zone: Zone, hero: Entity) -> Activity | None:
    if not zone.has(hero, Occupied):
        return None
    return next((activity for kind, _ in _kinds(zone) if (activity := zone.get(hero, kind))), None)


def queue_activity(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Starts an activity with the hero's next turn."""
    end_activity(zone, hero)
    zone.set(hero, activity)
    zone.set(hero, Occupied(activity.yields))


def start_activity(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Starts an activity and takes its first turn, or raises `Refusal`."""
    queue_activity(zone, hero, activity)
    try:
        dict(_kinds(zone))[type(activity)](zone, hero, activity)
    except Refusal:
        end_activity(zone, hero)
        raise


def update_activity(zone: Zone, hero: Entity, kind: type[Activity], **changes: Any) -> None:
    zone.set(hero, replace(zone.need(hero, kind), **changes))


def end_activity(zone: Zone, hero: Entity) -> None:
    zone.remove(hero, Occupied)
    zone.remove(hero, Route)
    for kind, _ in _kinds(zone):
        zone.remove(hero, kind)


def halt(zone: Zone, hero: Entity, reason: str, why: HaltCause = "done") -> None:
    end_activity(zone, hero)
    report(zone, Halted(hero, reason, why))


def continue_activity(zone: Zone, hero: Entity) -> None:
    for kind, turn in _kinds(zone):
        if activity := zone.get(hero, kind):
            try:
                if zone.now - activity.since > activity.limit:
                    raise Halt("This is getting you nowhere, so you stop.", "blocked")
                turn(zone, hero, activity)
            except Halt as stop:
                halt(zone, hero, str(stop), stop.why)
            except Refusal as refusal:
                halt(zone, hero, str(refusal), "refused")
            return


def on_order(zone: Zone, acted: Acted) -> None:
    """An order frees the hero, so what it was doing is put away."""
    if not zone.has(acted.entity, Occupied):
        end_activity(zone, acted.entity)
