"""Three realms, two gateways and a nats-server as real processes, killed and cut off while heroes move among them."""

import os
import re
import select
import signal
import socket
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from random import Random

import pytest

from mud.cli.benches.rigs.processes import children, has_proc
from mud.sim.features import load_world
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import check_lines
from mud.store.recorder import recorded_lines
from tests.chaos.invariants import write_pack
from tests.server.cluster.census import Census
from tests.server.rig import PASSWORD, TIMEOUT, Client
from tests.server.test_restart import has_ended
from tests.support import ENVIRONMENT, MUD, mud, program

pytestmark = [pytest.mark.soak, pytest.mark.skipif(not has_proc(), reason="it finds processes in /proc")]

KILLS, CUT_SECONDS, PATIENCE_SECONDS = 105, 60, 240
NAMES = "Ada", "Bob", "Cyd", "Dan", "Eve", "Fay"
# Two more players stay in one realm, at one gateway. They must play on while any other machine is cut off.
SETTLERS = {"Gus": (1, 0, set()), "Hal": (3, 1, {"three", "gateway"})}  # The realm, the gateway, and what each needs.
VICTIMS = "realm 1", "realm 2", "realm 3", "gateway 1", "gateway 2", "broker", "parent of realm 3"
# The machines that are cut off after some of the kills. The last is the broker's being cut off from all of them.
CUTS = {20: ["two"], 45: ["one"], 70: ["gateway"], 95: ["one", "two", "three", "gateway"]}
SETTINGS = """
seed = 1
record_mb = 50
worlds = ["pack"]
comfortable_players = 2
backups = { keep = 0 }
limits = { connections_per_address = 1000, connections_per_address_per_minute = 100000 }
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Wire:
    """One machine's network: a relay to the broker. While it `is_cut`, nothing passes and nobody is told."""

    def __init__(self, broker_port):
        self._listener, self._broker_port = socket.create_server(("127.0.0.1", 0)), broker_port
        self.port, self.is_cut, self._is_closed = self._listener.getsockname()[1], False, False
        self._thread = threading.Thread(target=self._relay)
        self._thread.start()

    def close(self):
        self._is_closed = True
        self._thread.join()

    def _relay(self):
        other_end = {}
        while not self._is_closed:
            for end in select.select([] if self.is_cut else [self._listener, *other_end], [], [], 0.1)[0]:
                if end is self._listener:
                    near, far = end.accept()[0], socket.socket()
                    far.connect_ex(("127.0.0.1", self._broker_port))
                    other_end |= {near: far, far: near}
                elif end in other_end and not self._pass_on(end, other_end[end]):
                    other_end.pop(far := other_end.pop(end)).close()
                    far.close()
        for end in (self._listener, *other_end):
            end.close()

    def _pass_on(self, source, target):
        with suppress(OSError):
            target.sendall(data := source.recv(65536))
            return bool(data)
        return False


class Machines:
    """The server's processes. Each machine has its own folder and its own `Wire`."""

    def __init__(self, folder, stack):
        self.folder, self.processes, self.ports = folder, {}, [free_port(), free_port()]
        (folder / "server.toml").write_text(SETTINGS)
        broker_port = free_port()
        self._commands = {"broker": [program("nats-server"), "-a", "127.0.0.1", "-p", broker_port]}
        self.wires = {}
        for name, words in {
            "one": ["serve", "--port", self.ports[0]],
            "two": ["realm", 2],
            "three": ["realm", 3],
            "gateway": ["gateway", "--port", self.ports[1]],
        }.items():
            self.wires[name] = wire = Wire(broker_port)
            stack.callback(wire.close)
            options = ["--config", "server.toml", "--data", name, "--broker", f"nats://127.0.0.1:{wire.port}"]
            self._commands[name] = [*MUD, *words, *options]
        self._output = stack.enter_context((folder / "output.log").open("a"))
        stack.callback(self.stop)

    def start(self):
        output = self.folder / "output.log"
        self.wait_for(lambda: min(map(output.read_text().count, ("is running", "listening on"))) >= 2)

    def keep_running(self):
        """Start whatever is not running, as a service manager would."""
        for name, command in self._commands.items():
            if name not in self.processes or self.processes[name].poll() is not None:
                options = {"stdout": self._output, "stderr": self._output, "env": ENVIRONMENT, "cwd": self.folder}
                self.processes[name] = subprocess.Popen(list(map(str, command)), **options)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, "the server did not recover"
            self.keep_running()
            time.sleep(0.1)
        return result

    def kill(self, victim):
        parents = {"gateway 1": "one", "gateway 2": "gateway", "broker": "broker", "parent of realm 3": "three"}
        if victim in parents:
            self.wait_for(lambda: self.processes[parents[victim]].poll() is None)
            self.processes[parents[victim]].kill()
        else:
            machine = ("one", "two", "three")[int(victim[-1]) - 1]
            found = self.wait_for(lambda: self.processes[machine].poll() is None and self._realms_of(machine))
            os.kill(found[0], signal.SIGKILL)

    def _realms_of(self, machine):
        return [pid for pid in children(self.processes[machine].pid) if not has_ended(pid)]

    def stop(self):
        for process in reversed(self.processes.values()):
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(TIMEOUT)
            process.kill()
            process.wait()


class Wanderer:
    """A player who earns a coin, passes goods on and changes realms, again and again, and remembers what it saw."""

    def __init__(self, name, ports, *, moves=True):
        self.name, self.moves, self._ports, self._random = name, moves, ports, Random(name)
        self.seen_gold = self.most_gold = 0
        self.counts, self.realm, self.client, self.is_stopping = Counter(), 0, None, False

    def play(self):
        while not self.is_stopping:
            try:
                self.client = self.client or self._connect()
                self._round()
            except (OSError, TimeoutError):
                self.counts["reconnections"] += bool(self.client)
                self.hang_up()
                time.sleep(0.3)
        self.hang_up()

    def hang_up(self):
        if self.client:
            self.client.socket.close()
        self.client = None

    def _connect(self):
        self.client = Client(self._random.choice(self._ports))
        self._ask(f"connect {self.name} {PASSWORD}", "Exits:", patient=True)
        return self.client

    def _round(self):
        if found := self._ask("inventory", r"places filled\. (\d+) gold"):
            assert self.seen_gold <= int(found[1]) <= self.most_gold, f"{self.name} had {self.seen_gold}: {found[0]}"
            self.seen_gold, self.most_gold = int(found[1]), max(self.most_gold, int(found[1]) + 1)
            if self._ask(f"set gold {self.seen_gold + 1}", f"Your gold is now {self.seen_gold + 1}"):
                self.seen_gold += 1
            self._ask(self._random.choice(("get", "get", "drop 1 tally stick")), "spark > ")
            self.counts["rounds"] += 1
            if self.moves:
                self._move(self._random.choice([each for each in (1, 2, 3) if each != self.realm]))
            time.sleep(self._random.random() / 2)

    def _move(self, realm):
        outcomes = rf"(?s)(You are in realm {realm}\.).*spark > |already|reached|is away\."
        if found := self._ask(f"realm {realm}", outcomes):
            self.counts["moves"] += bool(found[1])
            self.realm = realm if found[1] or found[0] == "already" else self.realm

    def _ask(self, line, pattern, patient=False):
        """Return the match. If the player is told to wait, wait to be brought back, and return None."""
        client, deadline = self.client, time.monotonic() + PATIENCE_SECONDS
        client.data, client.raw, client.events = b"", b"", []
        client.send(line + "\r\n")
        while not self.is_stopping:
            assert time.monotonic() < deadline, f"{self.name} was left waiting after {line!r}: {client.text[-600:]}"
            client.read(0.5)
            if found := re.search(pattern, client.text):
                return found
            if client.closed or (patient and "start again from your name" in client.text):
                raise ConnectionError
            if not patient and re.search(r"(?s)(Stay connected|not sent|world is back).*spark > ", client.text):
                self.counts["resumptions"] += 1
                break
            if patient and "try again" in client.text:
                raise ConnectionError
        return None


def test_no_kill_or_cut_loses_or_copies_a_hero_or_anything_that_its_player_saw(tmp_path):
    pack, random, kills = write_pack(tmp_path / "pack"), Random(1), Counter()
    with ExitStack() as stack:
        machines = Machines(tmp_path, stack)
        machines.start()
        players = [Wanderer(name, machines.ports) for name in NAMES]
        settlers = [Wanderer(name, [machines.ports[each[1]]], moves=False) for name, each in SETTLERS.items()]
        players += settlers
        for player in players:
            client = Client(machines.ports[0])
            client.ask(f"create {player.name} {PASSWORD}", "Exits:")
            assert mud("account", "role", player.name, "builder", "--data", tmp_path / "one").returncode == 0
            client.expect("Your role is now")
            client.ask("set gold 0", "Your gold is now")
            if player in settlers:
                client.ask(f"realm {SETTLERS[player.name][0]}", "You are in realm")
            client.socket.close()
        threads = stack.enter_context(ThreadPoolExecutor(len(players)))
        playing = [threads.submit(player.play) for player in players]
        for player in players:
            stack.callback(setattr, player, "is_stopping", True)

        def progress(player):
            for each in filter(Future.done, playing):
                each.result()  # It raises whatever ended that player.
            return player.counts["moves" if player.moves else "rounds"]

        def let_everyone_move():
            before = {player: progress(player) for player in players}
            machines.wait_for(lambda: all(progress(player) > before[player] + 1 for player in players))

        for number in range(KILLS):
            if number % 3:  # The others come while the server is still recovering.
                let_everyone_move()
            time.sleep(random.random())
            machines.kill(victim := VICTIMS[number % len(VICTIMS)] if number % 2 else random.choice(VICTIMS))
            kills[victim] += 1
            if cut := CUTS.get(number):
                let_everyone_move()
                for name in cut:
                    machines.wires[name].is_cut = True
                time.sleep(CUT_SECONDS / 2)
                before = {each: progress(each) for each in settlers}
                time.sleep(CUT_SECONDS / 2)
                assert [progress(each) > before[each] for each in settlers] == [
                    SETTLERS[each.name][2].isdisjoint(cut) for each in settlers
                ]
                for name in cut:
                    machines.wires[name].is_cut = False
        let_everyone_move()
    for each in playing:
        each.result()
    print(dict(kills), dict(sum((player.counts for player in players), Counter())))

    saves = {number: tmp_path / name / "server.db" for number, name in enumerate(("one", "two", "three"), 1)}
    census = Census(saves)
    census.check_heroes([player.name.lower() for player in players])
    census.check_goods()
    assert all(each.seen_gold <= census.purses[each.name.lower()] <= each.most_gold for each in players)
    for save in saves.values():
        assert check_lines(parse_lines(recorded_lines(save)), *load_world([pack], [])).problem is None
    assert not [log for log in tmp_path.glob("**/*.log") if "Traceback" in log.read_text()]


def test_one_backup_takes_the_realms_of_every_machine(tmp_path):
    write_pack(tmp_path / "pack")
    with ExitStack() as stack:
        (machines := Machines(tmp_path, stack)).start()
        stack.callback((ada := Client(machines.ports[1])).socket.close)
        ada.ask(f"create Ada {PASSWORD}", "Exits:")
        ada.ask("realm 3", "You are in realm 3")
        url = f"nats://127.0.0.1:{machines.wires['one'].port}"
        done = mud("backup", tmp_path / "all.bak", "--data", tmp_path / "one", "--broker", url)
    assert "Copied realms 1, 2, 3" in done.stdout, done.stderr
    for realm in (1, 2, 3):
        mud("restore", tmp_path / "all.bak", "--realm", realm, "--data", tmp_path / str(realm))
    assert Census({realm: tmp_path / str(realm) / "server.db" for realm in (1, 2, 3)}).places == {"ada": [3]}
