"""Plays a local game in line mode, on standard input and output."""

import asyncio
import contextlib
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.text import MAX_LINE
from mud.host.frontends.line import LineFrontend
from mud.host.local import LocalGame, open_local
from mud.host.local_choice import LocalChoice
from mud.view.messages import Message

DEFAULT_NAME = "Wanderer"  # There is no title screen to ask on, since a script's first line must be a command.


def play(registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice) -> Path | None:
    """Play until the player quits or the input ends, and return the save's path."""

    async def session() -> Path:
        async with open_local(registry, catalog, data, replace(choice, name=choice.name or DEFAULT_NAME)) as game:
            await _Console(game).run()
            return game.store.path

    return asyncio.run(session())


class _Console:
    """The link between a local game's line front end and this process's standard input and output."""

    def __init__(self, game: LocalGame) -> None:
        self._game = game
        self._interactive = sys.stdin.isatty()
        self._frontend = LineFrontend(self._write, self._prompt, self._close)
        self._frontend.player = game.add_player(self._frontend)
        self._frontend.player.ring_bell = lambda: print(end="\a", flush=True)
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._stepped = asyncio.Event()
        self._farewell = "Saved."
        game.host.after_step.append(lambda step: self._stepped.set())

    async def run(self) -> None:
        events = asyncio.get_running_loop()
        with contextlib.suppress(NotImplementedError):  # On Windows, Ctrl-C just ends the process, which loses nothing.
            for number in (signal.SIGINT, signal.SIGTERM):
                events.add_signal_handler(number, self._game.loop.stop)
        threading.Thread(target=self._read, args=(events,), daemon=True).start()
        tasks = [asyncio.create_task(self._game.loop.run()), typing := asyncio.create_task(self._type())]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        self._game.loop.stop()
        typing.cancel()
        for task in tasks:
            with contextlib.suppress(asyncio.CancelledError):
                await task
        self._write([Message(self._farewell)])

    async def _type(self) -> None:
        """Pass lines to the game. A script's wait for one another; a person's do not, so that `stop` interrupts."""
        await self._until_idle()
        while self._frontend.player.key in self._game.host.players:
            self._wanted.release()
            if (line := await self._lines.get()) is None:
                break
            if not self._interactive:
                print()
            self._frontend.type(line)
            if not self._interactive:
                await self._until_idle()

    async def _until_idle(self) -> None:
        while True:
            settled = asyncio.Event()
            self._game.host.when_committed(settled.set)
            await settled.wait()
            if self._frontend.player.idle or self._frontend.player.key not in self._game.host.players:
                return
            self._stepped.clear()
            await self._stepped.wait()

    def _read(self, events: asyncio.AbstractEventLoop) -> None:
        """Read one line each time that one is wanted. This runs on its own thread, since reading blocks."""
        # Its own file object: Python can't exit while a thread is blocked holding the lock of sys.stdin.
        source = io.TextIOWrapper(os.fdopen(os.dup(0), "rb"), encoding="utf-8-sig", errors="replace")
        while self._wanted.acquire():
            line = rest = source.readline(MAX_LINE + 2)
            while rest and not rest.endswith("\n"):
                rest = source.readline(MAX_LINE)
            with contextlib.suppress(RuntimeError):  # The game has ended meanwhile.
                events.call_soon_threadsafe(self._lines.put_nowait, line.removesuffix("\n") if line else None)

    def _write(self, messages: Sequence[Message]) -> None:
        if self._frontend.at_prompt:
            print()
        print("\n".join(message.text for message in messages), flush=True)

    def _prompt(self, text: str) -> None:
        print(text, end="", flush=True)

    def _close(self, farewell: str) -> None:
        self._farewell = farewell
        self._game.host.remove_player(self._frontend.player, leaves=False)
        self._game.loop.stop()
