"""Brains: the rules by which a monster chooses its state, and the checks that a pack's brain can work."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault
from mud.core.component import Ref, Word
from mud.core.errors import suggest
from mud.core.naming import known_as
from mud.rules.ai.behaviour_trees import Keys, TreeBranch, TreeNode, shadowed_faults, tree_faults, walk_branches
from mud.rules.ai.options import BrainState, Decision, Option, ScoredOption
from mud.rules.ai.senses import Percept
from mud.rules.roles import MACHINES, STATES
from mud.rules.states.definition import MachineDefinition, MachineId

BrainId = Annotated[str, Ref("brain")]


@known_as("brain")
class Brain(Definition):
    """How a monster chooses what to do. It has exactly one of `states`, `utility` and `tree`."""

    machine: MachineId = MACHINES.thinking
    """The movement machine whose states it chooses among."""
    start: Word = STATES.found_awake
    """The state that it is found in, unless it is asleep."""
    states: dict[Word, tuple[Option, ...]] = Field(default_factory=dict)
    """A state table: for each state, the ways out of it. The first that is open is taken."""
    utility: tuple[ScoredOption, ...] = ()
    """Utility scoring: the open option with the highest score is taken, and the earlier of two equals."""
    loyalty: Annotated[int, Field(ge=0, le=1000)] = 5
    """In utility scoring, added for staying in the present state, so that near ties don't make it dither."""
    tree: tuple[TreeBranch, ...] = ()
    """A behaviour tree: it runs the first of these branches that can run."""

    def decide(self, state: BrainState, percept: Percept) -> Decision:
        """Choose the next state. This is pure: the same state and percept always give the same decision."""
        if self.tree:
            return self._root.run(state, percept) or Decision(state._replace(step=0))
        if self.utility:
            open_options = (option for option in self.utility if option.is_open(percept))
            best = max(open_options, key=lambda option: self._utility(option, state, percept), default=None)
            return best.decision(state) if best else Decision(state)
        for option in self.states.get(state.state, ()):
            if option.is_open(percept):
                return option.decision(state)
        return Decision(state)

    def _utility(self, option: ScoredOption, state: BrainState, percept: Percept) -> int:
        return option.worth(percept) + (self.loyalty if option.go == state.state else 0)

    @cached_property
    def _root(self) -> TreeNode:
        return TreeNode(TreeBranch.model_construct(first=self.tree))

    @cached_property
    def options(self) -> list[tuple[Keys, Option]]:
        """Every option of the brain, whatever its style, with its path of keys in the pack."""
        return [
            *((("states", state, i), option) for state, row in self.states.items() for i, option in enumerate(row)),
            *((("utility", i), option) for i, option in enumerate(self.utility)),
            *walk_branches(("tree",), self.tree),
        ]

    @cached_property
    def named_abilities(self) -> frozenset[str]:
        """The abilities that are used only when the brain says. A monster uses its others whenever they would help."""
        return frozenset(option.use for _, option in self.options if option.use)

    @cached_property
    def senses_used(self) -> frozenset[str]:
        """The keys of the senses that the brain asks, so that a percept can leave out the costly ones."""
        conditional = [option for _, option in self.options] + [f for option in self.utility for f in option.factors]
        return frozenset(sense.key for each in conditional for sense in each.when + each.unless)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if sum(map(bool, (self.states, self.utility, self.tree))) != 1:
            yield (), "a brain needs exactly one of `states`, `utility` and `tree`"
            return
        machine = catalog.get(MachineDefinition, self.machine)
        if any(machine.faults(catalog)):
            return  # They are reported where the machine is written.
        if unknown := list(self._unknown_states(machine)):
            yield from unknown
            return
        yield from self._illegal_moves(machine)
        yield from tree_faults(self.tree)
        yield from self._unreachable_states()
        for state, row in self.states.items():
            yield from shadowed_faults(("states", state), row, "rule")
        for keys, option in self.options:
            if option.impossible:
                yield keys, "this can never run, since its `when` and its `unless` ask for opposite things"

    def _unknown_states(self, machine: MachineDefinition) -> Iterator[Fault]:
        known = [name for name, state in machine.states.items() if not state.first and not state.pushed]
        named: list[tuple[Keys, str]] = [(("start",), self.start), *((("states", s), s) for s in self.states)]
        named += [((*keys, "go"), option.go) for keys, option in self.options if option.go]
        for keys, state in named:
            if state not in known:
                yield keys, f'unknown state "{state}".{suggest(state, known) or " Choose from " + ", ".join(known)}'

    def _unreachable_states(self) -> Iterator[Fault]:
        reached = [self.start, STATES.found_asleep]
        for state in reached:  # The list grows as it is walked.
            reached += [option.go for option in self.states.get(state, ()) if option.go and option.go not in reached]
        for state in self.states:
            if state not in reached:
                yield ("states", state), f'no rule leads to "{state}", so it can never be reached; name it in a `go`'

    def _illegal_moves(self, machine: MachineDefinition) -> Iterator[Fault]:
        anywhere = [self.start, *(option.go for _, option in self.options if option.go)]
        for keys, option in self.options:
            for source in [str(keys[1])] if self.states else anywhere:
                if option.go not in (None, source) and not machine.chart.allows(source, str(option.go)):
                    yield (*keys, "go"), f'the machine "{machine.id}" may not go from "{source}" to "{option.go}"'
                    break
            if self.states and option.go and option.go not in self.states:
                yield (*keys, "go"), f'it could never leave "{option.go}"; give that state its rules under `states`'
