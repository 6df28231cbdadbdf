"""Which connections are let in. Telnet, TLS and SSH share the count, which is taken before any handshake."""

import logging
import time
from collections import Counter

from mud.core.rate_limits import KeyedRateLimiter, RateLimiter
from mud.gateway.connection import Connection
from mud.server.moderation import Moderation
from mud.server.settings import Limits

log = logging.getLogger(__name__)


class ConnectionLimiter:
    def __init__(self, limits: Limits, moderation: Moderation) -> None:
        self.connections: set[Connection] = set()
        self.counts: Counter[str] = Counter()  # Of those "accepted", "refused" and "dropped".
        self._limits, self._standing = limits, moderation
        self._by_address: Counter[str] = Counter()
        self._knocks = KeyedRateLimiter(limits.connections_per_address_per_minute, 60)
        self._log_lines = RateLimiter(rate=1, burst=30)

    def admit(self, connection: Connection) -> str | None:
        """The reason to refuse it, or None."""
        if reason := self._objection(connection.address):
            self.note("refused", connection.address, reason)
            return reason
        self.connections.add(connection)
        self._by_address[connection.address] += 1
        self.counts["accepted"] += 1
        return None

    def release(self, connection: Connection) -> None:
        if connection in self.connections:
            self.connections.remove(connection)
            self._by_address[connection.address] -= 1
            if not self._by_address[connection.address]:
                del self._by_address[connection.address]

    def note(self, fate: str, address: str, why: str) -> None:
        """All are counted, but a flood of them is not allowed to flood the log."""
        self.counts[fate] += 1
        if self._log_lines.take(time.monotonic()):
            log.info("%s %s: %s", fate, address, why)

    def _objection(self, address: str) -> str | None:
        if ban := self._standing.find("bans", address):
            return f"Your address is banned {ban}."
        if self._by_address[address] >= self._limits.connections_per_address:
            return f"Your address already has {self._limits.connections_per_address} connections. Close one first."
        if len(self.connections) >= self._limits.connections:
            return "The server is full. Please try again later."
        if not self._knocks.take(address, time.monotonic()):
            return "Your address has connected too often. Wait a minute, and try again."
        return None
