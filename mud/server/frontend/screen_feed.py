"""Sends one client the frames of its full screen, as often as the client and its share of the server's time allow."""

import time

from mud.host.dispatch.scheduler import WorkBudget
from mud.host.frontends.page import PageFrontend
from mud.host.frontends.screen import FRAME_SECONDS, ScreenFrontend
from mud.host.game_host import GameHost
from mud.link.frame_differ import FrameDiffer
from mud.server.frontend.frames import FrameScheduler
from mud.server.frontend.page_feed import PageFeed
from mud.server.frontend.remote_client import RemoteClient
from mud.server.tasks import guarded
from mud.view.screen.drawing.theme import Display

PAINT_SHARE = 0.15  # Of the server's time, for one player's frames. Past it, some are skipped.
PAINT_BURST_SECONDS = 0.1


class ScreenFeed:
    """The `Paintable` of one client. `host` and `frames` are those of the game that its player is in."""

    def __init__(self, client: RemoteClient, host: GameHost, frames: FrameScheduler) -> None:
        self.host, self.frames = host, frames
        self.screen: ScreenFrontend | None = None  # While it is open.
        self.page = PageFeed(client)
        self.answer_due = False  # To a key. More input is asked for with that frame, which saves waking the gateway.
        self._client = client
        self._differ = FrameDiffer()
        self._budget = WorkBudget(PAINT_SHARE, PAINT_BURST_SECONDS)

    def open(self, screen: ScreenFrontend, display: Display) -> None:
        """Take over the client's window. The next frame is sent in full."""
        self._client.open_screen(display)
        self.screen, self._differ, self.page = screen, FrameDiffer(), PageFeed(self._client)

    def close(self) -> None:
        self.screen, self.answer_due = None, False
        self._client.close_screen()

    def request(self) -> None:
        if self.screen:
            self.frames.request(self)

    def request_urgently(self) -> None:
        self.frames.request_urgently(self)

    def paint(self) -> None:
        if self.host.scheduler.suspended:  # The frame was asked for in a game that has been switched from.
            self.request()
        else:
            guarded(self._client, self.host, self._paint)

    def _paint(self) -> None:
        client, frames = self._client, self.frames
        if self.answer_due:
            self.answer_due = False
            client.ask_for_input()
        if not (screen := self.screen):
            return
        if client.congested:
            frames.skipped += 1
            if not client.falling_behind:  # Otherwise a frame is requested when it has drained.
                frames.request(self, FRAME_SECONDS)
            return
        now, cpu_time = time.monotonic(), self.host.scheduler.cpu_time
        if now < self._budget.available_at:
            frames.skipped += 1
            frames.request(self, FRAME_SECONDS)
            return
        began = cpu_time()
        if frame := self._differ.diff(screen.frame(now)):
            client.paint(frame)
            frames.painted += 1
        if isinstance(screen, PageFrontend):
            self.page.update(screen.screen.parts)
        self._budget.spend(cpu_time() - began, now)
        if screen.animating:
            frames.request(self, FRAME_SECONDS)
