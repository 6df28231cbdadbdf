"""Behaviour trees. Each decision walks from the root, so an earlier branch always cuts in on a later one."""

from collections.abc import Iterator, Sequence

from mud.content.model import Fault
from mud.rules.ai.options import BrainState, Decision, Option
from mud.rules.ai.senses import Percept

Keys = tuple[str | int, ...]


class TreeBranch(Option):
    """A leaf, with `go` or `use`, or else a fork, with `first` or `sequence`."""

    first: tuple["TreeBranch", ...] = ()
    """The first of these that can run does."""
    sequence: tuple["TreeBranch", ...] = ()
    """These run in order, one each turn. It ends early if one can't."""
    once: bool = False
    """It runs only once in the creature's life, which is how a phase begins."""

    @property
    def certain(self) -> bool:
        if self.first:
            return not self.once and any(b.certain and not b.when and not b.unless for b in self.first)
        return not self.once and not self.sequence and self.use is None


class TreeNode:
    """A branch, numbered in reading order so that a Stance can point at it."""

    def __init__(self, branch: TreeBranch, number: int = 0) -> None:
        self.branch, self.number, self.end = branch, number, number + 1
        self.children: list[TreeNode] = []
        for child in branch.first or branch.sequence:
            self.children.append(TreeNode(child, self.end))
            self.end = self.children[-1].end

    def run(self, stance: BrainState, percept: Percept) -> Decision | None:
        branch, under_way = self.branch, self.number < stance.step < self.end
        if not under_way and (self.number in stance.spent or not branch.is_open(percept)):
            return None
        if branch.sequence:
            decision = self._carry_on(stance, percept)
        elif branch.first:
            decision = next(filter(None, (child.run(stance, percept) for child in self.children)), None)
        else:
            decision = branch.decision(BrainState(stance.state, 0, stance.spent))
        if decision and branch.once and not under_way:
            return decision._replace(stance=decision.stance._replace(spent=(*decision.stance.spent, self.number)))
        return decision

    def _carry_on(self, stance: BrainState, percept: Percept) -> Decision | None:
        child = next((child for child in self.children if child.number <= stance.step < child.end), self.children[0])
        decision = child.run(stance, percept)
        if decision and not decision.stance.step and child.end < self.end:
            return decision._replace(stance=decision.stance._replace(step=child.end))
        return decision


def walk_branches(keys: Keys, listed: Sequence[TreeBranch]) -> Iterator[tuple[Keys, TreeBranch]]:
    for i, branch in enumerate(listed):
        yield (*keys, i), branch
        yield from walk_branches((*keys, i, "first"), branch.first)
        yield from walk_branches((*keys, i, "sequence"), branch.sequence)


def shadowed_faults(keys: Keys, options: Sequence[Option], noun: str) -> Iterator[Fault]:
    """Of options that are tried in order, those that an earlier one always comes before."""
    for i, option in enumerate(options):
        earlier = next((j for j in range(i) if options[j].certain and options[j].covers(option)), None)
        if earlier is not None:
            yield (*keys, i), f"this {noun} can never run, since number {earlier + 1} always runs first; move it up"


def tree_faults(tree: Sequence[TreeBranch]) -> Iterator[Fault]:
    yield from shadowed_faults(("tree",), tree, "branch")
    for keys, branch in walk_branches(("tree",), tree):
        if sum(map(bool, (branch.first, branch.sequence, branch.go or branch.use or branch.say))) != 1:
            yield keys, "a branch needs exactly one of: `first`, `sequence`, or an action (`go`, `use`, `say`)"
        yield from shadowed_faults((*keys, "first"), branch.first, "branch")
        for i, child in enumerate(branch.first):
            both = Option.model_construct(when=branch.when + child.when, unless=branch.unless + child.unless)
            if both.impossible and not branch.impossible and not child.impossible:
                yield (*keys, "first", i), "this branch can never run, since its parent's conditions rule it out"
