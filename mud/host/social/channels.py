"""The channels, which reach every realm, and the last lines of each."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from mud.core.errors import Refusal, suggest
from mud.core.text import fold
from mud.host.player import Host, Player
from mud.host.social.chat import ChatService
from mud.host.social.player_channels import ChannelAction, PlayerChannel
from mud.host.social.speech import CHANNELS, Speech

MAX_HISTORY = 20  # Lines, for each channel.


class Channels:
    """The carrier of talk on the standard channels, and on those that players have `made`.

    A server sets the callbacks, has the other realms `receive` what it sends, and keeps `made` up to date.
    """

    def __init__(self, host: Host) -> None:
        self._host, self._chat = host, host.service(ChatService)
        self.made: dict[str, PlayerChannel] = {}  # By name.
        self.history: defaultdict[str, deque[Speech]] = defaultdict(lambda: deque(maxlen=MAX_HISTORY))
        self.send_to_realms: Callable[[Speech], None] = lambda speech: None
        # Asks for a change to a channel, given its name and a topic or a player's name. The answer is shown later.
        self.request: Callable[[Player, ChannelAction, str, str], None] = _refuse_request

    def is_on(self, player: Player, channel: str) -> bool:
        if channel in CHANNELS:
            return channel not in self._chat.preferences(player).channels_off
        return channel in self.made and player.key in self.made[channel].members

    def find(self, typed: str) -> str:
        """Return the name of a channel, or raise Refusal if there is none."""
        if (name := typed.casefold()) not in CHANNELS and name not in self.made:
            raise Refusal(f'There is no channel "{typed[:40]}".{suggest(name, [*CHANNELS, *self.made])} See: channels')
        return name

    def set_made(self, name: str, channel: PlayerChannel | None) -> None:
        """Take note that a players' channel has been made, changed or closed."""
        if channel:
            self.made[name] = channel
        else:
            self.made.pop(name, None)
            self.history.pop(name, None)

    def last_lines(self, reader: Player, channel: str) -> list[Speech]:
        """Return a channel's last lines. Only its members may read those of a players' channel."""
        if made := self.made.get(channel):
            self._check_is_on(reader, channel)
        return [speech for speech in self.history[channel] if not made or speech.when >= made.created]

    def speak(self, speaker: Player, channel: str, text: str) -> None:
        """Say something to all who are on a channel, in every realm."""
        self._check_is_on(speaker, channel)
        public = "" if channel in self.made and self.made[channel].locked else text
        line = f"[{channel}] {speaker.name}: {text}"
        speech = self._chat.speak(speaker, self._listeners(channel), channel, line, line, public=public)
        self.history[channel].append(speech)
        self.send_to_realms(speech)

    def receive(self, speech: Speech) -> None:
        """Show a line from another realm, as soon as no step is under way."""
        self.history[speech.channel].append(speech)
        self._host.when_committed(lambda: self._chat.hear(self._listeners(speech.channel), speech))

    def merge_history(self, lines: Iterable[Speech]) -> None:
        """Add what another realm remembers, which this one may have missed."""
        for speech in lines:
            merged = sorted({*self.history[speech.channel], speech}, key=lambda each: each.when)
            self.history[speech.channel] = deque(merged, MAX_HISTORY)

    def forget_lines_of(self, key: str) -> None:
        for channel, lines in self.history.items():
            self.history[channel] = deque((each for each in lines if fold(each.speaker) != key), MAX_HISTORY)

    def _check_is_on(self, player: Player, channel: str) -> None:
        if self.is_on(player, channel):
            return
        if channel in CHANNELS:
            raise Refusal(f"You have left {channel}. To hear it again: channels {channel}")
        raise Refusal(f"You are not on {channel}. To join it: channels {channel}")

    def _listeners(self, channel: str) -> list[Player]:
        return [player for player in self._host.players.values() if self.is_on(player, channel)]


def _refuse_request(player: Player, action: ChannelAction, channel: str, text: str) -> None:
    raise Refusal("Players can make channels only on a running server.")


def channels_of(player: Player) -> Channels:
    return player.host.service(Channels)
