"""The dialogues outside the game: logging in, making an account, and changing a password. They are always in lines.

Nothing typed here is repeated back or logged, except a name that an account has or is about to have.
"""

import asyncio
import logging
from collections.abc import Mapping
from typing import NamedTuple

from mud.core.errors import MudError
from mud.link.limits import MAX_PASSWORD_TRIES
from mud.rules.kinds import Kind
from mud.server.accounts.accounts import SHORTEST_PASSWORD, Account, check_password
from mud.server.accounts.authenticator import WrongPassword
from mud.server.accounts.profile import Profile
from mud.server.frontend.display_choice import text_style
from mud.server.frontend.encoding_advice import CHOICES, find_encoding
from mud.server.frontend.remote import RemoteFrontend
from mud.server.sessions.prompter import Prompter
from mud.server.sessions.services import SessionServices
from mud.server.tasks import public_message
from mud.sim.directives import class_by_number_or_name
from mud.view.messages import Message

log = logging.getLogger(__name__)

LOGIN_HELP = (
    "Type your name, to log in or to make a new hero.",
    'Or in one line: "connect NAME PASSWORD", or "create NAME PASSWORD [CLASS]".',
    'With a screen reader, type "reader" first. For text and no map, type "lines".',
)
_MODE_REPLIES = {"reader": "Screen-reader mode is on.", "lines": "You will play in lines."}
_YES_OR_NO = {"y": True, "yes": True, "": False, "n": False, "no": False}


class Login(NamedTuple):
    """The result of a login: whose it is, and how they want to play."""

    name: str
    profile: Profile
    wants_reader: bool
    encoding: str  # Empty, unless one was chosen at the prompt.

    def notes(self) -> dict[str, str]:
        """Return what was chosen at the prompt, for a realm that takes the session over before it has begun."""
        return {"reader": "yes" if self.wants_reader else "", "encoding": self.encoding}

    def with_notes(self, notes: Mapping[str, str]) -> "Login":
        encoding = self.encoding or notes.get("encoding", "")
        return self._replace(wants_reader=self.wants_reader or "reader" in notes, encoding=encoding)


class LoginDialogue:
    """The exchange at the `Name>` prompt, up to the point at which a hero can enter the game."""

    def __init__(self, services: SessionServices, prompter: Prompter) -> None:
        self._services, self._prompter, self._client = services, prompter, prompter.client
        self._accounts, self._authenticator = services.accounts, services.authenticator
        self._mode = ""  # "reader" or "lines", if one was asked for.
        self._encoding = ""
        self._wrong_passwords = 0

    async def run(self, account: str | None) -> Login | None:
        """Return the login, or None if the person quits. With an `account`, ask only what a new hero needs."""
        if account:
            return await self._finish(account, guided=True)
        settings, name = self._services.settings, self._services.status.name
        self._prompter.say("", f"Welcome to {name}.", *settings.welcome.splitlines(), "", *LOGIN_HELP)
        while (line := await self._prompter.ask("Name> ")).casefold().split()[:1] not in (["quit"], ["exit"]):
            try:
                if login := await self._handle(line):
                    return login
            except MudError as error:
                self._refuse(error)
        return None

    async def _handle(self, line: str) -> Login | None:
        """Carry out one line typed at the prompt. Return the login, if it leads to one."""
        word, *arguments = line.split(maxsplit=2) or [""]
        word = word.casefold()
        is_command = bool(arguments) and word != "c"  # A "c" alone could be either of the two.
        if is_command and "create".startswith(word):
            return await self._create(*arguments)
        if is_command and "connect".startswith(word):
            return await self._connect(*arguments)
        if word in _MODE_REPLIES:
            self._mode = word
            self._prompter.say(_MODE_REPLIES[word])
        elif word == "encoding" and (
            arguments or not await self._accounts.find(word)
        ):  # An old account may be so named.
            self._choose_encoding(" ".join(arguments))
        elif word in ("status", "who"):
            self._prompter.say(*self._services.status.summary())
        elif word == "mssp-request":
            pairs = (f"{name}\t{value}\r\n" for name, value in self._services.status.mssp_variables().items())
            self._client.send_verbatim(f"\r\nMSSP-REPLY-START\r\n{''.join(pairs)}MSSP-REPLY-END\r\n")
        elif arguments or word in ("help", "?", "look", "new", "create", "connect"):
            self._prompter.say(*LOGIN_HELP)
        elif word:
            return await self._guide(line)
        return None

    def _choose_encoding(self, typed: str) -> None:
        if typed:
            self._encoding = find_encoding(typed)
            self._client.choose_encoding(self._encoding)
            self._client.set_style(text_style(self._client, "none", None, reader=False))
        self._prompter.say(f"Your encoding is {self._client.encoding}.", *([] if typed else [CHOICES]))

    async def _create(self, name: str, rest: str = "") -> Login | None:
        if not rest:
            return await self._guide(await self._accounts.check_free(name))
        password, *class_words = rest.split(maxsplit=1)
        kind = self._class_id("".join(class_words))
        account = await self._authenticator.register(name, password, self._client.address)
        return await self._finish(account.name, kind=kind)

    async def _connect(self, name: str, password: str = "") -> Login | None:
        if not password:
            return await self._guide(name)
        account = await self._authenticator.login(name, password, self._client.address)
        return await self._finish(account.name)

    async def _guide(self, name: str) -> Login | None:
        """Log in or register by one question at a time. Return None if the person goes back."""
        exists = await self._accounts.find(name)
        account = await (self._ask_password(name) if exists else self._ask_to_register(name))
        return await self._finish(account.name, guided=True) if account else None

    async def _ask_password(self, name: str) -> Account | None:
        while password := await self._prompter.ask("Password> ", hidden=True):
            try:
                return await self._authenticator.login(name, password, self._client.address)
            except WrongPassword as error:
                self._refuse(error, " Try again, or press Enter to go back.")
        return None

    async def _ask_to_register(self, name: str) -> Account:
        self._authenticator.check_open()
        name = await self._accounts.check_free(name)
        self._prompter.say(f"Nobody is called {name} yet. Choose a password, or press Enter to go back.")
        if advice := await self._authenticator.shortened_name_advice(name):
            self._prompter.say(advice)
        password = await _ask_new_password(self._prompter, name)
        return await self._authenticator.register(name, password, self._client.address)

    async def _finish(self, name: str, *, guided: bool = False, kind: str = "") -> Login:
        """Load the account's profile, and add what was chosen here. A new player who is `guided` is asked."""
        await self._accounts.check_usable(name)
        profile = await Profile.load(self._services.chat.load_record, name, self._services.chat.save_record)
        kind = kind or profile.choices.kind
        if profile.is_new and guided and not kind:
            kind = await self._ask_class()
            already_said = self._mode or self._client.terminal.screen_reader
            if not already_said and await self._ask_yes_or_no("Do you use a screen reader?"):
                self._mode = "reader"
            await self._accounts.check_usable(name)  # The questions may have taken minutes.
        if self._mode:
            profile.choose(mode="lines")
        if profile.is_new:
            profile.choose(kind=kind, has_logged_in=True)
        return Login(name, profile, self._mode == "reader", self._encoding)

    def _refuse(self, error: MudError, remedy: str = "") -> None:
        if isinstance(error, WrongPassword):
            self._wrong_passwords += 1
        if self._wrong_passwords >= MAX_PASSWORD_TRIES:
            self._client.drop("That is too many wrong passwords. The host can reset yours.")
        else:
            self._prompter.say(public_message(error) + remedy)

    def _class_id(self, typed: str) -> str:
        """Return the id of the class that was named or numbered, or of the default class if nothing was."""
        catalog = self._services.host.sim.catalog
        try:
            return class_by_number_or_name(catalog, typed).id
        except MudError:
            # What was typed is not repeated: it may be the second word of a password.
            names = ", ".join(kind.id for kind in catalog.section(Kind, "class"))
            raise MudError(f"There is no such class. Choose from {names}.") from None

    async def _ask_class(self) -> str:
        classes = self._services.host.sim.catalog.section(Kind, "class")
        self._prompter.say(*(f"{number}. {kind.id}: {kind.description}" for number, kind in enumerate(classes, 1)))
        while True:
            try:
                return self._class_id(await self._prompter.ask(f"Class (Enter for {self._class_id('')})> "))
            except MudError as error:
                self._prompter.say(str(error))

    async def _ask_yes_or_no(self, question: str) -> bool:
        while True:
            typed = await self._prompter.ask(f"{question} (yes, or Enter for no)> ")
            if (answer := _YES_OR_NO.get(typed.casefold().rstrip(".!"))) is not None:
                return answer
            self._prompter.say('Please answer "yes" or "no".')


async def change_password(services: SessionServices, frontend: RemoteFrontend, prompter: Prompter) -> None:
    """Ask a player for their password and then for a new one, and tell them the outcome."""
    name, client = frontend.player.name, prompter.client
    try:
        async with asyncio.timeout(services.settings.limits.login_seconds):
            if not (old := await prompter.ask("Your password now (nothing to cancel)> ", hidden=True)):
                raise MudError("Cancelled.")
            await services.authenticator.login(name, old, client.address)
            await services.accounts.set_password(name, await _ask_new_password(prompter, name))
    except TimeoutError:
        client.drop("You took too long. Your password is as it was.")
    except MudError as error:
        frontend.tell([Message(f"{public_message(error)} Your password is as it was.", "warning")])
    else:
        log.info("%s changed their password from %s", name, client.address)
        frontend.tell([Message("Your password is changed.", "good")])


async def _ask_new_password(prompter: Prompter, name: str) -> str:
    """Ask until a good password is typed twice alike. Raise MudError if the person gives up."""
    while password := await prompter.ask(f"New password ({SHORTEST_PASSWORD} characters or more)> ", hidden=True):
        try:
            check_password(name, password)
        except MudError as error:
            prompter.say(str(error))
            continue
        if password == await prompter.ask("The same password again> ", hidden=True):
            return password
        prompter.say("The two differ.")
    raise MudError("Cancelled.")
