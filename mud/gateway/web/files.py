"""Serves the page's own files. They are read once, since an upgrade may replace them under a running gateway."""

import hashlib
from importlib.resources import files

from aiohttp import web
from aiohttp.typedefs import Handler

CONTENT_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


class StaticFiles:
    """The files of the folder `static`, in memory.

    A page names one as "/static/NAME". It is served with a digest of them all in that address, so a browser can keep
    each for good, and never mixes two versions.
    """

    def __init__(self) -> None:
        found = (each for each in files(__package__).joinpath("static").iterdir() if _content_type(each.name))
        self._files = {each.name: each.read_bytes() for each in sorted(found, key=lambda each: each.name)}
        self._prefix = f"/static/{hashlib.sha256(b''.join(self._files.values())).hexdigest()[:12]}/"

    def routes(self) -> list[web.RouteDef]:
        names = (name for name in self._files if not name.endswith(".html"))
        return [web.get(self._prefix + name, _handler(name, self._files[name], _FOR_GOOD)) for name in names]

    def page(self, name: str) -> Handler:
        """Return the handler that serves one of the HTML files."""
        return _handler(name, self._files[name].replace(b'"/static/', f'"{self._prefix}'.encode()), {})


def _content_type(name: str) -> str | None:
    return CONTENT_TYPES.get(name.rpartition(".")[2])


def _handler(name: str, body: bytes, headers: dict[str, str]) -> Handler:
    async def serve(request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_content_type(name), charset="utf-8", headers=headers)

    return serve
