"""Senses: the yes-or-no questions that a brain may ask, and the `Percept` that answers them."""

from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from mud.content.model import Duration, Strategy
from mud.core.naming import known_as
from mud.rules.perception.light import Brightness

_Percentage = Annotated[int, Field(ge=1, le=100)]  # With 0, its branch could never run.


class Percept(NamedTuple):
    """All that a brain is told about its monster's situation. What it has no sense for may be left at the default."""

    foe: bool = False  # It has a foe in sight, or only just out of it.
    distance: int = 0  # To that foe, in steps over open ground.
    lead: bool = False  # It knows of a place worth searching.
    can_attack: bool = False
    usable: tuple[str, ...] = ()  # The abilities that are ready and would do something.
    health: int = 100  # Per cent.
    waited: int = 0  # Ticks in its present state.
    from_home: int = 0
    laden: bool = False
    allies: int = 0
    threatened: bool = False
    light: int = 0  # The `Brightness` of light on it.
    foe_light: int = 0
    light_near: bool = False
    roll: int = 0  # From 0 to 99. The dice are thrown outside, which keeps deciding pure.


@known_as("sense")
class Sense(Strategy):
    """A question that a brain asks of a `Percept`. A pack picks a subclass by its `key`."""

    chosen_by: ClassVar[str] = "is"

    def holds(self, percept: Percept) -> bool:
        raise NotImplementedError

    def implies(self, other: "Sense") -> bool:
        """Return whether `other` must hold whenever this does. `mud check` uses it to find branches that never run."""
        return self == other


class Foe(Sense):
    """The monster has a foe in sight, or lost sight of one a moment ago."""

    key = "foe"

    def holds(self, percept: Percept) -> bool:
        return percept.foe


class Lead(Sense):
    """The monster knows where a foe was, or heard something."""

    key = "lead"

    def holds(self, percept: Percept) -> bool:
        return percept.lead


class CanAttack(Sense):
    """The monster's plain attack reaches its foe, or it has a use for an ability that its brain does not name."""

    key = "can_attack"

    def holds(self, percept: Percept) -> bool:
        return percept.can_attack

    def implies(self, other: Sense) -> bool:
        return isinstance(other, CanAttack | Foe)


class Within(Sense):
    """The monster's foe is at most this far off."""

    key = "within"
    cells: Annotated[int, Field(ge=1, le=12)]
    """In steps over open ground."""

    def holds(self, percept: Percept) -> bool:
        return percept.foe and percept.distance <= self.cells

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Foe) or (isinstance(other, Within) and other.cells >= self.cells)


class Wounded(Sense):
    """The monster's health is below this percentage of its maximum."""

    key = "health_below"
    percent: _Percentage
    """The percentage."""

    def holds(self, percept: Percept) -> bool:
        return percept.health < self.percent

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Wounded) and other.percent >= self.percent


class Waited(Sense):
    """The monster has been in its present state this long."""

    key = "waited"
    lasts: Duration
    """At least this long."""

    def holds(self, percept: Percept) -> bool:
        return percept.waited >= self.lasts


class Home(Sense):
    """The monster is at most this far from where it began."""

    key = "home"
    cells: Annotated[int, Field(ge=0, le=100)] = 0
    """In steps over open ground."""

    def holds(self, percept: Percept) -> bool:
        return percept.from_home <= self.cells


class Laden(Sense):
    """The monster is carrying something, as a thief is after stealing."""

    key = "laden"

    def holds(self, percept: Percept) -> bool:
        return percept.laden


class Allies(Sense):
    """At least this many of the monster's side are within five cells."""

    key = "allies"
    count: Annotated[int, Field(ge=1, le=20)] = 1
    """How many, besides itself."""

    def holds(self, percept: Percept) -> bool:
        return percept.allies >= self.count


class Threatened(Sense):
    """The monster stands where a blow that is being wound up would hit it."""

    key = "threatened"

    def holds(self, percept: Percept) -> bool:
        return percept.threatened


class Lit(Sense):
    """The monster stands in light."""

    key = "lit"
    brightly: bool = False
    """A dim lamp is not enough."""

    def holds(self, percept: Percept) -> bool:
        return percept.light >= (Brightness.BRIGHT if self.brightly else Brightness.DIM)


class FoeLit(Sense):
    """The monster's foe stands in light."""

    key = "foe_lit"
    brightly: bool = False
    """A dim lamp is not enough."""

    def holds(self, percept: Percept) -> bool:
        return percept.foe_light >= (Brightness.BRIGHT if self.brightly else Brightness.DIM)


class LightNear(Sense):
    """A bright light that reaches three cells or more is within twelve cells, in sight or not."""

    key = "light_near"

    def holds(self, percept: Percept) -> bool:
        return percept.light_near


class Chance(Sense):
    """True this often. All the chances of one decision share one throw of the dice."""

    key = "chance"
    percent: _Percentage
    """How often, per cent."""

    def holds(self, percept: Percept) -> bool:
        return percept.roll < self.percent

    def implies(self, other: Sense) -> bool:
        return isinstance(other, Chance) and other.percent >= self.percent


SENSES = (
    Foe,
    Lead,
    CanAttack,
    Within,
    Wounded,
    Waited,
    Home,
    Laden,
    Allies,
    Threatened,
    Lit,
    FoeLit,
    LightNear,
    Chance,
)
