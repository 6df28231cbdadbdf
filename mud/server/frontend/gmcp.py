"""Sends the game's state as data, by GMCP, for a MUD client's scripts. A package goes out only when it has changed."""

from collections.abc import Sequence

from mud.grid.geometry import DIRECTIONS, add
from mud.host.social.speech import CHANNELS
from mud.link.interfaces import ClientLink
from mud.rules.campaign import campaign
from mud.rules.reports import Report
from mud.rules.states.machines import StateCue
from mud.rules.zone import COMMON_WORLD
from mud.server.frontend.room_numbers import far_room_number, room_number
from mud.view.knowledge.character import progress
from mud.view.view import View

_SHORT_NAMES = {name: name[0] + name[5:6] for name in DIRECTIONS}  # "north" is "n", and "northeast" is "ne".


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


def _exits(view: View) -> dict[str, int]:
    """Return the room that each step leads to, by the short command for it. Doors count, and creatures don't block."""
    exits, here = {}, view.tile(view.cell)
    for name, step in DIRECTIONS.items():
        tile = view.tile(cell := add(view.cell, step))
        if tile and tile.is_safe and view.touching(view.cell, cell):
            way = view.ways.get(cell)
            exits[_SHORT_NAMES[name]] = far_room_number(view, way) if way and way.walk_in else room_number(view, cell)
    if here and (way := view.ways.get(view.cell)):
        exits[here.stairs[0] if here.stairs else "enter"] = far_room_number(view, way)
    return exits


def _area_name(view: View) -> str:
    """Return a name for the hero's area that differs in each instance. The start and the descent have short ones."""
    address, game = view.place.address, campaign(view.catalog)
    if address.area == game.descent:
        return address.instance
    if address.instance != COMMON_WORLD:
        return f"{address.instance}/{address.area}"
    return "town" if address.area == game.start else address.area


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
            "num": room_number(view, view.cell),
            "name": place.name,
            "area": _area_name(view),
            "room": view.room.name if view.room else "",
            "environment": place.region,
            "depth": place.depth,
            "x": view.cell[0],
            "y": view.cell[1],
            "live": place.live,
            "exits": _exits(view),
        },
        "Comm.Channel.List": [{"name": name, "caption": topic, "command": name} for name, topic in CHANNELS.items()],
    }
