"""What a hero knows of itself: its progress, its stats, its skill tree, and how its run ended."""

from dataclasses import dataclass

from mud.grid.geometry import Cell
from mud.rules.items.improving import unspent_improvements
from mud.rules.movement.walking import step_time
from mud.rules.progression.endings import Ending, Feats, score, turns_played
from mud.rules.progression.experience import MAX_LEVEL, Experience, experience_for_level
from mud.rules.progression.skills import Skill, Skills, ruled_out_by, skill_points, trees_of, why_unlearnable
from mud.rules.roles import STATS
from mud.rules.space import Position
from mud.rules.stats import Stat, stat
from mud.rules.turns import duration
from mud.view.seen import Meter
from mud.view.view import View

ALWAYS_SHOWN = (STATS.damage, STATS.accuracy, STATS.evasion, STATS.armour)  # Others are shown once they change.
EXPERIENCE_COLOUR = "#b090e0"


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the hero has come."""

    level: int
    experience: Meter  # Toward the next level.
    skill_points: int
    improvements: int  # Earned, and not yet spent.
    vigour: int  # The health that resting can still bring back.
    turns: int
    kills: int
    deepest: int


@dataclass(frozen=True, slots=True)
class SkillNode:
    """One skill of the hero's tree, and how much of it the hero has learnt."""

    skill: Skill
    rank: int
    refusal: str | None  # Why another rank can't be learnt now.
    indent: int  # How many skills lead up to it.
    rivals: tuple[Skill, ...]  # What learning it would rule out.
    ruled_out: bool  # The hero has chosen against it, or against something that it needs.


def progress(view: View) -> Progress:
    zone, hero = view._zone, view.hero
    experience, feats = zone.need(hero, Experience), zone.need(hero, Feats)
    level = experience.level
    needed = experience_for_level(level + 1) - experience_for_level(level)
    earned = needed if level == MAX_LEVEL else experience.points - experience_for_level(level)
    return Progress(
        level=level,
        experience=Meter("experience", earned, needed, EXPERIENCE_COLOUR),
        skill_points=skill_points(zone, hero),
        improvements=unspent_improvements(zone, hero),
        vigour=view.vigour,
        turns=turns_played(zone, hero),
        kills=feats.kills,
        deepest=feats.deepest,
    )


def bosses_beaten(view: View) -> tuple[str, ...]:
    """Return the ids of the bosses that the hero has brought down."""
    return view._zone.need(view.hero, Feats).bosses


def ending_of(view: View) -> Ending | None:
    """Return how the hero died or won, or None if it has done neither."""
    return view._zone.get(view.hero, Ending)


def current_score(view: View) -> int:
    ending = ending_of(view)
    return score(view._zone, view.hero, won=ending is not None and ending.outcome == "won")


def notable_stats(view: View) -> dict[Stat, int]:
    """Return the stats that belong on the character sheet. The maximums are left out, since the meters show them."""
    stats = (each for each in view.catalog.all(Stat).values() if "max_" not in each.id)
    values = {each: stat(view._zone, view.hero, each.id) for each in stats}
    return {each: value for each, value in values.items() if each.id in ALWAYS_SHOWN or value != each.default}


def turns_so_far(view: View) -> int:
    """Return `progress(view).turns`, without working out the rest."""
    return turns_played(view._zone, view.hero)


def has_skill_points(view: View) -> bool:
    return skill_points(view._zone, view.hero) != 0


def skill_tree(view: View) -> list[SkillNode]:
    """List the skills of the hero's class, each under the last of the skills that it needs."""
    zone, hero, trees = view._zone, view.hero, trees_of(view.kind)
    skills = [skill for skill in view.catalog.all(Skill).values() if skill.tree in trees]
    skills.sort(key=lambda skill: skill.level)
    learnt = zone.need(hero, Skills)

    def nodes_under(parent: str | None, indent: int) -> list[SkillNode]:
        nodes = []
        for skill in skills:
            if (skill.needs[-1] if skill.needs else None) == parent:
                rank, refusal = learnt.rank(skill.id), why_unlearnable(zone, hero, skill.id)
                rivals = tuple(rival for rival in skill.rivals(view.catalog) if rival.tree in trees)
                ruled_out = ruled_out_by(view.catalog, learnt, skill) is not None
                nodes.append(SkillNode(skill, rank, refusal, indent, rivals, ruled_out))
                nodes += nodes_under(skill.id, indent + 1)
        return nodes

    return nodes_under(None, 0)


def facing(view: View) -> Cell:
    """Return the direction of the hero's last step."""
    return view._zone.need(view.hero, Position).facing


def ticks_per_step(view: View) -> int:
    """Return how long one step takes the hero, at its present speed."""
    return duration(view._zone, view.hero, step_time(view._zone, view.hero))
