"""Rate limiters and a back-off. The caller supplies the time, and the number of keys that are kept is bounded."""

import ipaddress
from collections import OrderedDict
from typing import TypeVar

T = TypeVar("T")

MAX_KEYS = 10_000  # Beyond this, the key that was used longest ago is forgotten.


def address_group(address: str) -> str:
    """Return the key under which an address is limited: itself for IPv4, or its /64 (one household) for IPv6."""
    parsed = ipaddress.ip_address(address)
    if parsed.version == 4:
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class RateLimiter:
    """A token bucket, which allows `burst` uses at once, and `rate` uses a second in the long run."""

    __slots__ = ("_burst", "_left", "_rate", "_when")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst, self._left, self._when = rate, burst, burst, 0.0

    def take(self, now: float, amount: int = 1) -> bool:
        """Spend `amount` uses if that many are left, and return whether they were."""
        self._left = min(self._burst, self._left + (now - self._when) * self._rate)
        self._when = now
        if self._left < amount:
            return False
        self._left -= amount
        return True


class KeyedRateLimiter:
    """A token bucket for each key, such as an address, which holds `count` uses and refills in `seconds`."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count, self._seconds = count, seconds
        self._buckets: OrderedDict[str, RateLimiter] = OrderedDict()

    def take(self, key: str, now: float) -> bool:
        bucket = self._buckets.get(key) or RateLimiter(self._count / self._seconds, self._count)
        _remember(self._buckets, key, bucket)
        return bucket.take(now)


class Backoff:
    """A delay for each key after repeated failures. It doubles with each one, up to `longest` seconds."""

    FREE, FIRST_SECONDS, FORGET_SECONDS = 3, 0.5, 900

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._failures: OrderedDict[str, tuple[int, float]] = OrderedDict()

    def wait(self, key: str, now: float) -> float:
        """Return the seconds that must pass before this key may try again."""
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
