"""The Textual app: the title screen, and one local game at a time, whose loop shares Textual's event loop."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.command import CommandPalette

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.host.local import LocalChoice, LocalGame, open_local
from mud.host.screen import ScreenFace
from mud.tui.base import Lamplit
from mud.tui.playing import Commands, Playing
from mud.tui.shelf import FileShelf
from mud.view.prose import Message

BREATH = 0.012  # Seconds between the steps of a long walk, so that it can be followed.


def _name(event: events.Key) -> str:
    """A printable key is its own character, however the terminal reports Shift."""
    if not event.is_printable or not event.character or "ctrl+" in event.key:
        return event.key
    return "alt+" * ("alt+" in event.key) + event.character


class Gloamdeep(Lamplit):
    COMMANDS: ClassVar[set[Any]] = {Commands}

    def __init__(self, registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice, **options: Any) -> None:
        super().__init__(**options)
        self.registry, self.catalog, self.data, self.defaults = registry, catalog, data, choice
        self.shelf = FileShelf(data)
        self.game: LocalGame | None = None
        self.playing: Playing | None = None
        self.last_save: Path | None = None
        self._open = AsyncExitStack()
        self._running_game: asyncio.Task[None] | None = None

    async def open(self, choice: LocalChoice) -> None:
        """Opens a save and seats its hero. It needs no terminal, so a refusal can come before one is taken over."""
        game = await self._open.enter_async_context(open_local(self.registry, self.catalog, self.data, choice))
        face = ScreenFace(self._changed, self._left, self.shows, self.shelf, frames_menus=False)
        if view := game.view():
            face.tell([Message(f"Welcome back, {view.name}. You are in {view.place.name}.")])
        face.player = game.seat(face)
        face.player.ring = self.bell
        game.loop.breath = BREATH
        self.game, self.playing, self.last_save = game, Playing(face), game.store.path

    async def put_away(self) -> None:
        """Saves and closes the game, if one is open. Whatever stopped its loop is raised here."""
        game, running = self.game, self._running_game
        self.game = self.playing = self._running_game = None
        async with self._open:
            if game and running:
                game.loop.stop()
                await running

    async def on_mount(self) -> None:
        await (self._show_game() if self.game else self._show_title())

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the face, so none is lost or reordered while a window opens or closes."""
        face = self.playing.face if self.playing else None
        if face and isinstance(event, events.Resize):
            face.resize(*event.size)
        ours = face and isinstance(event, events.Key | events.Paste) and not CommandPalette.is_open(self)  # type: ignore[arg-type]
        if face and ours and isinstance(event, events.Paste):
            face.paste(event.text)
        elif face and ours and isinstance(event, events.Key) and event.key not in ("ctrl+p", "ctrl+q"):
            face.key(_name(event))
        else:
            await super().on_event(event)

    async def _show_title(self) -> None:
        from mud.tui.title import Title  # Its widgets take a while to import, and `--name` does without.

        self.use_command_palette = False
        await self.push_screen(Title(self.catalog, self.data, self.defaults, self.shows, self._start))

    async def _start(self, choice: LocalChoice) -> None:
        if not self.game:
            await self.open(choice)
            self.call_later(self._show_game)

    async def _show_game(self) -> None:
        await self._clear()
        self.use_command_palette = True
        if self.game and self.playing:
            # Started here, the loop inherits the app's context, which painting needs.
            self._running_game = asyncio.create_task(self.game.loop.run())
            self._running_game.add_done_callback(self._stopped)
            await self.push_screen(self.playing)

    async def _back_to_title(self) -> None:
        await self.put_away()
        await self._clear()
        await self._show_title()

    async def _clear(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    def _changed(self) -> None:
        if self.playing:
            self.playing.changed()

    def _left(self, farewell: str) -> None:
        view = self.game.view() if self.game else None
        if view and view.over:
            self.call_later(self._back_to_title)
        else:
            self.exit(message=farewell)

    def _stopped(self, running: asyncio.Task[None]) -> None:
        if self.game:
            self.exit()


def play(registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice) -> Path | None:
    """With no name, it starts at the title screen. Returns the last save that was played."""

    async def run() -> Path | None:
        app = Gloamdeep(registry, catalog, data, choice)
        try:
            if choice.name:
                await app.open(choice)
            await app.run_in_terminal()
        finally:
            await app.put_away()
        return app.last_save

    return asyncio.run(run())
