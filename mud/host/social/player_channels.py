"""A channel that players have made, and the rules for changing one. The directory applies them."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.social.names import RESERVED, rename_among
from mud.host.social.speech import CHANNELS

MAX_CHANNELS, MAX_OWNED, MAX_JOINED = 200, 2, 10  # On a server, and for each player.
MAX_NAMES = 200  # Of one channel's members, and likewise of those whom it has banned or invited.
MAX_TOPIC = 100  # Characters.

ChannelAction = Literal["create", "join", "leave", "topic", "invite", "ban", "unban", "lock", "unlock", "give", "close"]
ACTIONS_ON_A_PLAYER = ("invite", "ban", "unban", "give")

# A channel's name stands in brackets before each line, where it must not pass for the game's own word.
_TAKEN = {*CHANNELS, *RESERVED, *get_args(ChannelAction), "say", "emote", "tell", "tells", "party", "notice", "finger"}
_TAKEN |= {"announcement", "announce", "news", "mail", "board", "report", "reports"}


class PlayerChannel(BaseModel, frozen=True):
    """One channel's record. Its lists of players are their names, by folded name."""

    name: str
    owner: str  # A folded name, which is among the `members`.
    created: float
    topic: str = ""
    topic_by: str = ""  # A folded name. It need not be the owner's, since a channel can be given away.
    locked: bool = False  # Only those who are invited may join.
    members: dict[str, str] = {}  # In the order in which they joined.
    invited: dict[str, str] = {}
    banned: dict[str, str] = {}

    @property
    def owner_name(self) -> str:
        return self.members.get(self.owner, self.owner)

    def with_name_changed(self, old_key: str, new_name: str | None) -> "PlayerChannel | None":
        """Return the channel once an account is renamed or deleted. Its oldest member succeeds a deleted owner."""
        lists = {"members": self.members, "invited": self.invited, "banned": self.banned}
        lists = {field: rename_among(names, old_key, new_name) for field, names in lists.items()}
        if not lists["members"]:
            return None
        heir = fold(new_name) if new_name else next(iter(lists["members"]))
        changes: dict[str, object] = {**lists, "owner": heir if self.owner == old_key else self.owner}
        if self.topic_by == old_key:
            changes |= {"topic_by": fold(new_name)} if new_name else {"topic": "", "topic_by": ""}
        return self.model_copy(update=changes)


@dataclass(frozen=True, slots=True)
class ChannelRequest:
    """What one player asks to have done to a channel."""

    player: str
    action: ChannelAction
    channel: str
    text: str = ""  # A topic, or the name of an account.
    by_admin: bool = False  # An admin may do whatever the owner may.


def create_channel(request: ChannelRequest, existing: Collection[PlayerChannel]) -> PlayerChannel:
    """Return a new channel, or raise Refusal with the rule that it would break."""
    name, key = request.channel, fold(request.player)
    if not re.fullmatch(r"[a-z][a-z0-9]{1,14}", name):
        raise Refusal("A channel's name is 2 to 15 letters from a to z or digits, and starts with a letter.")
    if name in _TAKEN or any(channel.name == name for channel in existing):
        raise Refusal(f'The name "{name}" is taken. Choose another.')
    if len(existing) >= MAX_CHANNELS:
        raise Refusal(f"The server has {MAX_CHANNELS} channels, which is the most.")
    _check_may_own(request.player, existing)
    _check_may_join(key, existing)
    return PlayerChannel(name=name, owner=key, created=time.time(), members={key: request.player})


def change_channel(
    channel: PlayerChannel, request: ChannelRequest, existing: Collection[PlayerChannel]
) -> PlayerChannel | None:
    """Return a channel as a request leaves it, or None if it is closed. Raise Refusal if that is not allowed."""
    key = fold(request.player)
    if request.action == "join":
        return _join(channel, request, existing)
    if request.action == "leave":
        return _leave(channel, key)
    if key != channel.owner and not request.by_admin:
        raise Refusal(f"Only {channel.owner_name}, who owns {channel.name}, can do that.")
    if request.action == "close":
        return None
    return channel.model_copy(update=_owners_change(channel, request, existing))


def _join(channel: PlayerChannel, request: ChannelRequest, existing: Collection[PlayerChannel]) -> PlayerChannel:
    if (key := fold(request.player)) in channel.members:
        return channel
    if key in channel.banned:
        raise Refusal(f"You are banned from {channel.name}.")
    if channel.locked and key not in channel.invited:
        raise Refusal(f"{channel.name} is locked. Ask {channel.owner_name} to invite you.")
    _check_may_join(key, existing)
    members = _with(channel.members, request.player, "members")
    return channel.model_copy(update={"members": members, "invited": _without(channel.invited, key)})


def _leave(channel: PlayerChannel, key: str) -> PlayerChannel | None:
    members, name = _without(channel.members, key), channel.name
    if members and key == channel.owner:
        raise Refusal(f"You own {name}. Hand it on: channels give {name} NAME. Or end it: channels close {name}")
    return channel.model_copy(update={"members": members}) if members else None


def _owners_change(
    channel: PlayerChannel, request: ChannelRequest, existing: Collection[PlayerChannel]
) -> dict[str, object]:
    """Return the fields that one of the owner's actions changes."""
    name, key = request.text, fold(request.text)
    match request.action:
        case "topic":
            return {"topic": request.text, "topic_by": fold(request.player)}
        case "invite" if key in channel.members:
            raise Refusal(f"{name} is on {channel.name} already.")
        case "invite":
            return {"invited": _with(channel.invited, name, "invitations"), "banned": _without(channel.banned, key)}
        case "ban" if key == channel.owner:
            raise Refusal("A channel's owner can't be banned from it.")
        case "ban":
            remaining = {"members": _without(channel.members, key), "invited": _without(channel.invited, key)}
            return {"banned": _with(channel.banned, name, "bans"), **remaining}
        case "unban" if key not in channel.banned:
            raise Refusal(f"{name} is not banned from {channel.name}.")
        case "unban":
            return {"banned": _without(channel.banned, key)}
        case "give" if key not in channel.members:
            raise Refusal(f"{name} is not on {channel.name}.")
        case "give":
            _check_may_own(name, [each for each in existing if each.name != channel.name])
            return {"owner": key}
        case _:
            return {"locked": request.action == "lock"}


def _check_may_own(name: str, existing: Collection[PlayerChannel]) -> None:
    if sum(channel.owner == fold(name) for channel in existing) >= MAX_OWNED:
        raise Refusal(f"{name} owns {MAX_OWNED} channels, which is the most.")


def _check_may_join(key: str, existing: Collection[PlayerChannel]) -> None:
    if sum(key in channel.members for channel in existing) >= MAX_JOINED:
        raise Refusal(f"You are on {MAX_JOINED} of the players' channels, which is the most. Leave one first.")


def _with(names: dict[str, str], name: str, what: str) -> dict[str, str]:
    if len(names) >= MAX_NAMES and fold(name) not in names:
        raise Refusal(f"A channel has at most {MAX_NAMES} {what}.")
    return names | {fold(name): name}


def _without(names: dict[str, str], key: str) -> dict[str, str]:
    return {other: name for other, name in names.items() if other != key}
