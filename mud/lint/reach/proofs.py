"""The checks that every area can be reached and left, and that no key lies behind its own lock."""

from collections.abc import Iterable, Iterator

from mud.content.model import Finding
from mud.lint.reach.facts import LASTING, LUCK, WON, Fact, at_hand, describe
from mud.lint.reach.geography import Passage, link_end
from mud.lint.reach.world import Opener, WorldRules
from mud.lint.sites import Sites
from mud.rules.areas import Area
from mud.rules.movement.links import Link, LinkGroup


def closed_ways(sites: Sites) -> Iterator[Finding]:
    """Yield each gate and link that never opens, and each area that would be out of reach even if they all did."""
    world = sites.derived(WorldRules)
    forced: list[Fact] = []
    reported: set[object] = set()
    # Each round takes what was just reported as mended, so one fault hides no other, and is not reported twice.
    while True:
        known = world.rules.closure([*world.first_facts, *forced])
        faults = [*_shut_gates(world, known), *_locked_links(world, known)] or [*_walled_off_links(world, known)]
        if not (fresh := [(finding, mended) for finding, mended in faults if mended not in reported]):
            break
        for finding, mended in fresh:
            reported.add(mended)
            forced += mended
            yield finding
    for area in sites.catalog.all(Area).values():
        if at_hand(area) not in known:
            yield Finding(area, (), f"no hero can get here: {_why_unreached(world, area)}")


Mendable = tuple[Finding, tuple[Fact, ...]]  # With the facts that would hold if it were mended.


def _shut_gates(world: WorldRules, known: set[Fact]) -> Iterator[Mendable]:
    shut: dict[Fact, Opener] = {}
    for opener in world.openers:
        if at_hand(opener.area) in known and opener.opens not in known:
            shut.setdefault(opener.opens, opener)
    for opener in shut.values():
        gate, beyond = opener.opens.detail, world.rules.closure([*known, opener.opens])
        if not known.isdisjoint(opener.worked_from):
            missing = next(need for need in opener.needs if need not in known)
            reason = _why_missing(world, missing, known, beyond)
        elif not beyond.isdisjoint(opener.worked_from):
            reason = "this lies behind it; move this to where a hero can get first"
        elif _waits_on_another(world, opener, known, shut):
            continue
        else:
            reason = "no hero can get to this; draw a way to it"
        yield Finding(opener.area, ("legend", opener.mark), f'"{gate}" can never be opened: {reason}'), (opener.opens,)


def _waits_on_another(world: WorldRules, opener: Opener, known: set[Fact], shut: dict[Fact, Opener]) -> bool:
    """Return whether a lever is out of reach only because of a fault that is reported in its own right."""
    gates = [gate for gate, other in shut.items() if not known.isdisjoint(other.worked_from)]
    links = [passage.arrival for passage in world.passages if passage.entrance in known]
    return not world.rules.closure([*known, *gates, *links]).isdisjoint(opener.worked_from)


def _locked_links(world: WorldRules, known: set[Fact]) -> Iterator[Mendable]:
    for passage in world.passages:
        missing = [need for need in passage.needs if need not in known]
        if isinstance(link := passage.definition, Link) and link.chance and passage.entrance in known and missing:
            key = (
                "at" if missing[0].what == "beaten" else "key" if missing[0] == Fact("item", link.key or "") else "when"
            )
            reason = _why_missing(world, missing[0], known, world.rules.closure([*known, passage.arrival]))
            yield Finding(link, (key,), f"it can never be entered: {reason}"), (passage.arrival, passage.entrance)


def _walled_off_links(world: WorldRules, known: set[Fact]) -> Iterator[Mendable]:
    for link in world.catalog.all(Link).values():
        area, entrance = link.at.floors(world.catalog, "at")[0].area, link_end(link, "at")
        if at_hand(area) in known and entrance not in known:
            message = f'no hero can walk to it in "{area.id}"; draw a way there, or wire a lever to the gate before it'
            yield Finding(link, ("at",), message), (entrance,)


def _why_missing(world: WorldRules, missing: Fact, known: set[Fact], beyond: set[Fact]) -> str:
    """Explain a need that is never met. `beyond` is what would hold if the lock that has it were open."""
    needs = f"it needs {describe(missing)}"
    if missing in beyond:
        return f"{needs}, which lies behind this very lock; put that where a hero can get first"
    opened = [*(passage.arrival for passage in world.passages), *(opener.opens for opener in world.openers)]
    if missing in world.rules.closure([*known, *opened]):
        return f"{needs}, which lies behind another way that never opens; put that where a hero can get first"
    if missing.what == "item":
        return f"{needs}, which no hero can come by; draw it within reach, or have a person, a shop or loot give it"
    return f"{needs}, which nothing within a hero's reach brings about; add something that does, or ask for less"


def _why_unreached(world: WorldRules, area: Area) -> str:
    ways_in = [passage.definition for passage in world.passages if passage.arrival.id == area.id]
    if not ways_in:
        return f'nothing leads to it; add a [link.ID] with to = "{area.id}", or a `travel` effect'
    way = f"[{ways_in[0].section}.{ways_in[0].id}]"
    return f"{way} leads to it, but no hero can ever take that; join it to a place that can be reached"


def dead_ends(sites: Sites) -> Iterator[Finding]:
    """Yield each passage after which a hero may have no way back to the start, nor on to the win.

    The hero is taken to have only what it must have had to come so far, and no luck.
    """
    world = sites.derived(WorldRules)
    if not (risky := [passage for passage in world.passages if not passage.can_be_undone]):
        return
    rules, ends = world.rules, {world.start, WON}
    required = rules.prerequisites(world.first_facts)
    open_to = {hero: rules.closure([world.start, *world.always, *world.by_chance, hero]) for hero in world.classes}
    reported = set()
    for passage in risky:
        needs, written_at = (passage.entrance, *passage.needs), (id(passage.definition), passage.keys)
        for hero in (hero for hero, known in open_to.items() if known.issuperset(needs)):
            given = [passage.arrival, hero, *world.always, *_kept(required.of(needs))]
            if written_at in reported or not ends.isdisjoint(known := rules.closure(given, until=ends)):
                continue
            if not _every_choice_leads_to(world, known, ends):
                reported.add(written_at)
                yield Finding(passage.definition, passage.keys, _why_stranded(world, passage, known, open_to[hero]))


def _every_choice_leads_to(world: WorldRules, known: set[Fact], ends: set[Fact]) -> bool:
    """Return whether some group of links has so few that lead nowhere that each seed must choose one that does not."""
    for group in world.catalog.all(LinkGroup).values():
        links = _links_of(world, group)
        useless = [link for link in links if ends.isdisjoint(world.rules.closure([*known, link], until=ends))]
        if len(useless) < min(group.choose[0], len(links)):
            return True
    return False


def _links_of(world: WorldRules, group: LinkGroup) -> list[Fact]:
    return [Fact("link", link.id) for link in group.members(world.catalog)]


def overdrawn_groups(sites: Sites) -> Iterator[Finding]:
    """Yield each area that can be reached only by more links of one group than any seed has."""
    world, catalog = sites.derived(WorldRules), sites.catalog
    known, required = world.rules.closure(world.first_facts), world.rules.prerequisites(world.first_facts)
    for area in (area for area in catalog.all(Area).values() if at_hand(area) in known):
        on_the_way = required.of([at_hand(area)])
        for group in catalog.all(LinkGroup).values():
            needed = [f'"{link.id}"' for link in _links_of(world, group) if link in on_the_way]
            if len(needed) > group.choose[1]:
                reason = f'it takes the links {" and ".join(needed)}, and no seed has that many of "{group.id}"'
                yield Finding(area, (), f"no hero can get here: {reason}")


def _kept(facts: Iterable[Fact]) -> Iterator[Fact]:
    """Yield what is still true of a hero for whom these facts once held."""
    for fact in facts:
        if fact.what == "at":
            yield Fact("reached", fact.id, fact.floor)
        elif fact.what in LASTING:
            yield fact


def _why_stranded(world: WorldRules, passage: Passage, known: set[Fact], possible: set[Fact]) -> str:
    stranded = f'a hero who comes this way to "{passage.arrival.id}"'
    asked = [need for each in world.passages if each.entrance in known for need in each.needs]
    asked += [need for each in world.openers if not known.isdisjoint(each.worked_from) for need in each.needs]
    asked += [each.opens for each in world.openers if at_hand(each.area) in known]
    for need in dict.fromkeys([*asked, LUCK]):
        if need in possible and need not in known and world.start in world.rules.closure([*known, need]):
            remedy = "add a way out that is always open"
            if need.what not in ("link", "luck"):
                remedy = f"ask for that on the way in, put it inside, or {remedy}"
            return f"{stranded} can't get back to the start without {describe(need)}; {remedy}"
    return f"{stranded} can never get back to the start; add a link or a `travel` effect that leads out"
