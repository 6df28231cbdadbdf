"""Help, made from the definitions of the commands that this player has."""

from mud.host.player import HostCommand, Player
from mud.rules.campaign import game_words
from mud.view.verb import Verb

FIRST_TOPICS = ("looking", "moving", "steps", "fighting")
HAVEN_TOPIC = "town"  # It is shown under the game's own word.
ADVICE = (
    "A target is a name (door), the second of that name (2.door), a direction, or both (door east).",
    "The start of a word is enough, and ; puts several commands on a line.",
    "For more: help COMMAND, or help TOPIC.",
)


def describe(verb: Verb | HostCommand) -> str:
    """Return a command's line of help."""
    also = f" Also: {' '.join(verb.aliases)}" if verb.aliases else ""
    return f"{verb.name} {verb.usage}".strip() + f": {verb.help}{also}"


def topics(verbs: list[Verb | HostCommand]) -> dict[str, list[Verb | HostCommand]]:
    """Group commands by topic: those that a new player needs first, and then the rest in alphabetical order."""
    names = dict.fromkeys([*FIRST_TOPICS, *sorted(verb.topic for verb in verbs)])
    return {name: [verb for verb in verbs if verb.topic == name] for name in names}


def _help(player: Player, rest: str) -> str:
    words, word = game_words(player.host.sim.catalog), rest.casefold().partition(" ")[0]
    haven, grouped = words.haven.casefold().rpartition(" ")[2], dict[str, list[Verb | HostCommand]]()
    for name, verbs in topics(player.vocabulary.verbs).items():
        grouped.setdefault(haven if name == HAVEN_TOPIC else name, []).extend(verbs)
    if not word:
        lists = [f"{name.capitalize()}: {', '.join(verb.name for verb in verbs)}." for name, verbs in grouped.items()]
        return "\n".join([*lists, words.advice, *ADVICE])
    if word not in grouped:
        return describe(player.vocabulary.find(word))
    namesakes = [verb for verb in player.vocabulary.verbs if verb.name == word and verb.topic != word]
    return "\n".join(map(describe, [*namesakes, *grouped[word]]))


VERBS = (HostCommand("help", "[COMMAND or TOPIC]", "List the commands, or explain some.", _help, ("?", "h"), "game"),)
