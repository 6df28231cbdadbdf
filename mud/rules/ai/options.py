"""What all three styles of brain are made of: conditions, and the action that they allow."""

from typing import Annotated, NamedTuple

from pydantic import Field

from mud.content.model import Model
from mud.core.component import Word
from mud.rules.abilities.definition import AbilityId
from mud.rules.ai.senses import Percept, Sense
from mud.rules.reports import Wording


class BrainState(NamedTuple):
    """All that a brain carries from one decision to the next."""

    state: str
    step: int = 0  # In a tree: the number of the branch with which a sequence goes on.
    spent: tuple[int, ...] = ()  # In a tree: the branches that run only once, and have.


class Decision(NamedTuple):
    stance: BrainState
    use: str | None = None
    say: str = ""


class Guarded(Model):
    when: tuple[Sense, ...] = ()
    """All of these must hold."""
    unless: tuple[Sense, ...] = ()
    """None of these may."""

    def allowed(self, percept: Percept) -> bool:
        for sense in self.when:
            if not sense.holds(percept):
                return False
        for sense in self.unless:  # noqa: SIM110 (a generator would double the cost of every decision)
            if sense.holds(percept):
                return False
        return True

    @property
    def impossible(self) -> bool:
        return any(needed.implies(barred) for needed in self.when for barred in self.unless)

    def covers(self, other: "Guarded") -> bool:
        """Whether this is allowed whenever `other` is."""
        return all(any(theirs.implies(mine) for theirs in other.when) for mine in self.when) and all(
            any(mine.implies(theirs) for theirs in other.unless) for mine in self.unless
        )


class Option(Guarded):
    go: Word | None = None
    """The state of the movement machine to be in. With none, it stays as it is."""
    use: AbilityId | None = None
    """An ability to use. The option is passed over unless that is ready and would do something."""
    say: Wording = ""
    """Told to those who see it, such as "$actor [roar|roars]."."""

    def is_open(self, percept: Percept) -> bool:
        return (self.use is None or self.use in percept.usable) and self.allowed(percept)

    def decision(self, stance: BrainState) -> Decision:
        return Decision(BrainState(self.go, stance.step, stance.spent) if self.go else stance, self.use, self.say)

    @property
    def certain(self) -> bool:
        """Whether it is always taken once its conditions hold."""
        return self.use is None


class Factor(Guarded):
    add: Annotated[int, Field(ge=-1000, le=1000)]
    """What it adds to the score or, below zero, takes off."""


class ScoredOption(Option):
    score: Annotated[int, Field(ge=0, le=1000)]
    """What it is worth before its factors."""
    factors: tuple[Factor, ...] = ()
    """Each one that holds changes the score."""

    def worth(self, percept: Percept) -> int:
        return self.score + sum(factor.add for factor in self.factors if factor.allowed(percept))
