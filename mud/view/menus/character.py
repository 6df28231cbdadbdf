"""The menus of the character sheet and of the skill tree."""

from mud.rules.progression.skills import Learn
from mud.view.descriptions.character import VIGOUR_HELP, describe_feats, describe_hero, describe_skill
from mud.view.knowledge.character import SkillNode, notable_stats, progress, skill_tree
from mud.view.knowledge.traits import bargains_struck, rules_here
from mud.view.menus.additions import with_added_rows
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message, capital
from mud.view.view import View


def character_menu(view: View) -> Menu:
    """List the figures that the full screen's panel leaves out, with what each one means."""
    figures = [(stat.name, value, stat.description) for stat, value in notable_stats(view).items()]
    figures.append(("vigour", view.vigour, VIGOUR_HELP))
    rows = tuple(
        Choice(capital(name), note=str(value), detail=(Message(capital(meaning)),)) for name, value, meaning in figures
    )
    rows = (*_trait_rows(view), *rows)
    rows = with_added_rows(view, "character", view.hero, rows)
    return Menu("Character", rows, (Message(describe_hero(view)), Message(describe_feats(view), "faint")))


def _trait_rows(view: View) -> list[Choice]:
    traits = [(each.name, "bargain", each.terms(view.catalog)) for each in bargains_struck(view)]
    traits += [(rule.name, "while here", rule.words) for rule in rules_here(view)]
    return [Choice(capital(name), note=note, detail=(Message(capital(words)),)) for name, note, words in traits]


def skills_menu(view: View) -> Menu:
    """List the hero's skill tree. Choosing a skill spends a point on it."""
    hero = progress(view)
    choices = tuple(
        Choice(
            "  " * node.indent + node.skill.name,
            Learn(node.skill.id),
            note=_skill_note(node, hero.level),
            detail=tuple(describe_skill(view, node.skill)),
            refusal=node.refusal,
            keeps_open=True,
            subject=node.skill.id,
        )
        for node in skill_tree(view)
    )
    points = Message(f"Points to spend: {hero.skill_points}.", "good" if hero.skill_points else "faint")
    return Menu("Skills", choices, (points,))


def _skill_note(node: SkillNode, hero_level: int) -> str:
    """Return enough to plan by without reading the details, such as "ability, from level 4, 0/3"."""
    skill, notes = node.skill, []
    if node.ruled_out:
        return "ruled out"
    if node.rivals and not node.rank:
        notes.append(f"or {' or '.join(rival.name for rival in node.rivals)}")
    if skill.grants:
        notes.append("ability")
    if skill.level > hero_level:
        notes.append(f"from level {skill.level}")
    return ", ".join([*notes, f"{node.rank}/{skill.ranks}"])
