"""Kills real processes at random moments, and holds the save against what their players had been shown."""

import os
import re
import socket
import subprocess
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import chain

import pytest

from mud.cli.benches.rigs.processes import children, has_proc
from mud.core.rng import Rng
from mud.rules.space import cell_of
from mud.sim.changes import format_hash, hash_of
from mud.sim.features import load_world
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import Replay
from mud.store import rows
from mud.store.database import open_read_only
from mud.store.paths import hero_save, server_save
from mud.store.recorder import recorded_lines
from mud.view.messages import sentence
from tests.chaos import invariants
from tests.server.rig import PASSWORD, serving
from tests.support import ENVIRONMENT, MUD

NAMES = ("Ada", "Bob", "Cyd", "Dag", "Eve", "Fay")
TIMEOUT = 120
# Heroes are frail and goblins many, so that a short run has deaths in it.
PACK = f"""{invariants.TOML}
[class.moth]
inherit = "warden"
name = "moth"
health = 4

[monster.goblin]
found = {{ depths = [1, 3], weight = 100, group = [3, 4] }}
"""
MESSAGES = {
    "trades": r"You give \w+ .*\.|\w+ gives you .*\.",
    "stairs": r"You go (down|up) the stairs\.",
    "fights": r"(You hit the [\w ]+|The [\w ]+ hits you) for \d+\.",
    "deaths": r"The lamplighters find you, and carry you up\.",
}
WHERE = re.compile(r"You are at (\d+),(\d+) in .* \(depth (\d+)\)\.")


class Auditor:
    """A replay of the save's own recording, which says all that the saved game has ever shown to anyone."""

    def __init__(self, save, pack):
        self.save, self.checked = save, Counter()
        self._replay, self._lines = Replay(*load_world([pack]), self._watch), 0
        self._told, self._trail = defaultdict(Counter), defaultdict(list)

    def _watch(self, sim, step):
        for report in step.reports:
            if message := sentence(report):
                self._told[report.key][message.text] += 1
        for key in sim.roster.present:
            if here := sim.find_hero(key):
                self._trail[key].append((*cell_of(*here), here[0].place.depth))

    def audit(self, transcripts):
        """Check the save against `transcripts`: what each hero's player has read since the last kill."""
        self._told.clear()
        for trail in self._trail.values():
            del trail[:-1]
        lines = list(recorded_lines(self.save))
        for line in parse_lines(lines[self._lines :]):
            self._replay.feed(line)
        self._lines, result = len(lines), self._replay.result()
        with open_read_only(self.save) as db:
            saved, (_, hash) = rows.read_all(db), rows.read_progress(db)
        assert (result.problem, result.hash, hash_of(saved)) == (None, format_hash(hash), hash)
        invariants.InvariantChecker(saved).check_marked_goods()
        for name, text in transcripts.items():
            self._check_transcript(name.lower(), re.sub(r"\x1b\[[0-9;]*m", "", text).splitlines()[:-1])

    def _check_transcript(self, key, lines):
        lines = [line.rpartition("> ")[2] for line in lines]
        for sort, pattern in MESSAGES.items():
            seen = Counter(line for line in lines if re.fullmatch(pattern, line))
            assert not seen - self._told[key], f"{key} saw what the save does not hold"
            self.checked[sort] += seen.total()
        places = [tuple(map(int, found.groups())) for line in lines if (found := WHERE.fullmatch(line))]
        trail = self._trail[key]
        for place in places:
            assert place in trail, f"{key} was shown at {place}, where the save has not been since"
            trail = trail[trail.index(place) :]
        self.checked["places"] += len(places)


def commands(rng, partners):
    while True:
        partner = rng.choice(partners)
        yield rng.weighted(
            [
                ("down", 8),
                ("explore", 6),
                ("fight", 8),
                ("wait", 2),
                ("up", 1),
                (f"give {rng.between(1, 3)} tally stick to {partner}", 6),
                (f"give tally bone to {partner}", 2),
                ("drop 1 tally stick", 1),
                ("get", 1),
            ]
        )
        yield "where"


class Typist(threading.Thread):
    """A thread that types a line at each prompt, until the other end dies."""

    def __init__(self, read, write, lines):
        super().__init__(daemon=True)
        self._read, self._write, self._lines = read, write, lines
        self.data, self.playing = b"", threading.Event()
        self.start()

    def run(self):
        with suppress(OSError):
            while chunk := self._read(65536):
                self.data += chunk
                if b"You are at" in self.data:
                    self.playing.set()
                if self.data.endswith(b"> "):
                    self._write(next(self._lines).encode() + b"\n")

    def transcript(self):
        self.join(TIMEOUT)
        return self.data.decode(errors="ignore")


def kill_server(tmp_path, rounds):
    pack, data, rng = invariants.write_pack(tmp_path / "pack", PACK), tmp_path / "data", Rng.of("server")
    (config := tmp_path / "server.toml").write_text("record_mb = 250\n")
    auditor = Auditor(server_save(data), pack)
    for round in range(rounds):
        with serving(data, "--load-test", "--seed", 1, "--world", pack, "--config", config) as server:
            typists, sockets = {}, []
            for name in NAMES:
                login = f"connect {name} {PASSWORD}" if round else f"create {name} {PASSWORD} moth"
                script = commands(Rng.of(round, name), [other for other in NAMES if other != name])
                sockets.append(link := socket.create_connection(("127.0.0.1", server.port), TIMEOUT))
                typists[name] = Typist(link.recv, link.sendall, chain([login, "where"], script))
            assert all(typist.playing.wait(TIMEOUT) for typist in typists.values())
            time.sleep(rng.below(1500 if rounds < 10 else 4000) / 1000)
            assert server.poll() is None
            if round % 2 and has_proc():  # The world first, while its gateway can still show all that it was sent.
                os.kill(children(server.pid)[0], 9)
                time.sleep(0.2)
            server.kill()
            server.wait()
        auditor.audit({name: typist.transcript() for name, typist in typists.items()})
        for link in sockets:
            link.close()
    return auditor.checked


def kill_local_game(tmp_path, rounds):
    pack, data, rng = invariants.write_pack(tmp_path / "pack", PACK), tmp_path / "data", Rng.of("local")
    auditor = Auditor(hero_save(data, "Ada"), pack)
    play = [
        *MUD,
        "play",
        "--name",
        "Ada",
        "--class",
        "moth",
        "--seed",
        "1",
        "--casual",
        "--world",
        pack,
        "--data",
        data,
    ]
    for round in range(rounds):
        with subprocess.Popen(play, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=ENVIRONMENT) as game:
            try:
                script = chain(["where"], commands(Rng.of(round), ["nobody"]))
                typist = Typist(game.stdout.read, game.stdin.write, script)
                assert typist.playing.wait(TIMEOUT)
                time.sleep(rng.below(500) / 1000)
                assert game.poll() is None
            finally:
                game.kill()
            transcript = typist.transcript()
        auditor.audit({"Ada": transcript})
    return auditor.checked


@pytest.mark.parametrize("kill", [kill_server, kill_local_game])
@pytest.mark.slow
def test_a_killed_game_has_lost_nothing_that_was_seen(kill, tmp_path):
    assert kill(tmp_path, 3)["places"] >= 3


@pytest.mark.soak
@pytest.mark.parametrize("kill", [kill_server, kill_local_game])
def test_two_hundred_kills(kill, tmp_path):
    print(checked := kill(tmp_path, 200))
    assert all(checked[sort] for sort in MESSAGES if sort != "trades" or kill is kill_server)
