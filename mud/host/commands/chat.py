"""Commands for talking, and for choosing whom to hear. What is said is never stepped, saved or recorded.

If it holds a word that a script listens for, the pack's own spelling of that word is.
"""

import re
from functools import partial

from mud.core.errors import MudError, Refusal
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.host.social.channels import CHANNELS, channels_of
from mud.host.social.chat import MAX_IGNORED, chat_of, on_a_server
from mud.host.social.names import check_name
from mud.host.social.presence import OnlinePlayer, presence_of
from mud.rules.scripts.speech import Speak, scripted_speech
from mud.sim.party_directives import party_keys
from mud.view.messages import Message

MAX_SAID = 400  # Characters.
MAX_LISTED = 100  # Players, in the answer to `who`.
# As in "Ada's lamp", "Ada, smiling" or "Ada... sighs", but not an opening quote or a smiley.
_JOINS_THE_NAME = re.compile(r"['\u2019](s|d|ll|ve|re)?(?!\w)|,|[.:;!?\u2026]+(\s|$)", re.IGNORECASE)


def _checked_text(text: str) -> str:
    """Return what a player wants to say, or refuse it as empty or too long."""
    if not text:
        raise Refusal("Say what?")
    if len(text) > MAX_SAID:
        raise Refusal(f"That is over {MAX_SAID} characters. Say it in parts.")
    return text


def _say(player: Player, rest: str) -> Speak | None:
    chat, text = chat_of(player), _checked_text(rest)
    line, own = f'{player.name} says, "{text}"', f'You say, "{text}"'
    chat.speak(player, chat.players_in_zone(player), "say", line, own, public=text)
    here = player.host.sim.find_hero(player.key)
    return scripted_speech(*here, text) if here else None


def _emote(player: Player, rest: str) -> None:
    chat, text = chat_of(player), _checked_text(rest)
    gap = "" if _JOINS_THE_NAME.match(text) else " "
    line = f"* {player.name}{gap}{text}"  # The star keeps an emote from passing for something that the game said.
    chat.speak(player, chat.players_in_zone(player), "emote", line, line, public=text)


def _send_tell(player: Player, name: str, text: str) -> None:
    presence = presence_of(player)
    listener, text = presence.find(name), _checked_text(text.strip())
    line, own = f'{player.name} tells you, "{text}"', f'You tell {listener.name}, "{text}"'
    speech = chat_of(player).speak(player, [], "tell", line, own)
    if listener.key != player.key:
        presence.send(listener.realm, listener.key, speech)


def _tell(player: Player, rest: str) -> None:
    name, _, text = rest.partition(" ")
    _send_tell(player, name, text)


def _reply(player: Player, rest: str) -> None:
    name = chat_of(player).last_teller.get(player)
    if name is None or presence_of(player).realm_of(name) is None:
        raise Refusal(f"{name} has left." if name else "Nobody has told you anything.")
    _send_tell(player, name, rest)


def _broadcast(channel: str, player: Player, rest: str) -> None:
    channels_of(player).speak(player, channel, _checked_text(rest))


def _party_say(player: Player, rest: str) -> None:
    players, line = player.host.players, f"[party] {player.name}: {_checked_text(rest)}"
    members = [players[key] for key in party_keys(player.host.sim, player.key) if key in players]
    chat_of(player).speak(player, members, "party", line, line)


def _channels(player: Player, rest: str) -> str:
    """List the channels, after turning the named one off or on."""
    chat, name = chat_of(player), rest.casefold()
    off = set(chat.preferences(player).channels_off)
    if name and name not in CHANNELS:
        raise Refusal(f"The channels are {', '.join(CHANNELS)}.")
    if name:
        off ^= {name}
        chat.update_preferences(player, channels_off=tuple(sorted(off)))
    return "\n".join(f"{each} ({'off' if each in off else 'on'}): {topic}" for each, topic in CHANNELS.items())


def _name_to_ignore(player: Player, typed: str) -> str:
    """Return the whole name of a player, who need not be online."""
    if any(key.startswith(fold(typed)) for key in presence_of(player).names()):
        return presence_of(player).find(typed).name
    try:
        return check_name(typed)
    except MudError as error:
        raise Refusal(str(error)) from None


def _ignore(player: Player, rest: str) -> str:
    """List who is ignored, or start or stop ignoring someone."""
    chat = chat_of(player)
    ignored = chat.ignored_names(player)
    if not rest:
        return f"You ignore {', '.join(ignored.values()) or 'nobody'}."
    name = ignored.get(fold(rest)) or _name_to_ignore(player, rest)
    key = fold(name)
    if key == player.key:
        raise Refusal("You can't ignore yourself.")
    if key in ignored:
        del ignored[key]
    elif len(ignored) < MAX_IGNORED:
        ignored[key] = name
        chat.look_up_ignored(player, key)
    else:
        raise Refusal(f"You can ignore at most {MAX_IGNORED} players.")
    chat.update_preferences(player, ignored=tuple(sorted(ignored)), shown_names=ignored)
    chat.remove_forbidden_watchers(player)
    return f"You {'now' if key in ignored else 'no longer'} ignore {name}."


def _who(player: Player, rest: str) -> list[Message]:
    everyone = presence_of(player).everyone()
    listed = [other for other in everyone if other.key.startswith(fold(rest))][:MAX_LISTED]
    has_realms = any(other.realm != presence_of(player).realm for other in everyone)
    lines = [Message(_who_line(other, with_realm=has_realms)) for other in listed]
    return [*lines, Message(f"{len(everyone)} playing.", "faint")]


def _who_line(other: OnlinePlayer, *, with_realm: bool) -> str:
    notes = [f"in realm {other.realm}" if with_realm else "", "may be watched" if other.watchable else ""]
    return ", ".join(filter(None, [other.name, other.about, *notes]))


_speech_command = partial(HostCommand, topic="talking", urgent=True, whole_line=True)
_setting_command = partial(HostCommand, topic="talking", urgent=True, offered=on_a_server)

VERBS = (
    _speech_command("say", "TEXT", "Speak to everyone on this floor.", _say),
    _speech_command("emote", "TEXT", "Act something out.", _emote),
    _speech_command("tell", "NAME TEXT", "Speak to one player, anywhere.", _tell),
    _speech_command("reply", "TEXT", "Answer the last tell.", _reply, offered=on_a_server),
    _speech_command("psay", "TEXT", "Speak to your party.", _party_say, offered=on_a_server),
    *(
        _speech_command(
            name, "TEXT", f"Speak on the channel for {topic}.", partial(_broadcast, name), offered=on_a_server
        )
        for name, topic in CHANNELS.items()
    ),
    _setting_command("channels", "[NAME]", "List the channels, or turn one off or on.", _channels),
    _setting_command("ignore", "[NAME]", "Stop hearing from a player, or start again.", _ignore),
    HostCommand("who", "[NAME]", "List who is playing.", _who, topic="talking", urgent=True),
)
