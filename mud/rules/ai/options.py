"""Options, of which all three styles of brain are made. Each is some conditions, and the action that they allow."""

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
    spent: tuple[int, ...] = ()  # In a tree: the branches that run only once, and have already run.


class Decision(NamedTuple):
    """A brain's choice: its next state, and perhaps an ability to use and words to say."""

    brain_state: BrainState
    use: str | None = None
    say: str = ""


class Conditional(Model):
    """The part of an option or a factor that says when it applies."""

    when: tuple[Sense, ...] = ()
    """Senses that must all hold."""
    unless: tuple[Sense, ...] = ()
    """Senses of which none may hold."""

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
        """Whether `when` and `unless` contradict each other."""
        return any(needed.implies(barred) for needed in self.when for barred in self.unless)

    def covers(self, other: "Conditional") -> bool:
        """Return whether this is allowed whenever `other` is."""
        when_follows = all(any(theirs.implies(mine) for theirs in other.when) for mine in self.when)
        unless_follows = all(any(mine.implies(theirs) for theirs in other.unless) for mine in self.unless)
        return when_follows and unless_follows


class Option(Conditional):
    """One thing that a brain may choose: a state to go to, an ability to use, or words to say."""

    go: Word | None = None
    """The state of the movement machine to be in. With none, it stays as it is."""
    use: AbilityId | None = None
    """An ability to use. The option is passed over unless that is ready and would do something."""
    say: Wording = ""
    """Told to those who see it, such as "$actor [roar|roars]."."""

    def is_open(self, percept: Percept) -> bool:
        """Return whether the option can be taken now."""
        return (self.use is None or self.use in percept.usable) and self.allowed(percept)

    def decision(self, brain_state: BrainState) -> Decision:
        if self.go:
            brain_state = BrainState(self.go, brain_state.step, brain_state.spent)
        return Decision(brain_state, self.use, self.say)

    @property
    def always_taken(self) -> bool:
        """Whether nothing but its conditions can keep the option from being taken."""
        return self.use is None


class Factor(Conditional):
    """A condition that raises or lowers an option's score."""

    add: Annotated[int, Field(ge=-1000, le=1000)]
    """What it adds to the score or, below zero, takes off."""


class ScoredOption(Option):
    """An option of a brain that uses utility scoring."""

    score: Annotated[int, Field(ge=0, le=1000)]
    """What it is worth before its factors."""
    factors: tuple[Factor, ...] = ()
    """Each one that holds changes the score."""

    def worth(self, percept: Percept) -> int:
        return self.score + sum(factor.add for factor in self.factors if factor.allowed(percept))
