"""Rates and back-offs. The caller gives the time, and what is kept by key is bounded."""

import ipaddress
from collections import OrderedDict
from typing import TypeVar

T = TypeVar("T")

MAX_KEYS = 10_000  # Beyond this, the key that was used longest ago is forgotten.


def address_group(address: str) -> str:
    """What counts as one address. A household has one IPv4 address, but a whole /64 of IPv6."""
    parsed = ipaddress.ip_address(address)
    if parsed.version == 4:
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class RateLimiter:
    """Allows `burst` at once, and `rate` a second in the long run."""

    __slots__ = ("_burst", "_left", "_rate", "_when")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst, self._left, self._when = rate, burst, burst, 0.0

    def take(self, now: float, amount: int = 1) -> bool:
        self._left = min(self._burst, self._left + (now - self._when) * self._rate)
        self._when = now
        if self._left < amount:
            return False
        self._left -= amount
        return True


class KeyedRateLimiter:
    """Allows each key `count` uses in any `seconds`, give or take the refill."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count, self._seconds = count, seconds
        self._buckets: OrderedDict[str, RateLimiter] = OrderedDict()

    def take(self, key: str, now: float) -> bool:
        bucket = self._buckets.get(key) or RateLimiter(self._count / self._seconds, self._count)
        _remember(self._buckets, key, bucket)
        return bucket.take(now)


class Backoff:
    """After a few failures, each try must wait twice as long after the last failure, up to `longest` seconds."""

    FREE, FIRST_SECONDS, FORGET_SECONDS = 3, 0.5, 900

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._failures: OrderedDict[str, tuple[int, float]] = OrderedDict()

    def wait(self, key: str, now: float) -> float:
        count, last = self._recent(key, now)
        if count < self.FREE:
            return 0
        return max(0, last + min(self.FIRST_SECONDS * (1 << min(count - self.FREE, 16)), self._longest) - now)

    def fail(self, key: str, now: float) -> None:
        _remember(self._failures, key, (self._recent(key, now)[0] + 1, now))

    def _recent(self, key: str, now: float) -> tuple[int, float]:
        count, last = self._failures.get(key, (0, now))
        return (count, last) if now - last < self.FORGET_SECONDS else (0, now)


def _remember(table: OrderedDict[str, T], key: str, value: T) -> None:
    table[key] = value
    table.move_to_end(key)
    if len(table) > MAX_KEYS:
        table.popitem(last=False)
