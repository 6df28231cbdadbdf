"""Links as packs define them: the stairs, doors and portals that join areas, and where each falls for a seed.

A link says where both of its ends are, so a pack joins its area to another's without redrawing that one.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Model, Name, Span, Text
from mud.core.component import Percent, Ref
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.rules.areas import START_MARK, Area, Floor, find_floor, floor_name_faults
from mud.rules.campaign import AreaId, campaign
from mud.rules.drawings import marked_cells
from mud.rules.effects.base import Condition
from mud.rules.tiles import Tile, TileId

MAX_LINK_ENDS = 64  # In one area.
MAX_ON_GENERATED_FLOOR = 8

LinkSide = Literal["at", "to"]


class LinkPlace(Model):
    """Where one end of a link is. An area's id by itself will do."""

    area: AreaId | None = None
    """Which area, if not the main descent."""
    spot: Name | None = None
    """In a drawn area: which of its spots. With none, a link is `at` its stairs down, or leads `to` its start."""
    depth: Span | None = None
    """In a generated area: a place of its own on that floor, or on one that the seed picks from that range.

    With none, a link is `at` the far end of the last floor, or leads `to` the start of the first.
    """

    def floors(self, catalog: Catalog, side: LinkSide) -> list[Floor]:
        """Return the floors on which this end may fall."""
        if self.depth is None:
            return [find_floor(catalog, self.area, None, last=side == "at")]
        return [find_floor(catalog, self.area, depth) for depth in range(self.depth[0], self.depth[1] + 1)]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for depth in self.depth or [None]:
            if faults := list(floor_name_faults(catalog, self.area, depth)):
                yield from faults
                return
        area = self.floors(catalog, "to")[0].area
        if self.spot and not area.map:
            yield ("spot",), f'"{area.id}" is generated, so it has no spots; give a `depth`, or neither'
        elif self.spot and (reason := area.why_no_spot(self.spot)):
            yield ("spot",), reason
        elif self.depth and area.map:
            yield ("depth",), f'"{area.id}" is drawn, so name one of its spots instead'


def _area_alone(value: Any) -> Any:
    return {"area": value} if isinstance(value, str) else value


PlaceOrArea = Annotated[LinkPlace, BeforeValidator(_area_alone, LinkPlace | AreaId)]


@known_as("link_group")
class LinkGroup(Definition):
    """A set of links of which each seed has only some. A link joins it by naming it as its `group`."""

    choose: Span
    """How many of them a seed has. If there are fewer, it has them all."""

    def members(self, catalog: Catalog) -> list["Link"]:
        return [link for link in catalog.all(Link).values() if link.group == self.id]

    def chosen(self, catalog: Catalog, seed: str) -> list["Link"]:
        """Return the links that a seed has. Each draws its own lot, so a pack's new one displaces one at most."""
        by_lot = sorted(self.members(catalog), key=lambda link: Rng.of(seed, "link", link.id, "lot").bits())
        return by_lot[: Rng.of(seed, "link_group", self.id).between(*self.choose)]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not self.choose[1]:
            yield ("choose",), "no seed would have any of its links"


@known_as("link")
class Link(Definition):
    """A way from one place to another, and back. Stairs are taken with `up` and `down`, and the rest by walking in."""

    at: PlaceOrArea
    """Where it is entered."""
    to: PlaceOrArea
    """Where it leads."""
    tile: TileId | None = None
    """Its look, such as "link_door" or "link_portal". By default: the stairs or door drawn there, or else stairs."""
    back: TileId | None = None
    """What its far end looks like. By default: the stairs or door drawn there, or one to match the near end."""
    one_way: bool = False
    """There is no way back."""
    key: Annotated[str, Ref("item")] | None = None
    """Locks it. A hero who carries this item unlocks it for good, for itself alone, and keeps the item."""
    when: tuple[Condition, ...] = ()
    """What must be true of a hero each time that it goes in. The way back is always open."""
    refusal: Text = ""
    """What a hero is told who lacks the key, or of whom `when` is not true."""
    words: Text = ""
    """What a hero is told on going in."""
    chance: Percent = 100
    """How many seeds have it, per cent."""
    group: Annotated[str, Ref("link_group")] | None = None
    """In place of `chance`: the group of links from which each seed chooses some."""

    def is_certain(self, catalog: Catalog) -> bool:
        """Return whether every seed has it."""
        if self.group is None:
            return self.chance == 100
        group = catalog.get(LinkGroup, self.group)
        return group.choose[0] >= len(group.members(catalog))

    def is_in_seed(self, catalog: Catalog, seed: str) -> bool:
        if self.group is None:
            return Rng.of(seed, "link", self.id).chance(self.chance)
        return any(link is self for link in catalog.get(LinkGroup, self.group).chosen(catalog, seed))

    def place(self, side: LinkSide) -> LinkPlace:
        return self.at if side == "at" else self.to

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.group and self.chance < 100:
            yield ("chance",), "give either a `chance` or a `group`, not both"
        for key, tile in (("tile", self.tile), ("back", self.back)):
            if tile and not catalog.get(Tile, tile).is_safe:
                yield (key,), f'"{tile}" must be safe to walk on'
        for end in (LinkEnd(self, side, self.place(side).floors(catalog, side)[0]) for side in ("at", "to")):
            yield from (((end.side,), reason) for reason in _placing_faults(catalog, end))


class LinkEnd(NamedTuple):
    """One end of a link, and the floor on which it falls."""

    link: Link
    side: LinkSide
    floor: Floor

    @property
    def name(self) -> str:
        """The name under which a zone keeps this end's cells."""
        return f"{self.link.id}/{self.side}"

    @property
    def place(self) -> LinkPlace:
        return self.link.place(self.side)

    @property
    def is_way(self) -> bool:
        """Whether it can be gone through, as all but the far end of a one-way link can."""
        return self.side == "at" or not self.link.one_way

    @property
    def is_main(self) -> bool:
        """Whether it is at its area's own start or goal, and not at a spot or a place of its own."""
        return not self.place.spot and not self.place.depth

    def far_end(self, catalog: Catalog, seed: str) -> "LinkEnd":
        return _end_for_seed(catalog, seed, self.link, "to" if self.side == "at" else "at")


def _end_for_seed(catalog: Catalog, seed: str, link: Link, side: LinkSide) -> LinkEnd:
    return LinkEnd(link, side, Rng.of(seed, "link", link.id, side).choice(link.place(side).floors(catalog, side)))


def _ends_by_area(catalog: Catalog) -> Mapping[str, list[LinkEnd]]:
    """Index the links' ends by area. Each is given the first floor on which it may fall."""
    ends: dict[str, list[LinkEnd]] = {}
    sides: tuple[LinkSide, ...] = ("at", "to")
    for link in catalog.all(Link).values():
        for end in (LinkEnd(link, side, link.place(side).floors(catalog, side)[0]) for side in sides):
            ends.setdefault(end.floor.area.id, []).append(end)
    return ends


def ends_in(catalog: Catalog, area: Area) -> list[LinkEnd]:
    """Return the ends that some seed has in an area, in the order of the links' ids."""
    return catalog.derived(_ends_by_area).get(area.id, [])


def ends_on(catalog: Catalog, seed: str, floor: Floor) -> list[LinkEnd]:
    """Return the ends that one seed has on a floor, in the order of the links' ids."""
    possible = (end for end in ends_in(catalog, floor.area) if end.floor.number <= floor.number)
    ends = (_end_for_seed(catalog, seed, end.link, end.side) for end in possible)
    return [end for end in ends if end.floor.number == floor.number and end.link.is_in_seed(catalog, seed)]


def is_cut_off(catalog: Catalog, seed: str, area: Area) -> bool:
    """Return whether links lead into an area, and yet in this seed no chain of them does."""
    return catalog.derived(_cut_off_cache)(seed, area.id)


def _cut_off_cache(catalog: Catalog) -> Callable[[str, str], bool]:
    """Make a catalog's cache for `is_cut_off`, which every screen in a town asks about each quest on offer."""
    return lru_cache(1024)(lambda seed, area: _has_no_way_in(catalog, seed, catalog.get(Area, area)))


def _has_no_way_in(catalog: Catalog, seed: str, area: Area) -> bool:
    found, start = [area], campaign(catalog).start
    for each in found:
        ways_in = [end for end in ends_in(catalog, each) if end.side == "to" or not end.link.one_way]
        if each.id == start or not any(end.side == "to" for end in ways_in):
            return False  # It is entered by other means, such as the effect "travel".
        beyond = (end.far_end(catalog, seed).floor.area for end in ways_in if end.link.is_in_seed(catalog, seed))
        found += [other for other in beyond if other not in found]
    return True


def drawn_mark(catalog: Catalog, end: LinkEnd) -> str | None:
    """Return the character of a drawn map on which an end lies, or None if there is none for it."""
    area = end.floor.area
    if end.place.spot:
        return area.spots[end.place.spot]
    wanted = "down" if end.side == "at" else "up"
    marks = [mark for mark in marked_cells(area.map) if catalog.get(Tile, area.legend[mark].tile).stairs == wanted]
    unnamed = [mark for mark in marks if mark not in area.spots.values()]
    if marks:
        return (unnamed or marks)[-1]
    return None if end.side == "at" else START_MARK


def _placing_faults(catalog: Catalog, end: LinkEnd) -> Iterator[str]:
    area = end.floor.area
    others = [other for other in ends_in(catalog, area) if other.name != end.name]
    if len(others) >= MAX_LINK_ENDS:
        yield f'"{area.id}" may have {MAX_LINK_ENDS} ends of links at most'
    elif area.map:
        mark = drawn_mark(catalog, end)
        rivals = [other for other in others if other.is_way and drawn_mark(catalog, other) == mark]
        if mark is None:
            yield f'"{area.id}" has no stairs down; draw some, or name one of its spots'
        elif end.is_way and rivals:
            yield f'the link "{rivals[0].link.id}" is at "{mark}" of "{area.id}" too; give each a spot of its own'
        elif not end.is_way and not catalog.get(Tile, area.legend[mark].tile).is_safe:
            yield f'heroes could not stand at "{mark}" of "{area.id}"'
    elif end.is_main:
        if end.is_way and (rivals := [o for o in others if o.is_way and o.is_main and o.side == end.side]):
            yield f'the link "{rivals[0].link.id}" is there too; give this end a `depth`, for a place of its own'
    elif depths := end.place.depth:
        spans = [other.place.depth for other in others if other.place.depth]
        if sum(top <= depths[1] and depths[0] <= bottom for top, bottom in spans) >= MAX_ON_GENERATED_FLOOR:
            yield f"a generated floor may have {MAX_ON_GENERATED_FLOOR} links at most, besides its own stairs"


def register(registry: Registry) -> None:
    registry.section("link", Link)
    registry.section("link_group", LinkGroup)
