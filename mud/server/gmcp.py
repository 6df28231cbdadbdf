"""GMCP: the game's state as data, for a MUD client's scripts. Each package is sent only when it has changed."""

from collections.abc import Sequence

from mud.gateway.connection import Connection
from mud.gateway.telnet.codec import GmcpMessage
from mud.grid.geometry import DIRECTIONS, MAX_SIDE, Cell, add
from mud.host.social.chat import CHANNELS
from mud.rules.reports import Report
from mud.rules.states.machines import StateCue
from mud.view.knowledge.character import progress
from mud.view.view import View


def answer(connection: Connection, message: GmcpMessage) -> None:
    """Everything is sent to every client that agrees to GMCP, so `Core.Hello` and `Core.Supports` need no action."""
    if message.package == "core.ping":
        connection.send_gmcp("Core.Ping")


class GmcpFeed:
    def __init__(self, connection: Connection) -> None:
        self._link = connection
        self._sent: dict[str, object] = {}

    def update(self, view: View) -> None:
        for package, value in _packages(view).items():
            if self._sent.get(package) != value:
                self._sent[package] = value
                self._link.send_gmcp(package, value)

    def witness(self, reports: Sequence[Report]) -> None:
        for report in reports:
            if isinstance(report.deed, StateCue) and report.deed.sound:
                self._link.send_gmcp("Gloamdeep.Sound", {"name": report.deed.sound})

    def chat(self, channel: str, speaker: str, line: str) -> None:
        self._link.send_gmcp("Comm.Channel.Text", {"channel": channel, "talker": speaker, "text": line})


def _number(view: View, cell: Cell) -> int:
    """To a client's mapper each cell is a room. 0 is kept for a room that is not known."""
    return 1 + cell[0] + MAX_SIDE * (cell[1] + MAX_SIDE * view.place.depth)


def _exits(view: View) -> dict[str, int]:
    """Each is named by the short command that takes it. Doors count, and creatures don't block."""
    exits, here = {}, view.tile(view.cell)
    for name, step in DIRECTIONS.items():
        tile = view.tile(cell := add(view.cell, step))
        if tile and tile.is_safe and view.touching(view.cell, cell):
            exits[name[0] + name[5:6]] = _number(view, cell)
    return exits | ({here.stairs[0]: 0} if here and here.stairs else {})


def _packages(view: View) -> dict[str, object]:
    health, energy, place, growth = view.health, view.energy, view.place, progress(view)
    return {
        "Char.Vitals": {
            "hp": health.current,
            "maxhp": health.maximum,
            "mana": energy.current if energy else 0,
            "maxmana": energy.maximum if energy else 0,
        },
        "Char.Status": {
            "name": view.name,
            "class": view.kind.id,
            "level": growth.level,
            "xp": growth.experience.current,
            "maxxp": growth.experience.maximum,
            "statuses": [each.status.id for each in view.me.statuses],
        },
        "Room.Info": {
            "num": _number(view, view.cell),
            "name": place.name,
            "area": place.dungeon or "town",
            "environment": place.region,
            "depth": place.depth,
            "x": view.cell[0],
            "y": view.cell[1],
            "live": place.live,
            "exits": _exits(view),
        },
        "Comm.Channel.List": [{"name": name, "caption": topic, "command": name} for name, topic in CHANNELS.items()],
    }
