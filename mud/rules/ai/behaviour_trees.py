"""Behaviour trees. Each decision starts at the root, so an earlier branch always takes over from a later one."""

from collections.abc import Iterator, Sequence

from mud.content.model import Fault
from mud.rules.ai.options import BrainState, Decision, Option
from mud.rules.ai.senses import Percept

Keys = tuple[str | int, ...]  # The path to a value within a definition, for error messages.


class TreeBranch(Option):
    """A branch of a behaviour tree: a leaf, with `go`, `use` or `say`, or a fork, with `first` or `sequence`."""

    first: tuple["TreeBranch", ...] = ()
    """Runs the first of these branches that can run."""
    sequence: tuple["TreeBranch", ...] = ()
    """Runs these branches in order, one each turn, and ends early if one can't run."""
    once: bool = False
    """It runs only once in the creature's life, which is how a phase begins."""

    @property
    def always_taken(self) -> bool:
        if self.first:
            unconditional = [child for child in self.first if not child.when and not child.unless]
            return not self.once and any(child.always_taken for child in unconditional)
        return not self.once and not self.sequence and self.use is None


class TreeNode:
    """A branch that is ready to run, numbered in reading order so that a `BrainState` can refer to it.

    Its descendants have the numbers after `number` and before `end`.
    """

    def __init__(self, branch: TreeBranch, number: int = 0) -> None:
        self.branch, self.number, self.end = branch, number, number + 1
        self.children: list[TreeNode] = []
        for child in branch.first or branch.sequence:
            self.children.append(TreeNode(child, self.end))
            self.end = self.children[-1].end

    def run(self, brain_state: BrainState, percept: Percept) -> Decision | None:
        """Return this branch's decision, or None if it can't run."""
        branch, under_way = self.branch, self.number < brain_state.step < self.end
        if not under_way and (self.number in brain_state.spent or not branch.is_open(percept)):
            return None
        if branch.sequence:
            decision = self._run_sequence(brain_state, percept)
        elif branch.first:
            decision = next(filter(None, (child.run(brain_state, percept) for child in self.children)), None)
        else:
            decision = branch.decision(BrainState(brain_state.state, 0, brain_state.spent))
        if decision and branch.once and not under_way:
            after = decision.brain_state
            return decision._replace(brain_state=after._replace(spent=(*after.spent, self.number)))
        return decision

    def _run_sequence(self, brain_state: BrainState, percept: Percept) -> Decision | None:
        """Run the child that the sequence has reached. Once that is finished, point `step` at the next."""
        under_way = (child for child in self.children if child.number <= brain_state.step < child.end)
        child = next(under_way, self.children[0])
        decision = child.run(brain_state, percept)
        if decision and not decision.brain_state.step and child.end < self.end:
            return decision._replace(brain_state=decision.brain_state._replace(step=child.end))
        return decision


def walk_branches(keys: Keys, listed: Sequence[TreeBranch]) -> Iterator[tuple[Keys, TreeBranch]]:
    """Yield every branch of a tree, depth first, with its path of keys in the pack."""
    for i, branch in enumerate(listed):
        yield (*keys, i), branch
        yield from walk_branches((*keys, i, "first"), branch.first)
        yield from walk_branches((*keys, i, "sequence"), branch.sequence)


def shadowed_faults(keys: Keys, options: Sequence[Option], noun: str) -> Iterator[Fault]:
    """Yield a fault for each option that can never run, because an earlier one is always taken first."""
    for i, option in enumerate(options):
        earlier = next((j for j in range(i) if options[j].always_taken and options[j].covers(option)), None)
        if earlier is not None:
            yield (*keys, i), f"this {noun} can never run, since number {earlier + 1} always runs first; move it up"


def tree_faults(tree: Sequence[TreeBranch]) -> Iterator[Fault]:
    """Yield a fault for each branch that is malformed or can never run."""
    yield from shadowed_faults(("tree",), tree, "branch")
    for keys, branch in walk_branches(("tree",), tree):
        if sum(map(bool, (branch.first, branch.sequence, branch.go or branch.use or branch.say))) != 1:
            yield keys, "a branch needs exactly one of: `first`, `sequence`, or an action (`go`, `use`, `say`)"
        yield from shadowed_faults((*keys, "first"), branch.first, "branch")
        for i, child in enumerate(branch.first):
            both = Option.model_construct(when=branch.when + child.when, unless=branch.unless + child.unless)
            if both.impossible and not branch.impossible and not child.impossible:
                yield (*keys, "first", i), "this branch can never run, since its parent's conditions rule it out"
