"""Gives every realm the directory's records: accounts, bans, preferences, and all else that is not of one realm."""

from pathlib import Path

from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.cluster.peers import Peers
from mud.store.records import RecordChange, RecordQuery, Records

_ANY_BYTES = "latin-1"  # A damaged value need not be UTF-8, and must cross as it is.


@message("read_records?")
class _ReadRecords(Call[list[tuple[str, str]]]):
    query: RecordQuery


@message("change_records?")
class _ChangeRecords(Call[bool]):
    changes: tuple[RecordChange, ...]


class _DirectoryRecords(Records):
    """The directory's records, from another realm. Each call raises `Unreachable` while the directory is away."""

    def __init__(self, peers: Peers) -> None:
        super().__init__(Path(f"the save of realm {DIRECTORY}"))
        self._peers = peers

    async def read(self, query: RecordQuery) -> list[tuple[str, bytes]]:
        return [(key, text.encode(_ANY_BYTES)) for key, text in await self._peers.ask(DIRECTORY, _ReadRecords(query))]

    async def change(self, *changes: RecordChange) -> bool:
        return await self._peers.ask(DIRECTORY, _ChangeRecords(changes))


def shared_records(peers: Peers, own: Records) -> Records:
    """Return the directory's records. In the directory those are its `own`, which it then serves to the others."""
    if not peers.is_directory:
        return _DirectoryRecords(peers)

    async def read(call: _ReadRecords) -> list[tuple[str, str]]:
        return [(key, data.decode(_ANY_BYTES)) for key, data in await own.read(call.query)]

    peers.handlers.answer(_ReadRecords, read)
    peers.handlers.answer(_ChangeRecords, lambda call: own.change(*call.changes))
    return own
