"""Skill trees: graphs of prerequisites, bought a rank at a time with a point from each level."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name, Text
from mud.core.component import Entity, Ref, Word, command, component
from mud.core.errors import Refusal
from mud.core.naming import known_as
from mud.rules.abilities.caster import AbilitiesPart, grant_ability
from mud.rules.abilities.definition import AbilityId
from mud.rules.abilities.reactions import Reaction, Reactions
from mud.rules.kinds import Identity, Kind, ValuePart, part_of
from mud.rules.progression.experience import MAX_LEVEL, Experience
from mud.rules.reports import tell
from mud.rules.stats import ModifierTable, set_modifiers
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone

SkillId = Annotated[str, Ref("skill")]
ClassId = Annotated[str, Ref("class")]
_Rank = Annotated[int, Field(ge=1, le=5)]


@known_as("skill")
class Skill(Definition):
    """A node of a class's skill tree. It grants an ability, raises stats, or reacts in a fight."""

    name: Name
    """What players see and type."""
    description: Text = ""
    """Shown in the skill tree."""
    tree: ClassId
    """The class that can learn it."""
    needs: tuple[SkillId, ...] = ()
    """Skills that must have a rank first."""
    excludes: tuple[SkillId, ...] = ()
    """Skills that can't be learnt as well as this one. It holds both ways, so only one of a pair need say it."""
    level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] = 1
    """The least level at which it can be learnt."""
    ranks: _Rank = 1
    """How many points can be put into it."""
    grants: AbilityId | None = None
    """The ability that it teaches. Each rank after the first adds a quarter to its power."""
    modifiers: ModifierTable = Field(default_factory=dict)
    """What each rank adds to the hero's stats."""
    reactions: Reactions = ()
    """What it does by itself in a fight."""

    def rivals(self, catalog: Catalog) -> list["Skill"]:
        """Return the skills that this one excludes, or that exclude it."""
        return catalog.derived(_rivals_by_skill)[self.id]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        needed = list(self.needs)
        for id in needed:  # The list grows as it is walked, until it holds every prerequisite.
            needed += [earlier for earlier in catalog.get(Skill, id).needs if earlier not in needed]
        if self.id in needed:
            yield ("needs",), f'the skill tree has a cycle: "{self.id}" needs itself, through {", ".join(needed)}'
        path = [self.id, *needed]
        for id in path:
            for rival in (rival for rival in catalog.get(Skill, id).excludes if rival in path):
                key = "excludes" if id == self.id else "needs"
                yield (key,), f'"{self.id}" takes both "{id}" and "{rival}", which exclude each other'
        for id in self.needs:
            if (tree := catalog.get(Skill, id).tree) not in trees_of(catalog.get(Kind, self.tree)):
                yield ("needs",), f'"{id}" is in the tree of the {tree}, so a {self.tree} could never learn this'


class Trees(ValuePart):
    """The other classes whose skills a class can learn. If it names itself, classes that inherit it share its tree."""

    key = "trees"
    value: tuple[ClassId, ...]


def trees_of(kind: Kind) -> set[str]:
    """Return the ids of the classes whose skills this class can learn, its own included."""
    borrowed = kind.part(Trees)
    return {kind.id, *(borrowed.value if borrowed else ())}


@component
class LearntSkill:
    """A skill that a hero has learnt, and its rank in it."""

    skill: SkillId
    rank: _Rank


@component(name="skills")
class Skills:
    """The skills that a hero has learnt."""

    learnt: tuple[LearntSkill, ...] = ()

    def rank(self, skill: str) -> int:
        return next((each.rank for each in self.learnt if each.skill == skill), 0)


@command(name="learn")
class Learn(FreeCommand):
    """The command to spend a point on a skill."""

    skill: Word


def skill_points(zone: Zone, hero: Entity) -> int:
    """Return the hero's unspent points: one for each level after the first, less the ranks bought."""
    return max(0, zone.need(hero, Experience).level - 1 - sum(each.rank for each in zone.need(hero, Skills).learnt))


def _rivals_by_skill(catalog: Catalog) -> dict[str, list[Skill]]:
    skills = catalog.all(Skill).values()
    return {
        skill.id: [other for other in skills if other.id in skill.excludes or skill.id in other.excludes]
        for skill in skills
    }


def ruled_out_by(catalog: Catalog, skills: Skills, skill: Skill) -> Skill | None:
    """Return the learnt skill that closes this one for good, by excluding it or something that it needs.

    A skill that has a rank is never closed, so a hero keeps two that have since been made to exclude each other.
    """
    if skills.rank(skill.id):
        return None
    rivals = (rival for rival in skill.rivals(catalog) if skills.rank(rival.id))
    further_up = (ruled_out_by(catalog, skills, catalog.get(Skill, need)) for need in skill.needs)
    return next(rivals, None) or next(filter(None, further_up), None)


def why_unlearnable(zone: Zone, hero: Entity, id: str) -> str | None:
    """Return why the hero can't put a point into a skill, or None if it can."""
    skill, skills = zone.catalog.all(Skill).get(id), zone.need(hero, Skills)
    kind = zone.catalog.get(Kind, zone.need(hero, Identity).kind)
    if skill is None or skill.tree not in trees_of(kind) or not in_play(zone, hero):
        return "You can't learn that."
    if skills.rank(id) >= skill.ranks:
        return "You have mastered it."
    if rival := ruled_out_by(zone.catalog, skills, skill):
        return f"You chose {rival.name} instead."
    if missing := [zone.catalog.get(Skill, need).name for need in skill.needs if not skills.rank(need)]:
        return f"It needs {' and '.join(missing)} first."
    if zone.need(hero, Experience).level < skill.level:
        return f"It needs level {skill.level}."
    return None if skill_points(zone, hero) else "You have no skill points. Each level brings one."


def learn(zone: Zone, hero: Entity, command: Learn) -> None:
    if reason := why_unlearnable(zone, hero, command.skill):
        raise Refusal(reason)
    skill, skills = zone.catalog.get(Skill, command.skill), zone.need(hero, Skills)
    rank = skills.rank(skill.id) + 1
    zone.set(hero, Skills((*(each for each in skills.learnt if each.skill != skill.id), LearntSkill(skill.id, rank))))
    set_modifiers(zone, hero, f"skill:{skill.id}", skill.modifiers, 100 * rank)
    if skill.grants:
        innate = part_of(zone, hero, AbilitiesPart)
        starting_rank = 1 if innate and skill.grants in innate.value else 0
        grant_ability(zone, hero, skill.grants, starting_rank + rank)
    tell(zone, hero, f"You learn {skill.name}" + (f" (rank {rank})." if skill.ranks > 1 else "."), "good")


def learnt_reactions(zone: Zone, hero: Entity) -> Iterator[tuple[Reaction, int]]:
    for learnt in zone.need(hero, Skills).learnt:
        yield from ((reaction, learnt.rank - 1) for reaction in zone.catalog.get(Skill, learnt.skill).reactions)
