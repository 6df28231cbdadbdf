"""Random numbers that are the same on every platform and Python version (SplitMix64).

Neither `random` nor NumPy promises its derived methods across versions, so a seed could not be replayed on them.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from operator import itemgetter
from typing import TypeVar

T = TypeVar("T")
_MASK = 2**64 - 1
_WEIGHT = itemgetter(1)


class Rng:
    """A stream of random numbers. Its whole state is one integer, so a save can hold it."""

    __slots__ = ("state",)

    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def of(cls, *parts: str | int) -> "Rng":
        """Return the stream that `parts` name, such as (seed, depth, "layout"). 7 and "7" name the same stream."""
        name = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
        return cls(int.from_bytes(blake2b(name, digest_size=8).digest(), "big"))

    def bits(self) -> int:
        """Return 64 random bits."""
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & _MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
        return z ^ (z >> 31)

    def below(self, bound: int) -> int:
        """Return a number from 0 to `bound - 1`."""
        return (self.bits() * bound) >> 64

    def between(self, low: int, high: int) -> int:
        """Return a number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return percent >= 100 or self.below(100) < percent

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def weighted(self, options: Sequence[tuple[T, int]]) -> T:
        """Pick from (option, weight) pairs, with odds in proportion to the weights."""
        roll = self.below(sum(map(_WEIGHT, options)))
        for option, weight in options:
            roll -= weight
            if roll < 0:
                return option
        raise ValueError("no option has any weight")

    def shuffled(self, options: Iterable[T]) -> list[T]:
        result = list(options)
        for i in range(len(result) - 1, 0, -1):
            j = self.below(i + 1)
            result[i], result[j] = result[j], result[i]
        return result
