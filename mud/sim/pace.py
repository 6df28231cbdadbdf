"""The two paces, with one tick: a live zone runs one a step, and a waiting zone runs until a hero is wanted."""

from mud.core.component import Entity
from mud.core.systems import NEVER
from mud.rules.heroes import heroes
from mud.rules.perception.memory import update_memory
from mud.rules.turns import CONTINUE_ACTIVITY, Occupied, Ready, SkippingTurns, can_act, in_play
from mud.rules.zone import Zone

MAX_TICKS_PER_STEP = 40  # The most that a waiting zone runs in one step, so that a long rest stalls nobody.


def awaited_heroes(zone: Zone) -> list[Entity]:
    """The heroes whose commands a waiting zone is waiting for."""
    return [hero for hero in heroes(zone) if _is_awaited(zone, hero)]


def _is_awaited(zone: Zone, hero: Entity) -> bool:
    return not zone.has(hero, Occupied) and not zone.has(hero, SkippingTurns) and can_act(zone, hero)


def is_running(zone: Zone) -> bool:
    """Whether its clock would move without a command."""
    busy = False
    for hero in heroes(zone):
        if in_play(zone, hero):
            if zone.place.live:
                return True
            if _is_awaited(zone, hero):
                return False
            busy |= not zone.has(hero, SkippingTurns)
    return busy


def run_ticks(zone: Zone) -> None:
    """One step's worth of ticks."""
    update_memory(zone)
    if zone.place.live:
        if is_running(zone):
            _carry_on(zone)
            zone.tick(zone.now + 1)
            update_memory(zone)
        return
    end = zone.now + MAX_TICKS_PER_STEP
    while zone.now < end and not zone.outbox and is_running(zone):
        if _carry_on(zone) and (zone.outbox or not is_running(zone)):
            break
        zone.tick(min(end, zone.deadlines.next_after(zone.now), _next_turn(zone)))
        update_memory(zone)


def _carry_on(zone: Zone) -> bool:
    """Returns whether any hero had a turn to take."""
    carried = False
    for hero in zone.entities.query(Occupied):
        if can_act(zone, hero):
            if carried:  # It sees what the others have just done. They all look once, at the end.
                update_memory(zone, hero)
            carried = True
            for carry_on in zone.registry.answers(CONTINUE_ACTIVITY):
                if zone.has(hero, Occupied) and can_act(zone, hero):
                    carry_on(zone, hero)
                    zone.events.drain()
    if carried:
        update_memory(zone)
    return carried


def _next_turn(zone: Zone) -> int:
    """A hero who is held by a state is freed by a deadline, so it need not be counted here."""
    soonest = NEVER
    for hero in heroes(zone):
        ready = zone.need(hero, Ready).at
        if ready > zone.now:
            soonest = min(soonest, ready)
        elif zone.has(hero, Occupied) and can_act(zone, hero):
            return zone.now + 1
    return soonest
