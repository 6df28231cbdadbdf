"""The VisitorSession: someone with no account, who watches a player from the front page.

A visitor is no Player, so no chat is addressed to them, and they can give no order. They are not shown the player's
screen, but one of their own, drawn from the hero's View and from the events that anyone nearby would have seen.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import cast

from mud.core.text import fold
from mud.host.dispatch.scheduler import WorkBudget
from mud.host.game_host import GameHost
from mud.host.social.presence import Presence
from mud.link.frame_differ import FrameDiffer
from mud.link.web_messages import VISIT_NOTE
from mud.rules.reports import Report
from mud.server.frontend.page_feed import PageFeed
from mud.server.frontend.remote import RemoteFrontend, frontend_of
from mud.server.frontend.remote_client import RemoteClient
from mud.server.sessions.services import SessionServices
from mud.server.tasks import between_steps
from mud.view.messages import Message, sentence
from mud.view.screen.modes.mode import InputSink
from mud.view.screen.page.screen import PageScreen

VISITOR_FRAME_SECONDS = 0.1
VISITORS_SHARE, VISITORS_BURST_SECONDS = 0.1, 0.1  # Of a realm's time, for all its visitors' frames together.
RETURN_SECONDS = 10  # For a player to come back, from a restart, a reload or a move between realms.
NOT_ALLOWED = "Nobody of that name is playing and allows visitors."


class VisitorSession:
    """One visitor's stay in this realm. It follows the player to another."""

    def __init__(
        self, client: RemoteClient, services: SessionServices, budget: WorkBudget, on_end: Callable[[], object]
    ) -> None:
        self.client, client.end_session = client, self.end
        self._services, self._budget, self._on_end = services, budget, on_end
        self._key = fold(client.claim.notes[VISIT_NOTE])
        self._screen = PageScreen(cast(InputSink, None), None, client.show)  # It is never given any input.
        self._watched: RemoteFrontend | None = None
        self._ended = False
        self.terminal_changed()
        self._task = services.tasks.start(self._watch())
        self._task.add_done_callback(lambda _: self.end(NOT_ALLOWED))

    def terminal_changed(self) -> None:
        terminal = self.client.terminal
        self._screen.page = terminal.page or self._screen.page
        self._screen.resize(*terminal.size)
        self._differ, self._feed, self._is_stale = FrameDiffer(), PageFeed(self.client), True

    def end(self, farewell: str) -> None:
        if self._finish():
            self.client.close(farewell)

    def release(self, reason: str) -> None:
        self._finish()

    def input_arrived(self) -> None:
        pass

    def input_ended(self) -> None:
        self.end("")

    def output_drained(self) -> None:
        pass

    def _finish(self) -> bool:
        if self._ended:
            return False
        self._ended = True
        self._follow(None)
        self._task.cancel()
        self._on_end()
        return True

    async def _watch(self) -> None:
        host = self._services.host
        presence = host.service(Presence)
        give_up = 0.0 if self.client.opening == "new" else time.monotonic() + RETURN_SECONDS
        while True:
            await between_steps(host)
            player, found = host.players.get(self._key), presence.get(self._key)
            if not (found.allows_visitors if found else time.monotonic() < give_up):
                return
            if found and not player:
                self.client.hand_over(found.realm)
                return
            self._follow(frontend_of(player) if player else None)
            if watched := self._watched:
                give_up = time.monotonic() + RETURN_SECONDS
                await between_steps(_host_of(watched))  # That of a solo run is another.
                self._paint(watched)
            await asyncio.sleep(VISITOR_FRAME_SECONDS)

    def _follow(self, frontend: RemoteFrontend | None) -> None:
        if frontend is self._watched:
            return
        if self._watched:
            self._watched.visitors.remove(self._witness)
        self._watched, self._is_stale = frontend, True
        if frontend:
            frontend.visitors.append(self._witness)
            self.client.open_screen(self._screen.display)
            self.client.show([Message(f"You are watching {frontend.player.name}, and see what they see.", "good")])

    def _witness(self, reports: Sequence[Report]) -> None:
        self._is_stale = True
        if not self._watched or self._watched.home.closed_to_visitors:
            return
        if public := [each for each in reports if each.key == self._watched.player.key and not each.deed.private]:
            self._screen.log.add(message for report in public if (message := sentence(report)))
            self._screen.animation.add_reports(public, self._screen.display)

    def _paint(self, watched: RemoteFrontend) -> None:
        now, player = time.monotonic(), watched.player
        is_due = self._is_stale or self._screen.animation.running
        if (
            not is_due
            or watched.home.closed_to_visitors
            or self.client.congested
            or now < self._budget.available_at
            or _host_of(watched).scheduler.suspended
        ):
            return
        if view := player.own_view:  # Not of one whom they watch in turn, who has allowed no visitor.
            began, self._is_stale = time.thread_time(), False
            if frame := self._differ.diff(self._screen.paint(view, now)):
                self.client.paint(frame)
            self._feed.update({name: self._screen.parts[name] for name in ("panel", "peril")})
            self._budget.spend(time.thread_time() - began, now)


def _host_of(frontend: RemoteFrontend) -> GameHost:
    return cast(GameHost, frontend.player.host)
