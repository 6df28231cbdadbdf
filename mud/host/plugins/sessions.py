"""The Session, through which a plugin deals with one player, and the hooks that tell it of logins, logouts and chat."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast
from weakref import WeakSet

from mud.core.component import Command
from mud.core.migrations import VersionedClass
from mud.core.registry import Hook
from mud.core.text import clean
from mud.host.player import Host, Player
from mud.host.plugins.account_data import AccountData
from mud.host.social.chat import ChatService
from mud.rules.reports import Tone
from mud.sim.directives import Join
from mud.sim.simulation import Step
from mud.view.messages import Message
from mud.view.view import View

T = TypeVar("T")


class Session:
    """One player's visit, as a plugin sees it. It is the same object from the login to the logout."""

    def __init__(self, player: Player, data: AccountData) -> None:
        self._player, self._data = player, data

    @property
    def name(self) -> str:
        """The name of the account, which is also its hero's."""
        return self._player.name

    @property
    def view(self) -> View | None:
        """What the hero knows now. It is None between two places, and once the player has left."""
        return self._player.own_view if self._is_present() else None

    def tell(self, text: str, tone: Tone = "plain") -> None:
        """Show the player some text, unless they have left."""
        if self._is_present():
            _show(self._player, text, tone)

    def announce(self, text: str, tone: Tone = "plain") -> None:
        """Show some text to every other player, except those who ignore this one."""
        host = self._player.host
        for other in list(host.players.values()):
            if other.key != self._player.key and not host.service(ChatService).ignores(other, self._player):
                _show(other, text, tone)

    def order(self, command: Command) -> None:
        """Have the hero do a command in the next step, which records it. Raise LookupError if the player has left."""
        if not self._is_present():
            raise LookupError(f"{self.name} has left, so their hero can't be given an order.")
        self._player.send(command)

    def get(self, kind: type[T]) -> T | None:
        """Return the account's value of a class that was given to `registry.account_data`, or None if it has none."""
        return cast(T | None, self._data.get(self._registered(kind)))

    def set(self, value: object) -> None:
        """Keep a value with the account, in place of any of its class."""
        self._data.set(self._registered(type(value)), value)

    def remove(self, kind: type) -> None:
        """Forget the account's value of a class."""
        self._data.remove(self._registered(kind))

    def _is_present(self) -> bool:
        return self._player.host.players.get(self._player.key) is self._player

    def _registered(self, kind: type) -> VersionedClass:
        if not (versioned := self._player.host.sim.registry.account_classes.get(kind)):
            raise TypeError(f"{kind.__qualname__} was not given to registry.account_data")
        return versioned


def _show(player: Player, text: str, tone: Tone) -> None:
    player.frontend.tell([Message(clean(line), tone) for line in text.split("\n")])
    player.host.update_player(player)


@dataclass(frozen=True, slots=True)
class Chat:
    """Something that a player has said in public. Tells and party talk are never passed to plugins."""

    channel: str  # "say", "emote", or the name of a channel.
    text: str


LOGIN: Hook[Callable[[Session], object]] = Hook("what to do once a player's hero is in the game")
LOGOUT: Hook[Callable[[Session], object]] = Hook("what to do once a player has left")
CHAT: Hook[Callable[[Session, Chat], object]] = Hook("what to do once a player has spoken in public")


class PluginSessions:
    """The Sessions of one host's players. It calls each plugin's handlers between steps, and apart from the others'."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._arriving: dict[Player, AccountData] = {}
        self._joined: WeakSet[Player] = WeakSet()  # Those whose `Join` has been stepped.
        self._sessions: dict[Player, Session] = {}
        host.after_step.append(self._greet_arrivals)
        host.service(ChatService).on_public_chat = self._pass_on_chat

    def begin(self, player: Player) -> None:
        """Note a new player, who logs in once their hero has arrived. Until `set_data`, their data is not saved."""
        self._arriving[player] = AccountData({}, lambda record: None)

    def set_data(self, player: Player, data: AccountData) -> None:
        """Give a player who has just been added their account's data."""
        self._arriving[player] = data

    def session_of(self, player: Player) -> Session:
        """Return the Session of a player whose hero has arrived, logging them in first if that is still to be done."""
        if player in self._arriving:
            session = self._sessions[player] = Session(player, self._arriving.pop(player))
            self._call(LOGIN, session)
            return session
        return self._sessions[player]

    def end(self, player: Player) -> None:
        """Log out a player who has left."""
        self._arriving.pop(player, None)
        if session := self._sessions.pop(player, None):
            self._call(LOGOUT, session)

    def _greet_arrivals(self, step: Step) -> None:
        for player in list(self._arriving):
            if any(key == player.key and isinstance(command, Join) for key, command in step.changes.orders):
                self._joined.add(player)
            if player in self._joined and player in self._arriving and self._host.sim.find_hero(player.key):
                self.session_of(player)

    def _pass_on_chat(self, speaker: Player, channel: str, text: str) -> None:
        if self._host.sim.registry.answers(CHAT):
            self._call(CHAT, self.session_of(speaker), Chat(channel, text))

    def _call(self, hook: Hook[Any], *arguments: object) -> None:
        registry = self._host.sim.registry
        for handler in registry.answers(hook):
            self._host.when_committed(partial(registry.guard.call, registry.plugin_of(handler), handler, *arguments))
