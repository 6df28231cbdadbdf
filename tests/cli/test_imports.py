"""An idle server's memory rests on what each of its processes leaves unimported."""

import subprocess
import sys

import pytest

GATEWAY = "import mud.cli.commands.serve, mud.cli.processes.parent, mud.host.local_choice"
REALM = "import mud.cli.processes.realm; from mud.sim.features import load_world; load_world()"


@pytest.mark.parametrize(
    ("start", "unneeded"),
    [(GATEWAY, {"numpy", "sqlite3", "aiohttp", "nats", "wcwidth"}), (REALM, {"tcod", "aiohttp", "nats", "wcwidth"})],
)
def test_a_process_starts_without_the_heavy_packages_that_it_does_not_yet_need(start, unneeded):
    script = f"{start}; import sys; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "pydantic" in imported and imported & unneeded == set()
