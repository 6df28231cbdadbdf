"""Keeps every realm's `Presence` up to date with the players of the others.

A realm sends its whole list to another that comes in reach, and after that only what changes. A link loses nothing
while it is open, and a realm's players are forgotten when it closes, so the lists can't drift apart.
"""

import asyncio

from mud.host.player import Player
from mud.host.social.presence import BETWEEN_FLOORS, OnlinePlayer, Presence
from mud.host.social.speech import Speech
from mud.link.codec import message
from mud.server.cluster.peers import Peers
from mud.sim.simulation import Step

DESCRIBE_SECONDS = 1.0  # A change of level or place is passed on within this. Comings and goings are at once.


@message("players_changed")
class _PlayersChanged:
    realm: int
    changed: tuple[OnlinePlayer, ...]
    gone: tuple[str, ...] = ()
    is_whole: bool = False  # Whoever is not listed has gone.


@message("line_for_player")
class _LineForPlayer:
    key: str
    speech: Speech


class PresenceSync:
    """The carrier of one realm's `Presence` to the others, and of theirs to it."""

    def __init__(self, presence: Presence, peers: Peers) -> None:
        self._presence, self._peers, self._host = presence, peers, presence.host
        self._published: dict[str, OnlinePlayer] = {}
        self._describing: asyncio.TimerHandle | None = None
        presence.realm = peers.number
        presence.send_to_player = lambda realm, key, speech: peers.tell(realm, _LineForPlayer(key, speech))
        peers.handlers.listen(_PlayersChanged, self._apply)
        peers.handlers.listen(_LineForPlayer, lambda notice: presence.deliver(notice.key, notice.speech))
        peers.on_joined.append(self._greet)
        peers.on_left.append(self._forget)
        self._host.after_step.append(self._after_step)

    def publish(self) -> None:
        """Tell the other realms what has changed. Call it only between steps."""
        if self._describing:
            self._describing.cancel()
            self._describing = None
        if self._peers.nodes:
            self._send({key: self._presence.describe(player) for key, player in self._host.players.items()})

    def publish_soon(self) -> None:
        """Have what has changed passed on within a moment, even if no step follows."""
        if self._peers.nodes and not self._describing:
            later = asyncio.get_running_loop().call_later
            self._describing = later(DESCRIBE_SECONDS, self._host.when_committed, self.publish)

    def publish_player(self, player: Player) -> None:
        """Pass on at once what has changed of one player. Call it only between steps."""
        if self._peers.nodes:
            self._send(self._published | {player.key: self._presence.describe(player)})

    def _after_step(self, step: Step) -> None:
        for realm in self._presence.remote.keys() - self._peers.nodes.keys():  # It left while this one was starting.
            self._forget(realm)
        if not self._peers.nodes:
            return
        players = self._host.players
        settled = {key: each for key, each in self._published.items() if each.about != BETWEEN_FLOORS}
        if players.keys() != settled.keys() or len(settled) != len(self._published):
            self._send({key: settled.get(key) or self._presence.describe(players[key]) for key in players})
        self.publish_soon()

    def _send(self, players: dict[str, OnlinePlayer]) -> None:
        changed = tuple(each for key, each in players.items() if self._published.get(key) != each)
        gone = tuple(key for key in self._published if key not in players)
        self._published = players
        if changed or gone:
            self._peers.tell_others(_PlayersChanged(self._peers.number, changed, gone))

    def _greet(self, realm: int) -> None:
        def send_all() -> None:
            self.publish()
            self._peers.tell(realm, _PlayersChanged(self._peers.number, tuple(self._published.values()), (), True))

        self._host.when_committed(send_all)

    def _apply(self, notice: _PlayersChanged) -> None:
        if notice.is_whole:
            self._forget(notice.realm)
        players = self._presence.remote.setdefault(notice.realm, {})
        players.update({each.key: each for each in notice.changed})
        for key in notice.gone:
            players.pop(key, None)

    def _forget(self, realm: int) -> None:
        self._presence.remote.pop(realm, None)
