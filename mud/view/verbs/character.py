"""The character sheet and the skill tree."""

from mud.core.errors import Refusal, suggest
from mud.rules.progression.skills import Learn
from mud.view.knowledge.character import character_sheet, skill_tree, skills_menu
from mud.view.menus.menu import ShowMenu
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


def _learn(view: View, rest: str) -> VerbResult:
    if not rest:
        return ShowMenu(skills_menu)
    names = {branch.skill.name: branch.skill.id for branch in skill_tree(view)}
    wanted = " ".join(rest.casefold().split())
    matches = [wanted] if wanted in names else [name for name in names if name.startswith(wanted)]
    if len(matches) > 1:
        raise Refusal(f'"{rest}" could be {", ".join(matches)}.')
    if not matches:
        raise Refusal(f'You have no skill "{rest}".{suggest(wanted, names)}')
    return Learn(names[matches[0]])


VERBS = (
    Verb("score", "", "Show your character sheet.", lambda view, rest: character_sheet(view), topic="hero"),
    Verb("skills", "", "Show your skill tree.", lambda view, rest: ShowMenu(skills_menu), topic="hero"),
    Verb("learn", "SKILL", "Spend a skill point.", _learn, topic="hero"),
)
