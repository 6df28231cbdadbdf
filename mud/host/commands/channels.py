"""Commands for channels: speaking on one, reading its last lines, and making and keeping one's own."""

from functools import partial
from typing import cast, get_args

from mud.core.errors import Refusal
from mud.host.commands.chat import checked_speech
from mud.host.player import HostCommand, Player
from mud.host.social.channels import MAX_HISTORY, channels_of
from mud.host.social.chat import chat_of, on_a_server
from mud.host.social.player_channels import ACTIONS_ON_A_PLAYER, MAX_TOPIC, ChannelAction, PlayerChannel
from mud.host.social.presence import presence_of
from mud.host.social.speech import CHANNELS, Speech, time_ago
from mud.view.messages import Message

# What `history` can show of a player's own visit, with the ways of speaking that each word covers.
_OWN_HISTORY = {"tell": ("tell",), "tells": ("tell",), "say": ("say", "emote"), "party": ("party",)}
_ADVICE = "To join or leave one: channels NAME. To make one: channels create NAME. For more: channels help"
_HELP = """channels NAME: Join a channel, or leave it.
channels who NAME: List who is on it.
channels create NAME: Make one. Speak on it with NAME TEXT, or csay NAME TEXT.
Its owner can also use these:
topic NAME TEXT: Say what it is for.
channels ban NAME PLAYER, channels unban NAME PLAYER: Put a player out, or let them join again.
channels lock NAME, channels unlock NAME: Let only those join who are invited, or anyone.
channels invite NAME PLAYER: Invite a player.
channels give NAME PLAYER: Make another member its owner.
channels close NAME: End it."""


def _broadcast(channel: str, player: Player, rest: str) -> None:
    channels_of(player).speak(player, channel, checked_speech(rest))


def _channel_say(player: Player, rest: str) -> None:
    name, _, text = rest.partition(" ")
    if not name:
        raise Refusal("Type: csay CHANNEL TEXT")
    _broadcast(channels_of(player).find(name), player, text.strip())


def _channels(player: Player, rest: str) -> str | None:
    channels = channels_of(player)
    match rest.casefold().split():
        case []:
            return _listing(player)
        case ["help"]:
            return _HELP
        case ["who", name]:
            return _members(player, channels.find(name))
        case ["join" | "leave" as word, name]:
            return _join_or_leave(player, channels.find(name), joins=word == "join")
        case ["create", name]:
            channels.request(player, "create", name, "")
        case ["lock" | "unlock" | "close" as word, name]:
            channels.request(player, cast(ChannelAction, word), _made_by_players(player, name), "")
        case [word, name, other] if word in ACTIONS_ON_A_PLAYER:
            channels.request(player, cast(ChannelAction, word), _made_by_players(player, name), other)
        case [name] if name not in (*get_args(ChannelAction), "who"):
            return _join_or_leave(player, channels.find(name), joins=not channels.is_on(player, name))
        case _:
            return _HELP
    return None


def _made_by_players(player: Player, typed: str) -> str:
    if (name := channels_of(player).find(typed)) in CHANNELS:
        raise Refusal(f"Nobody owns {name}. To stop hearing one player: ignore NAME")
    return name


def _join_or_leave(player: Player, name: str, *, joins: bool) -> str | None:
    chat = chat_of(player)
    if name not in CHANNELS:
        channels_of(player).request(player, "join" if joins else "leave", name, "")
        return None
    off = set(chat.preferences(player).channels_off)
    chat.update_preferences(player, channels_off=tuple(sorted(off - {name} if joins else off | {name})))
    return chat.confirm(player, "\n".join(_standard_lines(player)))


def _standard_lines(player: Player) -> list[str]:
    is_on = partial(channels_of(player).is_on, player)
    return [f"{name} ({'on' if is_on(name) else 'off'}): {topic}" for name, topic in CHANNELS.items()]


def _listing(player: Player) -> str:
    """List the standard channels, then the players' that this one is on, and then the rest, largest first."""
    made = channels_of(player).made.values()
    ordered = sorted(made, key=lambda each: (player.key not in each.members, -len(each.members), each.name))
    return "\n".join([*_standard_lines(player), *(_describe(player, each) for each in ordered), _ADVICE])


def _describe(reader: Player, channel: PlayerChannel) -> str:
    state = ("on" if reader.key in channel.members else "off") + (", locked" if channel.locked else "")
    topic = f": {channel.topic}" if channel.topic and chat_of(reader).shows_words(reader, channel.topic_by) else ""
    return f"{channel.name} ({state}; {len(channel.members)} joined, {channel.owner_name} owns it){topic}"


def _members(player: Player, name: str) -> str:
    channel, playing = channels_of(player).made[_made_by_players(player, name)], presence_of(player).names()
    if channel.locked and player.key not in channel.members:
        raise Refusal(f"{name} is locked, so only its members can see who is on it.")
    lists = {
        "Playing": [each for key, each in channel.members.items() if key in playing],
        "Not playing": [each for key, each in channel.members.items() if key not in playing],
    }
    if player.key == channel.owner:
        lists |= {"Invited": list(channel.invited.values()), "Banned": list(channel.banned.values())}
    lines = [f"{heading}: {', '.join(sorted(names))}." for heading, names in lists.items() if names]
    return "\n".join([_describe(player, channel), *lines])


def _topic(player: Player, rest: str) -> None:
    name, _, text = rest.partition(" ")
    if not name:
        raise Refusal("Type: topic CHANNEL TEXT. With no text, the topic is removed.")
    if len(text := text.strip()) > MAX_TOPIC:
        raise Refusal(f"A topic has at most {MAX_TOPIC} characters.")
    channels_of(player).request(player, "topic", _made_by_players(player, name), text)


def _history(player: Player, rest: str) -> list[Message]:
    chat, channels, word = chat_of(player), channels_of(player), rest.casefold() or "chat"
    lines: list[Speech]
    if word in _OWN_HISTORY:
        lines = [speech for speech in chat.heard(player).all() if speech.channel in _OWN_HISTORY[word]]
    else:
        lines = channels.last_lines(player, channels.find(word))
    lines = [speech for speech in lines if chat.shows_words(player, speech.speaker)][-MAX_HISTORY:]
    for speech in () if word in _OWN_HISTORY else lines:
        chat.heard(player).add_once(speech)  # So that it can be reported.
    shown = [Message(f"({time_ago(speech.when)}) {speech.line}", "speech") for speech in lines]
    return shown or [Message(f"There are no lines to show for {word}.", "faint")]


_command = partial(HostCommand, topic="talking", urgent=True, offered=on_a_server)
_newer_command = partial(_command, since=(0, 1, 1))

VERBS = (
    *(
        _command(name, "TEXT", f"Speak on the channel for {topic}.", partial(_broadcast, name), whole_line=True)
        for name, topic in CHANNELS.items()
    ),
    _command("channels", "[NAME | create NAME | help]", "List, join, leave or make channels.", _channels),
    _newer_command("csay", "CHANNEL TEXT", "Speak on a channel. CHANNEL TEXT will do.", _channel_say, whole_line=True),
    _newer_command("topic", "CHANNEL TEXT", "Say what a channel of yours is for.", _topic, whole_line=True),
    _newer_command("history", "[CHANNEL | tell | say | party]", "Show the last lines that were said.", _history),
)
