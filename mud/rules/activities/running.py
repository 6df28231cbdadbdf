"""Running: straight on, or along a corridor's bends, until there is something to look at or a choice to make."""

from mud.core.component import Command, Entity, command, component
from mud.grid.geometry import STEPS, Cell, add, steps_between
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.activities.activity import Activity, Halt, start_activity, update_activity
from mud.rules.activities.caution import halt_if_threatened, require_no_threat
from mud.rules.activities.routes import known_body_at
from mud.rules.movement.walking import Move
from mud.rules.movement.ways import way_at
from mud.rules.perception.memory import remembered_things
from mud.rules.space import Position, Spot, UnitStep, danger, touching
from mud.rules.turns import perform
from mud.rules.zone import Zone


@command(name="run")
class Run(Command):
    """The command to start running in a direction."""

    step: UnitStep


@component(name="running")
class Running(Activity):
    """The activity of running straight on, or along a corridor."""

    step: UnitStep = (0, 0)
    origin: Spot = (0, 0)


def run(zone: Zone, hero: Entity, command: Run) -> None:
    require_no_threat(zone, hero)
    start_activity(zone, hero, Running(zone.now, step=command.step, origin=zone.need(hero, Position).cell))


def take_turn(zone: Zone, hero: Entity, activity: Running) -> None:
    halt_if_threatened(zone, hero, activity)
    position, step = zone.need(hero, Position), activity.step
    here = position.cell
    if here != activity.origin:
        _halt_if_interesting(zone, hero, here, step)
        if (step := _next_direction(zone, here, step)) != activity.step:
            update_activity(zone, hero, Running, step=step)
        if add(here, step) == activity.origin:
            raise Halt("You have come full circle.")
    cell = add(here, step)
    if not zone.ground.paths.is_open(cell) or not touching(zone, here, cell) or known_body_at(zone, hero, cell):
        raise Halt("You can go no further that way.")
    if harm := danger(zone, hero, cell):
        raise Halt(f"You stop short. {harm}", "blocked")
    if under_wind_up(zone, hero, cell):
        raise Halt("You stop short: a blow is about to land there.", "harm")
    if zone.ground.tile(cell).opens_to and here != activity.origin:
        raise Halt(f"You come to the {zone.ground.tile(cell).name}.", "found")
    perform(zone, hero, Move(step))


def _halt_if_interesting(zone: Zone, hero: Entity, here: Cell, step: Cell) -> None:
    """Raise `Halt` on a way out, and beside a thing that the last step has brought within reach."""
    tile = zone.ground.tile(here)
    if tile.stairs or way_at(zone, here):
        raise Halt(f"You come to the {tile.name}.", "found")
    behind = here[0] - step[0], here[1] - step[1]
    things = remembered_things(zone, hero).by_cell
    for cell in (add(here, each) for each in STEPS):
        if cell in things and steps_between(cell, behind) > 1:
            raise Halt("There is something close by.", "found")


def _next_direction(zone: Zone, here: Cell, step: Cell) -> Cell:
    """Return the step that follows the corridor, or raise `Halt` at a junction. A diagonal run never turns."""
    if all(step):
        return step
    is_open, back = zone.ground.paths.is_open, (-step[0], -step[1])
    onward = [each for each in STEPS[:4] if each != back and is_open(add(here, each))]
    # A side that is open here and was shut a step ago is a turning.
    turnings = [each for each in onward if each != step and not is_open(add(add(here, back), each))]
    if turnings and len(onward) > 1:
        raise Halt("You come to an opening.", "found")
    return turnings[0] if turnings else step
