"""Scripts as packs write them. A script names its own place and thing, so any pack can add one to anything."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Duration, Fault, Name, Text
from mud.core.errors import suggest
from mud.core.naming import known_as
from mud.core.text import fold
from mud.core.ticks import TICKS_PER_SECOND
from mud.grid.geometry import Cell
from mud.rules.areas import Area, Depth, floor_name_faults
from mud.rules.campaign import AreaId, campaign
from mud.rules.effects.base import Condition, Effect
from mud.rules.effects.placeholders import why_bad_placeholder
from mud.rules.items.stacks import ItemId
from mud.rules.kinds import KindId
from mud.rules.rooms import room_map
from mud.rules.zone import Address

MAX_WORDS = 20
MAX_EFFECTS = 32

Occasion = Literal["enter", "say", "give", "use", "death", "time"]

_Words = Annotated[tuple[Name, ...], Field(max_length=MAX_WORDS)]
# The keys that belong to one occasion, and those of which each occasion needs at least one.
_ONLY_ON = {"words": "say", "item": "give", "count": "give", "every": "time"}
_NEEDS: Mapping[str, list[tuple[str, ...]]] = {
    "enter": [("area", "depth")],
    "say": [("words",)],
    "give": [("thing",), ("item",)],
    "use": [("thing",)],
    "time": [("every",)],
}


def _one_as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def plain_words(text: str) -> str:
    """Return the words of a text as speech is compared: folded, with no punctuation, and one space apart."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", fold(text))))


@known_as("script")
class Script(Definition):
    """Something that happens to a hero on some occasion. See [Scripts](scripts.md)."""

    on: Occasion
    """The occasion: a hero enters a place, says a word, gives an item or uses a thing; a death; or time passes."""
    thing: KindId | None = None
    """Who or what is spoken to, given to, used or killed. It is also who `says`, and whose wire `remote` follows."""
    area: AreaId | None = None
    """Only in this area."""
    depth: Depth | None = None
    """Only on this floor of that area, or of the main descent."""
    room: Name | None = None
    """Only in this room of that area."""
    spot: Name | None = None
    """Only on this spot of that area."""

    words: Annotated[_Words, BeforeValidator(_one_as_list, _Words | Name)] = ()
    """For "say": a word or phrase, or a list of them of which any will do. Case and punctuation do not matter."""
    item: ItemId | None = None
    """For "give": what is taken from the hero."""
    count: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """For "give": how many."""
    every: Duration | None = None
    """For "time": the period, of a second or more."""

    when: tuple[Condition, ...] = ()
    """What must be true of the hero."""
    refusal: Text = ""
    """What the hero is told if that is not so, and no other script runs."""
    times: Literal["repeatedly", "once", "once per hero"] = "repeatedly"
    """How often it runs. With "once", it is once in the whole world."""
    cooldown: Duration = 0
    """How long until it runs again for the same hero."""

    says: Text = ""
    """What the `thing` says aloud."""
    tells: Text = ""
    """What the hero alone is told."""
    effects: Annotated[tuple[Effect, ...], Field(max_length=MAX_EFFECTS)] = ()
    """Applied to the hero."""

    @property
    def texts(self) -> dict[str, str]:
        """The texts that may have placeholders, by key."""
        return {"says": self.says, "tells": self.tells, "refusal": self.refusal}

    def area_id(self, catalog: Catalog) -> str | None:
        """Return the one area in which it runs, or None if it runs in any."""
        return self.area or (campaign(catalog).descent if self.depth is not None else None)

    def is_on_floor(self, catalog: Catalog, address: Address) -> bool:
        if not (area := self.area_id(catalog)):
            return True
        if area != address.area:
            return False
        return self.depth in (None, catalog.get(Area, area).first_depth + address.floor - 1)

    def covers(self, catalog: Catalog, address: Address, cell: Cell) -> bool:
        """Return whether a cell of some floor is in this script's place."""
        if not self.is_on_floor(catalog, address):
            return False
        if self.room:
            return room_map(catalog, catalog.get(Area, address.area)).get(cell) == self.room
        return not self.spot or cell in catalog.get(Area, address.area).cells_of(self.spot)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for key, occasion in _ONLY_ON.items():
            if key in self.model_fields_set and self.on != occasion:
                yield (key,), f'`{key}` is for on = "{occasion}", and this is on "{self.on}"'
        for keys in _NEEDS.get(self.on, ()):
            if all(getattr(self, key) in (None, ()) for key in keys):
                yield (), f'a script on "{self.on}" needs `{keys[0]}`'
        if self.every is not None and self.every < TICKS_PER_SECOND:
            yield ("every",), 'the shortest period is "1s"; a bare number is in ticks, of which a second has 20'
        for index, word in enumerate(self.words):
            if not plain_words(word):
                yield ("words", index), "punctuation is not heard, so this needs a letter or a digit"
        if self.says and not self.thing:
            yield ("says",), "name the `thing` that says it, or write `tells`"
        for key, text in self.texts.items():
            if reason := why_bad_placeholder(text):
                yield (key,), reason
        yield from self._place_faults(catalog)

    def _place_faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.depth == 0 and not self.area:
            yield ("depth",), "the main descent begins at depth 1; name the `area` instead"
        elif self.depth is not None:
            yield from floor_name_faults(catalog, self.area, self.depth)
        if self.room and self.spot:
            yield ("spot",), "give either a room or a spot, not both"
        elif not self.area:
            if self.room or self.spot:
                yield ("room" if self.room else "spot",), "name the `area` that it is in"
        elif self.spot and (reason := catalog.get(Area, self.area).why_no_spot(self.spot)):
            yield ("spot",), reason
        elif self.room and self.room not in (rooms := catalog.get(Area, self.area).rooms):
            known = f" Its rooms are {', '.join(rooms)}." if rooms else ""
            yield ("room",), f'"{self.area}" has no room "{self.room}".{suggest(self.room, rooms) or known}'


def _index(catalog: Catalog) -> Mapping[tuple[str, str | None], list[Script]]:
    """List the scripts by occasion and area, in id order. Under the area None are all of an occasion's."""
    index: dict[tuple[str, str | None], list[Script]] = {}
    for script in catalog.all(Script).values():
        area = script.area_id(catalog)
        for each in (None, *([area] if area else catalog.all(Area))):
            index.setdefault((script.on, each), []).append(script)
    return index


def scripts_on(catalog: Catalog, occasion: Occasion, area: str | None = None) -> list[Script]:
    """Return an occasion's scripts in id order: all of them, or those that can run in one area."""
    return catalog.derived(_index).get((occasion, area), [])
