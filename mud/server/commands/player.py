"""The commands that every player on a server has, and nobody in a local game."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from mud.core.errors import Refusal, suggest
from mud.host.player import HostCommand, Player
from mud.server.frontend.display_choice import screen_obstacle
from mud.server.frontend.encoding_advice import CHOICES, find_encoding
from mud.server.frontend.remote import RemoteFrontend, frontend_of
from mud.view.screen.drawing.theme import ColourDepth

# What each word after `display` changes in the player's profile.
_DISPLAY_CHOICES: dict[str, dict[str, object]] = {
    "screen": {"mode": "screen"},
    "lines": {"mode": "lines"},
    "reader": {"mode": "lines"},
    "auto": {"mode": "auto", "colours": None, "utf8": None},
    "ascii": {"utf8": False},
    "unicode": {"utf8": True},
    **{colours: {"colours": colours} for colours in get_args(ColourDepth)},
}


def player_commands(status_lines: Callable[[], list[str]]) -> list[HostCommand]:
    command = partial(HostCommand, topic="game")
    return [
        command("display", "[screen|lines|reader|...]", "Choose the full screen or lines, and colours.", _display),
        command("encoding", "[utf-8|latin-1|...]", "Say how your client encodes text.", _encoding, since=(0, 1, 1)),
        command("password", "", "Change your password, hidden.", _password, urgent=True, whole_line=True),
        command("status", "", "Show how the server is doing.", lambda *_: "\n".join(status_lines()), urgent=True),
    ]


def _display(player: Player, rest: str) -> str:
    frontend, word = frontend_of(player), rest.casefold()
    choices = f"The choices are {', '.join(_DISPLAY_CHOICES)}."
    if not word:
        return f"{_describe_display(frontend)}\n{choices}"
    matches = [choice for choice in _DISPLAY_CHOICES if choice.startswith(word)]
    if len(matches) != 1:
        raise Refusal(choices + suggest(word, _DISPLAY_CHOICES))
    [choice] = matches
    if choice == "screen":
        if obstacle := screen_obstacle(frontend.client.terminal):
            raise Refusal(obstacle)
        frontend.profile.choose(screen_client=frontend.client.terminal.name)
    frontend.profile.choose(**_DISPLAY_CHOICES[choice])
    if "mode" in _DISPLAY_CHOICES[choice]:
        player.preferences.set_reader(choice == "reader")
    frontend.choose_mode()
    return _describe_display(frontend)


def _describe_display(frontend: RemoteFrontend) -> str:
    display, line_mode = frontend.display, "reader" if frontend.player.preferences.reader else "lines"
    mode = "screen" if frontend.full_screen else line_mode
    return f"Display: {mode}, colours {display.colours}, {'unicode' if display.unicode else 'ascii'}."


def _encoding(player: Player, rest: str) -> str:
    frontend = frontend_of(player)
    if not rest:
        return f"Your encoding is {frontend.client.encoding}.\n{CHOICES}"
    frontend.choose_encoding(find_encoding(rest))
    return f"Your encoding is {frontend.client.encoding}."


def _password(player: Player, rest: str) -> None:
    frontend_of(player).session.change_password()
