"""Serves the server's figures to Prometheus."""

import asyncio
import socket
import time
from contextlib import suppress

from mud.link.values import ConnectionEvent
from mud.server.frontend.frames import FrameScheduler
from mud.server.monitoring.status import ServerStatus, resident_bytes

REQUEST_SECONDS, MAX_REQUEST = 5, 8192
_FATES: tuple[ConnectionEvent, ...] = ("accepted", "refused", "dropped")


def format_metrics(status: ServerStatus, frames: FrameScheduler) -> str:
    """Return every metric in Prometheus's text format."""
    median, p99 = status.step_seconds()
    fates = {f'{{fate="{fate}"}}': status.connections[fate] for fate in _FATES}
    families: list[tuple[str, str, float | dict[str, int]]] = [
        ("gloamdeep_players", "Players in the game.", len(status.host.players)),
        ("gloamdeep_open_connections", "Connections, logged in or not.", status.open_connections),
        ("gloamdeep_connections_total", "Connections, by what became of them.", fates),
        ("gloamdeep_awake_zones", "Zones with a hero in them.", len(status.host.sim.roster.awake)),
        ("gloamdeep_steps_total", "Steps of the world.", status.host.sim.steps),
        ("gloamdeep_step_median_seconds", "Of the last 200 steps, with their saving and drawing.", median),
        ("gloamdeep_step_p99_seconds", "Of the last 200 steps, with their saving and drawing.", p99),
        ("gloamdeep_paused", "1 while the save can't be written.", int(bool(status.loop.paused))),
        ("gloamdeep_faults_total", "Bugs that were undone.", status.faults),
        ("gloamdeep_frames_total", "Frames painted.", frames.painted),
        ("gloamdeep_frames_skipped_total", "Frames put off, for a slow link or a late tick.", frames.skipped),
        ("process_cpu_seconds_total", "User and system time.", time.process_time()),
        ("process_resident_memory_bytes", "Resident memory.", resident_bytes()),
        ("process_start_time_seconds", "Since 1970.", status.started),
    ]
    lines = []
    for name, meaning, value in families:
        kind = "counter" if name.endswith("_total") else "gauge"
        samples = value if isinstance(value, dict) else {"": value}
        lines += [f"# HELP {name} {meaning}", f"# TYPE {name} {kind}"]
        lines += [f"{name}{labels} {number}" for labels, number in samples.items()]
    return "\n".join(lines) + "\n"


async def serve_metrics(status: ServerStatus, frames: FrameScheduler, connection: socket.socket) -> None:
    """Answer one request and hang up, which is as much of HTTP as a scraper needs."""
    reader, writer = await asyncio.open_connection(sock=connection, limit=MAX_REQUEST)
    with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError, asyncio.CancelledError):
        request = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), REQUEST_SECONDS)
        found = request.startswith((b"GET /metrics ", b"GET /metrics?"))
        outcome, body = (
            ("200 OK", format_metrics(status, frames)) if found else ("404 Not Found", "Ask for /metrics.\n")
        )
        head = f"HTTP/1.0 {outcome}\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
    writer.close()
