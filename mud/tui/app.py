"""The Textual app: the title screen, and one local game at a time, whose loop shares Textual's event loop.

The rules and the world take longer to load than all the rest. So this module imports them late, and they load in a
thread while the title is read.
"""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from textual import events
from textual.command import CommandPalette

from mud.core.errors import MudError
from mud.host.choice import LocalChoice, daily_seed
from mud.store.places import LocalHero
from mud.tui.base import Lamplit

if TYPE_CHECKING:
    from mud.content.catalog import Catalog
    from mud.core.registry import Registry
    from mud.host.local import LocalGame
    from mud.tui.playing import Playing
    from mud.tui.shelf import FileShelf

LoadWorld = Callable[[], tuple["Registry", "Catalog"]]

BREATH = 0.012  # Seconds between the steps of a long walk, so that it can be followed.


def _name(event: events.Key) -> str:
    """A printable key is its own character, however the terminal reports Shift."""
    if not event.is_printable or not event.character or "ctrl+" in event.key:
        return event.key
    return "alt+" * ("alt+" in event.key) + event.character


class Loaded(NamedTuple):
    registry: "Registry"
    catalog: "Catalog"
    shelf: "FileShelf"


class Gloamdeep(Lamplit):
    COMMANDS: ClassVar[set[Any]] = set()  # The game's screens bring their own.

    def __init__(self, load_world: LoadWorld, data: Path, choice: LocalChoice, **options: Any) -> None:
        super().__init__(**options)
        self.data, self.defaults, self._load_world = data, choice, load_world
        self._loading: asyncio.Task[Loaded] | None = None
        self.refusal: MudError | None = None  # Why the world could not be loaded.
        self.game: LocalGame | None = None
        self.playing: Playing | None = None
        self.last_save: Path | None = None
        self._open = AsyncExitStack()
        self._running_game: asyncio.Task[None] | None = None

    async def open(self, choice: LocalChoice) -> None:
        """Opens a save and seats its hero. It needs no terminal, so a refusal can come before one is taken over."""
        registry, catalog, shelf = await self._loaded()
        from mud.host.local import open_local
        from mud.host.screen import ScreenFace
        from mud.tui.playing import Playing
        from mud.view.prose import Message

        game = await self._open.enter_async_context(open_local(registry, catalog, self.data, choice))
        face = ScreenFace(self._changed, self._left, self.shows, shelf, frames_menus=False)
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
        await self.push_screen(Title(self.data, self.shows, self.defaults.seed, self._pick))
        self.call_after_refresh(self.run_worker, self._load_or_leave)

    def _loaded(self) -> asyncio.Task[Loaded]:
        def load() -> Loaded:
            from mud.tui.shelf import FileShelf

            return Loaded(*self._load_world(), FileShelf(self.data))

        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(load))
        return self._loading

    async def _load_or_leave(self) -> None:
        try:
            await self._loaded()
        except MudError as error:
            self.refusal = error
            self.exit()

    async def _pick(self, picked: str | LocalHero) -> None:
        catalog = (await self._loaded()).catalog
        from mud.tui.dialogs import NewHero, Scores

        if isinstance(picked, LocalHero):
            await self._start(LocalChoice(picked.name, realtime=self.defaults.realtime, wizard=self.defaults.wizard))
        elif picked == "scores":
            self.push_screen(Scores(self.data))
        elif picked == "daily":
            daily = replace(self.defaults, seed=daily_seed())
            self.push_screen(NewHero("Daily delve", catalog, self.data, daily, self._start))
        else:
            fresh = replace(self.defaults, seed=None) if self.defaults.seed == daily_seed() else self.defaults
            self.push_screen(NewHero("A new hero", catalog, self.data, fresh, self._start))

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


def play(load_world: LoadWorld, data: Path, choice: LocalChoice) -> Path | None:
    """With no name, it starts at the title screen. Returns the last save that was played."""

    async def run() -> Path | None:
        app = Gloamdeep(load_world, data, choice)
        try:
            if choice.name:
                await app.open(choice)
            await app.run_in_terminal()
        finally:
            await app.put_away()
        if app.refusal:
            raise app.refusal
        return app.last_save

    return asyncio.run(run())
