"""The commands that only a player on a link has."""

from typing import get_args

from mud.core.errors import Refusal, suggest
from mud.host.player import HostCommand, Player
from mud.server import login, status
from mud.server.frontend import frontend_of
from mud.view.screen.drawing.theme import ColourDepth

_CHOICES: dict[str, dict[str, object]] = {
    "screen": {"mode": "screen"},
    "lines": {"mode": "lines"},
    "reader": {"mode": "lines"},
    "auto": {"mode": "auto", "colours": None, "utf8": None},
    "ascii": {"utf8": False},
    "unicode": {"utf8": True},
    **{colours: {"colours": colours} for colours in get_args(ColourDepth)},
}


def _display(player: Player, rest: str) -> str:
    frontend, word = frontend_of(player), rest.casefold()
    if word:
        if len(matches := [choice for choice in _CHOICES if choice.startswith(word)]) != 1:
            raise Refusal(f"The choices are {', '.join(_CHOICES)}.{suggest(word, _CHOICES)}")
        if matches == ["screen"]:
            if obstacle := frontend.obstacle():
                raise Refusal(obstacle)
            frontend.profile.choose(screen_client=frontend.link.terminal.name)
        frontend.profile.choose(**_CHOICES[matches[0]])
        if "mode" in _CHOICES[matches[0]]:
            player.preferences.set_reader(matches == ["reader"])
        frontend.choose()
    colours, utf8 = frontend.ink
    mode = "screen" if frontend.full_screen else "reader" if player.preferences.reader else "lines"
    now = f"Display: {mode}, colours {colours}, {'unicode' if utf8 else 'ascii'}."
    return now if word else f"{now}\nThe choices are {', '.join(_CHOICES)}."


def _password(player: Player, rest: str) -> None:
    frontend = frontend_of(player)
    if not frontend.session.talking:
        frontend.put_aside()
        frontend.session.converse(login.change_password(frontend.session, player.name))


def _status(player: Player, rest: str) -> str:
    return "\n".join(status.summary(frontend_of(player).session.server))


VERBS = (
    HostCommand(
        "display", "[screen|lines|reader|...]", "Choose the full screen or lines, and colours.", _display, topic="game"
    ),
    HostCommand("password", "", "Change your password, hidden.", _password, topic="game", urgent=True, whole_line=True),
    HostCommand("status", "", "Show how the server is doing.", _status, topic="game", urgent=True),
)
