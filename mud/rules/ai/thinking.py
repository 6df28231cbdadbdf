"""One turn of a monster's AI, called a thought: look, decide, act, and schedule the next.

A monster that acted thinks again exactly when its next turn comes. One that waits near a hero and in sight thinks five
times a second, and otherwise the less often the farther off it is. The budget is counted in thoughts and not in time,
so that a slow machine plays the same game.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.core.component import Entity, changed
from mud.core.events import event
from mud.core.ticks import ACTION, STRIDE
from mud.grid.geometry import steps_between
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.casting import Cast, Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.triggers import fire_triggers
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.ai.aiming import useful_cast
from mud.rules.ai.brains import Brain
from mud.rules.ai.darkness import gives_itself_away, nearest_lure
from mud.rules.ai.dormancy import fall_dormant
from mud.rules.ai.mind import Mind, MindPart, Thought, alert
from mud.rules.ai.options import BrainState, Decision
from mud.rules.ai.perception import allies_near, look_for_foes
from mud.rules.ai.senses import (
    Allies,
    CanAttack,
    Chance,
    Foe,
    FoeLit,
    Home,
    Laden,
    Lead,
    LightNear,
    Lit,
    Percept,
    Threatened,
    Waited,
    Within,
    Wounded,
)
from mud.rules.ai.steering import try_command
from mud.rules.ai.walkers import is_attending, start_walking
from mud.rules.belongings import contents
from mud.rules.combat.health import Health
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import Boss
from mud.rules.kinds import Spawned, part_of
from mud.rules.movement.travel import Arrived
from mud.rules.perception.light import light_on
from mud.rules.reports import Narrated, ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.space import Position, cell_of, near, touching
from mud.rules.states.definition import CombatMachine, MachineDefinition, MovementMachine, StateTraits
from mud.rules.states.machines import is_locked, machine_driver
from mud.rules.stats import stat
from mud.rules.turns import Ready, in_play
from mud.rules.zone import Zone

THOUGHTS_PER_TICK = 32  # Thoughts in one tick of one zone. Those within a step of striking are not counted.
SHORTEST_PAUSE, LONGEST_PAUSE = 4, 80  # The ticks between the thoughts of a monster that is not acting.
NEAR = 5  # In cells: how near an ally counts, and how near a foe has an idle monster think at its quickest.
_PLAIN_SENSES = frozenset((Foe.key, Lead.key, CanAttack.key))  # Most brains ask nothing else.


@event(name="noticed")
class Noticed(ObservableEvent):
    """A monster noticed a foe."""

    private = True
    words = "$actor [notice|notices] $target."
    actor: Entity
    target: Entity

    def tone(self, hero: Entity) -> Tone:
        return "faint"


class _Mindset(NamedTuple):
    """What the packs say of a monster with one brain, in one state of one machine."""

    brain: Brain
    traits: Mapping[str, StateTraits]  # Of each of the machine's states.
    watchful: bool
    decide: Callable[[BrainState, Percept], Decision]  # The brain's, with its recent answers kept.


class _Mindsets(dict[tuple[str, str, str], _Mindset]):
    """A cache of mindsets, by the ids of the brain, the machine and the state. Every thought asks."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def __missing__(self, key: tuple[str, str, str]) -> _Mindset:
        brain, machine = self._catalog.get(Brain, key[0]), self._catalog.get(MachineDefinition, key[1])
        watchful = getattr(machine.states[key[2]].does, "watchful", True)
        return self.setdefault(key, _Mindset(brain, machine.traits, watchful, lru_cache(32)(brain.decide)))


def think(zone: Zone, me: Entity) -> None:
    """Run one thought for a monster."""
    mind, part, position = zone.need(me, Mind), part_of(zone, me, MindPart), zone.get(me, Position)
    takes_turns = zone.has(me, Ready) or start_walking(zone, me)
    if part is None or position is None or not takes_turns or not in_play(zone, me) or is_locked(zone, me):
        # A stunned monster needs no timer, since the end of the stun rouses it.
        casting, fighting = zone.get(me, Casting), zone.get(me, CombatMachine)
        freed = casting.until if casting else fighting.due() if fighting else None
        zone.set(me, changed(mind, next=None if freed is None else max(zone.now + 1, freed)))
        return
    here, ready = position.cell, zone.need(me, Ready)
    if not mind.target and is_attending(zone, me, here):
        zone.set(me, changed(mind, next=zone.now + ACTION))
        return
    if mind.lead and ready.at > zone.now and mind.target:
        zone.set(me, changed(mind, next=ready.at))
        return
    thought = Thought(
        zone,
        me,
        MovementMachine,
        here,
        mind.home or here,
        mind.target,
        mind.lead,
        mind.sensed,
        mind.until,
        mind.route,
        mind.arrived,
    )
    machine = zone.need(me, MovementMachine)
    frame = machine.stack[-1]
    brain, traits, watchful, decide = zone.catalog.derived(_Mindsets)[part.brain, machine.chart, frame.state]
    brain_state = BrainState(frame.state, mind.step, mind.spent)
    look_for_foes(thought, part, watchful=watchful)

    casts = _useful_casts(thought, brain) if thought.visible and ready.at <= zone.now else {}
    use = None
    if len(machine.stack) == 1 and (watchful or thought.lead):  # Afraid or asleep, its brain has no say.
        percept = _perceive(thought, brain, tuple(casts), zone.now - frame.since)
        brain_state, use, say = decide(brain_state, percept)
        if brain_state.state != frame.state:
            thought.route = ()
            machine_driver(zone).go(thought, brain_state.state)
        if traits[brain_state.state].unaware:
            thought.forget()
        elif thought.visible and traits[frame.state].unaware and not zone.has(me, Summoned):
            report(zone, Noticed(me, thought.target))
        if say:
            report(zone, Narrated(me, thought.target, say, "warning"))
    is_held_back = ready.at <= zone.now and gives_itself_away(thought, could_strike=bool(casts))
    if ready.at <= zone.now and not is_held_back and not (use and try_command(thought, casts[use])):
        machine_driver(zone).tick(thought)
    if thought.foe and not is_held_back and zone.need(me, Ready) is not ready:
        fire_triggers(zone, me, "turn", thought.target)
    _save_mind(thought, brain_state)


def _useful_casts(thought: Thought, brain: Brain) -> dict[str, Cast]:
    """Return the commands worth using now, by ability id.

    Also set `thought.attack` to the first of them whose ability the brain does not name.
    """
    zone, caster, casts = thought.zone, thought.zone.need(thought.entity, Caster), {}
    for ability_id in (*(known.ability for known in caster.known), caster.attack):
        if cast := useful_cast(thought, zone.catalog.get(Ability, ability_id)):
            casts[ability_id] = cast
            if thought.attack is None and ability_id not in brain.named_abilities:
                thought.attack = cast
    return casts


def _perceive(thought: Thought, brain: Brain, usable: tuple[str, ...], waited: int) -> Percept:
    """Return what a brain is told. What it never asks is left at a fixed value, so that percepts often come again."""
    zone, me, here, foe, senses_used = thought.zone, thought.entity, thought.here, thought.foe, brain.senses_used
    if senses_used <= _PLAIN_SENSES:
        return _plain_percept(foe is not None, thought.lead is not None, thought.attack is not None, usable)
    health = zone.get(me, Health) if Wounded.key in senses_used else None
    return Percept(
        foe=foe is not None,
        distance=steps_between(here, foe) if Within.key in senses_used and foe else 0,
        lead=thought.lead is not None,
        can_attack=thought.attack is not None,
        usable=usable,
        health=health.percent if health else 100,
        waited=waited if Waited.key in senses_used else 0,
        from_home=steps_between(here, thought.home) if Home.key in senses_used else 0,
        laden=Laden.key in senses_used and bool(contents(zone, me)),
        allies=len(allies_near(zone, me, here, NEAR)) if Allies.key in senses_used and foe else 0,
        threatened=Threatened.key in senses_used and under_wind_up(zone, me, here),
        light=light_on(zone, me) if Lit.key in senses_used else 0,
        foe_light=light_on(zone, thought.target) if FoeLit.key in senses_used and foe else 0,
        light_near=LightNear.key in senses_used and nearest_lure(zone, here) is not None,
        roll=zone.rng.below(100) if Chance.key in senses_used and foe else 0,
    )


@lru_cache(256)
def _plain_percept(foe: bool, lead: bool, can_attack: bool, usable: tuple[str, ...]) -> Percept:
    return Percept(foe=foe, lead=lead, can_attack=can_attack, usable=usable)


def _save_mind(thought: Thought, brain_state: BrainState) -> None:
    """Write what the thought has changed back to the monster's `Mind`."""
    zone, me = thought.zone, thought.entity
    if not zone.has(me, Mind):
        return
    foe, next_thought = thought.foe, _next_thought(thought)
    close = foe is not None and (thought.attack is not None or steps_between(zone.need(me, Position).cell, foe) <= 1)
    mind = Mind(  # By position, which is checked in less than half the time that keywords take.
        next_thought,
        thought.home,
        thought.target,
        thought.lead,
        thought.sensed,
        thought.until,
        close,
        thought.route,
        thought.arrived,
        brain_state.step,
        brain_state.spent,
    )
    zone.set(me, mind)


def _next_thought(thought: Thought) -> int | None:
    """Return the tick of the monster's next thought, or None if it sleeps until it is roused."""
    zone, me = thought.zone, thought.entity
    if thought.think_again_in is None:
        return None
    if casting := zone.get(me, Casting):
        return casting.until
    if thought.lead:
        ready = zone.need(me, Ready).at
        return ready if ready > zone.now else zone.now + (thought.think_again_in or SHORTEST_PAUSE)
    if thought.watched:
        return zone.now + (SHORTEST_PAUSE if thought.nearest_foe_distance <= NEAR else ACTION)
    if fall_dormant(zone, me):
        return None
    # No foe could reach it sooner, even at a stride.
    return zone.now + max(ACTION, min(LONGEST_PAUSE, STRIDE * thought.nearest_foe_distance))


def stair_followers(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the hunters beside a hero, who take the stairs with it. A boss stays on its floor."""
    here = zone.need(hero, Position).cell
    return [
        other
        for other in near(zone, here, 1)
        if (mind := zone.get(other, Mind))
        and mind.target == hero
        and touching(zone, here, zone.need(other, Position).cell)
        and stat(zone, other, STATS.move_speed)
        and not is_locked(zone, other)
        and len(zone.need(other, MovementMachine).stack) == 1
        and not part_of(zone, other, Boss)
    ]


def on_spawn(zone: Zone, spawned: Spawned) -> None:
    """Alert a summoned creature, since it was called into a fight."""
    if zone.has(spawned.entity, Summoned) and (here := cell_of(zone, spawned.entity)):
        alert(zone, spawned.entity, here)


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Reset the home and the lead of a monster that has changed floors, since those cells were on the old one."""
    if mind := zone.get(arrived.entity, Mind):
        here = zone.need(arrived.entity, Position).cell
        zone.set(arrived.entity, changed(mind, home=here))
        alert(zone, arrived.entity, here, mind.target)
