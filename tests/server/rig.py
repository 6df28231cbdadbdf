"""A real server on loopback, and clients that talk to it through real sockets."""

import asyncio
import re
import socket
import sqlite3
import subprocess
import threading
import time
import zlib
from concurrent.futures import Future
from contextlib import closing, contextmanager

import pyte

from mud.cli.processes.in_process import open_server
from mud.gateway.telnet import wire
from mud.server.accounts.accounts import _CHEAP_HASHER, Role
from mud.server.settings import Settings
from mud.server.tasks import between_steps
from mud.store.paths import server_save
from tests.support import ENVIRONMENT, MUD

PASSWORD = "open-sesame"
TIMEOUT = 30  # Seconds. It only bounds a test that is failing.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def eventually(check):
    deadline = time.monotonic() + TIMEOUT
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def damage(game, section, key, value):
    """Put any text in the place of a record."""
    with closing(sqlite3.connect(server_save(game.data))) as db, db:
        db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (section, key, value))


def hash_cheaply(server):
    """Give a server the load test's Argon2 settings and none of its other changes. A real hash takes 30 ms."""
    server.accounts._hasher = _CHEAP_HASHER


class ScriptedClient:
    """What the telnet and web clients share: reading a `socket` until something has come.

    A subclass gives `text`, which is all that has been said, and `screen`, and takes in bytes with `_receive`.
    """

    closed, _seen = False, 0

    def expect(self, pattern):
        """Read until the pattern comes. Return the text since the last match, through this one."""
        found = self.until(lambda: re.search(pattern, self.text[self._seen :]), pattern)
        self._seen += found.end()
        return found.string[: found.end()]

    def until(self, check, wanted=""):
        deadline = time.monotonic() + TIMEOUT
        while not (result := check()):
            assert not self.closed, f"closed before {wanted!r}: {self.text[-1500:]}"
            assert time.monotonic() < deadline, f"no {wanted!r} in:\n{self.text[-1500:]!r}\n{self.screen}"
            self.read()
        return result

    def read(self, seconds=0.05):
        """Take in what comes first, unless nothing does for so many seconds."""
        self.socket.settimeout(seconds)
        try:
            data = self.socket.recv(65536)
        except TimeoutError:
            return
        except ConnectionError:
            data = b""
        finally:
            self.socket.settimeout(TIMEOUT)
        self.closed = not data
        self._receive(data)


class Client(ScriptedClient):
    """A scripted client. With no `names` it is like nc. With them it negotiates, and agrees to what it `accepts`."""

    def __init__(self, port, names=(), accepts=(wire.ECHO, wire.SGA), size=(100, 35), receive_buffer=None):
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(TIMEOUT)
        self.socket.connect(("127.0.0.1", port))
        self.names, self.accepts, self.size = list(names), accepts, size
        self.raw, self.data, self.events = b"", b"", []
        self._parser, self._inflate = wire.TelnetParser(), None
        self._screen = pyte.Screen(*size)
        self._stream, self._drawn = pyte.ByteStream(self._screen), 0

    @property
    def text(self):
        return _COLOUR.sub("", self.data.decode(errors="ignore"))

    @property
    def screen(self):
        self._stream.feed(self.data[self._drawn :])
        self._drawn = len(self.data)
        return "\n".join(self._screen.display)

    def send(self, data):
        self.socket.sendall(data.encode() if isinstance(data, str) else data)

    def ask(self, line, pattern=r"> $"):
        self.send(line + "\r\n")
        return self.expect(pattern)

    def sees(self, pattern):
        return self.until(lambda: re.search(pattern, self.screen), pattern)

    def last_words(self):
        self.until(lambda: self.closed)
        return self.text[self._seen :]

    def resize(self, width, height):
        self._screen.resize(height, width)
        self.send(wire.subnegotiation(wire.NAWS, width.to_bytes(2) + height.to_bytes(2)))

    def subnegotiations(self, option):
        return [e.payload for e in self.events if isinstance(e, wire.Subnegotiation) and e.option == option]

    def _receive(self, data):
        self.raw += data
        if self._inflate:
            data = self._inflate.decompress(data)
        elif (start := wire.subnegotiation(wire.MCCP2, b"")) in data:
            self._inflate = zlib.decompressobj()
            plain, _, packed = data.partition(start)
            data = plain + self._inflate.decompress(packed)
        for event in self._parser.feed(data):
            self.events.append(event)
            if isinstance(event, wire.Data):
                self.data += event.data
            elif self.names:
                try:
                    self._answer(event)
                except ConnectionError:
                    self.names = []

    def _answer(self, event):
        match event:
            case wire.Negotiation(wire.DO, option):
                self.send(wire.command(wire.WILL if option in (wire.TTYPE, wire.NAWS) else wire.WONT, option))
                if option == wire.NAWS:
                    self.resize(*self.size)
            case wire.Negotiation(wire.WILL, option):
                self.send(wire.command(wire.DO if option in self.accepts else wire.DONT, option))
            case wire.Negotiation(wire.WONT, option):
                self.send(wire.command(wire.DONT, option))
            case wire.Subnegotiation(wire.TTYPE, _):
                name = self.names.pop(0) if len(self.names) > 1 else self.names[0]
                self.send(wire.subnegotiation(wire.TTYPE, b"\0" + name.encode()))


class ServerThread:
    """A server on a thread of this process, so that a test can look inside it."""

    def __init__(self, data, load_test=False, **settings):
        self.data, self.clients = data, []
        settings = Settings.model_validate({"port": 0, "seed": 1, "backups": {"keep": 0}} | settings)
        started = Future()

        async def run():
            try:
                async with open_server(settings, data, load_test) as (server, gateway):
                    hash_cheaply(server)
                    started.set_result((server, gateway, asyncio.get_running_loop()))
                    await server.run()
            except Exception as error:
                started.set_exception(error)

        self._thread = threading.Thread(target=asyncio.run, args=[run()])
        self._thread.start()
        self.server, self.gateway, self._loop = started.result(TIMEOUT)
        self.router = self.gateway.router
        self.port = self.router.ports["telnet"]

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(TIMEOUT)

    def call(self, action):
        async def call_between_steps():
            await between_steps(self.server.host)
            return action()

        return self.run(call_between_steps())

    def connect(self, **options):
        self.clients.append(client := Client(self.port, **options))
        client.expect("Name> ")
        return client

    def player(self, name, verb="create", role=None, **options):
        """Return a client in line mode, at its first prompt in the town."""
        client = self.connect(**options)
        client.ask(f"{verb} {name} {PASSWORD}", r"(?s)Exits:.*> ")
        if role:
            self.give_role(name, role)
            client.expect(f"Your role is now {role}")
        return client

    def realm_of(self, name):
        return self.server

    def give_role(self, name, role):
        """Give a role to a player who is on, without waiting for the server's periodic check to notice."""

        async def enforce(server):
            await server.moderation.refresh()
            await between_steps(server.host)
            server.staff.enforce()

        self.run(self.server.accounts.set_role(name, Role.named(role)))
        self.run(enforce(self.realm_of(name)))

    def terminal(self, name, verb="create", **options):
        """Return a client in full screen, in the town."""
        client = self.connect(names=["xterm-256color"], **options)
        client.send(f"{verb} {name} {PASSWORD}\r\n")
        client.sees("@")
        return client

    def cell(self, name):
        return self.call(lambda: self.server.host.players[name.lower()].view.cell)

    def stop(self):
        for client in self.clients:
            client.socket.close()
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self.server.lifecycle.stop, "stop")
        self._thread.join(TIMEOUT)


@contextmanager
def serving(data, *arguments):
    """Run `mud serve` in a process of its own. Yield the process, with its `port` set."""
    command = [*MUD, "serve", "--port", "0", "--data", str(data), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            process.port = int(re.fullmatch(r"listening on 127\.0\.0\.1:(\d+)\n", process.stdout.readline())[1])
            yield process
        finally:
            process.kill()
