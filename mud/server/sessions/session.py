"""The ClientSession, which decides whether a client's input goes to a dialogue or to the game."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial

from mud.core.errors import MudError, Unreachable
from mud.core.text import fold
from mud.host.plugins.account_data import AccountData
from mud.host.social.chat import ChatPreferences
from mud.link.control_messages import DIRECTORY
from mud.link.session_messages import ShowOutage
from mud.rules.movement.travel import describe_place
from mud.server.cluster.placement import HeroAway
from mud.server.frontend import arrival
from mud.server.frontend.arrival import Arrival
from mud.server.frontend.display_choice import text_style
from mud.server.frontend.remote import RUN_NOTE, RemoteFrontend
from mud.server.frontend.remote_client import RemoteClient
from mud.server.sessions.login import Login, LoginDialogue, change_password
from mud.server.sessions.prompter import Prompter
from mud.server.sessions.services import SessionServices
from mud.server.tasks import between_steps, guarded, public_message
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from mud.view.messages import Message

log = logging.getLogger(__name__)

IDENTIFY_SECONDS = 1  # From the start, for a client to say what it is.
LINGER_SECONDS = 5  # After the end of input, for what was sent to be carried out.
AWAY = "The world is away for a moment. Stay connected, and you will carry on."
_POLL_SECONDS = 0.02
_RETRY_SECONDS = 0.25


class ClientSession:
    """One person's visit to this realm, from the banner or a handing over, to the goodbye."""

    def __init__(self, client: RemoteClient, services: SessionServices, on_end: Callable[[], object]) -> None:
        self.client, client.end_session = client, self.end
        self.frontend: RemoteFrontend | None = None  # There is one from the end of the login.
        self._services, self._on_end = services, on_end
        self._began = time.monotonic()
        self._ended = False
        self._dialogue: asyncio.Task[None] | None = None  # While there is one, it has the input.
        self._prompter: Prompter | None = None
        self.terminal_changed()
        self._start_dialogue(self._log_in)

    def input_arrived(self) -> None:
        if self._prompter:
            self._prompter.input_arrived()
        elif self.frontend:
            self.frontend.input_arrived()

    def input_ended(self) -> None:
        self._services.tasks.start(self._end_when_idle())

    def terminal_changed(self) -> None:
        if self.frontend:
            self.frontend.terminal_changed()
        else:
            self.client.set_style(text_style(self.client, "none", None, reader=False))

    def output_drained(self) -> None:
        if self.frontend:
            self.frontend.feed.request()

    def end(self, farewell: str) -> None:
        """Take the player out of the game, say `farewell` unless it is empty, and close the client."""
        if self._finish(farewell or "The link was closed.", lingers=True):
            self.client.close(farewell)

    def release(self, reason: str) -> None:
        """Take the player out at once, even from a fight, because the session goes on elsewhere or later."""
        self._finish(reason, lingers=False)

    def hand_over(self, realm: int) -> None:
        """Have the session go on in another realm, on the same connection."""
        self.client.hand_over(realm)
        self.release(f"They go on in realm {realm}.")

    def change_password(self) -> None:
        """Put the game aside for the dialogue that changes the password."""
        if self.frontend and not self._dialogue:
            self.frontend.suspend()
            self._start_dialogue(partial(change_password, self._services, self.frontend))

    def _finish(self, reason: str, *, lingers: bool) -> bool:
        if self._ended:
            return False
        self._ended = True
        self._on_end()
        if self._dialogue:
            self._dialogue.cancel()
        if self.frontend:
            log.info("%s left. %s", self.frontend.player.name, reason)
            self._services.talk.player_left(self.frontend.home)
            self.frontend.leave(lingers=lingers)
        return True

    def _start_dialogue(self, dialogue: Callable[[Prompter], Coroutine[None, None, None]]) -> None:
        self._prompter = Prompter(self.client)
        self._dialogue = self._services.tasks.start(dialogue(self._prompter))
        self._dialogue.add_done_callback(self._dialogue_finished)

    def _dialogue_finished(self, dialogue: asyncio.Task[None]) -> None:
        self._dialogue = self._prompter = None
        if not dialogue.cancelled() and (error := dialogue.exception()):
            self.end(public_message(error) if isinstance(error, MudError) else INTERNAL_ERROR_MESSAGE)
        elif self.frontend and not self._ended:
            host = self._services.host
            host.when_committed(partial(guarded, self.client, host, self.frontend.resume))

    async def _log_in(self, prompter: Prompter) -> None:
        """Find out whose session this is, and bring them in. While the directory is away, wait for it."""
        client, told = self.client, ""
        if client.opening == "resumed" and not client.claim.account:
            prompter.say("The world is back. Please start again from your name.")
        while True:
            try:
                await self._try_to_log_in(prompter)
                return
            except Unreachable as error:
                if (reason := str(error) if isinstance(error, HeroAway) else AWAY) != told:
                    client.send(ShowOutage(told := reason))
                await asyncio.sleep(_RETRY_SECONDS)

    async def _try_to_log_in(self, prompter: Prompter) -> None:
        services, client = self._services, self.client
        seconds = services.settings.limits.login_seconds
        try:
            async with asyncio.timeout(seconds), AsyncExitStack() as locks:
                if not (login := await LoginDialogue(services, prompter).run(client.claim.account)):
                    self.end("Goodbye.")
                    return
                patience = 0 if client.opening == "handed over" else IDENTIFY_SECONDS
                while not client.terminal.identified and time.monotonic() < self._began + patience:
                    await asyncio.sleep(_POLL_SECONDS)
                login = login.with_notes(client.claim.notes)
                client.remember(login.name, **login.notes())
                realm, has_hero = DIRECTORY, RUN_NOTE not in client.claim.notes
                if has_hero:
                    realm = await services.cluster.placement.realm_of(login.name, is_new=login.profile.is_new)
                if realm != services.peers.number:
                    services.runs.end_earlier_session(login.name)
                    await services.chat.wait_until_saved()  # The other realm will read the profile.
                    self.hand_over(realm)
                    return
                chat_preferences = await services.chat.load_preferences(login.name)
                account_data = await services.account_data.load(login.name)
                unread = await services.post.describe_unread(login.name, chat_preferences.ignored)
                if has_hero:
                    await locks.enter_async_context(services.cluster.mover.keeping(fold(login.name)))
                await services.accounts.check_usable(login.name)
                await between_steps(services.host)
                self._enter_game(login, chat_preferences, account_data, unread)
        except TimeoutError:
            client.drop(f"You did not log in within {seconds:g} seconds. Goodbye.")

    def _enter_game(
        self, login: Login, chat_preferences: ChatPreferences, account_data: AccountData, unread: list[Message]
    ) -> None:
        services, client = self._services, self.client
        if ban := services.moderation.find("bans", login.name):
            self.end(f"You are banned {ban}.")
            return
        if client.opening == "resumed" and fold(login.name) in services.host.players:
            self.end("You have logged in from somewhere else.")
            return
        moved = Arrival.from_notes(client.claim.notes)
        client.remember(**dict.fromkeys([*login.notes(), arrival.NOTE], ""))
        program = client.terminal.name or "?"
        how = "came back" if client.opening == "resumed" else "moved in" if moved else "logged in"
        log.info("%s %s from %s by %s (%s)", login.name, how, client.address, client.protocol, program)
        if login.encoding:  # It replaces the remembered one, which is then not announced.
            login.profile.choose(encoding="")
        was_playing = moved or client.opening == "resumed" or fold(login.name) in services.host.players
        still_there = services.host.sim.find_hero(fold(login.name))
        self.frontend = RemoteFrontend(
            client,
            self,
            services.host,
            services.frames,
            login.name,
            login.profile,
            services.settings.sounds_url,
            joins=RUN_NOTE not in client.claim.notes,
        )
        services.host.plugin_sessions.set_data(self.frontend.player, account_data)
        services.chat.set_preferences(self.frontend.player, chat_preferences)
        services.talk.player_came(self.frontend.player, is_login=not was_playing)
        if login.encoding:
            self.frontend.choose_encoding(login.encoding)
        if login.wants_reader:
            self.frontend.player.preferences.set_reader(True)
        if client.opening == "resumed":
            self.frontend.tell([Message("The world is back, and you are where you were.", "good")])
        elif moved:
            moved.greet(self.frontend.player)
        else:
            self.frontend.greeting = unread
            if still_there:  # A hero that never left has no arrival to tell of.
                self.frontend.tell([Message(f"You are in {describe_place(still_there[0].place)}.")])
        services.runs.take_up(self.frontend)

    async def _end_when_idle(self) -> None:
        deadline = time.monotonic() + LINGER_SECONDS
        while not self._ended and self._has_work() and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        self.end("")

    def _has_work(self) -> bool:
        """Return whether some of the client's input has yet to have its effect."""
        if self.client.has_input:
            return True
        if self._prompter:
            return not self._prompter.awaits_answer
        return self.frontend is not None and not self.frontend.player.idle
