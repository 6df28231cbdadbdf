"""One thought: look, decide, act, and say when to think again.

A monster that acted thinks again exactly when its next turn comes. One that waits near a hero and in sight thinks
five times a second, and otherwise the less often the farther off it is. The budget is counted in thoughts, not time.
"""

from dataclasses import replace

from mud.core.component import Entity
from mud.core.events import event
from mud.core.ticks import ACTION, STRIDE
from mud.grid.geometry import steps_between
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.casting import Cast, Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.triggers import fire_triggers
from mud.rules.ai.aiming import useful_cast
from mud.rules.ai.brains import Brain
from mud.rules.ai.mind import Mind, MindPart, Thought, alert
from mud.rules.ai.options import BrainState
from mud.rules.ai.perception import allies_near, look_for_foes
from mud.rules.ai.senses import Allies, Chance, Laden, Percept, Threatened
from mud.rules.ai.steering import marked, try_command
from mud.rules.belongings import contents
from mud.rules.combat.health import Health
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import Boss
from mud.rules.kinds import Spawned, part_of
from mud.rules.movement.travel import Arrived
from mud.rules.reports import Narrated, ObservableEvent, Tone, report
from mud.rules.space import Position, cell_of, near, touching
from mud.rules.states.definition import MachineDefinition, MovementMachine
from mud.rules.states.machines import is_locked, machine_driver
from mud.rules.stats import stat
from mud.rules.turns import Ready, in_play
from mud.rules.zone import Zone

THOUGHTS_PER_TICK = 32  # Thoughts in one tick of one zone. Those within a step of striking are not counted.
THINK, SLOWEST = 4, 80  # In ticks.
NEAR = 5


@event(name="noticed")
class Noticed(ObservableEvent):
    private = True
    words = "$actor [notice|notices] $target."
    actor: Entity
    target: Entity

    def tone(self, hero: Entity) -> Tone:
        return "faint"


def think(zone: Zone, me: Entity) -> None:
    mind, part, position = zone.need(me, Mind), part_of(zone, me, MindPart), zone.get(me, Position)
    if part is None or position is None or not in_play(zone, me) or is_locked(zone, me):
        # The end of a stun rouses it.
        zone.set(me, replace(mind, next=max(zone.now + 1, c.until) if (c := zone.get(me, Casting)) else None))
        return
    here, ready = position.cell, zone.need(me, Ready)
    if mind.lead and ready.at > zone.now and mind.target:
        zone.set(me, replace(mind, next=ready.at))
        return
    known = mind.target, mind.lead, mind.sensed, mind.until, mind.route, mind.arrived
    thought = Thought(zone, me, MovementMachine, here, mind.home or here, *known)
    machine, brain = zone.need(me, MovementMachine), zone.catalog.get(Brain, part.brain)
    table, frame = zone.catalog.get(MachineDefinition, machine.chart), machine.stack[-1]
    habit, stance = table.states[frame.state].does, BrainState(frame.state, mind.step, mind.spent)
    watchful = getattr(habit, "watchful", True)
    look_for_foes(thought, part, watchful=watchful)

    casts = _casts(thought, brain) if thought.visible and ready.at <= zone.now else {}
    use = None
    if len(machine.stack) == 1 and (watchful or thought.lead):  # Afraid or asleep, its brain has no say.
        stance, use, say = brain.decide(stance, _perceive(thought, brain, tuple(casts), zone.now - frame.since))
        if stance.state != frame.state:
            thought.route = ()
            machine_driver(zone).go(thought, stance.state)
        if table.traits[stance.state].unaware:
            thought.forget()
        elif thought.visible and table.traits[frame.state].unaware and not zone.has(me, Summoned):
            report(zone, Noticed(me, thought.target))
        if say:
            report(zone, Narrated(me, thought.target, say, "warning"))
    if ready.at <= zone.now and not (use and try_command(thought, casts[use])):
        machine_driver(zone).tick(thought)
    if thought.foe and zone.need(me, Ready) is not ready:
        fire_triggers(zone, me, "turn", thought.target)
    _remember(thought, stance)


def _casts(thought: Thought, brain: Brain) -> dict[str, Cast]:
    """What it could usefully do, by ability. The first that its brain does not hold back becomes its attack."""
    zone, caster, casts = thought.zone, thought.zone.need(thought.entity, Caster), {}
    for id in (*(known.ability for known in caster.known), caster.attack):
        if cast := useful_cast(thought, zone.catalog.get(Ability, id)):
            casts[id] = cast
            if thought.chosen is None and id not in brain.named_abilities:
                thought.chosen = cast
    return casts


def _perceive(thought: Thought, brain: Brain, usable: tuple[str, ...], waited: int) -> Percept:
    zone, me, here, asks = thought.zone, thought.entity, thought.here, brain.senses_used
    health = zone.get(me, Health)
    return Percept(
        thought.foe is not None,
        steps_between(here, thought.foe) if thought.foe else 0,
        thought.lead is not None,
        thought.chosen is not None,
        usable,
        health.percent if health else 100,
        waited,
        steps_between(here, thought.home),
        Laden.key in asks and bool(contents(zone, me)),
        len(allies_near(zone, me, here, NEAR)) if Allies.key in asks and thought.foe else 0,
        Threatened.key in asks and marked(zone, me, here),
        zone.rng.below(100) if Chance.key in asks and thought.foe else 0,
    )


def _remember(t: Thought, stance: BrainState) -> None:
    zone, me = t.zone, t.entity
    if not zone.has(me, Mind):
        return
    ready, casting = zone.need(me, Ready).at, zone.get(me, Casting)
    if t.rest is None:
        next = None
    elif casting:
        next = casting.until
    elif t.lead:
        next = ready if ready > zone.now else zone.now + (t.rest or THINK)
    elif t.watched:
        next = zone.now + (THINK if t.nearest <= NEAR else ACTION)
    else:
        # No foe could be upon it sooner, even at a stride.
        next = zone.now + max(ACTION, min(SLOWEST, STRIDE * t.nearest))
    close = t.foe is not None and (t.chosen is not None or steps_between(zone.need(me, Position).cell, t.foe) <= 1)
    known = t.target, t.lead, t.sensed, t.until, close, t.route, t.arrived
    zone.set(me, Mind(next, t.home, *known, stance.step, stance.spent))


def stair_followers(zone: Zone, hero: Entity) -> list[Entity]:
    """The hunters at a hero's elbow take the stairs too. A boss keeps to its floor."""
    here = zone.need(hero, Position).cell
    return [
        other
        for other in near(zone, here, 1)
        if (mind := zone.get(other, Mind))
        and mind.target == hero
        and touching(zone, here, zone.need(other, Position).cell)
        and stat(zone, other, "move_speed")
        and not is_locked(zone, other)
        and len(zone.need(other, MovementMachine).stack) == 1
        and not part_of(zone, other, Boss)
    ]


def on_spawn(zone: Zone, spawned: Spawned) -> None:
    """What is called into a fight knows that there is one."""
    if zone.has(spawned.entity, Summoned) and (here := cell_of(zone, spawned.entity)):
        alert(zone, spawned.entity, here)


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """The cells that it remembers were on another floor."""
    if mind := zone.get(arrived.entity, Mind):
        here = zone.need(arrived.entity, Position).cell
        zone.set(arrived.entity, replace(mind, home=here))
        alert(zone, arrived.entity, here, mind.target)
