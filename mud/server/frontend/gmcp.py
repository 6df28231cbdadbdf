"""Sends the game's state as data, by GMCP, for a MUD client's scripts. A package goes out only when it has changed."""

from collections.abc import Sequence

from mud.dungeon.cellset import HEIGHT, WIDTH
from mud.grid.geometry import DIRECTIONS, Cell, add
from mud.host.social.chat import CHANNELS
from mud.link.interfaces import ClientLink
from mud.rules.reports import Report
from mud.rules.states.machines import StateCue
from mud.view.knowledge.character import progress
from mud.view.view import View

_SHORT_NAMES = {name: name[0] + name[5:6] for name in DIRECTIONS}  # "north" is "n", and "northeast" is "ne".
# TinTin++ keeps rooms in an array by number, of 50,000 unless told, so the numbers are dense. The stairs come first on
# each floor, which lets an exit name the far end without telling where it is.
_STAIRS = {"up": 0, "down": 1}
TOWN_ROOMS, FLOOR_ROOMS = 10_000, WIDTH * HEIGHT + len(_STAIRS)


class GmcpFeed:
    """One player's GMCP packages, and what was last sent of each."""

    def __init__(self, client: ClientLink, sounds_url: str) -> None:
        self._client, self._sounds_url = client, sounds_url
        self._sent: dict[str, object] = {}

    def update(self, view: View) -> None:
        for package, value in _packages(view).items():
            if self._sent.get(package) != value:
                self._sent[package] = value
                self._client.send_gmcp(package, value)

    def witness(self, reports: Sequence[Report]) -> None:
        for report in reports:
            if isinstance(report.deed, StateCue) and report.deed.sound:
                self._client.send_gmcp("Gloamdeep.Sound", {"name": report.deed.sound})
                if self._sounds_url:
                    file = f"{report.deed.sound}.wav"
                    self._client.send_gmcp(
                        "Client.Media.Play", {"name": file, "url": self._sounds_url, "type": "sound"}
                    )

    def chat(self, channel: str, speaker: str, line: str) -> None:
        self._client.send_gmcp("Comm.Channel.Text", {"channel": channel, "talker": speaker, "text": line})


def _room_number(view: View, cell: Cell) -> int:
    """Return a cell's number for a client's mapper, to which each cell is a room."""
    if (tile := view.tile(cell)) and tile.stairs:
        alike = view.remembered_cells(lambda other: other.stairs == tile.stairs)
        if cell == min(alike):  # A town may have several.
            return _first_number(view.place.depth) + _STAIRS[tile.stairs]
    width: int = view.memory.shape[1]
    return _first_number(view.place.depth) + len(_STAIRS) + cell[0] + width * cell[1]


def _first_number(depth: int) -> int:
    return 1 + (TOWN_ROOMS + (depth - 1) * FLOOR_ROOMS if depth else 0)


def _exits(view: View) -> dict[str, int]:
    """Return the room that each step leads to, by the short command for it. Doors count, and creatures don't block."""
    exits, here = {}, view.tile(view.cell)
    for name, step in DIRECTIONS.items():
        tile = view.tile(cell := add(view.cell, step))
        if tile and tile.is_safe and view.touching(view.cell, cell):
            exits[_SHORT_NAMES[name]] = _room_number(view, cell)
    if here and here.stairs == "up":
        exits["u"] = _first_number(view.place.depth - 1) + _STAIRS["down"]
    elif here and here.stairs == "down":
        exits["d"] = _first_number(view.place.depth + 1) + _STAIRS["up"]
    return exits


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
            "num": _room_number(view, view.cell),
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
