"""Decides which connections are let in. Telnet, TLS and SSH share one count, which is taken before any handshake."""

import logging
import time
from collections import Counter
from typing import Literal, Protocol

from mud.core.rate_limits import KeyedRateLimiter, RateLimiter
from mud.link.interfaces import ServerLink
from mud.link.limits import ConnectionLimits

log = logging.getLogger(__name__)


class OpenConnection(Protocol):
    """The little that the limiter and the gateway need of a connection."""

    address: str

    def end(self, farewell: str) -> None: ...


class ConnectionLimiter:
    """The set of open connections, and the checks that a new one must pass to join it."""

    def __init__(self, limits: ConnectionLimits, server: ServerLink) -> None:
        self.limits = limits
        self.connections: set[OpenConnection] = set()
        self._server = server
        self._open_by_address: Counter[str] = Counter()
        self._attempts = KeyedRateLimiter(limits.connections_per_address_per_minute, 60)
        self._log_rate = RateLimiter(rate=1, burst=30)

    def set_limits(self, limits: ConnectionLimits) -> None:
        """Take new limits. A connection that is open keeps those on its own input and output."""
        if limits != self.limits:
            self.limits, self._attempts = limits, KeyedRateLimiter(limits.connections_per_address_per_minute, 60)

    def admit(self, connection: OpenConnection) -> str | None:
        """Add a new connection to the set, or return the reason to refuse it."""
        if reason := self._refusal(connection.address):
            self.report("refused", connection.address, reason)
            return reason
        self.connections.add(connection)
        self._open_by_address[connection.address] += 1
        self._server.count_connection("accepted")
        return None

    def release(self, connection: OpenConnection) -> None:
        if connection in self.connections:
            self.connections.remove(connection)
            self._open_by_address[connection.address] -= 1
            if not self._open_by_address[connection.address]:
                del self._open_by_address[connection.address]
            self._server.count_connection("closed")

    def report(self, event: Literal["refused", "dropped"], address: str, reason: str) -> None:
        """Count a connection that was turned away, and log it unless a flood of them would flood the log."""
        self._server.count_connection(event)
        if self._log_rate.take(time.monotonic()):
            log.info("%s %s: %s", event, address, reason)

    def _refusal(self, address: str) -> str | None:
        if ban := self._server.address_ban(address):
            return f"Your address is banned {ban}."
        if self._open_by_address[address] >= self.limits.connections_per_address:
            return f"Your address already has {self.limits.connections_per_address} connections. Close one first."
        if len(self.connections) >= self.limits.connections:
            return "The server is full. Please try again later."
        if not self._attempts.take(address, time.monotonic()):
            return "Your address has connected too often. Wait a minute, and try again."
        return None
