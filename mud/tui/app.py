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
from mud.tui.key_events import key_name
from mud.view.screen.drawing.banner import Banner

if TYPE_CHECKING:
    from mud.content.catalog import Catalog
    from mud.core.registry import Registry
    from mud.host.local import LocalGame
    from mud.tui.game_screens import PlayScreen
    from mud.tui.preference_files import PreferenceFiles

LoadWorld = Callable[[], tuple["Registry", "Catalog"]]

STEP_DELAY = 0.012  # Seconds between the steps of a long walk, so that it can be followed.
TEXTUAL_KEYS = ("ctrl+p", "ctrl+q")  # They open the command palette, and quit.


class LoadedWorld(NamedTuple):
    """All that is loaded in the background while the title is shown."""

    registry: "Registry"
    catalog: "Catalog"
    preferences: "PreferenceFiles"


class GloamdeepApp(BaseApp):
    """The app of `mud play`. It goes from the title to a game, and back to the title when the run is over."""

    COMMANDS: ClassVar[set[Any]] = set()  # No entries of Textual's own in the command palette.

    def __init__(
        self, load_world: LoadWorld, data: Path, choice: LocalChoice, banner: Banner | None = None, **options: Any
    ) -> None:
        """`banner` is shown until the world has loaded."""
        super().__init__(**options)
        self._banner = banner or Banner()
        self.data, self.defaults, self._load_world = data, choice, load_world
        self._loading: asyncio.Task[LoadedWorld] | None = None
        self.load_error: MudError | None = None  # Why the world could not be loaded.
        self.game: LocalGame | None = None
        self.play_screen: PlayScreen | None = None
        self.last_save: Path | None = None
        self._game_resources = AsyncExitStack()
        self._running_game: asyncio.Task[None] | None = None

    async def open_game(self, choice: LocalChoice) -> None:
        """Open a save and join its hero. It needs no terminal, so an error can be printed before the app starts."""
        registry, catalog, preferences = await self._world()
        from mud.host.frontends.screen import ScreenFrontend
        from mud.host.local import open_local
        from mud.tui.game_screens import PlayScreen
        from mud.view.messages import Message

        game = await self._game_resources.enter_async_context(open_local(registry, catalog, self.data, choice))
        frontend = ScreenFrontend(
            self._on_frame_changed, self._on_player_left, self.terminal_display, preferences, frames_menus=False
        )
        if view := game.view():
            frontend.tell([Message(f"Welcome back, {view.name}. You are in {view.place.name}.")])
        frontend.player = game.add_player(frontend)
        frontend.player.ring_bell = self.bell
        game.loop.step_delay = STEP_DELAY
        self.game, self.play_screen, self.last_save = game, PlayScreen(frontend), game.store.path

    async def close_game(self) -> None:
        """Save and close the game, if one is open. Any exception that stopped its loop is raised here."""
        game, running = self.game, self._running_game
        self.game = self.play_screen = self._running_game = None
        async with self._game_resources:
            if game and running:
                game.loop.stop()
                await running

    async def on_mount(self) -> None:
        await (self._show_game() if self.game else self._show_title())

    async def on_event(self, event: events.Event) -> None:
        """Send keys straight to the game's front end, so none is lost or reordered while a window opens or closes."""
        frontend = self.play_screen.frontend if self.play_screen else None
        if frontend and isinstance(event, events.Resize):
            frontend.resize(*event.size)
        if not frontend or not isinstance(event, events.Key | events.Paste) or isinstance(self.screen, CommandPalette):
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            frontend.paste(event.text)
        elif key := key_name(event):
            is_bound = frontend.screen.keymap.action_for(key) is not None  # Then the player's own choice wins.
            if key in TEXTUAL_KEYS and not is_bound:
                await super().on_event(event)
            elif key != "ctrl+z" or is_bound or not self.suspend_to_shell():
                frontend.key(key)

    async def _show_title(self) -> None:
        from mud.tui.title import TitleScreen  # Its widgets take a while to import, and `--name` does without.

        self.use_command_palette = False
        await self.push_screen(
            TitleScreen(self.data, self.terminal_display, self._banner, self.defaults.seed, self._on_title_choice)
        )
        self.call_after_refresh(self.run_worker, self._load_or_exit)

    def _world(self) -> asyncio.Task[LoadedWorld]:
        """Return the task that loads the world in a thread, starting it the first time."""

        def load() -> LoadedWorld:
            registry, catalog = self._load_world()  # First, since it imports the rules with the collector paused.
            from mud.tui.preference_files import PreferenceFiles

            return LoadedWorld(registry, catalog, PreferenceFiles(self.data))

        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(load))
        return self._loading

    async def _load_or_exit(self) -> None:
        try:
            catalog = (await self._world()).catalog
        except MudError as error:
            self.load_error = error
            self.exit()
            return
        from mud.rules.campaign import campaign
        from mud.tui.title import TitleScreen

        game = campaign(catalog)
        self._banner = Banner(game.title, game.motto, game.logo, game.lanterns)
        for screen in self.screen_stack:
            if isinstance(screen, TitleScreen):
                screen.show_banner(self._banner)

    async def _on_title_choice(self, picked: str | LocalHero) -> None:
        catalog = (await self._world()).catalog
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
        await self._pop_all_screens()
        self.use_command_palette = True
        if self.game and self.play_screen:
            # Started here, the loop inherits the app's context, which painting needs.
            self._running_game = asyncio.create_task(self.game.loop.run())
            self._running_game.add_done_callback(self._on_loop_stopped)
            await self.push_screen(self.play_screen)

    async def _back_to_title(self) -> None:
        await self.close_game()
        await self._pop_all_screens()
        await self._show_title()

    async def _pop_all_screens(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    def _on_frame_changed(self) -> None:
        if self.play_screen:
            self.play_screen.request_frame()

    def _on_player_left(self, farewell: str) -> None:
        view = self.game.view() if self.game else None
        if view and view.over:
            self.call_later(self._back_to_title)
        else:
            self.exit(message=farewell)

    def _on_loop_stopped(self, running: asyncio.Task[None]) -> None:
        if self.game:
            self.exit()


def play(load_world: LoadWorld, data: Path, choice: LocalChoice, banner: Banner | None = None) -> Path | None:
    """Run the app, from the title screen unless a hero is named. Return the last save that was played."""

    async def run() -> Path | None:
        app = GloamdeepApp(load_world, data, choice, banner)
        try:
            if choice.name:
                await app.open_game(choice)
            await app.run_in_terminal()
        finally:
            await app.close_game()
        if app.load_error:
            raise app.load_error
        return app.last_save

    return asyncio.run(run())
