"""The WebSite: the aiohttp application behind the web port."""

import asyncio
import dataclasses
import logging
import socket
import ssl
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Generic, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError

from mud.gateway.limiter import ConnectionLimiter
from mud.gateway.web import guards
from mud.gateway.web.connection import WebConnection
from mud.gateway.web.files import StaticFiles
from mud.gateway.web.logins import Logins
from mud.gateway.web.play import PlaySockets
from mud.gateway.web.protocol import frame_fields
from mud.gateway.web.runs import RunPages
from mud.link.calls import Call
from mud.link.interfaces import ServerLink
from mud.link.settings import GatewaySettings, Web
from mud.link.web_messages import GetBackdrop, GetFrontPage

log = logging.getLogger(__name__)
# Anyone can send bytes that are not HTTP, and aiohttp would log a traceback for each.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

R = TypeVar("R")

MAX_BODY_BYTES = 8192
MAX_HEADERS = 64
KEEP_ALIVE_SECONDS = 2  # A browser opens six connections at once, and each counts against its address.
FRONT_PAGE_SECONDS, BACKDROP_SECONDS = 1, 60


class WebSite:
    """The routes of the web port, and what they share."""

    def __init__(
        self,
        server: ServerLink,
        limiter: ConnectionLimiter,
        settings: Callable[[], GatewaySettings],
        tls: Callable[[], ssl.SSLContext | None],
    ) -> None:
        """`settings` and `tls` are asked afresh for each connection, since a restart may change them."""
        self.server, self.files = server, StaticFiles()
        self._limiter, self._settings, self._tls = limiter, settings, tls
        self._sockets = PlaySockets(server, lambda: self._web.visitors)
        self.logins = Logins(server, self._sockets.log_out)
        self._front_page = RecentAnswer(server, GetFrontPage(), FRONT_PAGE_SECONDS)
        self._backdrop = RecentAnswer(server, GetBackdrop(), BACKDROP_SECONDS)
        self._uncounted: set[WebConnection] = set()
        self._runner: web.AppRunner | None = None

    @property
    def _web(self) -> Web:
        return self._settings().web or Web()

    async def start(self) -> Callable[[socket.socket], Awaitable[object]]:
        """Return the function that serves an accepted socket."""
        if not self._runner:
            app = web.Application(middlewares=[guards.guard(self._settings)], client_max_size=MAX_BODY_BYTES)
            app.on_response_prepare.append(guards.add_security_headers)
            app.add_routes(
                [
                    web.get("/", self.files.page("index.html")),
                    web.get("/ws", self._sockets.serve, allow_head=False),
                    web.get("/front", self._describe_server),
                    web.get("/backdrop", self._send_backdrop),
                    *self.logins.routes(),
                    *RunPages(self.server, self.logins, self.files).routes(),
                    *self.files.routes(),
                ]
            )
            self._runner = web.AppRunner(
                app,
                handler_cancellation=True,
                shutdown_timeout=0.1,
                logger=log,
                access_log=None,
                keepalive_timeout=KEEP_ALIVE_SECONDS,
                max_headers=MAX_HEADERS,
                auto_decompress=False,
            )
            await self._runner.setup()
        return partial(asyncio.get_running_loop().connect_accepted_socket, self._connect)

    async def close(self) -> None:
        if self._runner:
            await self._runner.cleanup()

    def _connect(self) -> WebConnection:
        assert self._runner and self._runner.server
        is_proxy = partial(guards.is_among, networks=self._web.proxies)
        return WebConnection(self.server, self._limiter, self._runner.server(), self._tls(), is_proxy, self._uncounted)

    async def _describe_server(self, request: web.Request) -> web.Response:
        page = await self._front_page.get()
        fields: dict[str, Any] = {each.name: getattr(page, each.name) for each in dataclasses.fields(page)}
        fields["classes"] = [each._asdict() for each in page.classes]
        may_visit = self._web.visitors > 0
        fields["players"] = [
            each._asdict() | {"allows_visitors": each.allows_visitors and may_visit} for each in page.players
        ]
        return web.json_response(fields | {"you": await self.logins.account_of(request)})

    async def _send_backdrop(self, request: web.Request) -> web.Response:
        frame = await self._backdrop.get()
        response = web.json_response(frame and frame_fields(frame), headers={"Cache-Control": "max-age=600"})
        response.enable_compression()
        return response


class RecentAnswer(Generic[R]):
    """The directory's answer to one call, kept for a while so that no crowd at the front page can make it work."""

    def __init__(self, server: ServerLink, call: Call[R], seconds: float) -> None:
        self._server, self._call, self._seconds = server, call, seconds
        self._lock = asyncio.Lock()
        self._kept: tuple[float, R] | None = None

    async def get(self) -> R:
        async with self._lock:
            if not self._kept or time.monotonic() > self._kept[0]:
                answer = await self._server.ask(self._call)
                self._kept = time.monotonic() + self._seconds, answer
            return self._kept[1]
