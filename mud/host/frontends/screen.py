"""The full-screen front end. It has no I/O: key names and a size go in, and a Canvas comes out.

A key is named as Textual names it ("up", "shift+left", "ctrl+f"), and a printable one is its own character.
"""

from collections.abc import Callable, Sequence
from functools import partial

from mud.core.text import clean
from mud.host.input.entries import Hover, Intent, Interrupt, Key, ScreenInput
from mud.host.input.queue import MAX_KEYS_AHEAD
from mud.host.player import Player, health_lost
from mud.rules.activities.caution import health_fell_low
from mud.rules.reports import Report
from mud.view.display.canvas import Canvas
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.theme import Display
from mud.view.screen.modes.prompts import MAX_TYPED, CommandLine
from mud.view.screen.preferences import PreferenceStore
from mud.view.screen.screen import Screen
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

FRAME_SECONDS = 0.04  # Between frames, while `animating`.


class ScreenFrontend:
    """The link between a Screen and a Player. It is the player's `Frontend`, and the screen's `InputSink`."""

    def __init__(
        self,
        on_change: Callable[[], None],
        on_close: Callable[[str], None],
        display: Display,
        preference_store: PreferenceStore | None = None,
        frames_menus: bool = True,
    ) -> None:
        """Make the screen. `on_change` is called whenever `frame` would give something new."""
        self.screen = Screen(self, display, preference_store, frames_menus)
        self.player: Player  # Set by whoever adds it to a host.
        self._on_change, self._on_close = on_change, on_close

    # What a terminal calls.

    @property
    def animating(self) -> bool:
        return self.screen.animation.running

    def key(self, key: str) -> None:
        """Queue a key. Esc or a step also ends a long walk, or the watching of another player, at once."""
        action = self.screen.keymap.action_for(key)
        if action and action.name == "quit" and not self.screen.mode and self.player.paused:
            self.player.quit()
            return
        if key == "escape" or (action and action.step):
            self.player.add_input(Interrupt(lambda: not self.screen.mode, drops_keys=key == "escape"))
        self.queue_input(partial(self.screen.on_key, key))

    def paste(self, text: str) -> None:
        """Queue pasted text. It goes to the command line, and is never taken for keys."""

        def insert(view: View) -> None:
            if not isinstance(self.screen.mode, CommandLine):
                self.screen.open(CommandLine(self.screen), view)
            for char in clean(text[:MAX_TYPED]):
                self.screen.on_key(char, view)

        self.queue_input(insert)

    def hover(self, gesture: ScreenInput) -> None:
        """Queue input that only moves a highlight, and so need not wait its turn."""
        self.player.add_input(Hover(partial(self._apply, gesture)))

    def queue_input(self, gesture: ScreenInput) -> None:
        """Queue any input for the screen, such as a click."""
        if len(self.player.queue) < MAX_KEYS_AHEAD:
            self.player.add_input(Key(partial(self._apply, gesture)))

    def resize(self, width: int, height: int, display: Display | None = None) -> None:
        self.screen.display = display or self.screen.display
        self.screen.resize(width, height)
        self._on_change()

    def frame(self, now: float | None = None) -> Canvas:
        """Paint the screen. The Canvas is reused, so copy what you would keep.

        Call it only between steps: in `on_change`, or through the host's `when_committed`.
        """
        view = self.player.view
        return self.screen.paint(view, now) if view else self.screen.paint_log()

    # What the screen calls.

    def press(self, meaning: Intent) -> None:
        self.player.press(meaning)

    def type(self, line: str) -> None:
        self.player.type(line)

    def meaning_of(self, line: str, view: View) -> VerbResult:
        word, _, rest = line.partition(" ")
        verb = self.player.vocabulary.find(word)
        assert isinstance(verb, Verb), "a key that stands for a host command must type it"
        result = verb.run(view, rest)
        return [Message(text) for text in result.splitlines()] if isinstance(result, str) else result

    # What the host calls.

    def tell(self, messages: Sequence[Message]) -> None:
        self.screen.add_messages(messages)
        self._on_change()

    def witness(self, reports: Sequence[Report]) -> None:
        if view := self.player.view:
            self.screen.add_reports(reports, view)
            lost = health_lost(reports)
            if lost and (view.over or health_fell_low(view.health, lost)):
                self.player.queue.drop_keys()  # They were typed without knowing of the danger.

    def show(self, menu: ShowMenu) -> None:
        if view := self.player.view:
            self.screen.open(menu, view)

    def draw(self) -> None:
        if view := self.player.view:
            self.screen.refresh(view)
        self._on_change()

    def close(self, farewell: str) -> None:
        self.player.queue.drop_keys()
        self._on_close(farewell)

    def _apply(self, gesture: ScreenInput, view: View) -> None:
        gesture(view)
        self._on_change()
