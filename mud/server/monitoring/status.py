"""How the server is doing, as told to a person and to a MUD listing's crawler."""

import time
from dataclasses import replace

from mud.core.memory import resident_bytes
from mud.host.loop import TICK_SECONDS, GameLoop
from mud.host.social.presence import Presence
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY, GatewayFigures, RealmFigures, mssp_ports
from mud.rules.campaign import campaign
from mud.server.cluster.peers import Peers
from mud.server.frontend.frames import FrameScheduler
from mud.server.settings import Settings
from mud.sim.simulation import Step

_MSSP_CAPABILITIES = ("ANSI", "GMCP", "MCCP", "UTF-8", "VT100", "XTERM 256 COLORS", "XTERM TRUE COLORS")
DIRECTORY_AWAY = "Realm 1 is out of reach. You can play and talk, but logins, moves and whatever it stores must wait."


@message("realm_status")
class _RealmStatus:
    realm: int
    figures: RealmFigures


class ServerStatus:
    """The figures of a running server: this realm's own, and the last that each other realm has sent."""

    def __init__(self, settings: Settings, loop: GameLoop, peers: Peers) -> None:
        self.started = time.time()
        self.gateways: dict[str, GatewayFigures] = {}  # By node.
        self.faults = 0  # Bugs that a step undid.
        self.loop, self.host = loop, loop.host
        self._settings, self._first_step = settings, self.host.sim.steps
        self._peers, self._presence = peers, self.host.service(Presence)
        self._others: dict[int, RealmFigures] = {}
        self.host.after_step.append(self._count_faults)
        peers.handlers.listen(_RealmStatus, lambda notice: self._others.update({notice.realm: notice.figures}))

    @property
    def name(self) -> str:
        """What the server calls itself."""
        return self._settings.name or campaign(self.host.sim.catalog).title

    @property
    def open_connections(self) -> int:
        return sum(gateway.open_connections for gateway in self.gateways.values())

    def step_seconds(self) -> tuple[float, float]:
        """Return the median and the 99th percentile of the time that recent steps took."""
        steps = sorted(self.loop.step_seconds) or [0.0]
        return steps[len(steps) // 2], steps[len(steps) * 99 // 100]

    def summary(self) -> list[str]:
        """Return the lines that answer the `status` command. The tick is that of the slowest realm."""
        minutes = int(time.time() - self.started) // 60
        realms = self._realms()
        median = max(each.step_median_seconds for each in realms.values())
        p99 = max(each.step_p99_seconds for each in realms.values())
        memory = sum(each.memory_bytes for each in realms.values())
        memory += sum(gateway.memory_bytes for gateway in self.gateways.values())
        return [
            *([self.loop.paused.text] if self.loop.paused else []),
            *([] if DIRECTORY in self._peers.reachable else [DIRECTORY_AWAY]),
            f"Players: {self._presence.count()}. Connections: {self.open_connections}.",
            *(_realm_line(number, figures) for number, figures in realms.items() if len(realms) > 1),
            f"Tick: {median * 1000:.1f} ms at the median and {p99 * 1000:.1f} ms at p99, of {TICK_SECONDS * 1000:.0f}.",
            f"Memory: {memory / 2**20:.0f} MiB." if memory else "Memory: not known.",
            f"Uptime: {minutes // 1440}d {minutes // 60 % 24}h {minutes % 60}m.",
        ]

    def publish(self, frames: FrameScheduler) -> None:
        """Send this realm's figures to the others."""
        if self._peers.nodes:
            self._peers.tell_others(_RealmStatus(self._peers.number, self.figures(frames)))

    def figures(self, frames: FrameScheduler) -> RealmFigures:
        sim, (median, p99) = self.host.sim, self.step_seconds()
        return RealmFigures(
            players=len(self.host.players),
            awake_zones=len(sim.roster.awake),
            steps=sim.steps - self._first_step,
            step_median_seconds=median,
            step_p99_seconds=p99,
            paused=bool(self.loop.paused),
            faults=self.faults + self.host.plugin_faults.total,
            frames=frames.painted,
            frames_skipped=frames.skipped,
            cpu_seconds=time.process_time(),
            memory_bytes=resident_bytes(),
        )

    def mssp_variables(self) -> dict[str, str]:
        """Return the `listing`, with the ports of the first gateway."""
        return self.listing() | mssp_ports(next(iter(self.gateways.values()), GatewayFigures()).ports)

    def listing(self) -> dict[str, str]:
        """Return what MSSP, the protocol of MUD listings, is to say of this server. A gateway adds its own ports."""
        variables = {
            "NAME": self.name,
            "PLAYERS": self._presence.count(),
            "UPTIME": int(self.started),
            "CODEBASE": "Gloamdeep",
            "FAMILY": "Custom",
            "GENRE": campaign(self.host.sim.catalog).genre,
            "GAMEPLAY": "Hack and Slash",
            "LANGUAGE": "English",
            "CONTACT": self._settings.contact,
        } | dict.fromkeys(_MSSP_CAPABILITIES, 1)
        return {name: str(value) for name, value in variables.items() if value not in ("", None)}

    def _realms(self) -> dict[int, RealmFigures]:
        """Return what `summary` shows of each realm in reach."""
        median, p99 = self.step_seconds()
        own = RealmFigures(
            players=len(self.host.players),
            step_median_seconds=median,
            step_p99_seconds=p99,
            paused=bool(self.loop.paused),
            memory_bytes=resident_bytes(),
        )
        realms = {self._peers.number: own}
        for number in self._peers.nodes:
            players = len(self._presence.remote.get(number, ()))
            realms[number] = replace(self._others.get(number, RealmFigures()), players=players)
        return dict(sorted(realms.items()))

    def _count_faults(self, step: Step) -> None:
        self.faults += len(step.faults)


def _realm_line(number: int, figures: RealmFigures) -> str:
    pace = "paused until it can be saved" if figures.paused else f"{figures.step_p99_seconds * 1000:.1f} ms at p99"
    return f"Realm {number}: {figures.players} playing, {pace}."
