"""The facts that the proof reasons with, and those that each condition of a pack asks for."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.content.model import Definition
from mud.core.errors import MudError
from mud.core.naming import stable_name
from mud.rules.areas import Floor, find_floor
from mud.rules.effects.base import Condition
from mud.rules.effects.common import Tagged
from mud.rules.effects.flags import FlagReader, FlagWriter
from mud.rules.items.effects import Carries
from mud.rules.movement.itinerary import InArea
from mud.rules.town.quests import AtStage
from mud.rules.town.services import HasReachedDepth


class Fact(NamedTuple):
    """Something that can become true of a hero, such as that it has an item, or stands on some ground."""

    what: str
    id: str = ""
    floor: int = 0  # Its number in the area.
    detail: str | int = 0


LUCK = Fact("luck")  # Whatever is chosen at random needs this. A way in may count on it, and a way out may not.
WON = Fact("won")
FIRE, UNBARRING = Fact("igniting"), Fact("unbarring")  # The hero can do this wherever it likes.
# What stays true when a hero moves on. A "link" is one that the seed has.
LASTING = ("item", "tag", "flag", "ability", "reached", "beaten", "opened", "link", "under way", "finished", "done")


def standing(floor: Floor, piece: int = 0) -> Fact:
    """Return the fact that a hero can stand on one piece of a floor's ground. A generated floor is all one piece."""
    return Fact("at", floor.area.id, floor.number, piece)


def reached(floor: Floor) -> Fact:
    return Fact("reached", floor.area.id, floor.number)


def at_hand(definition: Definition) -> Fact:
    """Return the fact that a definition's effects can come into play: an item is had, a person is met, and so on."""
    return Fact("item" if definition.section == "item" else stable_name(type(definition)), definition.id)


def flag(user: FlagReader | FlagWriter) -> Fact:
    """Return the fact that the flag or counter which a condition or an effect names is not 0."""
    return Fact("flag", user.name, detail="the world's" if user.world else "the hero's")


def asked_by(catalog: Catalog, conditions: Iterable[Condition]) -> Iterator[Fact]:
    """Yield the facts that conditions ask for. One that is negated, or of another sort, is taken to be satisfiable."""
    for condition in conditions:
        match condition:
            case Condition(unless=True):
                pass
            case Carries():
                yield Fact("item", condition.item)
            case Tagged():
                yield Fact("tag", condition.tag)
            case FlagReader() if not condition.accepts(0):
                yield flag(condition)
            case AtStage() if condition.stage != "locked":
                yield Fact(condition.stage, condition.quest)
            case InArea():
                yield Fact("area", condition.area)
            case HasReachedDepth():
                try:
                    yield reached(find_floor(catalog, condition.area, condition.depth))
                except MudError:
                    continue  # `contexts` reports a depth that there is not.


def describe(fact: Fact) -> str:
    """Return a fact that a way needs, as a noun phrase for a pack's author."""
    phrases = {
        "item": 'the item "{id}"',
        "tag": 'the tag "{id}"',
        "flag": '{detail} flag "{id}"',
        "reached": 'a visit to floor {floor} of "{id}"',
        "area": 'being in "{id}"',
        "beaten": 'the fall of the boss "{id}"',
        "opened": 'the opening of "{detail}" in "{id}"',
        "link": 'the link "{id}", which only some seeds have',
        "luck": "luck",
    }
    if fact.what in ("open", "under way", "finished", "done"):
        return f'the quest "{fact.id}" to be {fact.what}'
    return phrases.get(fact.what, 'the {what} "{id}"').format(**fact._asdict())
