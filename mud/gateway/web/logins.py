"""Logging in and out, and the cookie that holds a browser's token, which no script reads and no other site sends."""

import re
from collections.abc import Callable
from urllib.parse import parse_qsl

from aiohttp import web

from mud.core.errors import MudError
from mud.core.text import MAX_LINE, clean
from mud.gateway.web.guards import sender_of
from mud.link.interfaces import ServerLink
from mud.link.web_messages import LOGIN_DAYS, CheckToken, RevokeToken, WebLogIn, WebRegister

MAX_FIELDS = 10
_TOKEN = re.compile(r"[\w.-]{1,400}", re.ASCII)


class Logins:
    """The routes of the page's forms. Each answers 204, or else with the reason as plain text."""

    def __init__(self, server: ServerLink, on_log_out: Callable[[str], None]) -> None:
        """`on_log_out` is called with a token that has been given up."""
        self._server, self._on_log_out = server, on_log_out

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/login", self._log_in),
            web.post("/register", self._register),
            web.post("/logout", self._log_out),
        ]

    async def account_of(self, request: web.Request) -> str | None:
        """Return the name of the account that a request's cookie stands for, if it stands for one."""
        token = token_of(request)
        return await self._server.ask(CheckToken(token)) if token else None

    async def _log_in(self, request: web.Request) -> web.Response:
        name, password = await _read_form(request, "username", "password")
        return _logged_in(request, await self._server.ask(WebLogIn(name, sender_of(request).address, password)))

    async def _register(self, request: web.Request) -> web.Response:
        name, kind, password = await _read_form(request, "username", "class", "password")
        call = WebRegister(name, sender_of(request).address, kind, password)
        return _logged_in(request, await self._server.ask(call))

    async def _log_out(self, request: web.Request) -> web.Response:
        response = web.Response(status=204)
        _set_cookie(request, response, "", seconds=0)
        if token := token_of(request):
            await self._server.ask(RevokeToken(token))
            self._on_log_out(token)
        return response


def token_of(request: web.Request) -> str:
    token = request.cookies.get(_cookie_name(request), "")
    return token if _TOKEN.fullmatch(token) else ""


def _cookie_name(request: web.Request) -> str:
    """Name the cookie for its port, since a browser shares a host's cookies among all the servers on it."""
    port = re.search(r":([0-9]{1,5})$", request.host)
    return f"{'__Host-' if sender_of(request).is_secure else ''}gloamdeep{f'-{port[1]}' if port else ''}"


def _logged_in(request: web.Request, token: str) -> web.Response:
    response = web.Response(status=204)
    _set_cookie(request, response, token, LOGIN_DAYS * 86400)
    return response


def _set_cookie(request: web.Request, response: web.Response, token: str, seconds: int) -> None:
    secure = sender_of(request).is_secure
    response.set_cookie(_cookie_name(request), token, max_age=seconds, httponly=True, samesite="Strict", secure=secure)


async def _read_form(request: web.Request, *names: str) -> list[str]:
    """Return some fields of a posted form, cleaned as a typed line is. One that is missing is empty."""
    try:
        fields = dict(parse_qsl((await request.read()).decode(), errors="strict", max_num_fields=MAX_FIELDS))
    except (ValueError, web.RequestPayloadError):
        raise MudError("That form could not be read.") from None
    if any(len(value) > MAX_LINE for value in fields.values()):
        raise MudError(f"A field may have at most {MAX_LINE} characters.")
    return [clean(fields.get(name, "")).strip() for name in names]
