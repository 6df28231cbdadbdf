"""Commands for talking, and for choosing whom to hear. What is said is never stepped, saved or recorded.

If it holds a word that a script listens for, the pack's own spelling of that word is.
"""

import re
from functools import partial

from mud.core.errors import MudError, Refusal, suggest
from mud.core.text import clean, fold
from mud.host.player import HostCommand, Player
from mud.host.social.chat import MAX_IGNORED, chat_of, on_a_server
from mud.host.social.names import check_name
from mud.host.social.presence import OnlinePlayer, presence_of
from mud.rules.multiplayer.socials import TARGET, Social
from mud.rules.scripts.speech import Speak, scripted_speech
from mud.sim.party_directives import party_keys
from mud.view.messages import Message
from mud.view.parsing.targets import pick_by_name, without_leading

MAX_SAID = 400  # Characters.
MAX_LISTED = 100  # Players, in the answer to `who`.
# As in "Ada's lamp", "Ada, smiling" or "Ada... sighs", but not an opening quote or a smiley.
_JOINS_THE_NAME = re.compile(r"['\u2019](s|d|ll|ve|re)?(?!\w)|,|[.:;!?\u2026]+(\s|$)", re.IGNORECASE)


def checked_speech(text: str) -> str:
    """Return what a player wants to say, or refuse it as empty or too long."""
    if not text:
        raise Refusal("Say what?")
    if len(text) > MAX_SAID:
        raise Refusal(f"That is over {MAX_SAID} characters. Say it in parts.")
    return text


def _say(player: Player, rest: str) -> Speak | None:
    chat, text = chat_of(player), checked_speech(rest)
    line, own = f'{player.name} says, "{text}"', f'You say, "{text}"'
    chat.speak(player, chat.players_in_zone(player), "say", line, own, public=text)
    here = player.host.sim.find_hero(player.key)
    return scripted_speech(*here, text) if here else None


def _emote(player: Player, rest: str) -> None:
    chat, text = chat_of(player), checked_speech(rest)
    gap = "" if _JOINS_THE_NAME.match(text) else " "
    line = f"* {player.name}{gap}{text}"  # The star keeps an emote from passing for something that the game said.
    chat.speak(player, chat.players_in_zone(player), "emote", line, line, public=text)


def _social(player: Player, rest: str) -> str | None:
    socials = player.host.sim.catalog.all(Social)
    word, _, target = rest.partition(" ")
    if not word:
        return f"Socials: {', '.join(sorted(socials)) or 'none'}.\nType one, alone or with a name."
    if not (social := socials.get(word.casefold())):
        raise Refusal(f'There is no social "{word[:40]}".{suggest(word.casefold(), socials)}')
    if target := target.strip():
        if not social.at:
            raise Refusal(f"Just type {social.id}, with no name.")
        _emote(player, clean(social.at).replace(TARGET, _name_in_sight(player, target)))
    elif social.alone:
        _emote(player, clean(social.alone))
    else:
        raise Refusal(f"Whom? Type: {social.id} NAME")
    return None


def _name_in_sight(player: Player, typed: str) -> str:
    """Return how to speak of a creature or a thing that the player's hero sees, such as "Bo" or "the goblin"."""
    looks = []
    if view := player.own_view:
        things = [each for each in view.things if each.in_sight or each.section == "person"]  # As `look` lists them.
        looks = [each.look for each in view.creatures] + [each.look for each in things]
    look = pick_by_name(without_leading(typed, "at", "to", "with", "for"), looks, lambda each: each.name, "You see no")
    return look.name if look.proper else f"the {look.name}"


def _send_tell(player: Player, name: str, text: str) -> None:
    presence = presence_of(player)
    listener, text = presence.find(name), checked_speech(text.strip())
    line, own = f'{player.name} tells you, "{text}"', f'You tell {listener.name}, "{text}"'
    speech = chat_of(player).speak(player, [], "tell", line, own, to=listener.name)
    if listener.key != player.key:
        presence.send(listener.realm, listener.key, speech)
    if listener.away is not None:
        player.tell(Message(f"{listener.name} is {describe_away(player, listener)}", "faint"))


def _tell(player: Player, rest: str) -> None:
    name, _, text = rest.partition(" ")
    _send_tell(player, name, text)


def _reply(player: Player, rest: str) -> None:
    name = chat_of(player).last_teller.get(player)
    if name is None or presence_of(player).realm_of(name) is None:
        raise Refusal(f"{name} has left." if name else "Nobody has told you anything.")
    _send_tell(player, name, rest)


def _party_say(player: Player, rest: str) -> None:
    players, line = player.host.players, f"[party] {player.name}: {checked_speech(rest)}"
    members = [players[key] for key in party_keys(player.host.sim, player.key) if key in players]
    chat_of(player).speak(player, members, "party", line, line)


def _name_to_ignore(player: Player, typed: str) -> str:
    """Return the whole name of a player, who need not be online."""
    if any(key.startswith(fold(typed)) for key in presence_of(player).names()):
        return presence_of(player).find(typed).name
    try:
        return check_name(typed)
    except MudError as error:
        raise Refusal(str(error)) from None


def _ignore(player: Player, rest: str) -> str | None:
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
    return chat.confirm(player, f"You {'now' if key in ignored else 'no longer'} ignore {name}.")


def _who(player: Player, rest: str) -> list[Message]:
    everyone = presence_of(player).everyone()
    listed = [other for other in everyone if other.key.startswith(fold(rest))][:MAX_LISTED]
    has_realms = any(other.realm != presence_of(player).realm for other in everyone)
    lines = [Message(who_line(player, other, with_realm=has_realms)) for other in listed]
    return [*lines, Message(f"{len(everyone)} playing.", "faint")]


def who_line(reader: Player, other: OnlinePlayer, *, with_realm: bool) -> str:
    notes = {f"in realm {other.realm}": with_realm, "may be watched": other.watchable, "away": other.away is not None}
    return ", ".join([titled(reader, other.name, other.title), other.about, *filter(notes.get, notes)])


def titled(reader: Player, name: str, title: str) -> str:
    """Return a name with its title. The quotes keep a title from passing for the game's own words."""
    return f'{name} "{title}"' if title and chat_of(reader).shows_words(reader, name) else name


def describe_away(reader: Player, other: OnlinePlayer) -> str:
    return f'away: "{other.away}"' if other.away and chat_of(reader).shows_words(reader, other.name) else "away."


_speech_command = partial(HostCommand, topic="talking", urgent=True, whole_line=True)
_setting_command = partial(HostCommand, topic="talking", urgent=True, offered=on_a_server)
_newer_command = partial(HostCommand, topic="talking", urgent=True, since=(0, 1, 1))

VERBS = (
    _speech_command("say", "TEXT", "Speak to everyone on this floor. 'TEXT is short for it.", _say),
    _speech_command("emote", "TEXT", "Act something out. :TEXT is short for it.", _emote),
    _newer_command(
        "social", "[WORD [NAME]]", "List the ready-made emotes, such as wave, or use one.", _social, ("socials",)
    ),
    _speech_command("tell", "NAME TEXT", "Speak to one player, anywhere.", _tell),
    _speech_command("reply", "TEXT", "Answer the last tell.", _reply, offered=on_a_server),
    _speech_command("psay", "TEXT", "Speak to your party.", _party_say, offered=on_a_server),
    _setting_command("ignore", "[NAME]", "Stop hearing from a player, or start again.", _ignore),
    HostCommand("who", "[NAME]", "List who is playing.", _who, topic="talking", urgent=True),
)
