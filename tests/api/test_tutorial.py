"""Follows docs/building.md and docs/monsters.md, block by block, in an empty folder and against a real server."""

import re
import shlex
import subprocess
import sys
from contextlib import ExitStack

import pytest

from mud import Game
from mud.rules.kinds import Kind
from mud.rules.movement.links import Link
from mud.sim.features import load_world
from tests.server.rig import Client
from tests.support import ENVIRONMENT, MUD, ROOT

BLOCK = re.compile(r"((?:(?!```).*\n)*)```(\w+)\n((?:.*\n)*?)```\n")
PROGRAMS = {"mud": MUD, "pytest": [sys.executable, "-m", "pytest"]}


def exchanges(block, prompt):
    """Each typed line, with the lines that must be in its answer."""
    return [(part.split("\n")[0], part.splitlines()[1:]) for part in re.split(f"(?m)^{re.escape(prompt)}", block)[1:]]


class Reader:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.client = folder, stack, None

    def console(self, prose, block):
        for line, wanted in exchanges(block, "$ "):
            program, *arguments = shlex.split(line)
            command = [*PROGRAMS[program], *arguments]
            options = {"cwd": self.folder, "env": ENVIRONMENT, "encoding": "utf-8", "stdout": subprocess.PIPE}
            if arguments[0] == "serve":
                server = self.stack.enter_context(subprocess.Popen([*command, "--port", "0"], **options))
                self.stack.callback(server.terminate)
                shown = server.stdout.readline()
                self.client = Client(int(shown.rpartition(":")[2]))
                self.stack.callback(self.client.socket.close)
                self.client.expect("> ")
            else:
                done = subprocess.run(command, stderr=subprocess.STDOUT, timeout=120, **options)
                shown = done.stdout.replace("\\", "/")
                assert done.returncode == any(".toml:" in each for each in wanted), shown
            assert all(each in shown for each in wanted), shown

    def text(self, prose, block):
        for line, wanted in exchanges(block, "> "):
            self.client.ask(line, "(?s)" + ".*".join(map(re.escape, wanted or ["> "])))

    def toml(self, prose, block):
        self._file(prose).write_text(block, "utf-8")

    python = toml

    def diff(self, prose, block):
        (old, new), path = (line[1:] for line in block.splitlines()), self._file(prose)
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    def _file(self, prose):
        return self.folder / re.findall(r"`(marsh/.+?)`", prose)[-1]


@pytest.mark.slow
def test_every_step_of_the_tutorial(tmp_path):
    page = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("building.md", "monsters.md"))
    blocks = BLOCK.findall(page)
    assert 2 * len(blocks) == page.count("```")
    with ExitStack() as stack:
        reader = Reader(tmp_path, stack)
        for prose, language, block in blocks:
            getattr(reader, language)(prose, block)


def blocks_of(page, language):
    found = [block for _, kind, block in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")) if kind == language]
    assert found
    return found


def test_the_examples_of_the_test_kit():
    for block in blocks_of("testing.md", "python"):
        exec(block, {})


def test_the_example_of_layering():
    _, catalog = load_world(text=blocks_of("packs.md", "toml")[0])
    pale = catalog.get(Kind, "pale_goblin")
    assert (pale.tags[-1], "found" in pale.parts) == ("noisy", False)


def test_the_events_that_are_kept():
    game = Game.from_map("@.g", {"g": "goblin"}, toml="monster.goblin = { health = 30, stats.accuracy = 1 }")
    hero = game.join("Ada", level=10)
    hero.apply("damage", amount=5), hero.apply("heal", amount=1), hero.add_status("stunned")
    while game.creatures():
        hero.do("attack goblin")
    table = (ROOT / "docs" / "testing.md").read_text("utf-8").split("| Name | Fields |")[1].split("\n\n")[0]
    for row in table.splitlines()[2:]:
        names, fields = (re.findall(r"`(\w+)`", cell) for cell in row.split("|")[1:3])
        assert all(set(fields) <= game.events(name)[0].fields.keys() for name in names)


def test_the_example_of_a_link():
    assert load_world(text=blocks_of("areas.md", "toml")[0])[1].get(Link, "smugglers_run").one_way
