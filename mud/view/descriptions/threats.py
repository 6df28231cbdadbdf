"""Warnings of harm that is in the hero's cell or on its way there, with the steps that lead clear of it."""

import math
from collections import deque

from mud.core.ticks import format_turns
from mud.grid.geometry import DIRECTIONS, Cell, add
from mud.view.knowledge.character import ticks_per_step
from mud.view.messages import Message, capital
from mud.view.seen import SeenWindUp
from mud.view.view import View

MAX_ESCAPE_STEPS = 4  # A longer way out is not looked for.
NO_ESCAPE = "Dodge it, interrupt it, or bear it."


def describe_threats(view: View) -> list[Message]:
    """Warn of harm here and say how to escape it or, if the hero is clear, which steps would walk into a blow."""
    incoming = [blow for blow in view.wind_ups if blow.threatens and view.cell in blow.cells]
    if incoming:
        names = " and ".join(dict.fromkeys(blow.name for blow in incoming))
        alarm = f"{capital(names)} will hit you here in {format_turns(min(blow.ticks_left for blow in incoming))}!"
    elif harm := view.danger(view.cell):
        alarm = f"It is not safe here. {harm}"
    else:
        unsafe = [direction for direction, cell in _harmless_steps(view).items() if cell in view.marked_cells]
        return [Message(f"You are clear of the blow. Do not step {', '.join(unsafe)}.", "warning")] if unsafe else []
    advice = _advice(view, incoming)
    if view.can_duck and view.is_ducking:
        advice = "You are ducking. Wait until it has passed."
    elif view.can_duck and view.wall_side:
        advice = f"{advice.removesuffix(NO_ESCAPE).rstrip()} To duck it, go {view.wall_side}, against the wall."
    return [Message(f"{alarm} {advice}", "warning")]


def can_step_safely(view: View, origin: Cell, cell: Cell) -> bool:
    """Return whether one step leads from `origin` to `cell`, and into no known harm but a wind-up."""
    return _can_step(view, origin, cell) and not view.danger(cell)


def _can_step(view: View, origin: Cell, cell: Cell) -> bool:
    tile = view.tile(cell)
    if tile is None or not tile.is_safe or tile.opens_to:
        return False
    return view.touching(origin, cell) and not view.is_blocked(cell)


def _harmless_steps(view: View) -> dict[str, Cell]:
    """Return the neighbouring cells that the hero can step to safely, by direction. Wind-ups are not counted."""
    neighbours = {direction: add(view.cell, step) for direction, step in DIRECTIONS.items()}
    return {direction: cell for direction, cell in neighbours.items() if can_step_safely(view, view.cell, cell)}


def _advice(view: View, incoming: list[SeenWindUp]) -> str:
    if view.held:
        return f"You can't step away. {NO_ESCAPE}" if incoming else "You can't step away."
    safe = {direction: cell for direction, cell in _harmless_steps(view).items() if cell not in view.marked_cells}
    if not safe:
        return _longer_way_out(view, _steps_before(view, incoming))
    # A step from which the hero can still strike back is nearly always the one to take, so those come first.
    attackers = {blow.attacker for blow in view.wind_ups if blow.threatens}
    targets = [foe.cell for foe in view.foes if foe.id in attackers]
    in_reach = [way for way, cell in safe.items() if any(view.reaches(view.attack, foe, cell) for foe in targets)]
    ways = [*(f"{way} (in reach)" for way in in_reach), *(way for way in safe if way not in in_reach)]
    return f"Safe: {', '.join(ways)}."


def _steps_before(view: View, incoming: list[SeenWindUp]) -> int:
    """Count the steps that the hero can take before the first of these blows lands.

    There is always one, since a heavy blow waits for it. A step takes effect as it begins, so the count rounds up.
    """
    pace = ticks_per_step(view)
    return min((max(1, math.ceil(blow.ticks_left / pace)) for blow in incoming), default=MAX_ESCAPE_STEPS)


def _longer_way_out(view: View, steps_left: int) -> str:
    """Search, breadth first, for the fewest steps that end in a safe cell, and put them into words."""
    routes: dict[Cell, tuple[str, ...]] = {view.cell: ()}
    frontier = deque([view.cell])
    while frontier:
        cell = frontier.popleft()
        for direction, step in DIRECTIONS.items():
            onward = add(cell, step)
            if onward in routes or onward not in view.sight or not _can_step(view, cell, onward):
                continue
            route = routes[onward] = (*routes[cell], direction)
            if onward not in view.marked_cells and not view.danger(onward):
                if len(route) > steps_left:
                    return f"It is too late to walk clear. {NO_ESCAPE}"
                return f"No one step is safe. The way out is {', then '.join(route)}."
            if len(route) < MAX_ESCAPE_STEPS:
                frontier.append(onward)
    return "There is no quick way out."
