"""Commands for a player's own session: quitting, preferences, aliases and repeating."""

from mud.core.errors import Refusal
from mud.host.input.entries import TypedCommand
from mud.host.player import HostCommand, Player
from mud.view.descriptions.surroundings import describe_directions
from mud.view.descriptions.text_map import NEAR_REACH, WIDE_REACH, text_map
from mud.view.verb import FIRST_RELEASE, VerbResult


def _map(player: Player, rest: str) -> VerbResult:
    """Draw the map, or describe it in words for a screen reader."""
    assert player.view
    return (
        describe_directions(player.view)
        if player.preferences.reader
        else text_map(player.view, WIDE_REACH if rest else NEAR_REACH)
    )


def _parse_switch(word: str, rest: str, was: bool) -> bool:
    """Return the setting that "on" or "off" asks for. With neither, return the opposite of what it `was`."""
    if rest.casefold() not in ("", "on", "off"):
        raise Refusal(f"Type {word} on, or {word} off.")
    return rest.casefold() == "on" if rest else not was


def _bell(player: Player, rest: str) -> str:
    player.preferences.set_bell(_parse_switch("bell", rest, player.preferences.bell))
    if not player.preferences.bell:
        return "The bell is off."
    player.ring_bell()
    return "The bell is on. It rings when you see a heavy blow wound up, or someone stunned."


def _reader(player: Player, rest: str) -> str:
    player.preferences.set_reader(_parse_switch("reader", rest, player.preferences.reader))
    return "Screen-reader mode is on: no pictures." if player.preferences.reader else "Screen-reader mode is off."


def _alias(player: Player, rest: str) -> str:
    """Make an alias, or list those that start with a word."""
    aliases = player.preferences.aliases
    name, _, meaning = rest.partition(" ")
    name, meaning = name.casefold(), meaning.strip()
    if not meaning:
        listed = [f"{each} stands for: {aliases[each]}" for each in sorted(aliases) if each.startswith(name)]
        return "\n".join(listed) or "There is no such alias. Make one like this: alias xx explore anyway"
    # A newer command's name was once free for an alias, and stays so.
    if ";" in name or any(verb.name == name and verb.since == FIRST_RELEASE for verb in player.vocabulary.verbs):
        raise Refusal(f'"{name[:40]}" can\'t be an alias. Choose a word that is not a command.')
    player.preferences.set_alias(name, meaning)
    return f"{name} now stands for: {meaning}"


def _unalias(player: Player, rest: str) -> str:
    player.preferences.remove_alias(rest.casefold())
    return "The alias is gone."


def _again(player: Player, rest: str) -> None:
    if not player.last_act:
        raise Refusal("You have done nothing yet that could be done again.")
    player.queue.add_first(TypedCommand(player.last_act))


def _recast(player: Player, rest: str) -> None:
    if not player.last_ability:
        raise Refusal("You have not used an ability yet.")
    player.queue.add_first(TypedCommand(f"cast {player.last_ability} {rest}"))


VERBS = (
    HostCommand("quit", "", "Save and leave.", lambda player, rest: player.quit(), topic="game"),
    HostCommand("map", "[all]", "Draw the map around you, or all of it.", _map, ("m",), "looking"),
    HostCommand("recast", "[TARGET]", "Use your last ability again.", _recast, ("cc",), "fighting", takes_turn=True),
    HostCommand("again", "", "Repeat your last typed action.", _again, ("!",), "game", takes_turn=True),
    HostCommand("reader", "[on or off]", "Put pictures into words, for a screen reader.", _reader, topic="game"),
    HostCommand("bell", "[on or off]", "Ring the terminal's bell at wind-ups and stuns.", _bell, topic="game"),
    HostCommand(
        "alias",
        "[NAME [COMMANDS]]",
        "Make a word stand for commands.",
        _alias,
        (),
        "game",
        urgent=True,
        whole_line=True,
    ),
    HostCommand("unalias", "NAME", "Forget an alias.", _unalias, topic="game"),
)
