"""Kills the world under players of every kind. None may be disconnected, or be shown what the save does not hold."""

import json
import os
import re
import signal
import socket
import ssl
import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import groupby, pairwise

import pytest

from mud.cli.benches.rigs.driver import TERMINAL_OPENING
from mud.cli.benches.rigs.processes import children, has_proc
from mud.core.rng import Rng
from mud.gateway.telnet import wire
from mud.grid.geometry import DIRECTIONS
from mud.rules.space import cell_of
from mud.sim.features import load_world
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import Replay
from mud.store.paths import server_save
from mud.store.recorder import recorded_lines
from tests.server.rig import PASSWORD, eventually, serving
from tests.server.test_clients import certify
from tests.server.web_client import WebClient
from tests.support import program

pytestmark = pytest.mark.skipif(not has_proc(), reason="it finds the realm's process in /proc")
PLACE = re.compile(r"You are at (\d+),(\d+) in |Room\.Info (\{.*?\}\})")
STEP_SECONDS = 0.45


class Walker(threading.Thread):
    """A player who wanders about the town, and notes each place at which it is shown."""

    def __init__(self, name, receive, step):
        super().__init__(daemon=True)
        self.key, self.places, self.is_connected, self.wanders = name.lower(), [], True, True
        self._receive, self._step = receive, step
        self.start()

    def stop(self):
        self.wanders = False
        self.join()

    def run(self):
        rng, unread, due = Rng.of(self.key), "", 0
        while self.wanders:
            if self.places and time.monotonic() > due:
                due = time.monotonic() + STEP_SECONDS
                self._step(rng)
            with suppress(TimeoutError):
                if (text := self._receive()) is None:
                    self.is_connected = False
                    return
                unread += text
            while found := PLACE.search(unread):
                room = json.loads(found[3]) if found[3] else {"x": int(found[1]), "y": int(found[2])}
                self.places.append((room["x"], room["y"]))
                unread = unread[found.end() :]
            unread = unread[-2000:]


def on_socket(name, link, *, full_screen=False):
    """Return a walker who asks `where` after each step or, in full screen, reads its place from GMCP."""

    def receive():
        return link.recv(65536).decode("latin-1") or None

    def step(rng):
        # Escape closes the talk that a step into one of the townsfolk opens.
        keys = rng.choice("hjklyubn\x1b\x1b\x1b") if full_screen else f"{rng.choice(list(DIRECTIONS))}\nwhere\n"
        link.sendall(keys.encode())

    agreed = b"".join(wire.command(wire.DO, option) for option in (wire.GMCP, wire.SGA, wire.ECHO))
    link.sendall((TERMINAL_OPENING if full_screen else b"") + f"create {name} {PASSWORD}\n".encode())
    link.settimeout(60)
    heard = b""
    while (wire.command(wire.WILL, wire.ECHO) if full_screen else b"Exits:") not in heard:
        data = link.recv(65536)
        assert data
        heard += data
    link.sendall(agreed if full_screen else b"where\n")
    link.settimeout(0.1)
    return Walker(name, receive, step)


def in_browser(name, client):
    def receive():
        client.read(0.1)
        text, client.text, client.messages = client.text, "", []
        return None if client.closed else text

    def step(rng):
        client.line(rng.choice(list(DIRECTIONS)))
        client.line("where")

    client.register(name).connect().line("where")
    return Walker(name, receive, step)


def join(kind, name, ports, certificate, stack):
    if kind == "browser":
        stack.callback((client := WebClient(ports["web"])).close)
        return in_browser(name, client)
    if kind == "SSH":
        link, theirs = map(stack.enter_context, socket.socketpair())
        options = [f"-oUserKnownHostsFile={os.devnull}", "-oStrictHostKeyChecking=no", "-oIdentityAgent=none"]
        command = [program("ssh"), "-qTF", os.devnull, *options, "-p", str(ports["SSH"]), "new@127.0.0.1"]
        stack.callback(stack.enter_context(subprocess.Popen(command, stdin=theirs, stdout=theirs)).kill)
        theirs.close()
        return on_socket(name, link)
    link = socket.create_connection(("127.0.0.1", ports.get(kind, ports["telnet"])))
    if kind == "TLS":
        link = ssl.create_default_context(cafile=certificate).wrap_socket(link, server_hostname="localhost")
    return on_socket(name, stack.enter_context(link), full_screen=kind == "full screen")


def saved_trails(save):
    """Return each cell in which the save's recording has had each hero, in order."""
    trails = {}

    def watch(sim, step):
        for key in sim.roster.present:
            if here := sim.find_hero(key):
                trails.setdefault(key, []).append(cell_of(*here))

    replay = Replay(*load_world(), watch)
    for line in parse_lines(recorded_lines(save)):
        replay.feed(line)
    assert replay.result().problem is None
    return trails


def changes(places):
    return [place for place, _ in groupby(places)]


def kill_the_world(tmp_path, kills, players):
    files, config, data = certify(tmp_path / "cert.pem", "localhost"), tmp_path / "server.toml", tmp_path / "data"
    config.write_text(
        "record_mb = 250\n[ssh]\nport = 0\n[web]\nport = 0\nhttps = false\n"
        f'[tls]\nport = 0\ncertificate = "cert.pem"\nkey = "{files["key"]}"'
    )
    rng, kinds = Rng.of("kills"), ["lines", "full screen", "TLS", "SSH", "browser"]
    with serving(data, "--load-test", "--seed", 1, "--config", config) as server, ExitStack() as stack:
        ports = {name: int(port) for name, port in (re.split(" on .*:", server.stdout.readline()) for _ in range(3))}
        ports["telnet"] = server.port
        walkers = [join(kinds[n % 5], f"Bot{n}", ports, files["certificate"], stack) for n in range(players)]
        for walker in walkers:
            stack.callback(walker.stop)
        for kill in range(kills + 1):
            seen = [len(walker.places) for walker in walkers]
            if kill:
                os.kill(children(server.pid)[0], signal.SIGKILL)
                eventually(lambda kill=kill: (data / "server.log").read_text().count("Realm 1 started") > kill)
                seen = [len(walker.places) for walker in walkers]
            for walker, count in zip(walkers, seen, strict=True):
                eventually(lambda walker=walker, count=count: len(walker.places) > count or not walker.is_connected)
                assert walker.is_connected, f"{walker.key} was disconnected by kill {kill}"
            time.sleep(0.5 + rng.below(1500) / 1000)
    trails, checked = saved_trails(server_save(data)), Counter()
    for walker in walkers:
        shown, saved = changes(walker.places), iter(trail := changes(trails[walker.key]))
        assert all(place in saved for place in shown), f"{walker.key} saw a step that was lost"
        jumps = [max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in pairwise(trail)]
        checked.update(shown=len(shown), saved=len(trail), moved_aside=sum(jump > 1 for jump in jumps))
        assert max(jumps, default=0) <= 3, f"{walker.key} resumed far from where it was"
    return checked


@pytest.mark.slow
def test_a_player_of_each_kind_stays_through_a_kill(tmp_path):
    assert kill_the_world(tmp_path, kills=1, players=5)["shown"] > 5


@pytest.mark.soak
def test_fifty_players_stay_through_a_hundred_kills(tmp_path):
    print(checked := kill_the_world(tmp_path, kills=100, players=50))
    assert checked["shown"] > 5000
