"""Help, made from the definitions of the commands that this player has, from abilities, and from written pages."""

from collections.abc import Mapping

from mud.core.errors import Refusal
from mud.core.text import clean, fold
from mud.host.player import Host, HostCommand, Player
from mud.rules.abilities.definition import Ability
from mud.rules.campaign import WrittenHelp, game_words
from mud.rules.kinds import Kind
from mud.rules.progression.skills import Skill
from mud.view.descriptions.character import describe_cost
from mud.view.messages import capital
from mud.view.verb import Verb
from mud.view.view import View

FIRST_TOPICS = ("looking", "moving", "steps", "fighting")
HAVEN_TOPIC = "town"  # It is shown under the game's own word.
ADVICE = (
    "A target is a name (door), the second of that name (2.door), a direction, or both (door east).",
    "The start of a word is enough, and ; puts several commands on a line.",
    "For more: help COMMAND, help TOPIC, or help ABILITY.",
)


class HelpPages:
    """The pages of a game's packs, and those of its host, which replace any of the same name."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.of_host: Mapping[str, str] = {}  # The text of each, by name.

    def by_name(self) -> dict[str, str]:
        of_packs = {id: f"{page.title}\n{page.text}" for id, page in self._host.sim.catalog.all(WrittenHelp).items()}
        return dict(sorted({_page_name(name): text for name, text in (of_packs | dict(self.of_host)).items()}.items()))


def _page_name(typed: str) -> str:
    return " ".join(fold(clean(typed)).replace("_", " ").split())


def _page_lines(text: str) -> str:
    return "\n".join(map(clean, text.strip().splitlines()))


def describe(verb: Verb | HostCommand) -> str:
    """Return a command's line of help."""
    also = f" Also: {' '.join(verb.aliases)}" if verb.aliases else ""
    return f"{verb.name} {verb.usage}".strip() + f": {verb.help}{also}"


def topics(verbs: list[Verb | HostCommand]) -> dict[str, list[Verb | HostCommand]]:
    """Group commands by topic: those that a new player needs first, and then the rest in alphabetical order."""
    names = dict.fromkeys([*FIRST_TOPICS, *sorted(verb.topic for verb in verbs)])
    return {name: [verb for verb in verbs if verb.topic == name] for name in names}


def _help(player: Player, rest: str) -> str:
    """Answer from the commands, the pages and the abilities. A command's help is never hidden, and comes first."""
    pages, wanted = player.host.service(HelpPages).by_name(), _page_name(rest)
    if not wanted:
        return _command_help(player, "") + (f"\nPages to read: {', '.join(pages)}." if pages else "")
    taken = {*pages, *(verb.name for verb in player.vocabulary.verbs)}
    pages |= {name: text for name, text in _ability_pages(player.view).items() if name not in taken}
    page = [_page_lines(pages[wanted])] if wanted in pages else []
    try:
        return "\n".join([_command_help(player, rest), *page])
    except Refusal:
        if begun := [name for name in pages if name.startswith(wanted)]:
            return _page_lines(pages.get(wanted, pages[begun[0]]))
        raise


def _ability_pages(view: View | None) -> dict[str, str]:
    """Return a page for each ability that a hero of any class can have. Those of monsters are for players to find."""
    if not view:
        return {}
    catalog, own, pages = view.catalog, {slot.ability.id for slot in view.abilities}, {}
    parts = [kind.parts["abilities"] for kind in catalog.section(Kind, "class") if "abilities" in kind.parts]
    of_classes = {id for part in parts for id in part.value}
    of_skills = {skill.grants for skill in catalog.all(Skill).values() if skill.grants}
    for id in [*sorted((of_classes | of_skills) - own), *own]:
        ability = catalog.get(Ability, id)
        use = f"{describe_cost(view, ability)} To use it: cast {ability.name}" if id in own else "You do not have it."
        lines = (f"{capital(ability.name)}, an ability. {ability.description}", " ".join(ability.facts(catalog)), use)
        pages[_page_name(ability.name)] = "\n".join(line.strip() for line in lines if line)
    return pages


def _command_help(player: Player, rest: str) -> str:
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
