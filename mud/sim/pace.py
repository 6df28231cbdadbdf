"""Runs a zone's ticks for one step: a single tick if the zone is live, or else until a hero needs a command."""

from mud.core.component import Entity
from mud.core.systems import NEVER
from mud.rules.heroes import heroes
from mud.rules.perception.memory import update_memory
from mud.rules.turns import CONTINUE_ACTIVITY, Occupied, Ready, SkippingTurns, any_hero_in_play, can_act, in_play
from mud.rules.zone import Zone

MAX_TICKS_PER_STEP = 40  # The most that a waiting zone runs in one step, so that a long rest stalls nobody.


def awaited_heroes(zone: Zone) -> list[Entity]:
    """Return the heroes whose commands a waiting zone is waiting for."""
    return [hero for hero in heroes(zone) if _is_awaited(zone, hero)]


def _is_awaited(zone: Zone, hero: Entity) -> bool:
    return hero not in zone.table(Occupied) and can_act(zone, hero) and hero not in zone.table(SkippingTurns)


def is_running(zone: Zone) -> bool:
    """Return whether a zone's clock would move without a command."""
    if zone.place.live:
        return any_hero_in_play(zone)
    busy = False
    for hero in heroes(zone):
        if in_play(zone, hero):
            if _is_awaited(zone, hero):
                return False
            busy = busy or hero not in zone.table(SkippingTurns)
    return busy


def run_ticks(zone: Zone) -> None:
    """Run one step's worth of ticks."""
    update_memory(zone)
    if zone.place.live:
        if any_hero_in_play(zone):
            if zone.table(Occupied):
                _continue_activities(zone)
            zone.tick(zone.now + 1)
            update_memory(zone)
        return
    end = zone.now + MAX_TICKS_PER_STEP
    while zone.now < end and not zone.outbox and is_running(zone):
        if zone.table(Occupied) and _continue_activities(zone) and (zone.outbox or not is_running(zone)):
            break
        zone.tick(min(end, zone.deadlines.next_after(zone.now), _next_turn(zone)))
        update_memory(zone)


def _continue_activities(zone: Zone) -> bool:
    """Take the turn of each hero who is exploring, resting or the like. Return whether any had one to take."""
    anyone_acted, occupied, ready = False, zone.table(Occupied), zone.table(Ready)
    for hero in sorted(occupied):
        if hero not in ready or ready[hero].at > zone.now or not can_act(zone, hero):  # Mostly, it is not yet ready.
            continue
        if anyone_acted:  # This hero must see what the others have just done.
            update_memory(zone, hero)
        anyone_acted = True
        for take_turn in zone.registry.answers(CONTINUE_ACTIVITY):
            if hero in occupied and can_act(zone, hero):
                take_turn(zone, hero)
                zone.events.drain()
    if anyone_acted:
        update_memory(zone)
    return anyone_acted


def _next_turn(zone: Zone) -> int:
    """Return the next tick at which a hero can act. One held by a state is left out: a deadline frees it."""
    soonest = NEVER
    for hero in heroes(zone):
        ready = zone.need(hero, Ready).at
        if ready > zone.now:
            soonest = min(soonest, ready)
        elif zone.has(hero, Occupied) and can_act(zone, hero):
            return zone.now + 1
    return soonest
