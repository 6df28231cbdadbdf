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

from mud.cli.class_prompt import ask_class
from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.text import MAX_LINE
from mud.host.frontends.line import LineFrontend
from mud.host.local import LocalGame, open_local
from mud.host.local_choice import LocalChoice
from mud.rules.campaign import campaign, game_words
from mud.rules.kinds import Kind
from mud.sim.directives import class_named
from mud.store.paths import hero_save, living_heroes
from mud.view.messages import Message

DEFAULT_NAME = "Wanderer"  # There is no title screen to ask on, since a script's first line must be a command.
MORE_HELP = "Type help for the rest, or reader on if you use a screen reader."
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def play(registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice) -> Path | None:
    """Play until the player quits or the input ends. Return the save's path, or None if no hero was begun."""
    name, first_command = choice.name or DEFAULT_NAME, ""
    asks_class = sys.stdin.isatty() and not choice.name and not choice.kind and not _is_alive(data, name)
    premise = campaign(catalog).premise or f"Welcome to {campaign(catalog).title}."
    if asks_class:
        say(premise)
        answer = ask_class(catalog)
        if answer is None:
            return None
        choice, first_command = replace(choice, kind=answer.kind.id), answer.first_command

    async def session() -> Path:
        async with open_local(registry, catalog, data, replace(choice, name=name)) as game:
            if not game.host.sim.roster.begun:
                if not asks_class:
                    say(premise)
                say(_introduction(catalog, name, choice.kind))
                say(f"{game_words(catalog).first_steps} {MORE_HELP}".lstrip())
            await _Console(game).run(first_command)
            return game.store.path

    return asyncio.run(session())


def say(text: str, end: str = "\n") -> bool:
    """Print, and return whether anyone is still there to read it. Once nobody is, all output is thrown away."""
    try:
        print(text, end=end, flush=True)
    except OSError:  # The terminal has been closed, or the pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def _is_alive(data: Path, name: str) -> bool:
    return any(hero.path == hero_save(data, name) for hero in living_heroes(data))


def _introduction(catalog: Catalog, name: str, chosen_class: str) -> str:
    """Say who the new hero is and, if its class was not chosen, how to choose one."""
    kind = class_named(catalog, chosen_class)
    text = f"You are {name} the {kind.name}. {kind.description}".strip()
    others = [each.id for each in catalog.section(Kind, "class") if each.id != kind.id]
    if others and not chosen_class:
        text += f"\nFor another class, start with a new --name, and --class {' or '.join(others)}."
    return text


class _Console:
    """The link between a local game's line front end and this process's standard input and output."""

    def __init__(self, game: LocalGame) -> None:
        self._game = game
        self._interactive = sys.stdin.isatty()
        self._encoding = sys.stdin.encoding if self._interactive else "utf-8"
        self._frontend = LineFrontend(self._write, self._prompt, self._close)
        self._frontend.player = game.add_player(self._frontend)
        self._frontend.player.ring_bell = lambda: self._print("\a", end="")
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._stepped = asyncio.Event()
        self._farewell = "Saved."
        game.host.after_step.append(lambda step: self._stepped.set())

    async def run(self, first_command: str) -> None:
        events = asyncio.get_running_loop()
        with contextlib.suppress(NotImplementedError):  # On Windows, Ctrl-C just ends the process, which loses nothing.
            for number in STOP_SIGNALS:
                events.add_signal_handler(number, self._game.loop.stop)
        threading.Thread(target=self._read, args=(events,), daemon=True).start()
        tasks = [asyncio.create_task(self._game.loop.run()), typing := asyncio.create_task(self._type(first_command))]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        self._game.loop.stop()
        typing.cancel()
        for task in tasks:
            with contextlib.suppress(asyncio.CancelledError):
                await task
        if sys.platform != "win32":  # The save has yet to be closed, and a second hang-up must not cut that short.
            events.remove_signal_handler(signal.SIGHUP)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        self._write([Message(self._farewell)])

    async def _type(self, first_command: str) -> None:
        """Pass lines to the game. A script's wait for one another; a person's do not, so that `stop` interrupts."""
        await self._until_idle()
        if first_command:
            self._frontend.type(first_command)
        while self._frontend.player.key in self._game.host.players:
            self._wanted.release()
            if (line := await self._lines.get()) is None:
                break
            if not self._interactive:
                self._print("")
            self._take(line)
            if not self._interactive:
                await self._until_idle()

    def _take(self, line: str) -> None:
        """Pass a line to the game, unless it holds bytes that are not text, which reading left as surrogates."""
        try:
            line.encode()
        except UnicodeEncodeError:
            remedy = "Set your terminal and locale to agree" if self._interactive else "Save the script as UTF-8"
            self._frontend.prompt_again()
            self._frontend.tell([Message(f"That line is not valid {self._encoding}, so it was ignored. {remedy}.")])
            self._game.host.update_player(self._frontend.player)
        else:
            self._frontend.type(line)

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
        encoding = self._encoding if self._interactive else "utf-8-sig"
        source = io.TextIOWrapper(os.fdopen(os.dup(0), "rb"), encoding=encoding, errors="surrogateescape")
        while self._wanted.acquire():
            line = _read_line(source)
            with contextlib.suppress(RuntimeError):  # The game has ended meanwhile.
                events.call_soon_threadsafe(self._lines.put_nowait, line.removesuffix("\n") if line else None)

    def _write(self, messages: Sequence[Message]) -> None:
        if self._frontend.at_prompt:
            self._print("")
        self._print("\n".join(message.text for message in messages))

    def _prompt(self, text: str) -> None:
        self._print(text, end="")

    def _print(self, text: str, end: str = "\n") -> None:
        if not say(text, end):
            self._game.loop.stop()

    def _close(self, farewell: str) -> None:
        self._farewell = farewell
        self._game.host.remove_player(self._frontend.player, leaves=False)
        self._game.loop.stop()


def _read_line(source: io.TextIOWrapper) -> str:
    """Read a line, keeping only enough of a long one to show that it is too long. Return nothing at the end."""
    try:
        line = rest = source.readline(MAX_LINE + 2)
        while rest and not rest.endswith("\n"):
            rest = source.readline(MAX_LINE)
    except OSError:  # The terminal has been closed.
        return ""
    return line
