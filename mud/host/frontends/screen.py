"""The full-screen Face. It has no I/O: key names and a size go in, and a Canvas comes out.

A key is named as Textual names it ("up", "shift+left", "ctrl+f"), and a printable one is its own character.
"""

from collections import deque
from collections.abc import Callable, Sequence

from mud.core.text import clean
from mud.host.player import MAX_QUEUED, Player
from mud.rules.activities.caution import health_fell_low
from mud.rules.combat.hurtbox import Hurt
from mud.rules.reports import Report
from mud.rules.turns import Stop
from mud.view.display.canvas import Canvas
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.theme import Display
from mud.view.screen.modes.prompts import MAX_TYPED, CommandLine
from mud.view.screen.preferences import PreferenceStore
from mud.view.screen.screen import Screen
from mud.view.view import View

FRAME_SECONDS = 0.04  # Between frames, while `animating`.
MAX_AHEAD = 25 * MAX_QUEUED  # Keys typed ahead. A pasted line must fit.

ScreenInput = Callable[[View], None]


class ScreenFrontend:
    def __init__(
        self,
        on_change: Callable[[], None],
        on_close: Callable[[str], None],
        display: Display,
        shelf: PreferenceStore | None = None,
        frames_menus: bool = True,
    ) -> None:
        """`on_change` says that `frame` would now give something new."""
        self.screen = Screen(self, display, shelf, frames_menus)
        self.player: Player  # Set by whoever seats it.
        self._on_change, self._on_close = on_change, on_close
        self._ahead: deque[ScreenInput] = deque()
        self._taking = False

    @property
    def animating(self) -> bool:
        return self.screen.animation.running

    def key(self, key: str) -> None:
        action = self.screen.keymap.action_for(key)
        if action and action.name == "quit" and not self.screen.mode and self.player.paused:
            self.player.quit()
            return
        self.player.host.when_committed(lambda: self._interrupt(key))
        self.queue_input(lambda view: self.screen.on_key(key, view))

    def paste(self, text: str) -> None:
        """Pasted text goes to the command line, and is never taken for keys."""

        def insert(view: View) -> None:
            if not isinstance(self.screen.mode, CommandLine):
                self.screen.open(CommandLine(self.screen), view)
            for char in clean(text[:MAX_TYPED]):
                self.screen.on_key(char, view)

        self.queue_input(insert)

    def hover(self, gesture: ScreenInput) -> None:
        """Takes input that only moves a highlight, and so need not wait its turn."""

        def look() -> None:
            if view := self.player.view:
                gesture(view)
                self._on_change()

        self.player.host.when_committed(look)

    def queue_input(self, gesture: ScreenInput) -> None:
        """Takes any input, to be dealt with in its turn."""
        self.player.host.when_committed(lambda: self._take(gesture))

    def resize(self, width: int, height: int, display: Display | None = None) -> None:
        self.screen.display = display or self.screen.display
        self.screen.resize(width, height)
        self._on_change()

    def frame(self, now: float | None = None) -> Canvas:
        """Call it only in `on_change` or through `table.soon`. The Canvas is reused, so copy what you would keep."""
        view = self.player.view
        return self.screen.paint(view, now) if view else self.screen.canvas

    def press(self, meaning: Callable[[View], object]) -> None:
        self.player.press(meaning)

    def type(self, line: str) -> None:
        self.player.type(line)

    def meaning_of(self, line: str, view: View) -> object:
        word, _, rest = line.partition(" ")
        outcome = self.player.vocabulary.find(word).run(view, rest)
        return [Message(text) for text in outcome.splitlines()] if isinstance(outcome, str) else outcome

    def tell(self, messages: Sequence[Message]) -> None:
        self.screen.add_messages(messages)
        self._on_change()

    def witness(self, reports: Sequence[Report]) -> None:
        if view := self.player.view:
            self.screen.add_reports(reports, view)
            lost = sum(r.deed.amount for r in reports if isinstance(r.deed, Hurt) and r.deed.target == view.hero)
            if lost and (view.over or health_fell_low(view.health, lost)):
                self._ahead.clear()

    def show(self, menu: ShowMenu) -> None:
        if view := self.player.view:
            self.screen.open(menu, view)

    def draw(self) -> None:
        if view := self.player.view:
            self.screen.refresh(view)
        self._catch_up()
        self._on_change()

    def close(self, farewell: str) -> None:
        self._ahead.clear()
        self._on_close(farewell)

    def _interrupt(self, key: str) -> None:
        """Esc or a step ends a long walk, or the watching of another, at once."""
        view, action = self.player.view, self.screen.keymap.action_for(key)
        stops = key == "escape" or (action and action.step and not self._ahead)
        busy = view and (view.occupied or self.player.viewed_key != self.player.key)
        if stops and busy and not self.screen.mode and not self.player.order_pending:
            self._ahead.clear()
            self.player.press(lambda view: Stop())

    def _take(self, gesture: ScreenInput) -> None:
        if len(self._ahead) < MAX_AHEAD:
            self._ahead.append(gesture)
        self._catch_up()
        self._on_change()

    def _catch_up(self) -> None:
        """Alone and in turns, a key waits for the one before it, so it means the same however fast it was typed."""
        if self._taking:
            return
        self._taking = True
        try:
            while self._ahead and (view := self.player.view):
                if not (self.player.idle or view.place.live or view.place.shared or self.player.paused):
                    break
                self._ahead.popleft()(view)
        finally:
            self._taking = False
