"""The Talk service, which is all that the rest of a server needs of this package."""

from mud.host.game_host import GameHost
from mud.host.social.channels import Channels
from mud.host.social.hall_of_fame import HallOfFame
from mud.host.social.presence import Presence
from mud.server.cluster.peers import Peers
from mud.server.talk.channel_sync import link_channels
from mud.server.talk.presence_sync import PresenceSync
from mud.server.talk.score_sync import ScoreSync
from mud.store.records import Records


class Talk:
    """One realm's part in presence, channels and scores. Call `load`, keep `run` running, and then `close`."""

    def __init__(self, host: GameHost, peers: Peers, shared: Records, own: Records) -> None:
        PresenceSync(host.service(Presence), peers)
        link_channels(host.service(Channels), peers)
        self._scores = ScoreSync(host.service(HallOfFame), peers, shared, own)

    async def load(self) -> None:
        await self._scores.load()

    async def run(self) -> None:
        await self._scores.run()

    async def close(self) -> None:
        await self._scores.exchange()
