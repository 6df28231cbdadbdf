"""The Face of a player on a link. It passes everything on to the full screen or to line mode, and changes between them.

The full screen needs a terminal that gives keys and has room, and a player who has not asked for lines. A dialogue,
such as a change of password, puts both aside until it is over.
"""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from mud.gateway.terminal import painter
from mud.gateway.terminal.detection import MIN_SIZE
from mud.gateway.terminal.keys import PASTE, PASTED
from mud.host.frontends.line import LineFrontend
from mud.host.frontends.screen import ScreenFrontend
from mud.host.input.preferences import InputPreferences
from mud.host.input.queue import MAX_LINE
from mud.host.player import Player
from mud.host.social.chat import ChatPreferences
from mud.rules.reports import Report
from mud.server import gmcp
from mud.server.profile import Profile, ProfileSection
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.theme import ColourDepth, Display

if TYPE_CHECKING:
    from mud.server.session import ClientSession

FIT_SECONDS = 0.1  # A window that is being dragged is drawn afresh no more often than this.
FRAME_SECONDS = 0.04  # Of an animation, while no zone ticks.


class RemoteFrontend:
    def __init__(
        self, session: "ClientSession", name: str, profile: Profile, chat_preferences: ChatPreferences
    ) -> None:
        self.session, self.link, self.profile = session, session.link, profile
        self.feed: gmcp.GmcpFeed | None = None
        self.ready = False  # The hero has arrived, so input may be read.
        self._server = server = session.server
        self._inner: LineFrontend | ScreenFrontend | None = None
        self._screen: ScreenFrontend | None = None  # Kept while put aside, with its log.
        self._painter: painter.Painter | None = None
        self._fitted: object = None  # What the painter was made for.
        self._early: list[Message] = []
        self._settled_at: int | None = None  # The step at which it was drawn with nothing left to do.
        self._pasting: str | None = None
        self._fit_due = self._left = False
        self.player = server.host.add_player(name, profile.choices.kind, self)
        self.player.preferences = InputPreferences(ProfileSection(profile, "lines").load(), self._keep_habits)
        self.player.ring_bell = partial(self.link.write, b"\a")
        server.chat.set_preferences(self.player, chat_preferences)

    @property
    def full_screen(self) -> bool:
        return self._painter is not None

    @property
    def ink(self) -> tuple[ColourDepth, bool]:
        """How many colours to use, and whether UTF-8."""
        choices, terminal = self.profile.choices, self.link.terminal
        colours = choices.colours or ("none" if self.player.preferences.reader else terminal.colours)
        return colours, terminal.utf8 if choices.utf8 is None else choices.utf8

    def obstacle(self) -> str | None:
        """Why this link cannot show the full screen."""
        terminal = self.link.terminal
        if not self.link.gives_keys:
            return "Your client sends only whole lines, so it cannot play in full screen."
        if not terminal.has_room:
            return "The full screen needs a window of {}x{}, and yours is {}x{}.".format(*MIN_SIZE, *terminal.size)
        return None

    def fit_soon(self) -> None:
        if not self._fit_due:
            self._fit_due = True
            asyncio.get_running_loop().call_later(FIT_SECONDS, self.player.host.when_committed, self._fit_now)

    def fit(self) -> None:
        self.choose()
        self.draw()

    def choose(self) -> None:
        """Takes whichever face suits now."""
        if self._left or not self.ready or self.session.talking:
            return
        terminal, choices, preferences = self.link.terminal, self.profile.choices, self.player.preferences
        if terminal.screen_reader and choices.mode == "auto" and not preferences.reader:
            preferences.set_reader(True)
        self.session.restyle()
        if self.link.wants_gmcp != bool(self.feed):
            self.feed = gmcp.GmcpFeed(self.link) if self.link.wants_gmcp else None
        drawable = terminal.is_terminal or (choices.mode == "screen" and terminal.name == choices.screen_client)
        wanted = drawable and choices.mode != "lines" and not preferences.reader
        if wanted and not self.obstacle():
            self._use_screen()
        elif not isinstance(self._inner, LineFrontend):
            self._use_lines(self.obstacle() if wanted else None)
        if self._early:
            early, self._early = self._early, []
            self.tell(early)
        self._settled_at = None

    def put_aside(self) -> None:
        self._inner = None
        if self._painter:
            self._painter = self._fitted = None
            self.link.write(painter.LEAVE)

    def leave(self) -> None:
        self._left = True
        self.put_aside()
        self.session.show(self._early)
        self.player.host.remove_player(self.player)

    def type(self, line: str) -> None:
        self._settled_at = None
        if isinstance(self._inner, LineFrontend):
            self._inner.type(line)

    def press(self, key: str) -> None:
        self._settled_at = None
        if not isinstance(self._inner, ScreenFrontend):
            return
        if key == PASTE:
            self._pasting = ""
        elif self._pasting is not None and key not in (PASTED, "escape"):
            self._pasting = (self._pasting + (key if len(key) == 1 else " "))[:MAX_LINE]
        elif self._pasting is not None:
            self._inner.paste(self._pasting)
            self._pasting = None
        elif key == "ctrl+l":
            self._fitted = None
            self.fit_soon()
        else:
            self._inner.key(key)
            self._server.frames.answer(self)

    def ask_for_frame(self) -> None:
        if self._painter:
            self._server.frames.request(self)

    def paint(self) -> None:
        self.link.guarded(self._paint)

    def tell(self, messages: Sequence[Message]) -> None:
        if self._inner:
            self._inner.tell(messages)
        elif self.ready:
            self.session.show(messages)
            if self._screen:  # It is about to cover those lines again.
                self._screen.tell(messages)
        else:
            self._early += messages

    def witness(self, reports: Sequence[Report]) -> None:
        self._settled_at = None
        if self._inner:
            self._inner.witness(reports)
        if self.feed:
            self.feed.witness(reports)

    def show(self, menu: ShowMenu) -> None:
        if self._inner:
            self._inner.show(menu)

    def draw(self) -> None:
        steps = self._server.host.sim.steps
        if self._inner and steps == self._settled_at:
            return  # Only talk has come since, which a crowd makes a lot of.
        if self._inner:
            self._inner.draw()
            self._settled_at = steps if self.player.idle else None
            if self.feed and (view := self.player.view):
                self.feed.update(view)
        elif not self.ready and self.player.view:
            self.ready = True
            self.player.host.when_committed(self.session.resume)
        elif not self.ready and self.player.paused:
            self.close("No one can come in until the game can be saved. Please try again later.")
        elif not (self.ready or self.player.order_pending or self.player.key in self.player.host.sim.roster.present):
            self.close("Your hero could not be brought into the game. Please tell the host.")

    def close(self, farewell: str) -> None:
        self.session.end(farewell)

    def _keep_habits(self, preferences: dict[str, object]) -> None:
        ProfileSection(self.profile, "lines").save(preferences)
        self.fit_soon()

    def _fit_now(self) -> None:
        self._fit_due = False
        self.link.guarded(self.fit)

    def _use_lines(self, why: str | None) -> None:
        self.put_aside()
        self.link.set_input(keys=False, hidden=False)
        self._inner = LineFrontend(self.session.show, self.session.prompt, self.close)
        self._inner.player = self.player
        if why:
            self.tell([Message(why, "warning")])

    def _use_screen(self) -> None:
        size, ink = self.link.terminal.size, self.ink
        if not self._screen:
            self._screen = ScreenFrontend(
                self.ask_for_frame, self.close, Display(*ink), ProfileSection(self.profile, "screen")
            )
            self._screen.player = self.player
            if self.profile.is_new and ink[0] == "256":  # Telnet has no way to say that it has more.
                self._early.append(
                    Message("If your terminal has true colour, press Enter and type: display true", "faint")
                )
        if not self._painter:
            self.link.set_input(keys=True, hidden=False)
            self.session.end_line()
            self.link.write(painter.ENTER)
        if self._fitted != (size, ink):
            self._inner, self._painter, self._fitted = self._screen, painter.Painter(*ink), (size, ink)
            self._screen.resize(*size, Display(*ink))

    def _paint(self) -> None:
        easel = self._server.frames
        if not (self._screen and self._painter):
            return
        if self.link.congested:  # It asks again when it has drained.
            easel.skipped += 1
            return
        if data := self._painter.paint(self._screen.frame(time.monotonic())):
            easel.painted += 1
            self.link.write(data)
        if self._screen.animating:
            easel.request(self, FRAME_SECONDS)


def frontend_of(player: Player) -> RemoteFrontend:
    assert isinstance(player.frontend, RemoteFrontend)
    return player.frontend
