"""Lets the examples be tested from a checkout. A plugin of your own needs none of this: `pip install -e .` does it."""

import tomllib
from pathlib import Path

import pytest

PLUGIN = Path(__file__).parent / "fuses"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """Writes the record that pip would, from the plugin's own pyproject.toml."""
    project = tomllib.loads((PLUGIN / "pyproject.toml").read_text())["project"]
    record = tmp_path / "site" / f"gloamdeep_fuses-{project['version']}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {project['name']}\n")
    [(group, points)] = project["entry-points"].items()
    (record / "entry_points.txt").write_text(f"[{group}]\n" + "\n".join(f"{k} = {v}" for k, v in points.items()))
    monkeypatch.syspath_prepend(record.parent)
    monkeypatch.syspath_prepend(PLUGIN)
