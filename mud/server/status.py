"""How the server is doing, told three ways: to a person, to a MUD listing's crawler, and to Prometheus."""

import asyncio
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mud.host.loop import TICK_SECONDS

if TYPE_CHECKING:
    from mud.server.server import Server

REQUEST_SECONDS, MAX_REQUEST = 5, 8192


def resident_bytes() -> int:
    """On macOS it is the peak, and on Windows it is not known, so 0."""
    if sys.platform == "win32":
        return 0
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def summary(server: "Server") -> list[str]:
    minutes = int(time.time() - server.started) // 60
    median, slow = _step_seconds(server)
    memory = resident_bytes()
    return [
        *([server.loop.paused.text] if server.loop.paused else []),
        f"Players: {len(server.host.players)}. Connections: {len(server.limiter.connections)}.",
        f"Tick: {median * 1000:.1f} ms at the median and {slow * 1000:.1f} ms at p99, of {TICK_SECONDS * 1000:.0f}.",
        f"Memory: {f'{memory / 2**20:.0f} MiB' if memory else 'not known'}.",
        f"Uptime: {minutes // 1440}d {minutes // 60 % 24}h {minutes % 60}m.",
    ]


def mssp_variables(server: "Server") -> dict[str, str]:
    """The variables of MSSP."""
    settings = server.settings
    variables = {
        "NAME": settings.name,
        "PLAYERS": len(server.host.players),
        "UPTIME": int(server.started),
        "CODEBASE": "Gloamdeep",
        "FAMILY": "Custom",
        "GENRE": "Fantasy",
        "GAMEPLAY": "Hack and Slash",
        "LANGUAGE": "English",
        "CONTACT": settings.contact,
        "PORT": server.ports.get("telnet"),
        "SSL": server.ports.get("TLS"),
    } | dict.fromkeys(("ANSI", "GMCP", "MCCP", "UTF-8", "VT100", "XTERM 256 COLORS", "XTERM TRUE COLORS"), 1)
    return {name: str(value) for name, value in variables.items() if value not in ("", None)}


def metrics(server: "Server") -> str:
    median, slow = _step_seconds(server)
    fates = {f'{{fate="{fate}"}}': server.limiter.counts[fate] for fate in ("accepted", "refused", "dropped")}
    families: list[tuple[str, str, float | dict[str, int]]] = [
        ("gloamdeep_players", "Players in the game.", len(server.host.players)),
        ("gloamdeep_open_connections", "Connections, logged in or not.", len(server.limiter.connections)),
        ("gloamdeep_connections_total", "Connections, by what became of them.", fates),
        ("gloamdeep_awake_zones", "Zones with a hero in them.", len(server.host.sim.roster.awake)),
        ("gloamdeep_steps_total", "Steps of the world.", server.host.sim.steps),
        ("gloamdeep_step_median_seconds", "Of the last 200 steps, with their saving and drawing.", median),
        ("gloamdeep_step_p99_seconds", "Of the last 200 steps, with their saving and drawing.", slow),
        ("gloamdeep_paused", "1 while the save can't be written.", int(bool(server.loop.paused))),
        ("gloamdeep_faults_total", "Bugs that were undone.", server.faults),
        ("gloamdeep_frames_total", "Frames painted.", server.frames.painted),
        ("gloamdeep_frames_skipped_total", "Frames put off, for a slow link or a late tick.", server.frames.skipped),
        ("process_cpu_seconds_total", "User and system time.", time.process_time()),
        ("process_resident_memory_bytes", "Resident memory.", resident_bytes()),
        ("process_start_time_seconds", "Since 1970.", server.started),
    ]
    lines = []
    for name, meaning, value in families:
        lines += [f"# HELP {name} {meaning}", f"# TYPE {name} {'counter' if name.endswith('_total') else 'gauge'}"]
        lines += [f"{name}{labels} {n}" for labels, n in (value if isinstance(value, dict) else {"": value}).items()]
    return "\n".join(lines) + "\n"


async def serve_metrics(server: "Server", reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """As much of HTTP as a scraper needs: one GET, and the connection is closed."""
    with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError, asyncio.CancelledError):
        request = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), REQUEST_SECONDS)
        found = request.startswith((b"GET /metrics ", b"GET /metrics?"))
        outcome, body = ("200 OK", metrics(server)) if found else ("404 Not Found", "Ask for /metrics.\n")
        head = f"HTTP/1.0 {outcome}\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
    writer.close()


def _step_seconds(server: "Server") -> tuple[float, float]:
    steps = sorted(server.loop.step_seconds) or [0.0]
    return steps[len(steps) // 2], steps[len(steps) * 99 // 100]
