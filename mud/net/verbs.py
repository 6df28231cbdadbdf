"""The commands that only a player on a link has."""

from typing import get_args

from mud.core.errors import Refusal, suggest
from mud.host.matter import Matter
from mud.host.player import Player
from mud.net import lobby, status
from mud.net.face import face_of
from mud.view.screen.theme import Colours

_CHOICES: dict[str, dict[str, object]] = {
    "screen": {"mode": "screen"},
    "lines": {"mode": "lines"},
    "reader": {"mode": "lines"},
    "auto": {"mode": "auto", "colours": None, "utf8": None},
    "ascii": {"utf8": False},
    "unicode": {"utf8": True},
    **{colours: {"colours": colours} for colours in get_args(Colours)},
}


def _display(player: Player, rest: str) -> str:
    face, word = face_of(player), rest.casefold()
    if word:
        if len(matches := [choice for choice in _CHOICES if choice.startswith(word)]) != 1:
            raise Refusal(f"The choices are {', '.join(_CHOICES)}.{suggest(word, _CHOICES)}")
        if matches == ["screen"]:
            if obstacle := face.obstacle():
                raise Refusal(obstacle)
            face.profile.choose(screen_client=face.link.terminal.name)
        face.profile.choose(**_CHOICES[matches[0]])
        if "mode" in _CHOICES[matches[0]]:
            player.habits.set_reader(matches == ["reader"])
        face.choose()
    colours, utf8 = face.ink
    mode = "screen" if face.full_screen else "reader" if player.habits.reader else "lines"
    now = f"Display: {mode}, colours {colours}, {'unicode' if utf8 else 'ascii'}."
    return now if word else f"{now}\nThe choices are {', '.join(_CHOICES)}."


def _password(player: Player, rest: str) -> None:
    face = face_of(player)
    if not face.session.talking:
        face.put_aside()
        face.session.converse(lobby.change_password(face.session, player.name))


def _status(player: Player, rest: str) -> str:
    return "\n".join(status.summary(face_of(player).session.server))


VERBS = (
    Matter(
        "display", "[screen|lines|reader|...]", "Choose the full screen or lines, and colours.", _display, topic="game"
    ),
    Matter("password", "", "Change your password, hidden.", _password, topic="game", urgent=True, whole_line=True),
    Matter("status", "", "Show how the server is doing.", _status, topic="game", urgent=True),
)
