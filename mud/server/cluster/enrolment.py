"""Lets a realm join a server as it starts, or refuses it by name.

Each save has a random id. The directory remembers which save each realm's number belongs to, and each other realm
remembers which directory it belongs to. So no save can join two servers, and no number can have two saves.
"""

import asyncio
import logging
import secrets
from contextlib import suppress
from importlib.metadata import version

from mud.core.errors import MudError, Unreachable
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY, GetFigures
from mud.rules.zone import COMMON_WORLD
from mud.server.cluster.peers import Peers
from mud.server.cluster.realm_list import CLUSTER, LOST_SAVES, REALMS, RESTORED, RealmList
from mud.sim.simulation import Simulation
from mud.store.records import Records

log = logging.getLogger(__name__)

ANSWER_SECONDS = 3  # For a realm that seems to be running already to show that it is.
POLL_SECONDS = 0.05
PATIENCE_SECONDS = 10


@message("enrol?")
class _Enrol(Call[tuple[str, str]]):
    """Asks to join. The answer is the id of the directory's save, and the world's seed."""

    realm: int
    save: str
    directory: str | None  # The one that this save has joined before.
    version: str
    content: str
    dead_node: str  # This realm's last process, which is known to have ended.
    restored: bool  # Its save has come from a backup since it last joined.


class Enrolment:
    """Both sides of a realm's joining."""

    def __init__(self, peers: Peers, own_records: Records, sim: Simulation, realms: RealmList) -> None:
        self._peers, self._records, self._sim, self._realms = peers, own_records, sim, realms
        self._version = version("gloamdeep")  # Now, since another may be installed while this one runs.
        if peers.is_directory:
            peers.handlers.answer(_Enrol, self._admit)

    async def check_number(self) -> None:
        """Raise MudError if this save is another realm's. One that has accounts, or has been played, is realm 1's."""
        number, saved = self._peers.number, await self._records.get(CLUSTER, "number", int)
        if (saved := saved or (DIRECTORY if self._sim.steps else number)) != number:
            raise MudError(f"The save in that data folder is realm {saved}'s, so it can't run as realm {number}.")

    async def join(self, dead_node: str = "") -> str:
        """Wait for the directory, and be let in by it. Return the world's seed."""
        records, number = self._records, self._peers.number
        joined = await records.get(CLUSTER, "directory", str)
        restored, content = RESTORED in await records.keys(CLUSTER), self._sim.catalog.digest
        call = _Enrol(number, await self._save_id(), joined, self._version, content, dead_node, restored)
        reminder = asyncio.get_running_loop().call_later(
            PATIENCE_SECONDS, log.warning, "Realm %d is waiting for realm %d, which it can't reach", number, DIRECTORY
        )
        try:
            while True:
                with suppress(Unreachable):
                    directory, seed = await self._peers.ask(DIRECTORY, call)
                    break
                await asyncio.sleep(POLL_SECONDS)
        finally:
            reminder.cancel()
        await records.put(CLUSTER, "number", number)
        await records.put(CLUSTER, "directory", directory)
        await records.delete(CLUSTER, RESTORED)
        return seed

    async def _save_id(self) -> str:
        await self._records.insert(CLUSTER, "save", secrets.token_hex(16))
        return str(await self._records.get(CLUSTER, "save"))

    async def _admit(self, call: _Enrol) -> tuple[str, str]:
        if reason := await self._refusal(call):
            log.warning("%s", refusal := f"Realm {call.realm} is refused: {reason}")
            raise MudError(refusal)
        log.info("Realm %d is joining", call.realm)
        # A directory that does not know a realm which has joined it before has itself been restored.
        if call.restored or (call.directory and call.realm not in self._realms.states):
            await self._realms.raise_doubt()
        await self._realms.note_joined(call.realm)
        return await self._save_id(), self._sim.roster.instances[COMMON_WORLD].seed

    async def _refusal(self, call: _Enrol) -> str | None:
        if call.version != self._version:
            return f"it runs version {call.version} of Gloamdeep, and realm 1 runs {self._version}."
        if call.directory not in (None, await self._save_id()):
            return "its save belongs to another world, with another realm 1."
        if await self._records.get(LOST_SAVES, call.save):
            return "its save was given up for lost, and its heroes have gone on. Give it an empty data folder."
        if call.content != self._sim.catalog.digest:
            return "its content differs from realm 1's. Give it the same packs and plugins, or `reload` realm 1's."
        if await self._is_running(call):
            return "a realm with that number is already running. Stop that one, or choose another number."
        await self._records.insert(REALMS, str(call.realm), call.save)
        if await self._records.get(REALMS, str(call.realm)) != call.save:
            return (
                "that number belongs to a save in another data folder. Give that folder, or choose another number. "
                f"If that save is lost, restore it, or have an admin type `retire {call.realm} lost`."
            )
        return None

    async def _is_running(self, call: _Enrol) -> bool:
        if self._peers.nodes.get(call.realm) != call.dead_node:
            with suppress(Unreachable, TimeoutError):
                await asyncio.wait_for(self._peers.ask(call.realm, GetFigures()), ANSWER_SECONDS)
                return True
        self._peers.drop(call.realm)
        return False
