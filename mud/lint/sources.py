"""Checks for conditions that ask for a tag, a status, an item or a flag that nothing gives."""

from collections.abc import Iterator

from mud.content.model import Finding, Model
from mud.core.errors import suggest
from mud.lint.sites import Site, Sites
from mud.lint.wiring import is_drawn, kinds_for
from mud.rules.abilities.stances import HoldStatus
from mud.rules.drawings import LegendEntry
from mud.rules.effects.common import TagEffect, Tagged
from mud.rules.effects.motion import Summon
from mud.rules.effects.statuses import GiveStatus, HasStatus, Status
from mud.rules.habitat import FoundPart, TownPart
from mud.rules.items.effects import Carries, GiveItem
from mud.rules.items.equipment import KitItem
from mud.rules.items.loot import LootEntry
from mud.rules.items.stacks import PERSONAL
from mud.rules.items.using import Consumable
from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsePart
from mud.rules.scripts.definition import Script
from mud.rules.town.dialogue import Reply
from mud.rules.town.goals import QUEST_SPAWN, Fetch
from mud.rules.town.shop import Ware
from mud.sim.falling import FALLEN

GIVEN_BY_RULES = frozenset({PERSONAL, FALLEN, QUEST_SPAWN})


def missing_tags(sites: Sites) -> Iterator[Finding]:
    kinds = sites.catalog.all(Kind).values()
    of_kinds = GIVEN_BY_RULES.union(*(kind.tags for kind in kinds))
    given = _tags_given_by_effects(sites, of_kinds)
    anyones = given | of_kinds
    heroes = given.union(*(kind.tags for kind in kinds if kind.section == "class"))
    for site in sites.of(Tagged):
        tag = site.model.tag
        if tag not in anyones:
            remedy = suggest(tag, anyones) or ' Put it in a kind\'s `tags`, or give it with the effect "tag".'
            yield site.finding(f'nothing can give the tag "{tag}".{remedy}', "tag")
        elif tag not in heroes and isinstance(site.parents[-1], Reply | Ware | UsePart | Consumable | Script):
            yield site.finding(f'this asks it of the hero, and nothing gives a hero the tag "{tag}"', "tag")
    for removal in sites.of(TagEffect):
        if removal.model.remove and (tag := removal.model.tag) not in anyones:
            yield removal.finding(f'nothing can give the tag "{tag}".{suggest(tag, anyones)}', "tag")
    yield from _empty_choices(sites)


def _tags_given_by_effects(sites: Sites, of_kinds: frozenset[str]) -> set[str]:
    """Return the tags that effects give, leaving out each effect that itself waits for a tag that never comes."""
    given: set[str] = set()
    waiting: dict[str, list[Site[TagEffect]]] = {}
    ready = [site for site in sites.of(TagEffect) if not site.model.remove]
    while ready:
        site = ready.pop()
        if lacking := [tag for tag in _tags_needed(site) if tag not in given and tag not in of_kinds]:
            waiting.setdefault(lacking[0], []).append(site)
        else:
            given.add(site.model.tag)
            ready += waiting.pop(site.model.tag, [])
    return given


def _tags_needed(site: Site[Model]) -> list[str]:
    conditions = [condition for table in (*site.parents, site.model) for condition in getattr(table, "when", ())]
    return [condition.tag for condition in conditions if isinstance(condition, Tagged) and not condition.unless]


def _empty_choices(sites: Sites) -> Iterator[Finding]:
    """Yield each line of a loot table or a map's legend that chooses by a tag, and has nothing to choose from."""
    found = {tag for kind in sites.catalog.section(Kind, "item") if kind.part(FoundPart) for tag in kind.tags}
    for line in sites.of(LootEntry):
        if line.model.tag and not line.model.item and line.model.tag not in found:
            yield line.finding(f'no item with the tag "{line.model.tag}" is `found`, so none could be chosen', "tag")
    for site in sites.of(LegendEntry):
        mark = site.model
        if mark.any and mark.tag and is_drawn(site) and not kinds_for(sites, mark):
            yield site.finding(f'no {mark.any} with the tag "{mark.tag}" is `found`, so none could be chosen', "tag")


def missing_statuses(sites: Sites) -> Iterator[Finding]:
    given = {site.model.status for site in sites.of(GiveStatus)} | {site.model.status for site in sites.of(HoldStatus)}
    given |= {status.leaves for status in sites.catalog.all(Status).values() if status.leaves}
    for site in sites.of(HasStatus):
        if site.model.status not in given and not site.model.unless:
            yield site.finding(f'nothing gives the status "{site.model.status}", so this can never hold', "status")


def missing_items(sites: Sites) -> Iterator[Finding]:
    given = {kind.id for kind in sites.catalog.section(Kind, "item") if kind.part(FoundPart) or kind.part(TownPart)}
    given |= {id for site in sites.of(FoundPart) for id in site.model.escort}
    for site in sites.of(GiveItem, KitItem, LootEntry, Ware, Fetch, Summon, LegendEntry):
        given.add(getattr(site.model, "item", "") or getattr(site.model, "kind", ""))
    for asks in sites.of(Carries):
        if asks.model.item not in given and not asks.model.unless:
            remedy = "give it `found`, or have a shop, a loot table or an effect give it"
            yield asks.finding(f'nobody can come by "{asks.model.item}", so this can never hold; {remedy}', "item")
