"""The dialogues outside the game: logging in, making an account, and changing a password. They are always in lines.

Nothing typed here is repeated back or logged, except a name that an account has or is about to have.
"""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

from mud.core.errors import MudError
from mud.rules.kinds import Kind
from mud.server import status
from mud.server.accounts import SHORTEST_PASSWORD, Account, check_password
from mud.server.authenticator import WrongPassword
from mud.server.frontend import RemoteFrontend
from mud.server.profile import Profile
from mud.server.tasks import public_message
from mud.sim.directives import class_named
from mud.view.messages import Message

if TYPE_CHECKING:
    from mud.server.session import ClientSession

log = logging.getLogger(__name__)

MAX_TRIES = 6  # Wrong passwords on one connection.
IDENTIFY_SECONDS = 1
LOGIN_HELP = (
    "Type your name, to log in or to make a new hero.",
    'Or in one line: "connect NAME PASSWORD", or "create NAME PASSWORD [CLASS]".',
    'With a screen reader, type "reader" first. For text and no map, type "lines".',
)
_MODES = {"reader": "Screen-reader mode is on.", "lines": "You will play in lines."}


async def welcome(session: "ClientSession", account: Account | None) -> None:
    lobby = LoginDialogue(session)
    seconds = session.link.limits.login_seconds
    try:
        async with asyncio.timeout(seconds):
            if account:
                await lobby.enter(account, guided=True)
            else:
                await lobby.run()
    except TimeoutError:
        session.link.drop(f"You did not log in within {seconds:g} seconds. Goodbye.")


async def change_password(session: "ClientSession", name: str) -> None:
    server, tell = session.server, session.frontend.tell if session.frontend else session.show
    try:
        async with asyncio.timeout(session.link.limits.login_seconds):
            if not (old := await session.ask("Your password now (nothing to cancel)> ", hidden=True)):
                raise MudError("Cancelled.")
            await server.authenticator.login(name, old, session.link.address)
            await server.accounts.set_password(name, await _new_password(session, name))
    except TimeoutError:
        session.link.drop("You took too long. Your password is as it was.")
    except MudError as error:
        tell([Message(f"{public_message(error)} Your password is as it was.", "warning")])
    else:
        log.info("%s changed their password from %s", name, session.link.address)
        tell([Message("Your password is changed.", "good")])


class LoginDialogue:
    def __init__(self, session: "ClientSession") -> None:
        self._session, self._server, self._address = session, session.server, session.link.address
        self._mode = ""
        self._wrong = 0

    async def run(self) -> None:
        session, settings = self._session, self._server.settings
        session.say("", f"Welcome to {settings.name}.", *settings.welcome.splitlines(), "", *LOGIN_HELP)
        while not session.frontend and not session.link.closed:
            try:
                await self._take(await session.ask("Name> "))
            except MudError as error:
                self._refuse(error)

    async def enter(self, account: Account, *, guided: bool = False, kind: str = "") -> None:
        session, connection = self._session, self._session.link
        profile = await Profile.load(self._server, account.name)
        if profile.is_new and guided:
            kind = await self._ask_class()
            if (
                not self._mode
                and not connection.terminal.screen_reader
                and await self._agrees("Do you use a screen reader?")
            ):
                self._mode = "reader"
        if self._mode:
            profile.choose(mode="lines")
        if profile.is_new:
            profile.choose(kind=kind)
        while not connection.identified and time.monotonic() < session.began + IDENTIFY_SECONDS:
            await asyncio.sleep(0.02)
        chat_preferences = await self._server.chat.load_preferences(account.name)
        await self._server.between_steps()
        log.info(
            "%s logged in from %s by %s (%s)",
            account.name,
            connection.address,
            connection.kind,
            connection.terminal.name or "?",
        )
        session.frontend = RemoteFrontend(session, account.name, profile, chat_preferences)
        if self._mode == "reader":
            session.frontend.player.preferences.set_reader(True)

    async def _take(self, line: str) -> None:
        session, authenticator = self._session, self._server.authenticator
        word, *rest = line.split(maxsplit=2) or [""]
        word = word.casefold()
        if rest and word != "c" and "create".startswith(word):
            if len(rest) < 2:
                return await self._guide(await self._server.accounts.check_free(rest[0]))
            password, *kind = rest[1].split(maxsplit=1)
            chosen = self._class_named("".join(kind))
            await self.enter(await authenticator.register(rest[0], password, self._address), kind=chosen)
        elif rest and word != "c" and "connect".startswith(word):
            if len(rest) < 2:
                return await self._guide(rest[0])
            await self.enter(await authenticator.login(rest[0], rest[1], self._address))
        elif word in _MODES:
            self._mode = word
            session.say(_MODES[word])
        elif word in ("quit", "exit"):
            session.end("Goodbye.")
        elif word in ("status", "who"):
            session.say(*status.summary(self._server))
        elif word == "mssp-request":
            pairs = (f"{name}\t{value}\r\n" for name, value in status.mssp_variables(self._server).items())
            session.link.write(f"\r\nMSSP-REPLY-START\r\n{''.join(pairs)}MSSP-REPLY-END\r\n".encode())
        elif rest or word in ("help", "?", "look", "new", "create", "connect"):
            session.say(*LOGIN_HELP)
        elif word:
            await self._guide(line)
        return None

    async def _guide(self, name: str) -> None:
        session, authenticator = self._session, self._server.authenticator
        if await self._server.accounts.find(name):
            while password := await session.ask("Password> ", hidden=True):
                try:
                    return await self.enter(await authenticator.login(name, password, self._address), guided=True)
                except WrongPassword as error:
                    self._refuse(error, " Try again, or press Enter to go back.")
            return None
        authenticator.check_open()
        name = await self._server.accounts.check_free(name)
        session.say(f"Nobody is called {name} yet. Choose a password, or press Enter to go back.")
        password = await _new_password(session, name)
        return await self.enter(await authenticator.register(name, password, self._address), guided=True)

    def _refuse(self, error: MudError, remedy: str = "") -> None:
        self._wrong += isinstance(error, WrongPassword)
        if self._wrong >= MAX_TRIES:
            self._session.link.drop("That is too many wrong passwords. The host can reset yours.")
        else:
            self._session.say(public_message(error) + remedy)

    def _class_named(self, typed: str) -> str:
        catalog = self._server.host.sim.catalog
        try:
            return class_named(catalog, typed).id
        except MudError:
            # What was typed is not repeated: it may be the second word of a password.
            names = ", ".join(kind.id for kind in catalog.section(Kind, "class"))
            raise MudError(f"There is no such class. Choose from {names}.") from None

    async def _ask_class(self) -> str:
        classes = self._server.host.sim.catalog.section(Kind, "class")
        self._session.say(*(f"{kind.id}: {kind.description}" for kind in classes))
        while True:
            try:
                return self._class_named(await self._session.ask(f"Class (Enter for {self._class_named('')})> "))
            except MudError as error:
                self._session.say(str(error))

    async def _agrees(self, question: str) -> bool:
        return (await self._session.ask(f"{question} (yes, or Enter for no)> ")).casefold() in ("y", "yes")


async def _new_password(session: "ClientSession", name: str) -> str:
    while password := await session.ask(f"New password ({SHORTEST_PASSWORD} characters or more)> ", hidden=True):
        try:
            check_password(name, password)
        except MudError as error:
            session.say(str(error))
            continue
        if password == await session.ask("The same password again> ", hidden=True):
            return password
        session.say("The two differ.")
    raise MudError("Cancelled.")
