"""The hero on paper: its progress, its character sheet and its skill tree."""

from dataclasses import dataclass

from mud.content.catalog import Catalog
from mud.rules.abilities.caster import AbilitiesPart
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import EnergyPart
from mud.rules.combat.health import HealthPart
from mud.rules.kinds import Kind
from mud.rules.progression.endings import Ending, Feats, score, turns_played
from mud.rules.progression.experience import MAX_LEVEL, Experience, experience_for_level
from mud.rules.progression.recovery import FREE_UP_TO
from mud.rules.progression.skills import Learn, Skill, Skills, skill_points, trees_of, why_unlearnable
from mud.rules.stats import Stat, describe_modifiers, stat
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message, capital
from mud.view.seen import Meter
from mud.view.view import View

ALWAYS_SHOWN = ("damage", "accuracy", "evasion", "armour")
VIGOUR_HELP = f"what rest can heal past {FREE_UP_TO}%. New ground and kills bring more."


@dataclass(frozen=True, slots=True)
class Progress:
    level: int
    experience: Meter  # Toward the next level.
    skill_points: int
    vigour: int  # The health that resting can still bring back.
    turns: int
    kills: int


@dataclass(frozen=True, slots=True)
class SkillNode:
    """A skill, as it stands for this hero."""

    skill: Skill
    rank: int
    refusal: str | None
    indent: int


def progress(view: View) -> Progress:
    zone, hero = view.zone, view.hero
    experience = zone.need(hero, Experience)
    level = experience.level
    span = experience_for_level(level + 1) - experience_for_level(level)
    bar = Meter(
        "experience", span if level == MAX_LEVEL else experience.points - experience_for_level(level), span, "#b090e0"
    )
    kills = zone.need(hero, Feats).kills
    return Progress(level, bar, skill_points(zone, hero), view.vigour, turns_played(zone, hero), kills)


def character_sheet(view: View) -> list[Message]:
    now, health, energy = progress(view), view.health, view.energy
    lines = [
        f"{view.name}, a level {now.level} {view.kind.name}.",
        f"Health {health.current}/{health.maximum}."
        + (f" {energy.name.capitalize()} {energy.current}/{energy.maximum}." if energy else ""),
        f"Vigour {now.vigour}: {VIGOUR_HELP}",
        f"Experience {now.experience.current}/{now.experience.maximum}. Skill points {now.skill_points}.",
        ", ".join(f"{each.name} {value}" for each, value in _stats(view).items()).capitalize() + ".",
        _feats(view),
    ]
    return [Message(line) for line in lines]


def character_menu(view: View) -> Menu:
    """What the full screen's panel leaves out, with what each figure means."""
    now = progress(view)
    figures = [(each.name, value, each.description) for each, value in _stats(view).items()]
    rows = tuple(
        Choice(capital(name), note=str(value), detail=(Message(capital(meaning)),))
        for name, value, meaning in (*figures, ("vigour", now.vigour, VIGOUR_HELP))
    )
    return Menu("Character", rows, (character_sheet(view)[0], Message(_feats(view), "faint")))


def _stats(view: View) -> dict[Stat, int]:
    zone = view.zone
    values = {each: stat(zone, view.hero, each.id) for each in zone.catalog.all(Stat).values() if "max_" not in each.id}
    return {each: value for each, value in values.items() if each.id in ALWAYS_SHOWN or value != each.default}


def _feats(view: View) -> str:
    zone, hero = view.zone, view.hero
    feats, ending = zone.need(hero, Feats), zone.get(hero, Ending)
    points = score(zone, hero, won=ending is not None and ending.outcome == "won")
    return f"Turns {turns_played(zone, hero)}, deepest floor {feats.deepest}, kills {feats.kills}, score {points}."


def skill_tree(view: View) -> list[SkillNode]:
    """Each skill comes under the last one that it needs."""
    zone, trees = view.zone, trees_of(view.kind)
    skills = sorted((s for s in zone.catalog.all(Skill).values() if s.tree in trees), key=lambda skill: skill.level)
    learnt = zone.need(view.hero, Skills)

    def under(parent: tuple[str, ...], indent: int) -> list[SkillNode]:
        branches = []
        for skill in (skill for skill in skills if skill.needs[-1:] == parent):
            branches.append(SkillNode(skill, learnt.rank(skill.id), why_unlearnable(zone, view.hero, skill.id), indent))
            branches += under((skill.id,), indent + 1)
        return branches

    return under((), 0)


def skills_menu(view: View) -> Menu:
    points = skill_points(view.zone, view.hero)
    choices = tuple(
        Choice(
            "  " * branch.indent + branch.skill.name,
            Learn(branch.skill.id),
            note=f"{_sort(view, branch)}{branch.rank}/{branch.skill.ranks}",
            detail=tuple(map(Message, _facts(view, branch.skill))),
            refusal=branch.refusal,
            keeps_open=True,
        )
        for branch in skill_tree(view)
    )
    return Menu("Skills", choices, (Message(f"Points to spend: {points}.", "good" if points else "faint"),))


def _sort(view: View, branch: SkillNode) -> str:
    """Enough to plan by, without reading each."""
    skill = branch.skill
    return "ability, " * bool(skill.grants) + f"from level {skill.level}, " * (skill.level > progress(view).level)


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


def describe_class(catalog: Catalog, kind: Kind) -> list[str]:
    """What a new hero of this class starts with."""
    health, energy, abilities = kind.part(HealthPart), kind.part(EnergyPart), kind.part(AbilitiesPart)
    meters = [f"Health {health.value}." if health else "", f"Draws on {energy.name}." if energy else ""]
    known = [catalog.get(Ability, id) for id in abilities.value] if abilities else []
    return [" ".join(filter(None, meters)), *(f"{a.name.capitalize()}: {a.description}" for a in known)]
