"""Says which realm holds each hero."""

from mud.core.text import fold
from mud.link.control_messages import DIRECTORY, FindHero
from mud.server.cluster.peers import Peers
from mud.store.records import Records

HOMES = "homes"  # A section of the directory's save: each hero's realm, by folded name. With none, it is realm 1.


class Placement:
    """The directory's record of which realm holds each hero."""

    def __init__(self, peers: Peers, shared: Records) -> None:
        self._records = shared
        peers.handlers.answer(FindHero, lambda call: self.realm_of(call.name))

    async def realm_of(self, name: str) -> int:
        return await self._records.get(HOMES, fold(name), int) or DIRECTORY
