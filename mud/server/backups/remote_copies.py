"""Both sides of fetching a copy of a running realm's save through the broker, for `mud backup`."""

import asyncio
import secrets
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from mud.core.errors import MudError, Unreachable
from mud.link.calls import Call, Handlers
from mud.link.codec import message
from mud.link.mesh import Bus, Mesh
from mud.link.process_link import ProcessLink
from mud.store.backups import copy_save
from mud.store.database import as_save_failed

PIECE_BYTES = 512 * 1024
FINDING_SECONDS = 3.0  # For the realms to answer the roll call.
ABANDONED_SECONDS = 60.0  # A copy of which no piece is asked for so long is deleted.
_POLL_SECONDS = 0.05


@message("copy_save?")
class _CopySave(Call[str]):
    """Has a realm copy its save. The answer names that copy, which replaces any earlier one."""


@message("piece_of_save")
class _Piece:
    data: bytes


@message("read_copy?")
class _ReadCopy(Call[_Piece]):
    """Asks for a piece of a copy. The piece after the last is empty, and the copy is then deleted."""

    name: str
    offset: int


class SaveCopier:
    """A realm's side. It keeps at most one copy, beside its save."""

    def __init__(self, save: Path, handlers: Handlers) -> None:
        self._save, self._copy = save, save.with_name(f".{save.name}.outgoing")
        self._name = ""
        self._expiry: asyncio.TimerHandle | None = None
        self._busy = asyncio.Lock()
        self._discard()  # One that a kill has left.
        handlers.answer(_CopySave, lambda call: asyncio.shield(self._make()))
        handlers.answer(_ReadCopy, self._read)

    async def _make(self) -> str:
        async with self._busy:
            self._discard()
            await asyncio.to_thread(copy_save, self._save, self._copy)
            self._name = secrets.token_hex(8)
            self._keep_for_a_while()
            return self._name

    async def _read(self, call: _ReadCopy) -> _Piece:
        async with self._busy:
            if not self._name or call.name != self._name:
                raise MudError("Another backup was begun meanwhile.")
            self._keep_for_a_while()
            if not (data := await asyncio.to_thread(self._read_piece, call.offset)):
                self._discard()
            return _Piece(data)

    def _read_piece(self, offset: int) -> bytes:
        with as_save_failed(self._copy), self._copy.open("rb") as file:
            file.seek(offset)
            return file.read(PIECE_BYTES)

    def _keep_for_a_while(self) -> None:
        if self._expiry:
            self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(ABANDONED_SECONDS, self._discard)

    def _discard(self) -> None:
        if self._expiry:
            self._expiry.cancel()
        self._name = ""
        with suppress(OSError):
            self._copy.unlink()


async def fetch_saves(bus: Bus, realms: Collection[int], folder: Path) -> dict[int, Path]:
    """Copy some realms' saves into a folder. One that is not running, or goes away meanwhile, is left out."""
    links: dict[int, ProcessLink] = {}
    async with Mesh(bus, Handlers(), secrets.token_hex(8)) as mesh:
        mesh.keep_linked(realms.__contains__, lambda link, hello: links.update({hello.realm: link}))
        with suppress(TimeoutError):
            async with asyncio.timeout(FINDING_SECONDS):
                while len(links) < len(realms):
                    await asyncio.sleep(_POLL_SECONDS)
        paths = {realm: folder / f"{realm}.db" for realm in links}
        fetched = await asyncio.gather(*(_fetch(realm, links[realm], path) for realm, path in paths.items()))
    return {realm: path for (realm, path), is_whole in zip(paths.items(), fetched, strict=True) if is_whole}


async def _fetch(realm: int, link: ProcessLink, path: Path) -> bool:
    try:
        name = await link.ask(_CopySave())
        with path.open("wb") as file:
            while piece := (await link.ask(_ReadCopy(name, file.tell()))).data:
                file.write(piece)
    except Unreachable:
        return False
    except MudError as error:
        raise MudError(f"Realm {realm} could not copy its save, so no backup was made. {error}") from None
    return True
