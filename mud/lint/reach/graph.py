"""The graph of areas and the ways between them, as text for people and as Graphviz DOT."""

from collections.abc import Iterator
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.lint.contexts import owners_of
from mud.lint.reach.facts import asked_by, at_hand, describe
from mud.lint.reach.world import WorldRules
from mud.lint.sites import Sites
from mud.rules.areas import Area, floors_of
from mud.rules.campaign import campaign
from mud.rules.effects.base import format_span
from mud.rules.movement.links import Link, LinkGroup, LinkPlace, LinkSide
from mud.rules.movement.ways import TravelEffect
from mud.rules.scripts.definition import Script

ANYWHERE = "(anywhere)"  # Where a `travel` effect starts that a hero takes along, as on a scroll.


class Edge(NamedTuple):
    """A link or a `travel` effect, from one area to another."""

    origin: str
    destination: str
    both_ways: bool
    notes: list[str]


class AreaGraph:
    """The areas, nearest to the start first, with a note on each, and the ways between them."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._world = catalog, WorldRules(Sites(catalog))
        self.edges = [*map(self._link_edge, catalog.all(Link).values()), *self._travel_edges()]
        beside: dict[str, list[str]] = {}
        for edge in self.edges:
            beside.setdefault(edge.origin, []).append(edge.destination)
            beside.setdefault(edge.destination, []).extend([edge.origin] if edge.both_ways else [])
        order = [campaign(catalog).start]
        for id in order:
            order += [other for other in dict.fromkeys(beside.get(id, ())) if other not in order]
        known = self._world.rules.closure(self._world.first_facts)
        areas = (catalog.get(Area, id) for id in dict.fromkeys([*order, *catalog.all(Area)]))
        self.nodes = {area.id: self._area_note(area, at_hand(area) in known) for area in areas}
        if ANYWHERE in beside:
            self.nodes[ANYWHERE] = ""

    def as_text(self) -> str:
        lines = []
        for id, note in self.nodes.items():
            lines.append(f"{id}: {note}" if note else id)
            for edge in self.edges:
                if edge.origin == id:
                    lines.append(f"  {'<->' if edge.both_ways else '-->'} {edge.destination}: {'; '.join(edge.notes)}")
        return "\n".join(lines)

    def as_dot(self) -> str:
        lines = ["digraph areas {", "  node [shape=box];"]
        lines += [f"  {_quoted(id)} [label={_quoted(id, note)}];" for id, note in self.nodes.items()]
        for edge in self.edges:
            attributes = f"label={_quoted(*edge.notes)}{', dir=both' if edge.both_ways else ''}"
            lines.append(f"  {_quoted(edge.origin)} -> {_quoted(edge.destination)} [{attributes}];")
        return "\n".join([*lines, "}"])

    def _area_note(self, area: Area, is_reached: bool) -> str:
        floors = floors_of(self._catalog, area.id)
        notes = ["start"] if area.id == campaign(self._catalog).start else []
        notes += ["safe"] if area.is_safe else []
        notes += [f"depths {floors[0].depth} to {floors[-1].depth}" if floors[1:] else f"depth {floors[0].depth}"]
        return f"{area.name} ({', '.join(notes if is_reached else [*notes, 'OUT OF REACH'])})"

    def _link_edge(self, link: Link) -> Edge:
        notes = [f"link {link.id}{_position('at', link.at)}{_position('to', link.to)}"]
        notes += [f"key {link.key}"] if link.key else []
        for condition in link.when:
            asked = [f"needs {describe(fact)}" for fact in asked_by(self._catalog, [condition])]
            notes += asked or [f"{'unless' if condition.unless else 'when'} {condition.key}"]
        notes += [f"in {link.chance}% of seeds"] if link.chance < 100 else []
        if link.group:
            group = self._catalog.get(LinkGroup, link.group)
            notes.append(f"a seed has {format_span(group.choose)} of the group {group.id}")
        return Edge(self._area_of(link.at, "at"), self._area_of(link.to, "to"), not link.one_way, notes)

    def _travel_edges(self) -> Iterator[Edge]:
        sites, areas_of = self._world.sites, self._world.population.areas_of
        for site in sites.of(TravelEffect):
            written_in, to = site.definition, site.model.to
            owners = [owner for owner in owners_of(sites, site) if owner.section != "item"]
            area = written_in.area_id(self._catalog) if isinstance(written_in, Script) else None
            origins = {area} if area else {each for owner in owners for each in areas_of[owner.id]}
            notes = [f"travel by {written_in.section} {written_in.id}{_position('to', to)}"]
            notes += [f"needs {describe(fact)}" for fact in self._world.needs(site)[1:]]
            for origin in sorted(origins) or [ANYWHERE]:
                yield Edge(origin, self._area_of(to, "to"), False, notes)

    def _area_of(self, place: LinkPlace, side: LinkSide) -> str:
        return place.floors(self._catalog, side)[0].area.id


def _position(side: LinkSide, place: LinkPlace) -> str:
    if place.depth:
        return f", {side} depth {'-'.join(map(str, dict.fromkeys(place.depth)))}"
    return f", {side} {place.spot}" if place.spot else ""


def _quoted(*lines: str) -> str:
    """Return lines of text as one string of the DOT language."""
    return '"' + "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"') for line in lines if line) + '"'
