"""Commands for a player's own session: quitting, preferences, aliases and repeating."""

from functools import partial

from mud.core.errors import Refusal
from mud.host.input.entries import TypedCommand
from mud.host.input.preferences import PAGE_ROWS
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.view.descriptions.prompt import describe_codes, prompt_for
from mud.view.descriptions.surroundings import describe_directions
from mud.view.descriptions.text_map import NEAR_REACH, WIDE_REACH, text_map
from mud.view.verb import FIRST_RELEASE, VerbResult

USUAL_PAGE_ROWS = 22  # With the command above and the prompt below, it fills a window of 24.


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


def _prompt(player: Player, rest: str) -> str | None:
    if not rest:
        current = player.preferences.prompt or "the standard one"
        advice = "Set it as in: prompt %h/%H hp %s\nTo go back: prompt default"
        return f"Your prompt in line mode is {current}\n{advice}\n{describe_codes()}"
    player.preferences.set_prompt("" if rest.casefold() == "default" else rest)
    assert player.view
    shown = prompt_for(player.view, player.preferences.prompt).strip()
    return chat_of(player).confirm(player, f"Your prompt in line mode is now: {shown}")


def _pager(player: Player, rest: str) -> str | None:
    rows = {"": player.preferences.page_rows, "on": USUAL_PAGE_ROWS, "off": 0} | {str(each): each for each in PAGE_ROWS}
    if (chosen := rows.get(rest.casefold())) is None:
        raise Refusal(f"Type pager on, pager off, or a number of lines from {PAGE_ROWS[0]} to {PAGE_ROWS[-1]}.")
    answer = f"In line mode, a long answer comes {chosen} lines at a time." if chosen else "The pager is off."
    if not rest:
        return answer
    player.preferences.set_page_rows(chosen)
    return chat_of(player).confirm(player, answer)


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


_newer_command = partial(HostCommand, topic="game", since=(0, 1, 1))

VERBS = (
    HostCommand("quit", "", "Save and leave.", lambda player, rest: player.quit(), topic="game"),
    HostCommand("map", "[all]", "Draw the map around you, or all of it.", _map, ("m",), "looking"),
    HostCommand("recast", "[TARGET]", "Use your last ability again.", _recast, ("cc",), "fighting", takes_turn=True),
    HostCommand("again", "", "Repeat your last typed action.", _again, ("!",), "game", takes_turn=True),
    HostCommand("reader", "[on or off]", "Put pictures into words, for a screen reader.", _reader, topic="game"),
    HostCommand("bell", "[on or off]", "Ring the terminal's bell at wind-ups and stuns.", _bell, topic="game"),
    _newer_command("prompt", "[TEXT or default]", "Write your own prompt for line mode.", _prompt, whole_line=True),
    _newer_command("pager", "[LINES or on or off]", "Show long answers a page at a time, in line mode.", _pager),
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
