"""The ClientSession, which decides whether a client's input goes to a dialogue or to the game."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from functools import partial

from mud.core.errors import MudError
from mud.link.interfaces import ClientLink
from mud.server.frontend.remote import RemoteFrontend, text_style
from mud.server.sessions.login import LoginDialogue, change_password
from mud.server.sessions.prompter import Prompter
from mud.server.sessions.services import SessionServices
from mud.server.tasks import between_steps, guarded, public_message
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE

log = logging.getLogger(__name__)

IDENTIFY_SECONDS = 1  # From the start, for a client to say what it is.
LINGER_SECONDS = 5  # After the end of input, for what was sent to be carried out.
_POLL_SECONDS = 0.02


class ClientSession:
    """One person's visit, from the banner to the goodbye. It is the `SessionLink` that the gateway calls."""

    def __init__(
        self,
        client: ClientLink,
        services: SessionServices,
        account: str | None,
        on_end: Callable[["ClientSession"], None],
    ) -> None:
        """`account` is the name of an account whose password the client has already given."""
        self.client = client
        self.frontend: RemoteFrontend | None = None  # There is one from the end of the login.
        self._services, self._on_end = services, on_end
        self._began = time.monotonic()
        self._ended = False
        self._dialogue: asyncio.Task[None] | None = None  # While there is one, it has the input.
        self._prompter: Prompter | None = None
        self.terminal_changed()
        self._start_dialogue(partial(self._log_in, account))

    def input_arrived(self) -> None:
        if self._prompter:
            self._prompter.input_arrived()
        elif self.frontend:
            self.frontend.player.input_arrived()

    def input_ended(self) -> None:
        self._services.tasks.start(self._end_when_idle())

    def terminal_changed(self) -> None:
        if self.frontend:
            self.frontend.terminal_changed()
        else:
            self.client.set_style(text_style(self.client, "none", None, reader=False))

    def output_drained(self) -> None:
        if self.frontend:
            self.frontend.request_frame()

    def end(self, farewell: str) -> None:
        if self._ended:
            return
        self._ended = True
        self._on_end(self)
        if self._dialogue:
            self._dialogue.cancel()
        if self.frontend:
            log.info("%s left. %s", self.frontend.player.name, farewell or "The link was closed.")
            self.frontend.leave()
        self.client.close(farewell)

    def change_password(self) -> None:
        """Put the game aside for the dialogue that changes the password."""
        if self.frontend and not self._dialogue:
            self.frontend.suspend()
            self._start_dialogue(partial(change_password, self._services, self.frontend))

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

    async def _log_in(self, account: str | None, prompter: Prompter) -> None:
        services, client = self._services, self.client
        seconds = services.settings.limits.login_seconds
        try:
            async with asyncio.timeout(seconds):
                if not (login := await LoginDialogue(services, prompter).run(account)):
                    self.end("Goodbye.")
                    return
                while not client.terminal.identified and time.monotonic() < self._began + IDENTIFY_SECONDS:
                    await asyncio.sleep(_POLL_SECONDS)
                chat_preferences = await services.chat.load_preferences(login.name)
                account_data = await services.account_data.load(login.name)
                await between_steps(services.host)
        except TimeoutError:
            client.drop(f"You did not log in within {seconds:g} seconds. Goodbye.")
            return
        program = client.terminal.name or "?"
        log.info("%s logged in from %s by %s (%s)", login.name, client.address, client.protocol, program)
        if login.encoding:  # It replaces the remembered one, which is then not announced.
            login.profile.choose(encoding="")
        self.frontend = RemoteFrontend(
            client, self, services.host, services.frames, login.name, login.profile, services.settings.sounds_url
        )
        services.host.plugin_sessions.set_data(self.frontend.player, account_data)
        services.chat.set_preferences(self.frontend.player, chat_preferences)
        if login.encoding:
            self.frontend.choose_encoding(login.encoding)
        if login.wants_reader:
            self.frontend.player.preferences.set_reader(True)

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
