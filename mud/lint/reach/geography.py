"""The rules of getting about: on foot within an area, by its stairs, and through links."""

from collections.abc import Iterator
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.content.line_numbers import KeyPath
from mud.content.model import Definition
from mud.dungeon.link_sites import tile_for
from mud.lint.reach.facts import FIRE, UNBARRING, Fact, asked_by, at_hand, reached, standing
from mud.lint.reach.ground import OPEN, DrawnGround
from mud.lint.reach.inference import Rules
from mud.rules.areas import START_MARK, Floor, every_floor, floors_of
from mud.rules.habitat import bosses_at
from mud.rules.movement.links import Link, LinkEnd, LinkSide, drawn_mark, ends_in
from mud.rules.terrain.fire import Burns
from mud.rules.terrain.mechanisms import Gate
from mud.rules.tiles import Tile

ANY_SEED = "1"


class Passage(NamedTuple):
    """One direction of a link, or a `travel` effect, with the place in a pack where it is written."""

    definition: Definition
    keys: KeyPath
    entrance: Fact
    needs: tuple[Fact, ...]
    arrival: Fact
    can_be_undone: bool  # Whoever takes it can always turn round.


def link_end(link: Link, side: LinkSide) -> Fact:
    """Return the fact that a hero can get to one end of a link."""
    return Fact("end", link.id, detail=side)


class Geography:
    """The ground of every area, and the passages between them. Making one adds their rules."""

    def __init__(self, catalog: Catalog, rules: Rules[Fact]) -> None:
        self._catalog, self._rules = catalog, rules
        self.grounds: dict[str, DrawnGround] = {}
        self.passages: list[Passage] = []
        for floor in every_floor(catalog):
            if floor.area.map:
                self._add_drawn(floor)
            else:
                self._add_generated(floor)
        for link in catalog.all(Link).values():
            self._add_link(link)

    def drawn(self) -> Iterator[tuple[Floor, DrawnGround]]:
        return ((floors_of(self._catalog, area)[0], ground) for area, ground in self.grounds.items())

    def arrival(self, floor: Floor, mark: str | None = None) -> Fact:
        """Return where a hero stands on coming to a floor: at its start, or at a mark of its map."""
        if not (ground := self.grounds.get(floor.area.id)):
            return standing(floor)
        return standing(floor, ground.piece_at[ground.marks[mark or START_MARK][0]])

    def _add_generated(self, floor: Floor) -> None:
        self._rules.add(at_hand(floor.area), standing(floor))
        self._rules.add(reached(floor), standing(floor))
        if floor.number > 1:
            above = floors_of(self._catalog, floor.area.id)[floor.number - 2]
            self._rules.add(standing(floor), standing(above))
            self._rules.add(standing(above), standing(floor))
            self._rules.add(reached(above), reached(floor))

    def _add_drawn(self, floor: Floor) -> None:
        catalog, rules, area = self._catalog, self._rules, floor.area
        ways = {drawn_mark(catalog, end) or "": end for end in ends_in(catalog, area) if end.is_way}
        stairs = {mark for mark, end in ways.items() if catalog.get(Tile, tile_for(catalog, ANY_SEED, end)).stairs}
        ground = self.grounds[area.id] = DrawnGround(catalog, area, stairs, ways.keys() - stairs)
        for piece in range(len(ground.made_of)):
            rules.add(at_hand(area), standing(floor, piece))
        rules.add(reached(floor), at_hand(area))
        wired = {entry.wire for entry in area.legend.values()}
        for mark, tile in ground.tiles.items():
            for part, means in ((Gate, UNBARRING), (Burns, FIRE)):
                if tile.part(part) and not tile.walkable:
                    rules.add(Fact("opened", area.id, detail=mark), means, at_hand(area))
                    wired.add(mark)
        for here, there in sorted(ground.borders):
            if (mark := ground.made_of[there]) == OPEN:
                rules.add(standing(floor, there), standing(floor, here))
            elif mark in ways:  # A step into it is a step through it, so it is stood on only by those who arrive.
                rules.add(link_end(ways[mark].link, ways[mark].side), standing(floor, here))
            elif mark in wired:
                rules.add(standing(floor, there), standing(floor, here), Fact("opened", area.id, detail=mark))
        for mark, tile in ground.tiles.items():
            if end := ways.get(mark) or main_end(catalog, floor, tile):
                for piece in ground.pieces(ground.marks[mark]):
                    rules.add(link_end(end.link, end.side), standing(floor, piece))

    def _add_link(self, link: Link) -> None:
        catalog = self._catalog
        exists = () if link.is_certain(catalog) else (Fact("link", link.id),)
        locks = (*([Fact("item", link.key)] if link.key else []), *asked_by(catalog, link.when))
        entry = LinkEnd(link, "at", link.at.floors(catalog, "at")[0])
        if entry.is_main:
            locks += tuple(Fact("beaten", boss.id) for boss in bosses_at(catalog, entry.floor))
        sides: tuple[tuple[LinkSide, LinkSide], ...] = (("at", "to"), ("to", "at"))
        for near, far in sides[: 1 if link.one_way else 2]:
            for floor in link.place(near).floors(catalog, near):
                if not floor.area.map:
                    self._rules.add(link_end(link, near), standing(floor))
            needs = (*exists, *locks) if near == "at" else exists
            for floor in link.place(far).floors(catalog, far):
                arrival = self.arrival(
                    floor, drawn_mark(catalog, LinkEnd(link, far, floor)) if floor.area.map else None
                )
                self._rules.add(arrival, link_end(link, near), *needs)
                can_be_undone = not link.one_way and (near == "at" or not locks)
                self.passages.append(Passage(link, (far,), link_end(link, near), needs, arrival, can_be_undone))


def main_end(catalog: Catalog, floor: Floor, tile: Tile) -> LinkEnd | None:
    """Return the end of a link that stairs lead to, in a drawn area, when no link names their spot."""
    side = {"down": "at", "up": "to"}.get(tile.stairs or "")
    return next((end for end in ends_in(catalog, floor.area) if end.is_main and end.is_way and end.side == side), None)
