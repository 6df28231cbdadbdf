"""Where one cell lies from another, in words."""

from mud.grid.geometry import COMPASS, Cell, heading, steps_between
from mud.rules.kinds import Kind
from mud.rules.perception.sight import Look
from mud.rules.sides import indefinite


def bearing(origin: Cell, cell: Cell) -> str:
    """Such as "4 northeast": the steps over open ground, and the nearest of the eight directions."""
    return "here" if cell == origin else f"{steps_between(origin, cell)} {COMPASS[heading(origin, cell)]}"


def indefinite_name(look: Look) -> str:
    return look.name if look.proper or look.name[0].isdigit() else indefinite(look.name)


def definite_name(look: Look | Kind) -> str:
    return look.name if look.proper else f"the {look.name}"
