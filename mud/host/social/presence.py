"""Who is playing, in this realm and in the others, and the way to reach any of them."""

from collections.abc import Callable
from dataclasses import dataclass

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import Host, Player
from mud.host.social.chat import ChatService
from mud.host.social.names import match_name
from mud.host.social.speech import NOTICE, Speech
from mud.rules.kinds import kind_of
from mud.rules.movement.travel import describe_place
from mud.rules.perception.sight import Unseen
from mud.rules.progression.experience import Experience

BETWEEN_FLOORS = "on the stairs"


@dataclass(frozen=True, slots=True)
class OnlinePlayer:
    """What any player may know of one who is playing."""

    name: str
    realm: int
    about: str  # Such as "level 3 warden, in the town", or "on a solo run".
    watchable: bool = False
    allows_visitors: bool = False
    elsewhere: str = ""  # As a `Player` has it.
    title: str = ""  # This and `away` are the player's own words: ask `ChatService.shows_words` before showing them.
    away: str | None = None  # What they said with `afk`, which may be nothing. None if they are not away.

    @property
    def key(self) -> str:
        return fold(self.name)


class Presence:
    """The players of every realm. With no server, that is this host's alone.

    A server keeps `remote` up to date, and sets the callbacks. Whatever describes a player of this realm reads the
    game, so call it only between steps. `notify`, `realm_of` and `count` are safe at any moment.
    """

    def __init__(self, host: Host) -> None:
        self.host, self._chat = host, host.service(ChatService)
        self.realm = 1
        self.remote: dict[int, dict[str, OnlinePlayer]] = {}  # The players of each other realm in reach, by key.
        self.send_to_player: Callable[[int, str, Speech], None] = lambda realm, key, speech: None

    def everyone(self) -> list[OnlinePlayer]:
        """Return all who are playing, in the order of their names."""
        found = {key: each for players in self.remote.values() for key, each in players.items()}
        found |= {key: self.describe(player) for key, player in self.host.players.items()}
        return [found[key] for key in sorted(found)]

    def count(self) -> int:
        return len(set(self.host.players).union(*self.remote.values()))

    def realm_of(self, name: str) -> int | None:
        """Return the realm in which the player with exactly this name is playing, if they are."""
        if (key := fold(name)) in self.host.players:
            return self.realm
        return next((realm for realm, players in self.remote.items() if key in players), None)

    def get(self, name: str) -> OnlinePlayer | None:
        """Return the player with exactly this name, if they are playing."""
        if (realm := self.realm_of(key := fold(name))) is None:
            return None
        return self.describe(self.host.players[key]) if realm == self.realm else self.remote[realm][key]

    def find(self, name: str) -> OnlinePlayer:
        """Return the player with this name, or whose name alone starts so. Raise `Refusal` if there is none."""
        if not (found := self.get(name)):
            found = self.get(match_name(name, self.names()))
        assert found
        return found

    def names(self) -> dict[str, str]:
        """Return the name of everyone who is playing, by key."""
        names = {key: each.name for players in self.remote.values() for key, each in players.items()}
        return names | {key: each.name for key, each in self.host.players.items()}

    def notify(self, key: str, text: str, sender: str | None = None) -> bool:
        """Tell a player in any realm of something, unless they ignore the `sender`. Return whether they are playing."""
        if (realm := self.realm_of(key)) is None:
            return False
        self.send(realm, fold(key), Speech(sender or "", NOTICE, text))
        return True

    def send(self, realm: int, key: str, speech: Speech) -> None:
        if realm == self.realm:
            self.deliver(key, speech)
        else:
            self.send_to_player(realm, key, speech)

    def deliver(self, key: str, speech: Speech) -> None:
        """Show a line to a player of this realm, as soon as no step is under way."""

        def show() -> None:
            if listener := self.host.players.get(key):
                self._chat.hear([listener], speech)
            elif speech.channel == "tell":
                self.notify(speech.speaker, "Your last tell was not heard, because that player had just left.")

        self.host.when_committed(show)

    def describe(self, player: Player) -> OnlinePlayer:
        chosen = self._chat.preferences(player)
        visitors = chosen.allows_visitors and not player.closed_to_visitors
        return OnlinePlayer(
            player.name,
            self.realm,
            _about(player),
            chosen.watchable,
            visitors,
            player.elsewhere,
            chosen.title,
            self._chat.away.get(player),
        )


def describe_hero(player: Player) -> str | None:
    """Return such as "level 3 warden", or None if the player's hero is in no zone."""
    if (here := player.host.sim.find_hero(player.key)) and (kind := kind_of(*here)):
        return f"level {here[0].need(here[1], Experience).level} {kind.name}"
    return None


def _about(player: Player) -> str:
    if not ((here := player.host.sim.find_hero(player.key)) and (hero := describe_hero(player))):
        return player.elsewhere or BETWEEN_FLOORS
    zone, entity = here
    return f"{hero}, somewhere" if zone.has(entity, Unseen) else f"{hero}, in {describe_place(zone.place)}"


def presence_of(player: Player) -> Presence:
    return player.host.service(Presence)


def player_in_this_realm(asker: Player, name: str) -> Player:
    """Return the player of this name. If they are in another realm, raise a `Refusal` that says which."""
    presence = presence_of(asker)
    if (found := presence.find(name)).realm != presence.realm:
        raise Refusal(f"{found.name} is in realm {found.realm}. Go there first: realm {found.realm}")
    return asker.host.players[found.key]
