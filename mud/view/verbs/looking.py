"""Questions about the surroundings. None takes any time."""

from mud.view.surroundings import look
from mud.view.verb import Verb
from mud.view.view import View


def _where(view: View, rest: str) -> str:
    return f"You are at {view.cell[0]},{view.cell[1]} in {view.place.name} (depth {view.place.depth})."


VERBS = (
    Verb[View]("look", "", "Describe your surroundings.", lambda view, rest: look(view), ("l",), "looking"),
    Verb("where", "", "Say where you are.", _where, topic="looking"),
)
