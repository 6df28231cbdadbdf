"""Talking. What is said is never stepped, saved or recorded."""

from functools import partial

from mud.core.errors import MudError, Refusal
from mud.core.text import fold
from mud.host.commons import CHANNELS, MAX_IGNORED, commons_of, on_a_server
from mud.host.matter import Matter
from mud.host.names import check_name
from mud.host.player import Player
from mud.rules.growth.experience import Experience
from mud.rules.kinds import kind_of
from mud.rules.travel import whereabouts
from mud.sim.company import party
from mud.view.prose import Message

MAX_SAID = 400
MAX_LISTED = 100


def _said(text: str) -> str:
    if not text:
        raise Refusal("Say what?")
    if len(text) > MAX_SAID:
        raise Refusal(f"That is over {MAX_SAID} characters. Say it in parts.")
    return text


def _say(player: Player, rest: str) -> None:
    commons, text = commons_of(player), _said(rest)
    commons.speak(player, commons.beside(player), "say", f'{player.name} says, "{text}"', f'You say, "{text}"')


def _emote(player: Player, rest: str) -> None:
    # The star keeps an emote from passing for something that the game said.
    commons, line = commons_of(player), f"* {player.name} {_said(rest)}"
    commons.speak(player, commons.beside(player), "emote", line, line)


def _whisper(player: Player, name: str, text: str) -> None:
    commons = commons_of(player)
    listener, text = commons.named(name), _said(text.strip())
    commons.speak(
        player, [listener], "tell", f'{player.name} tells you, "{text}"', f'You tell {listener.name}, "{text}"'
    )
    if not commons.ignores(listener, player):
        commons.last_teller[listener] = player.name


def _tell(player: Player, rest: str) -> None:
    _whisper(player, *rest.partition(" ")[::2])


def _reply(player: Player, rest: str) -> None:
    name = commons_of(player).last_teller.get(player)
    if name is None or fold(name) not in player.table.players:
        raise Refusal(f"{name} has left." if name else "Nobody has told you anything.")
    _whisper(player, name, rest)


def _broadcast(channel: str, player: Player, rest: str) -> None:
    commons, line = commons_of(player), f"[{channel}] {player.name}: {_said(rest)}"
    if channel in commons.manners(player).channels_off:
        raise Refusal(f"You have left {channel}. To hear it again: channels {channel}")
    listeners = [other for other in player.table.players.values() if channel not in commons.manners(other).channels_off]
    commons.speak(player, listeners, channel, line, line)


def _party_say(player: Player, rest: str) -> None:
    players, line = player.table.players, f"[party] {player.name}: {_said(rest)}"
    members = [players[key] for key in party(player.table.sim, player.key) if key in players]
    commons_of(player).speak(player, members, "party", line, line)


def _channels(player: Player, rest: str) -> str:
    commons, name = commons_of(player), rest.casefold()
    off = set(commons.manners(player).channels_off)
    if name and name not in CHANNELS:
        raise Refusal(f"The channels are {', '.join(CHANNELS)}.")
    if name:
        commons.change(player, channels_off=tuple(sorted(off := off ^ {name})))
    return "\n".join(f"{each} ({'off' if each in off else 'on'}): {topic}" for each, topic in CHANNELS.items())


def _here_or_not(player: Player, name: str) -> str:
    """The key of a player who may have left, since a pest need not stay to be ignored."""
    if any(key.startswith(fold(name)) for key in player.table.players):
        return commons_of(player).named(name).key
    try:
        return fold(check_name(name))
    except MudError as error:
        raise Refusal(str(error)) from None


def _ignore(player: Player, rest: str) -> str:
    commons = commons_of(player)
    ignored = set(commons.manners(player).ignored)
    if not rest:
        return f"You ignore {', '.join(sorted(ignored)) or 'nobody'}."
    key = fold(rest) if fold(rest) in ignored else _here_or_not(player, rest)
    if key == player.key:
        raise Refusal("You can't ignore yourself.")
    if key not in ignored and len(ignored) >= MAX_IGNORED:
        raise Refusal(f"You can ignore at most {MAX_IGNORED} players.")
    commons.change(player, ignored=tuple(sorted(ignored ^ {key})))
    commons.send_away_watchers(player)
    name = player.table.players[key].name if key in player.table.players else rest
    return f"You {'no longer' if key in ignored else 'now'} ignore {name}."


def _who(player: Player, rest: str) -> list[Message]:
    table, lines = player.table, []
    for key in [key for key in sorted(table.players) if key.startswith(fold(rest))][:MAX_LISTED]:
        other, about = table.players[key], "on the stairs"
        if (here := table.sim.find(key)) and (kind := kind_of(*here)):
            zone, hero = here
            about = f"level {zone.need(hero, Experience).level} {kind.name}, in {whereabouts(zone.place)}"
        watchable = ", may be watched" if commons_of(player).manners(other).watchable else ""
        lines.append(Message(f"{other.name}, {about}{watchable}"))
    return [*lines, Message(f"{len(table.players)} playing.", "faint")]


_talk = partial(Matter, topic="talking", urgent=True, whole_line=True)
_setting = partial(Matter, topic="talking", urgent=True, offered=on_a_server)

VERBS = (
    _talk("say", "TEXT", "Speak to everyone on this floor.", _say),
    _talk("emote", "TEXT", "Act something out.", _emote),
    _talk("tell", "NAME TEXT", "Speak to one player, anywhere.", _tell),
    _talk("reply", "TEXT", "Answer the last tell.", _reply, offered=on_a_server),
    _talk("psay", "TEXT", "Speak to your party.", _party_say, offered=on_a_server),
    *(
        _talk(name, "TEXT", f"Speak on the channel for {topic}.", partial(_broadcast, name), offered=on_a_server)
        for name, topic in CHANNELS.items()
    ),
    _setting("channels", "[NAME]", "List the channels, or turn one off or on.", _channels),
    _setting("ignore", "[NAME]", "Stop hearing from a player, or start again.", _ignore),
    Matter("who", "[NAME]", "List who is playing.", _who, topic="talking", urgent=True),
)
