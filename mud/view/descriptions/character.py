"""The character sheet, a skill and a class, in prose."""

from mud.content.catalog import Catalog
from mud.rules.abilities.caster import AbilitiesPart
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import EnergyPart
from mud.rules.combat.health import HealthPart
from mud.rules.kinds import Kind
from mud.rules.progression.recovery import FREE_UP_TO
from mud.rules.progression.skills import Skill
from mud.rules.stats import Stat, describe_modifiers
from mud.view.descriptions.light import describe_lamp
from mud.view.descriptions.lists import joined
from mud.view.descriptions.statuses import explain_statuses
from mud.view.knowledge.character import current_score, notable_stats, progress
from mud.view.knowledge.traits import bargains_struck, rules_here
from mud.view.messages import Message, capital, plain_messages
from mud.view.view import View

VIGOUR_HELP = f"what rest can heal past {FREE_UP_TO}%. New ground and kills bring more."


def character_sheet(view: View) -> list[Message]:
    hero, health, energy = progress(view), view.health, view.energy
    meters = f"Health {health.current}/{health.maximum}."
    if energy:
        meters += f" {energy.name.capitalize()} {energy.current}/{energy.maximum}."
    return plain_messages(
        describe_hero(view),
        meters,
        describe_lamp(view),
        f"Vigour {hero.vigour}: {VIGOUR_HELP}",
        f"Experience {hero.experience.current}/{hero.experience.maximum}. Skill points {hero.skill_points}.",
        ", ".join(f"{stat.name} {value}" for stat, value in notable_stats(view).items()).capitalize() + ".",
        *(f"{capital(bargain.name)}. {bargain.terms(view.catalog)}" for bargain in bargains_struck(view)),
        *(rule.describe() for rule in rules_here(view)),
        describe_feats(view),
    )


def describe_hero(view: View) -> str:
    """Return the hero's name, level and class, as a sentence."""
    return f"{view.name}, a level {progress(view).level} {view.kind.name}."


def describe_feats(view: View) -> str:
    """Return what the hero has achieved so far, as a sentence."""
    hero = progress(view)
    return f"Turns {hero.turns}, deepest floor {hero.deepest}, kills {hero.kills}, score {current_score(view)}."


def describe_cost(view: View, ability: Ability) -> str:
    """Return what an ability would cost the hero, as a sentence, or nothing if it is free."""
    return f"Costs {ability.cost} {view.energy.name}." if ability.cost and view.energy else ""


def describe_skill(view: View, skill: Skill) -> list[Message]:
    facts = [skill.description]
    if skill.grants:
        ability = view.catalog.get(Ability, skill.grants)
        facts += [ability.description, *ability.facts(view.catalog), describe_cost(view, ability)]
        if skill.ranks > 1:
            known = any(slot.ability is ability for slot in view.abilities)
            facts.append(f"Each {'rank' if known else 'further rank'} makes {ability.name} a quarter stronger.")
    if skill.modifiers:
        facts.append(f"Each rank: {describe_modifiers(view.catalog.all(Stat), skill.modifiers)}.")
    for reaction in skill.reactions:
        growth = reaction.describe_growth() if skill.ranks > 1 else ""
        facts.append(f"{capital(reaction.describe(view.catalog))}." + (growth and f" Each further rank: {growth}."))
    if rivals := skill.rivals(view.catalog):
        facts.insert(0, f"It rules out {joined([rival.name for rival in rivals])}.")
    effects = [effect for reaction in skill.reactions for effect in reaction.effects]
    effects += view.catalog.get(Ability, skill.grants).effects if skill.grants else ()
    return plain_messages(*facts) + explain_statuses(view.catalog, effects)


def describe_class(catalog: Catalog, kind: Kind) -> list[str]:
    """Return what a new hero of this class starts with: a line for its meters, and one for each ability."""
    health, energy, abilities = kind.part(HealthPart), kind.part(EnergyPart), kind.part(AbilitiesPart)
    meters = [f"Health {health.value}." if health else "", f"Draws on {energy.name}." if energy else ""]
    known = [catalog.get(Ability, id) for id in abilities.value] if abilities else []
    return [" ".join(filter(None, meters)), *(f"{each.name.capitalize()}: {each.description}" for each in known)]
