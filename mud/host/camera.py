"""Films one hero while a recording is played again, through the same screen that a player has."""

from collections.abc import Iterable, Iterator

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.text import fold
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.film import Reeler
from mud.host.player import Player
from mud.host.screen import ScreenFace
from mud.host.table import Table
from mud.sim.replays.checking import Replay
from mud.sim.replays.recording import Line
from mud.sim.simulation import Simulation, Step
from mud.view.screen.theme import Display

WIDTH, HEIGHT = 80, 24  # It fits every terminal.
LIVE_MILLISECONDS = 1000 // TICKS_PER_SECOND
COMMAND_MILLISECONDS = 200  # In a waiting zone. What a hero does by itself, such as exploring, goes by faster.


class Camera:
    def __init__(self, hero: str = "") -> None:
        """With no name, it follows the first hero to be in the game."""
        self.reeler = Reeler()
        self._key = fold(hero)
        self._face = ScreenFace(lambda: None, lambda _: None, Display())
        self._face.resize(WIDTH, HEIGHT)
        self._table: Table | None = None

    def watch(self, sim: Simulation, step: Step) -> None:
        self._key = self._key or min(sim.roster.present, default="")
        if not self._key:
            return
        if self._table is None or self._table.sim is not sim:
            self._table = Table(sim)
            self._face.player = self._table.players[self._key] = Player(self._table, self._key, self._face)
        if acted := any(order.hero == self._key for order in step.changes.orders):
            self._face.screen.log.age()
        self._table.deliver(step)
        if view := self._face.player.view:
            commanded = acted and not view.place.live
            self.reeler.add(view.name, self._face.frame(), COMMAND_MILLISECONDS if commanded else LIVE_MILLISECONDS)

    def take_reels(self) -> list[bytes]:
        reels, self.reeler.lines = self.reeler.lines, []
        return reels


def film(lines: Iterable[Line], registry: Registry, catalog: Catalog, hero: str = "") -> Iterator[bytes]:
    """The reels of as much as can be played again under these rules. Where play differs, they end."""
    camera = Camera(hero)
    replay = Replay(registry, catalog, camera.watch)
    for line in lines:
        replay.take(line)
        yield from camera.take_reels()
    camera.reeler.finish()
    yield from camera.take_reels()
