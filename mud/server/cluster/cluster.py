"""The Cluster: one realm's share of the work that makes several realms one server."""

from collections.abc import Coroutine

from mud.host.loop import GameLoop
from mud.host.social.presence import Presence
from mud.server.cluster.enrolment import Enrolment
from mud.server.cluster.hero_store import HeroStore
from mud.server.cluster.mover import Mover
from mud.server.cluster.overseer import Overseer
from mud.server.cluster.peers import Peers
from mud.server.cluster.placement import Placement
from mud.server.cluster.realm_list import RealmList
from mud.server.tasks import BackgroundTasks
from mud.sim.moving.directives import ReserveIds


class Cluster:
    """The parts that let realms in, and find and move heroes. Await `load` once the world has begun."""

    def __init__(self, peers: Peers, loop: GameLoop, tasks: BackgroundTasks, comfortable_players: int) -> None:
        records = loop.store.records
        self.peers, self._host = peers, loop.host
        self.realms = RealmList(records)  # Only the directory's is kept up.
        self.enrolment = Enrolment(peers, records, loop.host.sim, self.realms)
        self.placement = Placement(peers, records, self.realms, comfortable_players)
        self.overseer = Overseer(peers, self.realms, self.placement)
        self.mover = Mover(peers, HeroStore(peers.number, loop))
        self.placement.players = self._players
        self.mover.on_arrival = lambda key: tasks.start(self.placement.report_arrival(key))

    async def load(self) -> None:
        await self.mover.load()
        if self.peers.is_directory:
            await self.realms.load()
        else:
            self._host.order("", ReserveIds(self.peers.number))

    def routines(self) -> list[Coroutine[None, None, None]]:
        """Return the work to keep running for as long as the realm does."""
        return [self.mover.run(), *([self.overseer.run()] if self.peers.is_directory else [])]

    def _players(self) -> dict[str, int]:
        remote = self._host.service(Presence).remote
        others = {key: realm for realm, players in remote.items() for key in players}
        return others | dict.fromkeys(self._host.players, self.peers.number)
