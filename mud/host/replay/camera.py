"""Draws what one hero saw while a recording is played again, through the same screen that a player has."""

from collections.abc import Iterable, Iterator

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.text import fold
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.host.replay.film import ReelWriter
from mud.sim.replays.recording import RecordingLine
from mud.sim.replays.replay import Replay
from mud.sim.simulation import Simulation, Step
from mud.view.screen.drawing.theme import Display
from mud.view.view import View

WIDTH, HEIGHT = 80, 24  # It fits every terminal.
LIVE_MILLISECONDS = 1000 // TICKS_PER_SECOND
COMMAND_MILLISECONDS = 200  # In a waiting zone. What a hero does by itself, such as exploring, goes by faster.


class ReplayCamera:
    """A full screen that follows one hero through a replay, and writes each frame into reels."""

    def __init__(self, hero: str = "") -> None:
        """With no name, it follows the first hero to be in the game."""
        self.writer = ReelWriter()
        self._key = fold(hero)
        self._frontend = ScreenFrontend(lambda: None, lambda _: None, Display())
        self._frontend.resize(WIDTH, HEIGHT)
        self._host: GameHost | None = None

    @property
    def view(self) -> View | None:
        """What the hero knows, as of the last step."""
        return self._frontend.player.view if self._host else None

    def watch(self, sim: Simulation, step: Step) -> None:
        """Add the frame that follows a step."""
        self._key = self._key or min(sim.roster.present, default="")
        if not self._key:
            return
        if self._host is None or self._host.sim is not sim:
            self._host = GameHost(sim)
            self._frontend.player = self._host.attach_player(self._key, self._frontend)
        if acted := any(order.hero == self._key for order in step.changes.orders):
            self._frontend.screen.log.mark_read()
        self._host.deliver(step)
        if view := self._frontend.player.view:
            commanded = acted and not view.place.live
            self.writer.add(view.name, self._frontend.frame(), COMMAND_MILLISECONDS if commanded else LIVE_MILLISECONDS)

    def take_reels(self) -> list[bytes]:
        """Return the reels that have been finished since the last call."""
        reels, self.writer.lines = self.writer.lines, []
        return reels


def film(lines: Iterable[RecordingLine], registry: Registry, catalog: Catalog, hero: str = "") -> Iterator[bytes]:
    """Yield the reels of as much as can be played again under these rules. They end where play differs."""
    camera = ReplayCamera(hero)
    replay = Replay(registry, catalog, camera.watch)
    for line in lines:
        replay.feed(line)
        yield from camera.take_reels()
    camera.writer.finish()
    yield from camera.take_reels()
