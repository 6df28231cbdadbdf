"""A Percept is all that a brain is told, and senses are the questions that a pack may ask of one."""

from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from mud.content.model import Duration, Strategy
from mud.core.naming import known_as

_Share = Annotated[int, Field(ge=1, le=100)]  # With 0, its branch could never run.


class Percept(NamedTuple):
    foe: bool = False  # It has a foe in sight, or only just out of it.
    distance: int = 0  # To that foe, in steps over open ground.
    lead: bool = False  # It knows of a place worth searching.
    can_attack: bool = False
    usable: tuple[str, ...] = ()  # The abilities that are ready and would do something.
    health: int = 100  # Per cent.
    waited: int = 0  # Ticks in its present state.
    from_home: int = 0
    # These cost more, so they are filled in only for a brain that asks.
    laden: bool = False
    allies: int = 0
    threatened: bool = False
    roll: int = 0  # From 0 to 99. The dice are thrown outside, which keeps deciding pure.


@known_as("sense")
class Sense(Strategy):
    chosen_by: ClassVar[str] = "is"

    def holds(self, percept: Percept) -> bool:
        raise NotImplementedError

    def implies(self, other: "Sense") -> bool:
        """Whether `other` must hold whenever this does. It finds branches that can never run."""
        return self == other


class Foe(Sense):
    """It has a foe in sight, or lost sight of one a moment ago."""

    key = "foe"

    def holds(self, percept: Percept) -> bool:
        return percept.foe


class Lead(Sense):
    """It knows where a foe was, or heard something."""

    key = "lead"

    def holds(self, percept: Percept) -> bool:
        return percept.lead


class CanAttack(Sense):
    """Its plain attack reaches its foe, or it has a use for an ability that its brain does not name."""

    key = "can_attack"

    def holds(self, percept: Percept) -> bool:
        return percept.can_attack

    def implies(self, other: Sense) -> bool:
        return isinstance(other, CanAttack | Foe)


class Within(Sense):
    """Its foe is at most this far off."""

    key = "within"
    cells: Annotated[int, Field(ge=1, le=12)]
    """In steps over open ground."""

    def holds(self, percept: Percept) -> bool:
        return percept.foe and percept.distance <= self.cells

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Foe) or (isinstance(other, Within) and other.cells >= self.cells)


class Wounded(Sense):
    """Its health is below this share of its maximum."""

    key = "health_below"
    percent: _Share
    """That share."""

    def holds(self, percept: Percept) -> bool:
        return percept.health < self.percent

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Wounded) and other.percent >= self.percent


class Waited(Sense):
    """It has been in its present state this long."""

    key = "waited"
    lasts: Duration
    """At least this long."""

    def holds(self, percept: Percept) -> bool:
        return percept.waited >= self.lasts


class Home(Sense):
    """It is at most this far from where it began."""

    key = "home"
    cells: Annotated[int, Field(ge=0, le=100)] = 0
    """In steps over open ground."""

    def holds(self, percept: Percept) -> bool:
        return percept.from_home <= self.cells


class Laden(Sense):
    """It is carrying something, as a thief is that has had some luck."""

    key = "laden"

    def holds(self, percept: Percept) -> bool:
        return percept.laden


class Allies(Sense):
    """At least this many of its side are within five cells."""

    key = "allies"
    count: Annotated[int, Field(ge=1, le=20)] = 1
    """How many, besides itself."""

    def holds(self, percept: Percept) -> bool:
        return percept.allies >= self.count


class Threatened(Sense):
    """It stands where a blow that is being wound up would hit it."""

    key = "threatened"

    def holds(self, percept: Percept) -> bool:
        return percept.threatened


class Chance(Sense):
    """True this often. All the chances of one decision share one throw of the dice."""

    key = "chance"
    percent: _Share
    """How often."""

    def holds(self, percept: Percept) -> bool:
        return percept.roll < self.percent

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Chance) and other.percent >= self.percent


SENSES = (Foe, Lead, CanAttack, Within, Wounded, Waited, Home, Laden, Allies, Threatened, Chance)
