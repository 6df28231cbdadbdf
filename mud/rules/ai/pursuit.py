"""The behaviour that all of a hunter's states share, which keeps a foe from holding it off for nothing."""

from collections.abc import Iterator

from mud.content.catalog import Catalog
from mud.content.model import Duration, Fault
from mud.core.component import Entity, Word
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, steps_between
from mud.rules.abilities.reach import attacks_reach
from mud.rules.abilities.stances import PASSAGE_EXITS
from mud.rules.ai.behaviours import Chase
from mud.rules.ai.mind import Thought
from mud.rules.ai.steering import behaviour_of, recently_hurt, retreat
from mud.rules.combat.health import Health
from mud.rules.effects.statuses import StatusId, active_status, give_status
from mud.rules.roles import MACHINES, STATS
from mud.rules.sides import hostile, maker_of
from mud.rules.space import body_at, danger, touching
from mud.rules.states.definition import Behaviour, CombatMachine, EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import machine_driver, traits_of
from mud.rules.stats import stat
from mud.rules.turns import Ready
from mud.rules.zone import Zone

TEASING_DISTANCE = 4  # A foe that stays this near, and is never caught, is leading the hunter a dance.


class Pursue(Behaviour):
    """For a parent state: its hunter quickens in a long chase, and takes cover from a foe that it can't get at."""

    key = "pursue"
    after: Duration = 12 * ACTION
    """How long a chase goes on before the hunter is given `status`."""
    status: StatusId
    """What it is given, unless its foe is well ahead and has stopped shooting."""
    cover: Word
    """A timed state of the combat machine, which is pushed while it is wounded and can neither close in nor answer."""

    def tick(self, context: EntityContext) -> bool:
        if not isinstance(context, Thought):
            return False
        zone, me, lead = context.zone, context.entity, context.lead
        if lead and context.target and _is_pinned(context, lead):
            if danger(zone, me, context.here) and retreat(context, lead):
                return True
            machine_driver(zone).push(EntityContext(zone, me, CombatMachine), self.cover)
            context.think_again_in = ACTION
            return True
        self.exit(context)
        if context.foe and self._is_led_on(context, context.foe):
            give_status(zone, me, self.status, maker_of(zone, me))
        return False

    def exit(self, context: EntityContext) -> None:
        zone, me = context.zone, context.entity
        if traits_of(zone, me, CombatMachine).state == self.cover:
            machine_driver(zone).pop(EntityContext(zone, me, CombatMachine), self.cover)

    def pause(self, context: EntityContext) -> None:
        self.exit(context)

    def _is_led_on(self, thought: Thought, foe: Cell) -> bool:
        zone, me = thought.zone, thought.entity
        if zone.now - zone.need(me, MovementMachine).stack[-1].since < self.after:
            return False
        if steps_between(thought.here, foe) > TEASING_DISTANCE and not recently_hurt(thought):
            return False
        if not isinstance(behaviour_of(zone, me), Chase) or not stat(zone, me, STATS.move_speed):
            return False
        if active_status(zone, me, self.status):
            return False
        step = zone.ground.paths.step(thought.here, foe)
        return step is not None and not body_at(zone, step)  # One that only waits in a queue has no cause to hurry.

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        state = catalog.get(MachineDefinition, MACHINES.fighting).states.get(self.cover)
        if state is None or not state.pushed or not state.lasts:
            yield ("cover",), f'the combat machine has no pushed state "{self.cover}" that `lasts`'


def _is_pinned(thought: Thought, foe: Cell) -> bool:
    """Return whether a monster is wounded, and could walk, but has no way to its foe and no attack that reaches it."""
    zone, me, here = thought.zone, thought.entity, thought.here
    health = zone.get(me, Health)
    if health is None or health.current == health.maximum or not stat(zone, me, STATS.move_speed):
        return False
    if touching(zone, here, foe):
        return False
    step = zone.ground.paths.step(here, foe)
    return (step is None or _is_stopped_up(zone, me, step)) and not attacks_reach(zone, me, foe)


def _is_stopped_up(zone: Zone, monster: Entity, cell: Cell) -> bool:
    """Return whether a cell of a passage is filled by something that will never move, and is not the monster's foe."""
    body = body_at(zone, cell)
    if not body or hostile(zone, monster, body) or (zone.has(body, Ready) and stat(zone, body, STATS.move_speed)):
        return False
    return len(zone.ground.paths.graph.steps(cell)) <= PASSAGE_EXITS
