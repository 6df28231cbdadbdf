"""The route of the page's socket, `/ws`. A player's cookie says who they are, and a visitor adds `?watch=NAME`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web

from mud.core.errors import MudError, Unreachable
from mud.core.text import clean
from mud.gateway.web import protocol
from mud.gateway.web.client import WebClient
from mud.gateway.web.connection import WebConnection, connection_of
from mud.gateway.web.logins import token_of
from mud.link.interfaces import ServerLink
from mud.link.values import SessionClaim
from mud.link.web_messages import VISIT_NOTE, CheckToken, RevokeToken

HEARTBEAT_SECONDS = 40  # Under the minute after which a proxy commonly closes a silent socket.
MAX_VISITORS_PER_ADDRESS = 4
MAX_NAME = 40
NOT_LOGGED_IN = "Please log in again."
TOO_LARGE = f"Your browser sent a message of over {protocol.MAX_MESSAGE_BYTES} bytes."


class PlaySockets:
    """The open sockets of pages, and the handler that opens one."""

    def __init__(self, server: ServerLink, most_visitors: Callable[[], int]) -> None:
        self._server, self._most_visitors = server, most_visitors
        self._clients: set[WebClient] = set()

    def log_out(self, token: str) -> None:
        """End the sessions that were opened with a token."""
        for client in [each for each in self._clients if each.token == token]:
            client.has_quit = True
            client.end("You have logged out.")

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        connection, token = connection_of(request), token_of(request)
        socket = web.WebSocketResponse(max_msg_size=protocol.MAX_MESSAGE_BYTES, heartbeat=HEARTBEAT_SECONDS)
        await socket.prepare(request)
        connection.become_socket(socket)
        try:
            client = await self._admit(connection, token, request.query.get("watch"))
        except MudError as error:  # A browser can't read why a handshake was refused, so it is told on the socket.
            if not isinstance(error, Unreachable):
                connection.write(protocol.encode("farewell", text=str(error), logged_out=False))
            connection.close()
        else:
            await self._read_messages(socket, connection, client)
        await connection.wait_until_sent()
        return socket

    async def _admit(self, connection: WebConnection, token: str, watched: str | None) -> WebClient:
        if watched is None:
            account = await self._server.ask(CheckToken(token))
            if not account:
                raise MudError(NOT_LOGGED_IN)
            return WebClient(connection, SessionClaim(account), token)
        visitors = [each.address for each in self._clients if each.is_visitor]
        if len(visitors) >= self._most_visitors() or visitors.count(connection.address) >= MAX_VISITORS_PER_ADDRESS:
            raise MudError("There is no room for another visitor just now.")
        return WebClient(connection, SessionClaim(None, {VISIT_NOTE: clean(watched[:MAX_NAME]) or "?"}), "")

    async def _read_messages(self, socket: web.WebSocketResponse, connection: WebConnection, client: WebClient) -> None:
        self._clients.add(client)
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    connection.guarded(client.receive, message.data)
                elif getattr(message.data, "code", None) == WSCloseCode.MESSAGE_TOO_BIG:
                    connection.drop(TOO_LARGE)
                elif not isinstance(message.data, TimeoutError):  # That is a heartbeat that went unanswered.
                    connection.drop(protocol.MALFORMED)
        finally:
            self._clients.remove(client)
            connection.end("")
            if client.has_quit:
                with suppress(MudError):  # It is shielded, since this handler is cancelled when its socket closes.
                    await asyncio.shield(self._server.ask(RevokeToken(client.token)))
