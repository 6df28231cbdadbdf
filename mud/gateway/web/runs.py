"""The pages of finished solo runs: the tables, and each run's story and recording.

The directory decides what the account of a request's cookie may see. Nothing is kept here.
"""

from dataclasses import asdict

from aiohttp import hdrs, web

from mud.core.errors import MudError
from mud.gateway.web.files import StaticFiles
from mud.gateway.web.logins import Logins
from mud.link.interfaces import ServerLink
from mud.link.run_messages import RUN_ID, GetRunPage, GetRunTable, ReadRunRecording, RunPage

MAX_TABLE_NAME = 100
NO_SUCH_RUN = "There is no such run. The oldest are dropped when the server needs the room."
HIDDEN = "Until its day ends, a daily run is shown only to those who have had their own try."


class RunPages:
    """The routes under /runs."""

    def __init__(self, server: ServerLink, logins: Logins, files: StaticFiles) -> None:
        self._server, self._logins, self._files = server, logins, files

    def routes(self) -> list[web.RouteDef]:
        run = f"/runs/{{id:{RUN_ID}}}"
        return [
            web.get("/runs", self._files.page("runs.html")),
            web.get("/runs/table", self._send_table),
            web.get(run, self._files.page("run.html")),
            web.get(f"{run}/story", self._send_story),
            web.get(f"{run}/recording", self._send_recording, allow_head=False),
        ]

    async def _viewer(self, request: web.Request) -> str:
        return await self._logins.account_of(request) or ""

    async def _find(self, request: web.Request, viewer: str) -> RunPage:
        if not (page := await self._server.ask(GetRunPage(request.match_info["id"], viewer))):
            raise web.HTTPNotFound(text=NO_SUCH_RUN)
        return page

    async def _send_table(self, request: web.Request) -> web.Response:
        name = (request.query.get("player") or request.query.get("table") or "today")[:MAX_TABLE_NAME]
        call = GetRunTable(name, await self._viewer(request), is_player=bool(request.query.get("player")))
        return web.json_response(asdict(await self._server.ask(call)))

    async def _send_story(self, request: web.Request) -> web.Response:
        viewer = await self._viewer(request)
        return web.json_response(asdict(await self._find(request, viewer)) | {"you": viewer})

    async def _send_recording(self, request: web.Request) -> web.StreamResponse:
        """Pass the file on a piece at a time, as fast as the browser takes it."""
        viewer = await self._viewer(request)
        page = await self._find(request, viewer)
        if page.run.is_hidden:
            raise web.HTTPForbidden(text=HIDDEN)
        if not (size := page.recording_bytes):
            raise web.HTTPNotFound(text="That run has no recording yet.")
        response = web.StreamResponse(headers={hdrs.CONTENT_DISPOSITION: f"attachment; filename={page.run.id}.rec"})
        response.content_type, response.content_length, sent = "application/octet-stream", size, 0
        await response.prepare(request)
        try:
            while sent < size:
                piece = await self._server.ask(ReadRunRecording(page.run.id, viewer, size, sent))
                await response.write(piece.data)
                sent += len(piece.data)
        except MudError:
            response.force_close()  # The browser then knows, by the length, that it has only a part.
        return response
