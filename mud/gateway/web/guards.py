"""What every request and response passes through: who sent it, from which page, and the headers that fence the page."""

import ipaddress
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from mud.core.errors import MudError, Unreachable
from mud.gateway.web.connection import connection_of
from mud.link.settings import GatewaySettings, Web, is_loopback

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"  # So no text can be made into HTML, even by mistake.
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "Gloamdeep",
}
AWAY = "The world is away for a moment. Please try again."
FOREIGN_ORIGIN = (
    "That came from a page which is not this server's. If it is, its host must add it to `origins` in [web]."
)


class Sender(NamedTuple):
    """Who sent a request."""

    address: str  # As it is limited and banned.
    is_secure: bool  # Its browser used HTTPS.


def sender_of(request: web.Request) -> Sender:
    connection = connection_of(request)
    if connection.is_proxied and (scheme := request.headers.get(hdrs.X_FORWARDED_PROTO)):
        return Sender(connection.address, scheme.rpartition(",")[2].strip() == "https")
    return Sender(connection.address, request.secure)


def is_among(address: str, networks: Sequence[str]) -> bool:
    parsed = ipaddress.ip_address(address)
    plain = parsed.ipv4_mapped or parsed if parsed.version == 6 else parsed
    return any(plain in ipaddress.ip_network(network) for network in networks)


def forwarded_address(headers: Sequence[str], proxies: Sequence[str]) -> str | None:
    """Return the last address in X-Forwarded-For that is no proxy's. Those before it are only the client's own word.

    Raise ValueError if what stands there is not an address.
    """
    address = None
    for address in reversed([each.strip() for header in headers for each in header.split(",")]):
        if not is_among(address, proxies):
            break
    return address


def is_own_origin(request: web.Request, settings: GatewaySettings) -> bool:
    """Return whether a request comes from this server's own page."""
    page, origin = settings.web or Web(), request.headers.get(hdrs.ORIGIN, "").lower()
    if page.origins:
        return origin in map(str.lower, page.origins)
    if origin != f"{'https' if sender_of(request).is_secure else 'http'}://{request.host.lower()}":
        return False
    # Any site can point a name of its own at 127.0.0.1, and so reach a server that is meant for this machine alone.
    if is_loopback(page.host or settings.host) and not connection_of(request).is_proxied:
        try:
            return is_loopback(urlsplit(origin).hostname or "")
        except ValueError:
            return False
    return True


def guard(current_settings: Callable[[], GatewaySettings]) -> Middleware:
    """Return the middleware that admits each request, and turns a refusal into plain text for the page to show."""

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            response = _refusal(request, current_settings()) or await handler(request)
        except web.HTTPException as error:
            response = web.Response(status=error.status, text=error.text)
        except Unreachable:
            response = web.Response(status=503, text=AWAY)
        except MudError as error:
            response = web.Response(status=422, text=str(error))
        except ConnectionError:
            return web.Response(status=400)
        # So each wrong password costs a connection, of which an address has only so many a minute.
        if response.status >= 400 or (request.transport and connection_of(request).is_proxied):
            response.force_close()
        return response

    return guarded


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(SECURITY_HEADERS)
    response.headers.setdefault(hdrs.CACHE_CONTROL, "no-store")


def _refusal(request: web.Request, settings: GatewaySettings) -> web.Response | None:
    connection, address = connection_of(request), None
    if connection.is_proxied:
        try:
            address = forwarded_address(
                request.headers.getall(hdrs.X_FORWARDED_FOR, []), (settings.web or Web()).proxies
            )
        except ValueError:
            return web.Response(status=400, text="The proxy's X-Forwarded-For does not end with an address.")
    if reason := connection.admit_request(address):
        return web.Response(status=503, text=reason)
    acts = request.method not in (hdrs.METH_GET, hdrs.METH_HEAD) or hdrs.UPGRADE in request.headers
    if acts and not is_own_origin(request, settings):
        connection.limiter.report("dropped", connection.address, "a request from another site's page")
        return web.Response(status=403, text=FOREIGN_ORIGIN)
    return None
