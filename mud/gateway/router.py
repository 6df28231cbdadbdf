"""The Router, which joins each client to its realm, and has it wait whenever that realm is away."""

import asyncio
import itertools
import logging
import secrets
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from mud.core.errors import MudError, Unreachable
from mud.core.memory import resident_bytes
from mud.gateway.relay import LineBatcher, RelayedSession
from mud.link.batcher import Batcher
from mud.link.calls import Call
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import DIRECTORY, Bulletin, FindHero, GatewayFigures, GoingDown, Hello, mssp_ports
from mud.link.interfaces import GatewayClient
from mud.link.process_link import OUT_OF_REACH, ProcessLink
from mud.link.session_messages import LineBatch, OutputBatch
from mud.link.values import ConnectionEvent, SessionClaim
from mud.link.web_messages import VISIT_NOTE

log = logging.getLogger(__name__)

R = TypeVar("R")

CHECK_SECONDS = 2
MAX_WAIT_SECONDS = 60  # Of a call, for a directory that is away.
LOST = "The world has stopped unexpectedly. All that you saw is saved. Stay connected, and you will carry on."
AWAY = "The world is away for a moment. Stay connected, and you will carry on."


class Router:
    """The gateway's `ServerLink`: its sessions, and its links to the realms."""

    def __init__(self, login_seconds: Callable[[], float]) -> None:
        self.node = secrets.token_hex(8)
        self.links: dict[int, ProcessLink] = {}  # By realm.
        self.nodes: dict[int, str] = {}  # Of each realm that has ever been linked, as it last ran.
        self.sessions: set[RelayedSession] = set()
        self.connections: Counter[ConnectionEvent] = Counter()
        self.ports: dict[str, int] = {}  # By listener.
        self.shut_down = asyncio.Event()  # Set when an admin has shut the whole server down.
        self._login_seconds = login_seconds
        self._batchers: dict[int, LineBatcher] = {}  # Of each link.
        self._attached: dict[int, RelayedSession] = {}
        self._numbers = itertools.count(1)  # A session gets a new one on each link, so late messages find nobody.
        self._outages: dict[int, str] = {}  # What to tell the players of each realm that is away.
        self._bulletin = Bulletin()
        self._directory_is_up = asyncio.Event()

    @property
    def open_connections(self) -> int:
        return self.connections["accepted"] - self.connections["closed"]

    def add_realm(self, link: ProcessLink, hello: Hello) -> None:
        """Take a link to a realm that is ready, and give it the sessions that have waited for it."""
        realm = hello.realm
        if old := self.links.get(realm):
            old.close()
        self.links[realm], self.nodes[realm] = link, hello.node
        self._batchers[realm] = Batcher(link, LineBatch)
        self._outages.pop(realm, None)
        link.on_message = partial(self._receive, realm)
        link.on_close.append(partial(self._lose_realm, realm))
        link.send(Hello(LINK_VERSION, node=self.node))
        link.send(self._figures())
        if realm == DIRECTORY:
            self._directory_is_up.set()
        for session in list(self.sessions):
            if session.realm == realm:
                self._route(session)

    def explain_outage(self, realm: int, text: str) -> None:
        """Tell those who wait for a realm, and those who will, why it is away."""
        self._outages[realm] = text
        for session in list(self.sessions):
            if session.realm == realm and not session.link:
                session.show_outage(text)

    async def run(self) -> None:
        """Keep the realms told of this gateway, and look after those who wait, until cancelled."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            for link in self.links.values():
                link.send(self._figures())
            for session in [each for each in self.sessions if not each.link]:
                await self._check_waiting(session)

    def end_all(self, farewell: str) -> None:
        for session in list(self.sessions):
            session.end(farewell)

    # What the protocols call.

    def open_session(self, client: GatewayClient, claim: SessionClaim) -> RelayedSession:
        self.sessions.add(session := RelayedSession(client, claim, self._route))
        self._route(session)
        return session

    async def ask(self, call: Call[R]) -> R:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._directory_is_up.wait(), MAX_WAIT_SECONDS)
        if not (link := self.links.get(DIRECTORY)):
            raise Unreachable(OUT_OF_REACH)
        return await link.ask(call)

    def address_ban(self, address: str) -> str | None:
        return self._bulletin.address_bans.get(address)

    def listing(self) -> Mapping[str, str]:
        return self._bulletin.listing | mssp_ports(self.ports)

    def count_connection(self, event: ConnectionEvent) -> None:
        self.connections[event] += 1
        if event in ("accepted", "closed"):
            for link in self.links.values():
                link.send(self._figures())

    def _figures(self) -> GatewayFigures:
        return GatewayFigures(self.open_connections, resident_bytes(), self.ports)

    def _route(self, session: RelayedSession) -> None:
        self._attached.pop(session.number, None)
        if session.ended:
            self.sessions.discard(session)
        elif batcher := self._batchers.get(session.realm):
            self._attached[number := next(self._numbers)] = session
            session.attach(batcher, number)
        else:
            session.show_outage(self._outages.get(session.realm, AWAY))

    def _receive(self, realm: int, value: object, number: int) -> None:
        if number:
            if session := self._attached.get(number):
                session.receive(value)
        elif isinstance(value, OutputBatch):
            line_at = value.lines.__getitem__
            for receiver, indexes, prompt, wants_input in value.clients:
                if session := self._attached.get(receiver):
                    session.receive_output([*map(line_at, indexes)], prompt, wants_input)
        elif isinstance(value, Bulletin) and realm == DIRECTORY:
            self._bulletin = value
        elif isinstance(value, GoingDown):
            self._outages[realm] = value.notice
            if value.for_good:
                self.shut_down.set()

    def _lose_realm(self, realm: int) -> None:
        link = self.links.pop(realm)
        del self._batchers[realm]
        self._outages.setdefault(realm, LOST)
        if realm == DIRECTORY:
            self._directory_is_up.clear()
        for session in [each for each in self.sessions if each.link is link]:
            session.detach()
            self._route(session)

    async def _check_waiting(self, session: RelayedSession) -> None:
        """Drop one who has waited too long to log in. Ask after a hero, whose realm may have been retired."""
        if not (account := session.claim.account):
            if VISIT_NOTE not in session.claim.notes and time.monotonic() > session.began + self._login_seconds():
                session.client.drop("The world is still away. Please try again later.")
        elif session.realm != DIRECTORY and (directory := self.links.get(DIRECTORY)):
            with suppress(MudError):
                realm = await directory.ask(FindHero(account))
                if not session.link and realm != session.realm:
                    session.realm = realm
                    self._route(session)
