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
from mud.host.local_choice import LocalChoice, daily_seed
from mud.store.paths import LocalHero
from mud.tui.base_app import BaseApp

if TYPE_CHECKING:
    from mud.content.catalog import Catalog
    from mud.core.registry import Registry
    from mud.host.local import LocalGame
    from mud.tui.game_screens import PlayScreen
    from mud.tui.preference_files import PreferenceFiles

LoadWorld = Callable[[], tuple["Registry", "Catalog"]]

BREATH = 0.012  # Seconds between the steps of a long walk, so that it can be followed.


def _name(event: events.Key) -> str:
    """A printable key is its own character, however the terminal reports Shift."""
    if not event.is_printable or not event.character or "ctrl+" in event.key:
        return event.key
    return "alt+" * ("alt+" in event.key) + event.character


class LoadedWorld(NamedTuple):
    registry: "Registry"
    catalog: "Catalog"
    shelf: "PreferenceFiles"


class GloamdeepApp(BaseApp):
    COMMANDS: ClassVar[set[Any]] = set()  # The game's screens bring their own.

    def __init__(self, load_world: LoadWorld, data: Path, choice: LocalChoice, **options: Any) -> None:
        super().__init__(**options)
        self.data, self.defaults, self._load_world = data, choice, load_world
        self._loading: asyncio.Task[LoadedWorld] | None = None
        self.refusal: MudError | None = None  # Why the world could not be loaded.
        self.game: LocalGame | None = None
        self.play_screen: PlayScreen | None = None
        self.last_save: Path | None = None
        self._open = AsyncExitStack()
        self._running_game: asyncio.Task[None] | None = None

    async def open_game(self, choice: LocalChoice) -> None:
        """Opens a save and seats its hero. It needs no terminal, so a refusal can come before one is taken over."""
        registry, catalog, shelf = await self._loaded()
        from mud.host.frontends.screen import ScreenFrontend
        from mud.host.local import open_local
        from mud.tui.game_screens import PlayScreen
        from mud.view.messages import Message

        game = await self._open.enter_async_context(open_local(registry, catalog, self.data, choice))
        frontend = ScreenFrontend(self._changed, self._left, self.terminal_display, shelf, frames_menus=False)
        if view := game.view():
            frontend.tell([Message(f"Welcome back, {view.name}. You are in {view.place.name}.")])
        frontend.player = game.add_player(frontend)
        frontend.player.ring_bell = self.bell
        game.loop.step_delay = BREATH
        self.game, self.play_screen, self.last_save = game, PlayScreen(frontend), game.store.path

    async def close_game(self) -> None:
        """Saves and closes the game, if one is open. Whatever stopped its loop is raised here."""
        game, running = self.game, self._running_game
        self.game = self.play_screen = self._running_game = None
        async with self._open:
            if game and running:
                game.loop.stop()
                await running

    async def on_mount(self) -> None:
        await (self._show_game() if self.game else self._show_title())

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the face, so none is lost or reordered while a window opens or closes."""
        frontend = self.play_screen.frontend if self.play_screen else None
        if frontend and isinstance(event, events.Resize):
            frontend.resize(*event.size)
        ours = frontend and isinstance(event, events.Key | events.Paste) and not CommandPalette.is_open(self)  # type: ignore[arg-type]
        if frontend and ours and isinstance(event, events.Paste):
            frontend.paste(event.text)
        elif frontend and ours and isinstance(event, events.Key) and event.key not in ("ctrl+p", "ctrl+q"):
            frontend.key(_name(event))
        else:
            await super().on_event(event)

    async def _show_title(self) -> None:
        from mud.tui.title import TitleScreen  # Its widgets take a while to import, and `--name` does without.

        self.use_command_palette = False
        await self.push_screen(TitleScreen(self.data, self.terminal_display, self.defaults.seed, self._pick))
        self.call_after_refresh(self.run_worker, self._load_or_leave)

    def _loaded(self) -> asyncio.Task[LoadedWorld]:
        def load() -> LoadedWorld:
            from mud.tui.preference_files import PreferenceFiles

            return LoadedWorld(*self._load_world(), PreferenceFiles(self.data))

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
        from mud.tui.dialogs import NewHeroDialog, ScoresDialog

        if isinstance(picked, LocalHero):
            await self._start(LocalChoice(picked.name, realtime=self.defaults.realtime, wizard=self.defaults.wizard))
        elif picked == "scores":
            self.push_screen(ScoresDialog(self.data))
        elif picked == "daily":
            daily = replace(self.defaults, seed=daily_seed())
            self.push_screen(NewHeroDialog("Daily delve", catalog, self.data, daily, self._start))
        else:
            fresh = replace(self.defaults, seed=None) if self.defaults.seed == daily_seed() else self.defaults
            self.push_screen(NewHeroDialog("A new hero", catalog, self.data, fresh, self._start))

    async def _start(self, choice: LocalChoice) -> None:
        if not self.game:
            await self.open_game(choice)
            self.call_later(self._show_game)

    async def _show_game(self) -> None:
        await self._clear()
        self.use_command_palette = True
        if self.game and self.play_screen:
            # Started here, the loop inherits the app's context, which painting needs.
            self._running_game = asyncio.create_task(self.game.loop.run())
            self._running_game.add_done_callback(self._stopped)
            await self.push_screen(self.play_screen)

    async def _back_to_title(self) -> None:
        await self.close_game()
        await self._clear()
        await self._show_title()

    async def _clear(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    def _changed(self) -> None:
        if self.play_screen:
            self.play_screen.request_frame()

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
        app = GloamdeepApp(load_world, data, choice)
        try:
            if choice.name:
                await app.open_game(choice)
            await app.run_in_terminal()
        finally:
            await app.close_game()
        if app.refusal:
            raise app.refusal
        return app.last_save

    return asyncio.run(run())
