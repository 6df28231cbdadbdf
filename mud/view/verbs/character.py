"""The verbs of the character sheet and the skill tree."""

from mud.core.errors import Refusal, suggest
from mud.rules.progression.skills import Learn
from mud.view.descriptions.character import character_sheet
from mud.view.knowledge.character import skill_tree
from mud.view.menus.character import skills_menu
from mud.view.menus.menu import ShowMenu
from mud.view.parsing.targets import listed_row
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


def _learn(view: View, rest: str) -> VerbResult:
    if not rest:
        return ShowMenu(skills_menu)
    ids_by_name = {node.skill.name: node.skill.id for node in skill_tree(view)}
    if row := listed_row(view, rest):
        if row.subject not in ids_by_name.values():
            raise Refusal(f"Number {rest} in the last list was {row.label}, which is not a skill.")
        return Learn(str(row.subject))
    wanted = " ".join(rest.casefold().split())
    # A point can't be taken back, so words that fit several skills are refused.
    exact = [name for name in ids_by_name if name.casefold() == wanted]
    by_start = [name for name in ids_by_name if name.casefold().startswith(wanted)]
    matches = exact or by_start or [name for name in ids_by_name if f" {wanted}" in name.casefold()]
    if len(matches) > 1:
        raise Refusal(f'"{rest}" could be {", ".join(matches)}.')
    if not matches:
        raise Refusal(f'You have no skill "{rest}".{suggest(wanted, ids_by_name)}')
    return Learn(ids_by_name[matches[0]])


VERBS = (
    Verb("score", "", "Show your character sheet.", lambda view, rest: character_sheet(view), topic="hero"),
    Verb("skills", "", "Show your skill tree.", lambda view, rest: ShowMenu(skills_menu), topic="hero"),
    Verb("learn", "SKILL", "Spend a skill point.", _learn, topic="hero"),
)
