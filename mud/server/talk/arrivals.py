"""What follows from a player's coming and going: word to their friends, and what they carry from realm to realm."""

import time
from functools import partial

from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import fold
from mud.host.player import Player
from mud.host.social.chat import ChatService
from mud.host.social.presence import Presence
from mud.host.social.speech import NOTICE, Speech
from mud.link.codec import message
from mud.server.cluster.peers import Peers
from mud.server.frontend.remote import frontend_of
from mud.view.messages import Message

QUIET_SECONDS = 60  # A player's friends are told of their arrival at most once in this time.
_AWAY_MARK = "afk "  # It starts the gateway's note, which can't be empty.


@message("player_arrived")
class _PlayerArrived:
    name: str
    ignored: tuple[str, ...]  # Those whom that player ignores are not told.


class Arrivals:
    """Takes in one realm's players. The gateway keeps `afk` and whom to `reply` to, for a move or a restart."""

    def __init__(self, presence: Presence, peers: Peers) -> None:
        self._presence, self._peers, self._host = presence, peers, presence.host
        self._chat = self._host.service(ChatService)
        self._announcements = KeyedRateLimiter(1, QUIET_SECONDS)
        peers.handlers.listen(_PlayerArrived, lambda notice: self._host.when_committed(lambda: self._tell_of(notice)))

    def begin(self, player: Player, *, is_login: bool) -> None:
        """Take in a player who has their preferences. It `is_login` unless they were playing a moment ago."""
        notes, preferences = frontend_of(player).client.claim.notes, self._chat.preferences(player)
        player.on_act = partial(self._note_act, player)
        if "away" in notes:
            self._chat.away[player] = notes["away"].removeprefix(_AWAY_MARK)
        if "reply" in notes:
            self._chat.last_teller[player] = notes["reply"]
        if not is_login:
            return
        if playing := sorted(name for name in preferences.friends.values() if self._presence.realm_of(name)):
            player.tell(Message(f"Friends who are playing: {', '.join(playing)}.", "good"))
        if self._announcements.take(player.key, time.monotonic()):
            self._peers.tell_all(_PlayerArrived(player.name, preferences.ignored))

    def leave_notes(self, player: Player) -> None:
        away, reply = self._chat.away.get(player), self._chat.last_teller.get(player, "")
        frontend_of(player).client.remember(away="" if away is None else _AWAY_MARK + away, reply=reply)

    def _tell_of(self, arrived: _PlayerArrived) -> None:
        key, players = fold(arrived.name), self._host.players.values()
        waiting = [each for each in players if key in self._chat.preferences(each).friends]
        speech = Speech(arrived.name, NOTICE, f"Your friend {arrived.name} has arrived.")
        self._chat.hear((each for each in waiting if each.key not in arrived.ignored), speech)

    def _note_act(self, player: Player) -> None:
        if player in self._chat.away:  # The act may be in a solo run, while the shared world is saving a step.
            self._host.when_committed(partial(self._chat.come_back, player))
