"""Forward chaining: the facts that follow from some first ones, by rules that only ever add a fact."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable
from typing import Generic, TypeVar

F = TypeVar("F", bound=Hashable)


class Rules(Generic[F]):
    """A set of rules, each of which gives one fact once all the facts that it needs hold."""

    def __init__(self) -> None:
        self._rules: list[tuple[F, frozenset[F]]] = []
        self._waiting_for: defaultdict[F, list[int]] = defaultdict(list)

    def add(self, gives: F, first: F, *others: F) -> None:
        needs = frozenset((first, *others))
        for need in needs:
            self._waiting_for[need].append(len(self._rules))
        self._rules.append((gives, needs))

    def closure(self, given: Iterable[F], until: Collection[F] = ()) -> set[F]:
        """Return `given` and all that follows from it. It stops early once it holds any of `until`."""
        known = set(given)
        queue, met = deque(known), defaultdict[int, int](int)
        while queue and (fact := queue.popleft()) not in until:
            for index in self._waiting_for.get(fact, ()):
                gives, needs = self._rules[index]
                met[index] += 1
                if met[index] == len(needs) and gives not in known:
                    known.add(gives)
                    queue.append(gives)
        return known

    def prerequisites(self, given: Iterable[F]) -> "Prerequisites[F]":
        """Work out, for each fact that follows from `given`, the facts that every way of getting it passes through."""
        facts = list(dict.fromkeys(given))
        own = {fact: 1 << index for index, fact in enumerate(facts)}
        required, queue = dict(own), deque(facts)
        while queue:
            for index in self._waiting_for.get(queue.popleft(), ()):
                gives, needs = self._rules[index]
                if not all(need in required for need in needs):
                    continue
                if gives not in own:
                    own[gives] = 1 << len(facts)
                    facts.append(gives)
                bits = own[gives]
                for need in needs:
                    bits |= required[need]
                if (bits := bits & required.get(gives, bits)) != required.get(gives):
                    required[gives] = bits
                    queue.append(gives)
        return Prerequisites(facts, required)


class Prerequisites(Generic[F]):
    """The result of `Rules.prerequisites`. Each set of facts is held as the bits of an integer."""

    def __init__(self, facts: list[F], required: dict[F, int]) -> None:
        self._facts, self._required = facts, required

    def of(self, facts: Iterable[F]) -> list[F]:
        """Return these facts, and those without which they could not hold."""
        bits = 0
        for fact in facts:
            bits |= self._required[fact]
        found = []
        while bits:
            found.append(self._facts[index := bits.bit_length() - 1])
            bits ^= 1 << index
        return found
