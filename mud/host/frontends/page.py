"""The front end of a browser that shows the map, and the completion of a typed line. Neither has any I/O."""

from collections.abc import Callable, Iterator
from functools import partial

from mud.core.text import fold
from mud.host.frontends.screen import ScreenFrontend
from mud.host.input.entries import Interrupt
from mud.host.player import Player
from mud.host.social.presence import presence_of
from mud.view.knowledge.overview import overview
from mud.view.screen.drawing.theme import Display
from mud.view.screen.page.screen import PageScreen, WriteLines
from mud.view.screen.preferences import PreferenceStore

MAX_COMPLETIONS = 30


class PageFrontend(ScreenFrontend):
    """A ScreenFrontend that takes a page's lines, clicks and buttons as well as keys."""

    screen: PageScreen

    def __init__(
        self, on_change: Callable[[], None], on_close: Callable[[str], None], store: PreferenceStore, write: WriteLines
    ) -> None:
        super().__init__(on_change, on_close, Display())
        self.screen = PageScreen(self, store, write)

    def line(self, text: str) -> None:
        self.queue_input(partial(self.screen.on_line, text))

    def point(self, gesture: str, x: int, y: int) -> None:
        if gesture == "hover":
            self.hover(partial(self.screen.on_hover, x, y))
        else:
            self._interrupt()
            self.queue_input(partial(self.screen.on_click, x, y, gesture == "examine"))

    def button(self, name: str) -> None:
        """Queue a button's action. A step is taken as its key would be, so that the pad moves a cursor too."""
        keymap = self.screen.keymap
        if (action := keymap.actions.get(name)) and action.step and keymap.keys[name]:
            self.key(keymap.keys[name][0])
        else:
            self._interrupt()
            self.queue_input(partial(self.screen.on_button, name))

    def pick(self, index: int, label: str, chooses: bool) -> None:
        (self.queue_input if chooses else self.hover)(partial(self.screen.on_pick, index, label, chooses))

    def _interrupt(self) -> None:
        """End a long walk at once, since a finger has no Esc to do that with."""
        self.player.add_input(Interrupt(lambda: not self.screen.mode, drops_keys=False))


def completions(player: Player, text: str) -> list[str]:
    """Return the lines that a half-typed one could become: by a command's name, or else by the name of something known.

    Call it only between steps.
    """
    if " " not in text.lstrip():
        words = {*(verb.name for verb in player.vocabulary.verbs), *player.preferences.aliases}
        return sorted(word for word in words if word.startswith(fold(text.lstrip())))[:MAX_COMPLETIONS]
    names = set(_known_names(player))
    names |= {name.partition(" ")[2] for name in names} | {name.rpartition(" ")[2] for name in names}
    # A name may have several words, so the longest ending that begins one is the one to finish.
    for start in (index + 1 for index, char in enumerate(text) if char == " "):
        typed = fold(text[start:])
        if found := sorted(text[:start] + name for name in names if name and fold(name).startswith(typed)):
            return found[:MAX_COMPLETIONS]
    return []


def _known_names(player: Player) -> Iterator[str]:
    yield from (each.name for each in presence_of(player).everyone())
    if view := player.view:
        yield from (each.look.name for each in view.creatures)
        yield from (each.look.name for each in view.things if each.in_sight or view.place.safe)
        yield from (slot.ability.name for slot in view.abilities)
        yield from (item.look.name for item in overview(view).inventory.items)
