"""A seed means the same dungeon everywhere. After a change that is meant to alter floors, renew the catalogue:

python -m tests.dungeon.test_hashes
"""

from pathlib import Path

from mud.rules.areas import deepest
from mud.sim.features import load_world
from tests.stage import plan_at

CATALOGUE = Path(__file__).with_name("floor_hashes.txt")


def hashes():
    _, catalog = load_world()
    floors = [(seed, depth) for seed in ("7", "lantern") for depth in range(deepest(catalog) + 1)]
    return [f"{seed} {depth} {plan_at(catalog, seed, depth).hash()}" for seed, depth in floors]


def test_floors_are_as_catalogued():
    assert hashes() == CATALOGUE.read_text().splitlines(), __doc__


if __name__ == "__main__":
    CATALOGUE.write_text("\n".join(hashes()) + "\n", newline="\n")
