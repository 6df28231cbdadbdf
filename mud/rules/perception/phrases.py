"""Phrases that both rules and views use: where a cell lies, and a name with its article."""

from mud.grid.geometry import COMPASS, Cell, heading, steps_between
from mud.rules.kinds import Kind
from mud.rules.perception.sight import Look
from mud.rules.sides import indefinite


def bearing(origin: Cell, cell: Cell) -> str:
    """Return exactly where a cell lies: "4 northeast" on one of the eight lines, and otherwise "3 east and 1 south"."""
    if cell == origin:
        return "here"
    dx, dy = cell[0] - origin[0], cell[1] - origin[1]
    if dx == 0 or dy == 0 or abs(dx) == abs(dy):
        return f"{steps_between(origin, cell)} {COMPASS[heading(origin, cell)]}"
    across, along = bearing((0, 0), (dx, 0)), bearing((0, 0), (0, dy))
    return f"{across} and {along}" if abs(dx) > abs(dy) else f"{along} and {across}"


def indefinite_name(look: Look) -> str:
    """Return a name such as "a goblin", "3 darts" or "Maud"."""
    return look.name if look.proper or look.name[0].isdigit() else indefinite(look.name)


def definite_name(look: Look | Kind) -> str:
    """Return a name such as "the goblin" or "Maud"."""
    return look.name if look.proper else f"the {look.name}"
