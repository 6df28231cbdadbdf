"""How the server is doing, as told to a person and to a MUD listing's crawler."""

import os
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from mud.host.loop import TICK_SECONDS, GameLoop
from mud.link.values import ConnectionEvent
from mud.rules.campaign import campaign
from mud.server.settings import Settings
from mud.sim.simulation import Step

_MSSP_CAPABILITIES = ("ANSI", "GMCP", "MCCP", "UTF-8", "VT100", "XTERM 256 COLORS", "XTERM TRUE COLORS")


class ServerStatus:
    """The figures of a running server."""

    def __init__(self, settings: Settings, loop: GameLoop) -> None:
        self.started = time.time()
        self.ports: dict[str, int] = {}  # By "telnet", "TLS", "SSH" and "metrics".
        self.connections: Counter[ConnectionEvent] = Counter()
        self.faults = 0  # Bugs that a step undid.
        self.loop, self.host = loop, loop.host
        self._settings = settings
        self.host.after_step.append(self._count_faults)

    @property
    def name(self) -> str:
        """What the server calls itself."""
        return self._settings.name or campaign(self.host.sim.catalog).title

    @property
    def open_connections(self) -> int:
        return self.connections["accepted"] - self.connections["closed"]

    def step_seconds(self) -> tuple[float, float]:
        """Return the median and the 99th percentile of the time that recent steps took."""
        steps = sorted(self.loop.step_seconds) or [0.0]
        return steps[len(steps) // 2], steps[len(steps) * 99 // 100]

    def summary(self) -> list[str]:
        """Return the lines that answer the `status` command."""
        minutes = int(time.time() - self.started) // 60
        median, p99 = self.step_seconds()
        memory = resident_bytes()
        return [
            *([self.loop.paused.text] if self.loop.paused else []),
            f"Players: {len(self.host.players)}. Connections: {self.open_connections}.",
            f"Tick: {median * 1000:.1f} ms at the median and {p99 * 1000:.1f} ms at p99, of {TICK_SECONDS * 1000:.0f}.",
            f"Memory: {memory / 2**20:.0f} MiB." if memory else "Memory: not known.",
            f"Uptime: {minutes // 1440}d {minutes // 60 % 24}h {minutes % 60}m.",
        ]

    def mssp_variables(self) -> dict[str, str]:
        """Return what MSSP, the protocol of MUD listings, is to say of this server."""
        variables = {
            "NAME": self.name,
            "PLAYERS": len(self.host.players),
            "UPTIME": int(self.started),
            "CODEBASE": "Gloamdeep",
            "FAMILY": "Custom",
            "GENRE": campaign(self.host.sim.catalog).genre,
            "GAMEPLAY": "Hack and Slash",
            "LANGUAGE": "English",
            "CONTACT": self._settings.contact,
            "PORT": self.ports.get("telnet"),
            "SSL": self.ports.get("TLS"),
        } | dict.fromkeys(_MSSP_CAPABILITIES, 1)
        return {name: str(value) for name, value in variables.items() if value not in ("", None)}

    def _count_faults(self, step: Step) -> None:
        self.faults += len(step.faults)


def resident_bytes() -> int:
    """Return the memory that this process holds. On macOS it is the peak, and on Windows it is unknown, so 0."""
    if sys.platform == "win32":
        return 0
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
