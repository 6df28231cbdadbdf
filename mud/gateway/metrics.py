"""Serves the figures of a gateway and its realms to Prometheus."""

import asyncio
import socket
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from mud.core.errors import MudError
from mud.core.memory import resident_bytes
from mud.gateway.router import Router
from mud.link.control_messages import GetFigures, RealmFigures

REQUEST_SECONDS, MAX_REQUEST = 5, 8192
ANSWER_SECONDS = 2  # A realm that takes longer is reported as down.
_COUNTS = ("steps", "faults", "frames", "frames_skipped", "cpu_seconds")
_STEP = "Of the last 200 steps, with their saving and drawing, in the slowest realm."


class MetricsPage:
    """The metrics of the whole server. A counter carries on from where it was when a realm starts again."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._started = time.time()
        self._up: dict[int, RealmFigures] = {}
        self._last: dict[int, tuple[str, RealmFigures]] = {}  # With the node that gave them.
        self._totals: dict[int, Counter[str]] = {}

    async def serve(self, connection: socket.socket) -> None:
        """Answer one request and hang up. prometheus-client's own server would need a thread for each."""
        reader, writer = await asyncio.open_connection(sock=connection, limit=MAX_REQUEST)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError, asyncio.CancelledError):
            request = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), REQUEST_SECONDS)
            outcome, body = "404 Not Found", b"Ask for /metrics.\n"
            if request.startswith((b"GET /metrics ", b"GET /metrics?")):
                await asyncio.gather(*map(self._update, list(self._router.nodes)))
                outcome, body = "200 OK", generate_latest(self)
            head = f"HTTP/1.0 {outcome}\r\nContent-Type: {CONTENT_TYPE_LATEST}\r\nContent-Length: {len(body)}\r\n\r\n"
            writer.write(head.encode() + body)
        writer.close()

    def collect(self) -> Iterator[Metric]:
        router, realms = self._router, self._up.values()
        cpu = {"gateway": time.process_time()} | {f"realm {n}": each["cpu_seconds"] for n, each in self._totals.items()}
        memory = {"gateway": resident_bytes()} | {f"realm {n}": each.memory_bytes for n, each in self._up.items()}
        fates = {fate: router.connections[fate] for fate in ("accepted", "refused", "dropped")}

        def total(count: str) -> float:
            return sum(each[count] for each in self._totals.values())

        def worst(figure: str) -> float:
            return float(max((getattr(each, figure) for each in realms), default=0))

        yield _metric("gloamdeep_players", "Players in the game.", sum(each.players for each in realms))
        yield _metric("gloamdeep_open_connections", "Connections, logged in or not.", router.open_connections)
        yield _labelled("gloamdeep_connections_total", "Connections, by what became of them.", "fate", fates)
        yield _metric("gloamdeep_awake_zones", "Zones with a hero in them.", sum(each.awake_zones for each in realms))
        yield _metric("gloamdeep_steps_total", "Steps of the world.", total("steps"))
        yield _metric("gloamdeep_step_median_seconds", _STEP, worst("step_median_seconds"))
        yield _metric("gloamdeep_step_p99_seconds", _STEP, worst("step_p99_seconds"))
        yield _metric("gloamdeep_paused", "1 while a save can't be written.", worst("paused"))
        yield _metric("gloamdeep_faults_total", "Bugs that were undone.", total("faults"))
        yield _metric("gloamdeep_frames_total", "Frames painted.", total("frames"))
        skipped = total("frames_skipped")
        yield _metric("gloamdeep_frames_skipped_total", "Frames put off, for a slow link or a late tick.", skipped)
        up = {str(realm): int(realm in self._up) for realm in router.nodes}
        yield _labelled("gloamdeep_realm_up", "1 while a realm answers.", "realm", up)
        players = {str(realm): each.players for realm, each in self._up.items()}
        yield _labelled("gloamdeep_realm_players", "Players in each realm.", "realm", players)
        yield _labelled("gloamdeep_process_cpu_seconds_total", "User and system time of each process.", "process", cpu)
        yield _labelled("gloamdeep_process_memory_bytes", "Resident memory of each process.", "process", memory)
        yield _metric("process_cpu_seconds_total", "User and system time, of all processes.", sum(cpu.values()))
        yield _metric("process_resident_memory_bytes", "Resident memory, of all processes.", sum(memory.values()))
        yield _metric("process_start_time_seconds", "Of the gateway, since 1970.", self._started)

    async def _update(self, realm: int) -> None:
        node = self._router.nodes[realm]
        try:
            figures = await asyncio.wait_for(self._router.links[realm].ask(GetFigures()), ANSWER_SECONDS)
        except (KeyError, MudError, TimeoutError):
            self._up.pop(realm, None)
            return
        last_node, last = self._last.get(realm, ("", figures))
        before = last if last_node == node else RealmFigures()
        self._up[realm], self._last[realm] = figures, (node, figures)
        gained = {count: getattr(figures, count) - getattr(before, count) for count in _COUNTS}
        self._totals.setdefault(realm, Counter()).update(gained)


def _family(name: str) -> type[CounterMetricFamily | GaugeMetricFamily]:
    return CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily


def _metric(name: str, meaning: str, value: float) -> Metric:
    return _family(name)(name, meaning, value)


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = _family(name)(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
