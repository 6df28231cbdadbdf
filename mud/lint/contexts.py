"""Checks for effects and conditions that can't work in the place where they are written."""

from collections.abc import Iterator

from mud.content.model import Finding, Model
from mud.lint.sites import Site, Sites
from mud.rules.abilities.triggers import Trigger
from mud.rules.areas import deepest
from mud.rules.effects.base import Condition, Effect
from mud.rules.effects.common import HealthBelow
from mud.rules.effects.motion import Leap, Push
from mud.rules.effects.split_and_swap import SwapPlaces
from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsePart
from mud.rules.multiplayer.lost_packs import RecoverPack
from mud.rules.roles import TAGS
from mud.rules.scripts.definition import Script
from mud.rules.terrain.mechanisms import Remote, Trap
from mud.rules.terrain.treading import Tread
from mud.rules.town.dialogue import DialoguePart, Reply
from mud.rules.town.quests import AtStage, FreeCaptive, Quest
from mud.rules.town.services import HasReachedDepth, OpenStash
from mud.rules.town.shop import OpenShop, Shop


def used_thing(site: Site[Model]) -> bool:
    """Return whether effects written here know which fixture or person they come from."""
    return site.inside(UsePart, Trap, Reply) or (isinstance(site.definition, Script) and bool(site.definition.thing))


def owners_of(sites: Sites, site: Site[Model]) -> list[Kind]:
    """Return the kind in which something is written, the kinds that speak its dialogue, or its script's thing."""
    if isinstance(site.definition, Script):
        return [sites.catalog.get(Kind, site.definition.thing)] if site.definition.thing else []
    if isinstance(site.definition, Kind):
        return [site.definition]
    speakers = [each.definition for each in sites.of(DialoguePart) if each.model.value == site.definition.id]
    return [kind for kind in speakers if isinstance(kind, Kind) and site.inside(Reply)]


def useless_effects(sites: Sites) -> Iterator[Finding]:
    for site in sites.of(Effect):
        if reason := _why_useless(sites, site):
            yield site.finding(f'"{site.model.key}" would do nothing here: {reason}')


def _why_useless(sites: Sites, site: Site[Effect]) -> str | None:
    effect, holder = site.model, site.parents[-1]
    if isinstance(effect, Remote | OpenShop | FreeCaptive | RecoverPack) and not used_thing(site):
        return "it works only in a kind's `use` or `trap`, in a reply, or in a script that has a `thing`"
    if isinstance(effect, OpenShop) and (owners := owners_of(sites, site)) and not any(k.part(Shop) for k in owners):
        return f'"{owners[0].id}" has no `shop`'
    if isinstance(effect, OpenStash) and not any(TAGS.stash in kind.tags for kind in owners_of(sites, site)):
        return f'a stash opens only at something that has the tag "{TAGS.stash}"' if used_thing(site) else None
    if isinstance(holder, Tread) and (effect.on == "self" or isinstance(effect, Push | Leap | SwapPlaces)):
        return "it needs someone who caused it, and a tile is nobody"
    if isinstance(holder, UsePart | Reply | Quest | Script) and isinstance(effect, Push | SwapPlaces):
        return "the hero is both its cause and its target"
    if isinstance(holder, Trigger) and holder.on == "step" and effect.reach == "bodies" and effect.on == "target":
        return 'a step has no other party; add on = "self"'
    return None


def impossible_conditions(sites: Sites) -> Iterator[Finding]:
    last, quests = deepest(sites.catalog), sites.catalog.all(Quest)
    for site in sites.of(Condition):
        condition = site.model
        if condition.unless:
            continue
        if condition.model_copy(update={"unless": True}) in getattr(site.parents[-1], "when", ()):
            yield site.finding("this can never hold, since the same list asks for its opposite")
        elif isinstance(condition, HealthBelow) and condition.percent == 0:
            yield site.finding("this can never hold, since health is never below 0%")
        elif isinstance(condition, HasReachedDepth) and not condition.area and (condition.depth or 0) > last:
            yield site.finding(f"this can never hold, since the deepest floor is {last}", harmless=True)
        elif isinstance(condition, AtStage) and condition.stage == "locked" and not quests[condition.quest].after:
            yield site.finding(f'this can never hold, since "{condition.quest}" comes `after` no other quest')
