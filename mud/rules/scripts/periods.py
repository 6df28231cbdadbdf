"""Scripts on "time". Each runs when its period divides the zone's clock, so a zone keeps only its next such tick."""

from mud.core.component import NOBODY, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.rules.heroes import heroes
from mud.rules.movement.travel import Arrived
from mud.rules.save_hooks import REPAIR_ZONE
from mud.rules.scripts.definition import Script, scripts_on
from mud.rules.scripts.running import ScriptCue, is_in_place, nearest_of_kind, run_cues
from mud.rules.turns import in_play
from mud.rules.zone import Zone


@component(name="mud.next_period")
class NextPeriod:
    """The next tick at which a script on "time" is due. It is a component of the zone itself."""

    at: Tick


def _timed_scripts(zone: Zone) -> list[tuple[Script, int]]:
    """Return this floor's scripts on "time", each with its period."""
    address = zone.place.address
    scripts = scripts_on(zone.catalog, "time", address.area)
    return [(script, script.every) for script in scripts if script.every and script.is_on_floor(zone.catalog, address)]


def _schedule(zone: Zone, _: object = None) -> bool:
    """Set the zone's next tick for scripts, and return whether it has changed."""
    old = zone.get(zone.id, NextPeriod)
    ticks = [zone.now + every - zone.now % every for _, every in _timed_scripts(zone)]
    if ticks:
        zone.set(zone.id, NextPeriod(min(ticks)))
    else:
        zone.remove(zone.id, NextPeriod)
    return old != zone.get(zone.id, NextPeriod)


def _run_due(zone: Zone, _: Entity) -> None:
    _schedule(zone)
    cues = []
    for script in (script for script, every in _timed_scripts(zone) if zone.now % every == 0):
        by_thing: dict[Entity, list[Entity]] = {}
        for hero in (hero for hero in heroes(zone) if in_play(zone, hero) and is_in_place(zone, script, hero)):
            thing = nearest_of_kind(zone, hero, script.thing, in_earshot=True) if script.thing else NOBODY
            if thing or not script.thing:
                by_thing.setdefault(thing, []).append(hero)
        cues += [ScriptCue(script, present, thing) for thing, present in sorted(by_thing.items())]
    run_cues(zone, cues)


def register(registry: Registry) -> None:
    registry.component(NextPeriod)
    registry.timer(NextPeriod, lambda due: due.at, _run_due, priority=90)
    registry.on(Arrived, _schedule)
    registry.hook(REPAIR_ZONE, _schedule)
