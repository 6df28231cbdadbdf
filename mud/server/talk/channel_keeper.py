"""Stores the channels that players make, in the directory, and gives every realm a copy of them.

There are at most `MAX_CHANNELS`, however many accounts there are. With its copy, a realm carries their talk by itself.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mud.core.errors import MudError, Refusal, Unreachable
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import fold
from mud.host.player import Player
from mud.host.social.channels import Channels
from mud.host.social.chat import chat_of
from mud.host.social.player_channels import (
    ACTIONS_ON_A_PLAYER,
    ChannelAction,
    ChannelRequest,
    PlayerChannel,
    change_channel,
    create_channel,
)
from mud.host.social.presence import Presence
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.accounts import Accounts
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.cluster.peers import Peers
from mud.server.talk.people import find_account
from mud.server.tasks import BackgroundTasks
from mud.store.records import DamagedRecord

log = logging.getLogger("mud.staff")

SECTION = "channels"  # Of the directory's save: each PlayerChannel, by its name.
CHANGES_PER_MINUTE = 30  # For each player.
MUST_WAIT = "Channels can't be joined, left or changed while realm 1 is out of reach. You can still talk on yours."

_ANSWERS: dict[ChannelAction, str] = {
    "create": "You have made {channel}. To speak on it: csay {channel} TEXT. Others join with: channels {channel}",
    "join": "You are on {channel}. To speak on it: csay {channel} TEXT",
    "leave": "You have left {channel}.",
    "topic": "The topic of {channel} is changed.",
    "invite": "{text} is invited to {channel}.",
    "ban": "{text} is banned from {channel}.",
    "unban": "{text} is no longer banned from {channel}.",
    "lock": "{channel} is locked: only those who are invited can join.",
    "unlock": "{channel} is open to all.",
    "give": "{text} now owns {channel}.",
    "close": "{channel} is closed.",
}
_NOTICES: dict[ChannelAction, str] = {
    "invite": "{player} invites you to the channel {channel}. To join it: channels {channel}",
    "ban": "{player} has banned you from the channel {channel}.",
    "give": "{player} has made you the owner of the channel {channel}. See: channels help",
    "close": "{player} has closed the channel {channel}.",
}


@message("change_channel?")
class _ChangeChannel(Call[str]):
    request: ChannelRequest


@message("channels_changed")
class _ChannelsChanged:
    channels: dict[str, PlayerChannel | None]  # None for one that has gone.
    is_whole: bool = False  # Any that is not listed has gone too.


class ChannelKeeper:
    """Both sides of a change to a players' channel: the asking realm's, and the directory's."""

    def __init__(
        self,
        presence: Presence,
        peers: Peers,
        accounts: Accounts,
        tasks: BackgroundTasks,
        is_admin: Callable[[str], bool],
    ) -> None:
        self._channels, self._presence, self._peers = presence.host.service(Channels), presence, peers
        self._accounts, self._records, self._tasks, self._is_admin = accounts, accounts.records, tasks, is_admin
        self._changing = asyncio.Lock()
        self._rate = KeyedRateLimiter(CHANGES_PER_MINUTE, 60)
        self._channels.request = self._request
        peers.handlers.listen(_ChannelsChanged, self._apply)
        if peers.is_directory:
            peers.handlers.answer(_ChangeChannel, lambda call: asyncio.shield(self._change(call.request)))
            peers.on_joined.append(lambda realm: peers.tell(realm, _ChannelsChanged({**self._channels.made}, True)))

    async def refresh(self) -> None:
        """In the directory, read the channels again, and tell every realm if they have changed."""
        if self._peers.is_directory:
            with suppress(MudError):
                async with self._changing:
                    if (saved := await self._records.all(SECTION, PlayerChannel.model_validate)) != self._channels.made:
                        self._peers.tell_all(_ChannelsChanged({**saved}, is_whole=True))

    def _request(self, player: Player, action: ChannelAction, channel: str, text: str) -> None:
        if action in ("create", "invite") or (action == "topic" and text):
            chat_of(player).spend_message(player)
        if not self._rate.take(player.key, time.monotonic()):
            raise Refusal(f"You can make {CHANGES_PER_MINUTE} changes to channels a minute. Wait a little.")
        request = ChannelRequest(player.name, action, channel, text, self._is_admin(player.name))
        self._tasks.answer_in_turn(player, self._ask(request))

    async def _ask(self, request: ChannelRequest) -> str:
        try:
            return await self._peers.ask(DIRECTORY, _ChangeChannel(request))
        except Unreachable:
            return MUST_WAIT

    async def _change(self, request: ChannelRequest) -> str:
        if request.action in ACTIONS_ON_A_PLAYER:
            request = replace(request, text=await find_account(self._accounts, self._presence, request.text))
        async with self._changing:
            name, existing = request.channel, self._channels.made.values()
            if request.action == "create":
                await self._save(name, before := create_channel(request, existing))
            else:
                await self._save(name, change_channel(before := await self._read(name), request, existing))
        if request.by_admin and request.action not in ("join", "leave") and before.owner != fold(request.player):
            log.info("%s: %s", request.player, f"channels {request.action} {name} {request.text}".strip())
        words = {"player": request.player, "channel": name, "text": request.text}
        for key in _whom_to_notify(before, request):
            self._presence.notify(key, _NOTICES[request.action].format_map(words), request.player)
        return _ANSWERS[request.action].format_map(words)

    async def _read(self, name: str) -> PlayerChannel:
        with suppress(DamagedRecord):
            if channel := await self._records.get(SECTION, name, PlayerChannel.model_validate):
                return channel
        raise Refusal(f'There is no channel "{name}".')

    async def _save(self, name: str, channel: PlayerChannel | None) -> None:
        await (
            self._records.put(SECTION, name, channel.model_dump()) if channel else self._records.delete(SECTION, name)
        )
        self._peers.tell_all(_ChannelsChanged({name: channel}))

    def _apply(self, notice: _ChannelsChanged) -> None:
        gone = dict.fromkeys(self._channels.made if notice.is_whole else ())
        for name, channel in (gone | notice.channels).items():
            self._channels.set_made(name, channel)


def _whom_to_notify(before: PlayerChannel, request: ChannelRequest) -> set[str]:
    """Return those whom a change has affected. One that changes nothing for a player can't be used to pester them."""
    key = fold(request.text)
    affected = {
        "invite": {key} - before.invited.keys(),
        "ban": {key} & before.members.keys(),
        "give": {key} - {before.owner},
        "close": set(before.members),
    }
    return affected.get(request.action, set()) - {fold(request.player)}


def _rewrite(record: Any, change: NameChange) -> Any:
    channel = PlayerChannel.model_validate(record).with_name_changed(change.old_key, change.new_name)
    return channel and channel.model_dump()


CHANNEL_SECTION = StoredSection(
    SECTION,
    PlayerChannel.model_validate,
    "The players' channels that the account owns, is on, is invited to or is banned from.",
    "Until the channel is closed.",
    keyed_by="other",
    rewrite=_rewrite,
)
