"""Phrases that both rules and views use: where a cell lies, and a name with its article."""

from mud.grid.geometry import COMPASS, Cell, heading, steps_between
from mud.rules.kinds import Kind
from mud.rules.perception.sight import Look
from mud.rules.sides import indefinite


def bearing(origin: Cell, cell: Cell) -> str:
    """Return a phrase such as "4 northeast": the steps over open ground, and the nearest of the eight directions."""
    return "here" if cell == origin else f"{steps_between(origin, cell)} {COMPASS[heading(origin, cell)]}"


def indefinite_name(look: Look) -> str:
    """Return a name such as "a goblin", "3 darts" or "Maud"."""
    return look.name if look.proper or look.name[0].isdigit() else indefinite(look.name)


def definite_name(look: Look | Kind) -> str:
    """Return a name such as "the goblin" or "Maud"."""
    return look.name if look.proper else f"the {look.name}"
