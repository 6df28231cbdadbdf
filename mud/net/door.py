"""Which connections are let in. Telnet, TLS and SSH share the count, which is taken before any handshake."""

import logging
import time
from collections import Counter

from mud.host.settings import Limits
from mud.host.standing import Standing
from mud.host.throttle import Bucket, Quota
from mud.net.link import Link

log = logging.getLogger(__name__)


class Door:
    def __init__(self, limits: Limits, standing: Standing) -> None:
        self.links: set[Link] = set()
        self.counts: Counter[str] = Counter()  # Of those "accepted", "refused" and "dropped".
        self._limits, self._standing = limits, standing
        self._by_address: Counter[str] = Counter()
        self._knocks = Quota(limits.connections_per_address_per_minute, 60)
        self._log_lines = Bucket(rate=1, burst=30)

    def admit(self, link: Link) -> str | None:
        """The reason to refuse it, or None."""
        if reason := self._objection(link.address):
            self.note("refused", link.address, reason)
            return reason
        self.links.add(link)
        self._by_address[link.address] += 1
        self.counts["accepted"] += 1
        return None

    def release(self, link: Link) -> None:
        if link in self.links:
            self.links.remove(link)
            self._by_address[link.address] -= 1
            if not self._by_address[link.address]:
                del self._by_address[link.address]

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
        if len(self.links) >= self._limits.connections:
            return "The server is full. Please try again later."
        if not self._knocks.take(address, time.monotonic()):
            return "Your address has connected too often. Wait a minute, and try again."
        return None
