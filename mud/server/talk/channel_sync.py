"""Carries channel talk from each realm straight to the others, so it goes on while the directory is away."""

from mud.host.social.channels import Channels
from mud.host.social.speech import Speech
from mud.link.codec import message
from mud.server.cluster.peers import Peers


@message("channel_line")
class _ChannelLine:
    speech: Speech


@message("channel_history")
class _ChannelHistory:
    lines: tuple[Speech, ...]


def link_channels(channels: Channels, peers: Peers) -> None:
    """Join one realm's channels to those of the others. Realms that come in reach exchange their last lines."""

    def send_history(realm: int) -> None:
        for lines in channels.history.values():
            peers.tell(realm, _ChannelHistory(tuple(lines)))

    channels.send_to_realms = lambda speech: peers.tell_others(_ChannelLine(speech))
    peers.handlers.listen(_ChannelLine, lambda notice: channels.receive(notice.speech))
    peers.handlers.listen(_ChannelHistory, lambda notice: channels.merge_history(notice.lines))
    peers.on_joined.append(send_history)
