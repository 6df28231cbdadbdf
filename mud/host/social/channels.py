"""The channels, which reach every realm, and the last lines of each."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from mud.core.errors import Refusal
from mud.host.player import Host, Player
from mud.host.social.chat import ChatService
from mud.host.social.speech import Speech

CHANNELS = {"chat": "anything at all", "newbie": "questions and answers", "market": "buying and selling"}
MAX_HISTORY = 20  # Lines, for each channel.


class Channels:
    """The carrier of channel talk. A server sets `send_to_realms`, and has the other realms `receive` what it sends."""

    def __init__(self, host: Host) -> None:
        self._host, self._chat = host, host.service(ChatService)
        self.history: defaultdict[str, deque[Speech]] = defaultdict(lambda: deque(maxlen=MAX_HISTORY))
        self.send_to_realms: Callable[[Speech], None] = lambda speech: None

    def is_on(self, player: Player, channel: str) -> bool:
        return channel not in self._chat.preferences(player).channels_off

    def speak(self, speaker: Player, channel: str, text: str) -> None:
        """Say something to all who are on a channel, in every realm."""
        if not self.is_on(speaker, channel):
            raise Refusal(f"You have left {channel}. To hear it again: channels {channel}")
        line = f"[{channel}] {speaker.name}: {text}"
        speech = self._chat.speak(speaker, self._listeners(channel), channel, line, line, public=text)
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

    def _listeners(self, channel: str) -> list[Player]:
        return [player for player in self._host.players.values() if self.is_on(player, channel)]


def channels_of(player: Player) -> Channels:
    return player.host.service(Channels)
