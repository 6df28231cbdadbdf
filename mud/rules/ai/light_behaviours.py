"""The behaviours of monsters that are drawn to light, or flee it, or are held by it."""

from mud.core.ticks import ACTION
from mud.grid.geometry import STEPS, Cell, add, squared_distance, steps_between
from mud.rules.ai.darkness import nearest_lure
from mud.rules.ai.mind import Thought
from mud.rules.ai.steering import MonsterBehaviour, hold_position, retreat, step_closer, try_command


class SeekLight(MonsterBehaviour):
    """Makes for the nearest bright light within twelve cells, whoever or whatever sheds it, and stays by it."""

    key = "seek_light"

    def act(self, thought: Thought) -> None:
        lure = nearest_lure(thought.zone, thought.here)
        if not (lure and steps_between(thought.here, lure) > 1 and step_closer(thought, _ground_by(thought, lure))):
            hold_position(thought)
            thought.think_again_in = ACTION


def _ground_by(thought: Thought, light: Cell) -> Cell:
    """Return a light's own cell or, for one on a wall, the open cell beside it that is nearest to the monster."""
    paths = thought.zone.ground.paths
    if paths.is_open(light):
        return light
    beside = (cell for step in STEPS if paths.is_open(cell := add(light, step)))
    return min(beside, key=lambda cell: squared_distance(cell, thought.here), default=light)


class ShunLight(MonsterBehaviour):
    """Runs from the nearest bright light. Cornered, it fights."""

    key = "shun_light"
    precedence = 1
    keeps_off = True

    def act(self, thought: Thought) -> None:
        lure = nearest_lure(thought.zone, thought.here)
        if not (lure and retreat(thought, lure)) and not (thought.attack and try_command(thought, thought.attack)):
            hold_position(thought)
            thought.think_again_in = ACTION


class Freeze(MonsterBehaviour):
    """Stands quite still, and does nothing."""

    key = "freeze"
    keeps_off = True

    def act(self, thought: Thought) -> None:
        thought.think_again_in = ACTION // 2


LIGHT_BEHAVIOURS = (SeekLight, ShunLight, Freeze)
