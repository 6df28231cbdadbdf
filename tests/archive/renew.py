"""Renews the files in this folder, which hold later versions to what earlier ones wrote.

    python -m tests.archive.renew                after changing rules or content on purpose, or adding a migration
    python -m tests.archive.renew --unreleased   the same, but no release has this format and these rules yet

The goldens are made afresh, and the rules version grows if the old ones no longer match. A format's schema and saves
are written once; after that, only --unreleased replaces them, though components may be added to the schema.
"""

import asyncio
import gzip
import json
import logging
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pydantic import TypeAdapter

from mud.bot.runner import BotRunner
from mud.host.replay.export import export
from mud.rules.kinds import Kind
from mud.sim import rules_version
from mud.sim.features import built_in_registry, load_world
from mud.sim.recording_lines import MemoryRecorder
from mud.sim.replays.replay import check_file
from mud.store.backups import copy_save
from mud.store.migrate import migrations
from mud.store.paths import hero_save, server_save
from mud.store.recorder import recorded_lines
from tests.chaos import invariants
from tests.chaos.runner import ChaosRun
from tests.server.rig import ServerThread
from tests.support import mud

HERE = Path(__file__).parent
FORMAT = len(migrations())
WHERE = r"You are at .*\(depth \d+\)\."


def schema():
    def bare(value):
        if isinstance(value, dict):
            prose = [key for key in ("title", "description") if isinstance(value.get(key), str)]
            return {key: bare(inner) for key, inner in value.items() if key not in prose}
        return [bare(inner) for inner in value] if isinstance(value, list) else value

    return {
        name: bare(TypeAdapter(kind).json_schema()) for name, kind in sorted(built_in_registry().components.items())
    }


def inlined(shape, tables=None):
    """Return a component's schema without the names of the classes inside it, which no save holds."""
    if isinstance(shape, list):
        return [inlined(inner, tables) for inner in shape]
    if not isinstance(shape, dict):
        return shape
    tables = shape.get("$defs", tables)
    if "$ref" in shape:
        shape = tables[shape["$ref"].rpartition("/")[2]] | shape
    return {key: inlined(inner, tables) for key, inner in shape.items() if key not in ("$defs", "$ref")}


def changed_components(kept, today):
    return [name for name in kept if inlined(today.get(name)) != inlined(kept[name])]


def schema_path(format=FORMAT):
    return HERE / f"format-{format}" / "schema.json"


def world_of(golden):
    return load_world(text=invariants.TOML if golden.stem == "chaos" else "")


def goldens():
    return sorted((HERE / "goldens").glob("*.rec"))


def _write_goldens(scratch):
    for old in goldens():
        old.unlink()
    (HERE / "goldens").mkdir(exist_ok=True)
    world = load_world()
    for kind in world[1].section(Kind, "class"):
        recorder = MemoryRecorder(*world)
        BotRunner(*world, recorder.add).play(f"golden {kind.id}", kind.id, turns=500)
        export(recorder.lines, HERE / "goldens" / f"bot-{kind.id}.rec", *world, hero=None)
    # Several heroes, with trades, parties and floors of every region.
    chaos = ChaosRun("golden", scratch / "chaos.db", reload_one_in=100)
    chaos.choose(shared=True, live=True)
    asyncio.run(chaos.run(1500))
    export(recorded_lines(chaos.path), HERE / "goldens" / "chaos.rec", *chaos.world, hero=None)


def _write_saves(folder, data):
    """Make a hero's save and a server's with the game's own commands, as a player and a host would."""
    lines = ["down", *["explore", "fight", "fight", "get"] * 6, "down", "explore anyway", "where"]
    played = mud("play", "--name", "Zoë", "--seed", 7, "--casual", "--data", data, input="\n".join(lines))
    places = {"hero": re.findall(WHERE, played.stdout)[-1]}
    host = ServerThread(data)
    try:
        ada, _ = host.player("Ada"), host.player("Bob")
        ada.ask("down", r"(?s)depth 1.*> ")
        places["server"] = re.findall(WHERE, ada.ask("where", WHERE))[-1]
        copy_save(server_save(data), data / "server.bak")  # While both are in the game.
    finally:
        host.stop()
    copy_save(hero_save(data, "Zoë"), data / "hero.bak")
    for name in places:
        (folder / f"{name}.db.gz").write_bytes(gzip.compress((data / f"{name}.bak").read_bytes(), mtime=0))
    (folder / "places.json").write_text(json.dumps(places, indent=1) + "\n", encoding="utf-8")


def main(unreleased):
    logging.disable()  # The chaos run fails writes on purpose.
    if not unreleased and any(check_file(golden, *world_of(golden)).problem for golden in goldens()):
        source = Path(rules_version.__file__)
        source.write_text(
            re.sub(r"RULES_VERSION = \d+", f"RULES_VERSION = {rules_version.RULES_VERSION + 1}", source.read_text())
        )
        print(f"The rules are now version {rules_version.RULES_VERSION + 1}.")
        for old in goldens():
            old.unlink()
        return subprocess.run([sys.executable, "-B", "-m", __spec__.name]).returncode
    path, today = schema_path(), schema()
    fresh = unreleased or not path.exists()
    if not fresh and changed_components(json.loads(path.read_text()), today):
        return "A component has changed, so saves need a migration first. See docs/saves.md."
    path.parent.mkdir(exist_ok=True)
    entries = ",\n".join(f" {json.dumps(name)}: {json.dumps(shape)}" for name, shape in today.items())
    path.write_text(f"{{\n{entries}\n}}\n")
    with tempfile.TemporaryDirectory() as scratch:
        _write_goldens(Path(scratch))
        if fresh:
            _write_saves(path.parent, Path(scratch))
    print(f"Renewed the goldens{f' and format {FORMAT}' if fresh else ''}.")
    return 0


if __name__ == "__main__":
    sys.exit(main("--unreleased" in sys.argv))
