"""The front end of a remote player. It passes everything to the full screen or to line mode, and switches between them.

The full screen needs a terminal that gives keys and has room, and a player who has not asked for lines. A dialogue,
such as a change of password, suspends both until it is over.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from mud.host.frontends.line import LineFrontend
from mud.host.frontends.page import PageFrontend
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.host.input.entries import Entry, Line, TypedCommand, UrgentCommand
from mud.host.input.preferences import InputPreferences
from mud.host.player import Player
from mud.host.social.chat import ChatService
from mud.link.values import (
    ClientInput,
    CompleteLine,
    KeyPress,
    PastedText,
    RefusedInput,
    TypedLine,
    UndecodableInput,
)
from mud.link.web_messages import EndPageLogin
from mud.rules.reports import Report
from mud.server.accounts.profile import Profile, ProfileSection
from mud.server.frontend.display_choice import (
    display_for,
    remember_encoding,
    remembered_encoding,
    screen_obstacle,
    text_style,
    wants_screen,
)
from mud.server.frontend.encoding_advice import undecodable_advice
from mud.server.frontend.frames import FrameScheduler
from mud.server.frontend.gmcp import GmcpFeed
from mud.server.frontend.page_input import offer_completions, pass_to_page
from mud.server.frontend.remote_client import RemoteClient
from mud.server.frontend.screen_feed import ScreenFeed
from mud.server.tasks import guarded
from mud.sim.directives import Leave, RollCall
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.theme import Display

RUN_NOTE = "run"  # The note of where a session is: "solo", "daily", or "watch " and a player's name.
REFRESH_SECONDS = 0.1  # A window that is being dragged is drawn afresh no more often than this.


class SessionControl(Protocol):
    """What a player's commands may ask of the session that they are in."""

    def end(self, farewell: str) -> None: ...

    def release(self, reason: str) -> None: ...

    def hand_over(self, realm: int) -> None: ...

    def change_password(self) -> None: ...


class RemoteFrontend:
    """A `Frontend` over a `ClientLink`. Making one adds its player to the host. It starts suspended.

    `home` is that player, in the shared game. `player` has the input and the screen, and is another during a solo run.
    """

    def __init__(
        self,
        client: RemoteClient,
        session: SessionControl,
        host: GameHost,
        frames: FrameScheduler,
        name: str,
        profile: Profile,
        sounds_url: str,
        *,
        joins: bool = True,
    ) -> None:
        """Unless the player `joins`, their hero stays out of the shared game."""
        self.client, self.session, self.profile = client, session, profile
        self.gmcp: GmcpFeed | None = None
        self.visitors: list[Callable[[Sequence[Report]], None]] = []  # Each is called when there may be more to see.
        self.feed = ScreenFeed(client, host, frames)
        self._host, self._sounds_url = host, sounds_url
        self._home_host, self._hint_due = host, profile.is_new
        self._active: LineFrontend | ScreenFrontend | None = None
        self._screen: ScreenFrontend | None = None  # It is kept while it is not active, for the sake of its log.
        self._screen_settings: object = None  # The size, display and encoding that the screen was opened with.
        self.greeting: list[Message] = []  # To be shown on arrival, where it will be seen.
        self._early_messages: list[Message] = []  # Told before there was anywhere to show them.
        self._typed_ahead: list[Entry] = []  # In a game that has been switched from, for the next one.
        self._former_screen: ScreenFrontend | None = None  # Until the next one has taken over its log.
        self._idle_step: int | None = None  # The step at which it was last drawn with nothing left to do.
        self._suspended = True
        self._arrived = self._left = self._refresh_due = False
        self.player = host.add_player(name, profile.choices.kind, self) if joins else host.attach_player(name, self)
        self.home = self.player
        if not joins:
            self.home.elsewhere = "on the way to a run"
            host.plugin_sessions.begin(self.home)
        self.player.preferences = InputPreferences(ProfileSection(profile, "lines").load(), self._save_preferences)
        self.player.ring_bell = partial(client.send_verbatim, "\a")
        self.player.on_quit = partial(client.send, EndPageLogin())
        self.player.read_input = self._read_input
        self._recall_encoding()

    @property
    def full_screen(self) -> bool:
        return isinstance(self._active, ScreenFrontend)

    @property
    def has_left(self) -> bool:
        return self._left

    @property
    def display(self) -> Display:
        return display_for(self.client, self.profile, reader=self.player.preferences.reader)

    def choose_encoding(self, encoding: str) -> None:
        """Read and write this client in an encoding, now and whenever the player comes back with it."""
        self.client.choose_encoding(encoding)
        remember_encoding(self.client, self.profile, encoding)
        self.terminal_changed()

    def choose_mode(self) -> None:
        """Switch to the full screen or to lines, whichever suits the client and the player's choices."""
        if self._left or self._suspended or not self._arrived:
            return
        terminal, choices, preferences = self.client.terminal, self.profile.choices, self.player.preferences
        if terminal.screen_reader and choices.mode == "auto" and not preferences.reader:
            preferences.set_reader(True)
        self._set_text_style()
        if terminal.wants_gmcp != bool(self.gmcp):
            self.gmcp = GmcpFeed(self.client, self._sounds_url) if terminal.wants_gmcp else None
            self.home.on_chat = self.gmcp.chat if self.gmcp else None
        wanted, obstacle = wants_screen(terminal, self.profile, reader=preferences.reader), screen_obstacle(terminal)
        if wanted and not obstacle:
            self._use_screen()
        elif not isinstance(self._active, LineFrontend):
            self._use_lines(obstacle if wanted else None)
        if self._early_messages:
            early, self._early_messages = self._early_messages, []
            self.tell(early)
        self._idle_step = None

    def handle_input(self, typed: ClientInput) -> None:
        """Pass one line, key or paste to the active front end, which adds it to the player's queue."""
        self._idle_step, active = None, self._active
        if type(typed) is TypedLine and type(active) is LineFrontend:
            active.pager.width = self.client.terminal.width or active.pager.width
            active.type(typed.text)
        elif type(typed) is KeyPress and isinstance(active, ScreenFrontend) and typed.key != "ctrl+l":
            self.feed.answer_due = True
            active.key(typed.key)
            self.feed.request_urgently()
        else:
            self._handle_rare_input(typed)

    def switch_game(self, host: GameHost, frames: FrameScheduler, player: Player, *greeting: Message) -> None:
        """Give the input and the screen to a player of another game, or back to `home`. Typed commands go along."""
        former, former_host = self.player, self._host
        self._typed_ahead += [entry for entry in former.queue if isinstance(entry, Line | TypedCommand | UrgentCommand)]
        former.queue.clear()
        former.question, former.read_input = None, lambda: False
        if former is not self.home:
            former_host.remove_player(former, leaves=False)
        self._deactivate()
        self._host, self.player = host, player
        self.feed.host, self.feed.frames = host, frames
        self._former_screen = self._screen or self._former_screen
        self._screen, self._arrived, self._idle_step = None, False, None
        self.greeting += greeting
        player.preferences, player.ring_bell = self.home.preferences, self.home.ring_bell
        player.on_act = self.home.on_act
        player.read_input, player.on_quit = self._read_input, self.home.on_quit

    # What the session calls.

    def input_arrived(self) -> None:
        """Have the input handled. Keys wait for the tick that would show them anyway: together they cost far less."""
        if self.feed.screen and self.feed.frames.ticking:
            self._host.scheduler.enqueue(self.player)
            self.feed.request_urgently()
        else:
            self._host.update_player(self.player, redraw=False)

    def suspend(self) -> None:
        """Leave the client, and its input, to a dialogue."""
        self._suspended = True
        self._deactivate()

    def resume(self) -> None:
        """Take the client back from a dialogue. Call it only between steps."""
        self._suspended = False
        self._refresh()

    def leave(self, *, lingers: bool) -> None:
        """Take the player out of the game. A hero who `lingers` stays a few seconds in a live fight."""
        self._left = True
        self._deactivate()
        self.client.show(self._early_messages)
        if self.player is not self.home:
            self._host.remove_player(self.player, leaves=False)
        host, home = self._home_host, self.home
        has_hero = host.players.get(home.key) is home and not home.elsewhere
        host.remove_player(home, leaves=lingers and has_hero)
        if has_hero and not lingers:
            host.order(home.key, Leave())
        elif not has_hero:
            host.order("", RollCall())

    def terminal_changed(self) -> None:
        self._set_text_style()
        self._schedule_refresh()

    # What the host calls.

    def tell(self, messages: Sequence[Message]) -> None:
        if self._active:
            self._active.tell(messages)
        elif self._arrived:
            self.client.show(messages)
            if self._screen and not self.client.terminal.page:  # It is about to cover those lines again.
                self._screen.tell(messages)
        else:
            self._early_messages += messages

    def witness(self, reports: Sequence[Report]) -> None:
        self._idle_step = None
        if self._active:
            self._active.witness(reports)
        if self.gmcp:
            self.gmcp.witness(reports)
        for visitor in self.visitors:
            visitor(reports)

    def show(self, menu: ShowMenu) -> None:
        if self._host.scheduler.suspended:
            self._host.when_committed(partial(self.show, menu))
        elif self._active:
            self._active.show(menu)

    def draw(self) -> None:
        # If the step is the same, only talk has come since, and a crowd makes a lot of that.
        if (steps := self._host.sim.steps) == self._idle_step:
            return
        if self._host.scheduler.suspended:  # The shared game has called, while a solo run is saving a step.
            self._host.when_committed(self.draw)
            return
        if not self._arrived:
            self._check_arrival()
            return
        if active := self._active:
            active.draw()
            is_idle = active.was_idle if type(active) is LineFrontend else self.player.idle
            self._idle_step = steps if is_idle else None
            if self.gmcp and (view := self.player.view):
                self.gmcp.update(view)
            for visitor in self.visitors:
                visitor(())
            if self.client.terminal.page:
                chosen = self._home_host.service(ChatService).preferences(self.home)
                run = self.client.claim.notes.get(RUN_NOTE, "")
                hosts_runs = self.home.vocabulary.get("solo") is not None
                self.feed.page.update({"allows_visitors": chosen.allows_visitors, "run": run, "hosts_runs": hosts_runs})

    def close(self, farewell: str) -> None:
        self.session.end(farewell)

    def _check_arrival(self) -> None:
        """Start the game once the hero is in it, or end the session if the hero can't come in."""
        player = self.player
        if player.held or player.elsewhere:
            return
        if player.view:
            self._arrived = True
            self._host.when_committed(partial(guarded, self.client, self._host, self._refresh))
        elif player.paused:
            self.close("No one can come in until the game can be saved. Please try again later.")
        elif not player.order_pending and player.viewed_key not in self._host.sim.roster.present:
            self.close("Your hero could not be brought into the game. Please tell the host.")

    def _handle_rare_input(self, typed: ClientInput) -> None:
        match typed, self._active:
            case RefusedInput(reason), _:
                self._refuse(reason)
            case UndecodableInput(), _:
                self._refuse(undecodable_advice(self.client.encoding))
            case PastedText(text), ScreenFrontend() as screen:
                screen.paste(text)
            case KeyPress("ctrl+l"), ScreenFrontend():
                self._screen_settings = None
                self._schedule_refresh()
            case CompleteLine(text), _:
                self.client.send(offer_completions(self.player, text))
            case _, PageFrontend() as page:
                pass_to_page(page, typed)
                self.feed.request_urgently()

    def _refuse(self, reason: str) -> None:
        self.tell([Message(reason, "warning")])
        if isinstance(self._active, LineFrontend):
            self._active.prompt_again()
        self._host.update_player(self.player)

    def _recall_encoding(self) -> None:
        if (encoding := remembered_encoding(self.client, self.profile)) and encoding != self.client.encoding:
            self.client.choose_encoding(encoding)
            self.tell([Message(f'Your encoding is {encoding}. To change it, type "encoding".', "faint")])

    def _read_input(self) -> bool:
        if not self._active:
            return False
        if not self.client.input_is_here:
            if not self.feed.answer_due:
                self.client.ask_for_input()
            return False
        for typed in self.client.read():
            self.handle_input(typed)
        return True

    def _save_preferences(self, preferences: dict[str, object]) -> None:
        ProfileSection(self.profile, "lines").save(preferences)
        self._schedule_refresh()

    def _set_text_style(self) -> None:
        display, reader = self.display, self.player.preferences.reader
        self.client.set_style(text_style(self.client, display.colours, self.profile.choices.utf8, reader=reader))

    def _schedule_refresh(self) -> None:
        if not self._refresh_due:
            self._refresh_due = True
            refresh = partial(guarded, self.client, self._host, self._run_scheduled_refresh)
            asyncio.get_running_loop().call_later(REFRESH_SECONDS, self._host.when_committed, refresh)

    def _run_scheduled_refresh(self) -> None:
        self._refresh_due = False
        self._refresh()

    def _refresh(self) -> None:
        """Choose the mode again, draw in it, and go on with any input that was waiting for it."""
        self.choose_mode()
        if not self.full_screen:
            self._greet()
        self.draw()
        self._greet()  # The screen's log is short, so there it must follow the description of the place.
        while self._active and self._typed_ahead:
            self.player.queue.add(self._typed_ahead.pop(0))
        self.player.input_arrived()

    def _greet(self) -> None:
        if self._active and self.greeting:
            self.tell(self.greeting)
            self.greeting = []

    def _deactivate(self) -> None:
        self._active = self._screen_settings = None
        self.feed.close()

    def _use_lines(self, reason: str | None) -> None:
        self._deactivate()
        self.client.expect_lines(hidden=False)
        self._active = LineFrontend(self.client.show, self.client.prompt, self.close)
        self._active.player = self.player
        if reason:
            self.tell([Message(reason, "warning")])

    def _use_screen(self) -> None:
        size, display, page = self.client.terminal.size, self.display, self.client.terminal.page
        if not self._screen:
            preferences = ProfileSection(self.profile, "screen")
            if page:
                self._screen = PageFrontend(self.feed.request, self.close, preferences, self.client.show)
            else:
                self._screen = ScreenFrontend(self.feed.request, self.close, display, preferences)
            if self._former_screen:
                new, former = self._screen.screen, self._former_screen.screen
                new.log, new.line_history = former.log, former.line_history
                new.log.mark_read()
            self._screen.player, self._former_screen = self.player, None
            if page and not self._screen.screen.hints.seen and (view := self.player.view):
                # Someone who has come by a link may never have seen a map of letters.
                legend = f"You are the white {view.kind.glyph} on the map."
                self.greeting.append(Message(legend, "good"))
            if self._hint_due and display.colours == "256":  # Telnet has no way to say that it has more.
                self._hint_due = False
                hint = "If your terminal has true colour, press Enter and type: display true"
                self._early_messages.append(Message(hint, "faint"))
        if self._screen_settings != (settings := (size, display, self.client.encoding, page)):
            self._active, self._screen_settings = self._screen, settings
            self.feed.open(self._screen, display)
            if page and isinstance(self._screen, PageFrontend):
                self._screen.screen.page = page
            self._screen.resize(*size, display)


def frontend_of(player: Player) -> RemoteFrontend:
    assert isinstance(player.frontend, RemoteFrontend)
    return player.frontend
