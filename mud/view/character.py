"""The hero on paper: its progress, its character sheet and its skill tree."""

from dataclasses import dataclass

from mud.rules.abilities.definition import Ability
from mud.rules.endings import Ending, Feats, score, turns_played
from mud.rules.growth.experience import MAX_LEVEL, Experience, threshold
from mud.rules.growth.recovery import FREE_UP_TO, vigour
from mud.rules.growth.skills import Learn, Skill, Skills, can_learn, skill_points
from mud.rules.stats import Stat, describe_modifiers, stat
from mud.view.menu import Choice, Menu
from mud.view.prose import Message
from mud.view.view import Meter, View

ALWAYS_SHOWN = ("damage", "accuracy", "evasion", "armour")


@dataclass(frozen=True, slots=True)
class Progress:
    level: int
    experience: Meter  # Toward the next level.
    skill_points: int
    vigour: int  # The health that resting can still bring back.
    turns: int


@dataclass(frozen=True, slots=True)
class Branch:
    """A skill, as it stands for this hero."""

    skill: Skill
    rank: int
    refusal: str | None
    indent: int


def progress(view: View) -> Progress:
    zone, hero = view.zone, view.hero
    experience = zone.need(hero, Experience)
    level = experience.level
    span = threshold(level + 1) - threshold(level)
    bar = Meter("experience", span if level == MAX_LEVEL else experience.points - threshold(level), span, "#b090e0")
    return Progress(level, bar, skill_points(zone, hero), vigour(zone, hero), turns_played(zone, hero))


def sheet(view: View) -> list[Message]:
    zone, hero, now = view.zone, view.hero, progress(view)
    feats, health, energy = zone.need(hero, Feats), view.health, view.energy
    values = {each: stat(zone, hero, each.id) for each in zone.catalog.all(Stat).values() if "max_" not in each.id}
    stats = [
        f"{each.name} {value}" for each, value in values.items() if each.id in ALWAYS_SHOWN or value != each.default
    ]
    ending = zone.get(hero, Ending)
    points = score(zone, hero, won=ending is not None and ending.outcome == "won")
    lines = [
        f"{view.name}, a level {now.level} {view.kind.name}.",
        f"Health {health.current}/{health.maximum}."
        + (f" {energy.name.capitalize()} {energy.current}/{energy.maximum}." if energy else ""),
        f"Vigour {now.vigour}: what rest can heal past {FREE_UP_TO}%. New ground and kills bring more.",
        f"Experience {now.experience.current}/{now.experience.maximum}. Skill points {now.skill_points}.",
        ", ".join(stats).capitalize() + ".",
        f"Turns {now.turns}, deepest floor {feats.deepest}, kills {feats.kills}, score {points}.",
    ]
    return [Message(line) for line in lines]


def character_menu(view: View) -> Menu:
    return Menu("Character", text=tuple(sheet(view)))


def skill_tree(view: View) -> list[Branch]:
    """Each skill comes under the last one that it needs."""
    zone, kind = view.zone, view.kind.id
    skills = sorted((s for s in zone.catalog.all(Skill).values() if s.tree == kind), key=lambda skill: skill.level)
    learnt = zone.need(view.hero, Skills)

    def under(parent: tuple[str, ...], indent: int) -> list[Branch]:
        branches = []
        for skill in (skill for skill in skills if skill.needs[-1:] == parent):
            branches.append(Branch(skill, learnt.rank(skill.id), can_learn(zone, view.hero, skill.id), indent))
            branches += under((skill.id,), indent + 1)
        return branches

    return under((), 0)


def skills_menu(view: View) -> Menu:
    points = skill_points(view.zone, view.hero)
    choices = tuple(
        Choice(
            "  " * branch.indent + branch.skill.name,
            Learn(branch.skill.id),
            note=f"{branch.rank}/{branch.skill.ranks}",
            detail=tuple(map(Message, _facts(view, branch.skill))),
            refusal=branch.refusal,
            stays=True,
        )
        for branch in skill_tree(view)
    )
    return Menu("Skills", choices, (Message(f"Points to spend: {points}.", "good" if points else "faint"),))


def _facts(view: View, skill: Skill) -> list[str]:
    catalog, facts = view.zone.catalog, [skill.description]
    if skill.grants:
        ability = catalog.get(Ability, skill.grants)
        cost = f"Costs {ability.cost} {view.energy.name}." if ability.cost and view.energy else ""
        known = any(slot.ability is ability for slot in view.abilities)
        stronger = f"Each {'' if known else 'further '}rank makes {ability.name} a quarter stronger."
        facts += [ability.description, *ability.facts(catalog), cost, stronger if skill.ranks > 1 else ""]
    if skill.modifiers:
        facts.append(f"Each rank: {describe_modifiers(catalog.all(Stat), skill.modifiers)}.")
    return [fact for fact in facts if fact]
