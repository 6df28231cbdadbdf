"""Parses a command into one of six types: an act, a query, a host command, a menu, a question or an error."""

from dataclasses import dataclass

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.host.input.entries import KeyCommand, Question, TypedCommand, UrgentCommand
from mud.host.player import HostCommand, Player
from mud.host.social.descriptions import written_description
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.verb import Verb, VerbResult
from mud.view.verbs.using import verb_from_packs, why_verb_is_idle
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class Act:
    """A command for the next step."""

    command: Command


@dataclass(frozen=True, slots=True)
class Query:
    """A request that needs no step, such as `look`, with its answer."""

    answer: list[Message]


@dataclass(frozen=True, slots=True)
class HostCall:
    """A host command that has yet to be run, with the rest of its line."""

    command: HostCommand
    rest: str


@dataclass(frozen=True, slots=True)
class Error:
    """A command that is unknown or was refused, with the reason."""

    reason: str


Parsed = Act | Query | HostCall | ShowMenu | Question | Error


def parse(entry: TypedCommand | UrgentCommand | KeyCommand, player: Player, view: View) -> Parsed:
    """Return what a command means now. An act that must wait for the hero's turn is parsed again then."""
    try:
        if isinstance(entry, KeyCommand):
            return _classify(entry.intent(view))
        word, _, rest = entry.text.partition(" ")
        verb = player.vocabulary.get(word) or _find_unlisted_verb(player, view, word)
        if isinstance(verb, HostCommand):
            return HostCall(verb, rest.strip())
        parsed = _classify(verb.run(view, rest.strip()))
        if rest and verb.name in ("look", "examine") and player.on_a_server and isinstance(parsed, Query):
            return Query([*parsed.answer, *written_description(player, view, rest.strip())])
        return parsed
    except Refusal as refusal:
        return Error(str(refusal))


def _find_unlisted_verb(player: Player, view: View, word: str) -> Verb | HostCommand:
    """Return the command that a pack gives a word here, or raise a Refusal that says what to type instead."""
    if verb := verb_from_packs(view, word):
        return verb
    if reason := why_verb_is_idle(view, word):
        raise Refusal(reason)
    if word.isdecimal():
        raise Refusal("No menu is open. To use a number from the last list, put a command first, as in: examine 2")
    return player.vocabulary.find(word)


def run_host_command(call: HostCall, player: Player) -> Parsed:
    """Run a host command, and return what is left to do: its answer to show, or an act of its own to send."""
    try:
        return _classify(call.command.run(player, call.rest))
    except Refusal as refusal:
        return Error(str(refusal))


def _classify(result: VerbResult | Question | None) -> Parsed:
    match result:
        case list():
            return Query(result)
        case None:
            return Query([])
        case str():
            return Query([Message(line) for line in result.split("\n")])
        case ShowMenu() | Question():
            return result
        case _:
            return Act(result)
