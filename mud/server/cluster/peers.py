"""The Peers: all the realms of a server, as one of them reaches them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from mud.core.errors import Unreachable
from mud.link.calls import Call, Handlers
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import DIRECTORY, Hello
from mud.link.process_link import OUT_OF_REACH, ProcessLink

R = TypeVar("R")


class Peers:
    """This realm's links to the others. It reaches itself in the same ways, with no link.

    `handlers` says what this realm does with each call and notice, from another realm or from a gateway. A handler may
    run while a step is being saved, so one that reads the game first waits with `between_steps` or `when_committed`.
    """

    def __init__(self, number: int, node: str, handlers: Handlers) -> None:
        self.number, self.handlers = number, handlers
        self.hello = Hello(LINK_VERSION, number, node)
        self.on_joined: list[Callable[[int], None]] = []  # Called with another realm's number, when it comes in reach.
        self.on_left: list[Callable[[int], None]] = []
        self.nodes: dict[int, str] = {}  # Of each other realm in reach. A realm has a new one each time that it starts.
        self._links: dict[int, ProcessLink] = {}
        self._is_ready = False

    @property
    def is_directory(self) -> bool:
        return self.number == DIRECTORY

    @property
    def reachable(self) -> list[int]:
        """The realms that can be reached now, this one included, in order."""
        return sorted({self.number, *self._links})

    async def ask(self, realm: int, call: Call[R]) -> R:
        """Return a realm's answer. Raise `Unreachable` if it is away or goes away, or MudError for a refusal."""
        if realm == self.number:
            return await self.handlers.ask(call)
        if not (link := self._links.get(realm)):
            raise Unreachable(OUT_OF_REACH)
        return await link.ask(call)

    def tell(self, realm: int, notice: object) -> None:
        """Send a realm a message that needs no answer. It is lost if that realm is away."""
        if realm == self.number:
            self.handlers.tell(notice)
        elif link := self._links.get(realm):
            link.send(notice)

    def tell_others(self, notice: object) -> None:
        for link in list(self._links.values()):
            link.send(notice)

    def tell_all(self, notice: object) -> None:
        self.tell_others(notice)
        self.handlers.tell(notice)

    def add(self, link: ProcessLink, hello: Hello) -> None:
        """Take a link to another realm. Of any two, the one with the higher number opens it."""
        realm = hello.realm
        self.drop(realm)
        self._links[realm], self.nodes[realm] = link, hello.node
        link.on_message = lambda value, number: self.handlers.tell(value)
        link.on_close.append(partial(self._remove, realm))
        if self._is_ready:
            self._greet(realm)

    def drop(self, realm: int) -> None:
        if link := self._links.get(realm):
            link.close()

    def become_ready(self) -> None:
        """Let the others know of this realm. Until now it could ask them things, and they could not reach it."""
        self._is_ready = True
        for realm in list(self._links):
            self._greet(realm)

    def _greet(self, realm: int) -> None:
        if realm < self.number:
            self._links[realm].send(self.hello)
        for listener in self.on_joined:
            listener(realm)

    def _remove(self, realm: int) -> None:
        del self._links[realm], self.nodes[realm]
        for listener in self.on_left if self._is_ready else ():
            listener(realm)
