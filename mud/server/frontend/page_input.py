"""Handles the input that only a browser's page sends: the mouse, its buttons and menus, and asking for completions."""

from mud.host.frontends.page import PageFrontend, completions
from mud.host.player import Player
from mud.link.values import ButtonPress, ClientInput, MenuPick, Pointer, TypedLine
from mud.link.web_messages import UpdatePage


def pass_to_page(page: PageFrontend, typed: ClientInput) -> None:
    match typed:
        case TypedLine(text):
            page.line(text)
        case Pointer(gesture, x, y):
            page.point(gesture, x, y)
        case ButtonPress(action):
            page.button(action)
        case MenuPick(index, label, chooses):
            page.pick(index, label, chooses)


def offer_completions(player: Player, text: str) -> UpdatePage:
    return UpdatePage({"completions": {"text": text, "lines": completions(player, text)}})
