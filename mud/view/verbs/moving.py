"""Steps, and knowing where one is."""

from mud.grid.geometry import DIRECTIONS, Cell
from mud.rules.turns import Stop, Wait
from mud.rules.walking import Move
from mud.view.verb import Verb
from mud.view.view import View


def _where(view: View, rest: str) -> str:
    return f"You are at {view.cell[0]},{view.cell[1]} in {view.place.name} (depth {view.place.depth})."


def _step(name: str, step: Cell) -> Verb[View]:
    short = name[0] + name[5:6]
    return Verb(name, "", f"Take one step {name}.", lambda view, rest: Move(step), (short,), "moving")


VERBS = (
    *(_step(name, step) for name, step in DIRECTIONS.items()),
    Verb("where", "", "Say where you are.", _where, topic="looking"),
    Verb[View]("wait", "", "Let one turn pass.", lambda view, rest: Wait(), topic="moving"),
    Verb[View]("stop", "", "Stop what you are doing.", lambda view, rest: Stop(), topic="moving"),
)
