"""`mud bench packs`: the time to refuse large packs that are wrong all through, beside the time to load a sound one.

Each pack is written to disk, and loaded over the built-in one, which has been loaded once already. No dungeon is made.
"""

import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from mud.content.problems import Problems
from mud.sim.features import load_world

DEFINITIONS = 4000


def _monsters(line: str, prefix: str = "beast_") -> Iterable[str]:
    return (
        f'[monster.{prefix}{n}]\nname = "beast"\nglyph = "b"\n{line.replace("NUMBER", str(n))}\n'
        for n in range(DEFINITIONS)
    )


def _packs() -> dict[str, Iterable[str]]:
    long_id = "beast_of_the_long_dark_beneath_the_old_mine_number_"
    unknown_keys = "".join(f"healht{n} = 1\n" for n in range(1000))
    return {
        "baseline_sound_pack": _monsters("health = 5"),
        "misspelt_parents": _monsters('inherit = "baest_NUMBER"'),
        "misspelt_long_parents": _monsters(f'inherit = "x{long_id}NUMBER"', long_id),
        "misspelt_references": _monsters('abilities = ["bolt_NUMBER"]'),
        "misspelt_keys": _monsters("healht = 5"),
        "misspelt_keys_in_a_parent": [f"[monster.parent]\n{unknown_keys}", *_monsters('inherit = "parent"')],
        "combining_marks": ['[monster.goblin]\ndescription = "a', "\u0301" * 120_000, "\u0316" * 120_000, '"\n'],
    }


def run() -> dict[str, object]:
    load_world()
    figures: dict[str, object] = {}
    for name, text in _packs().items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "pack.toml").write_text('name = "large"\nversion = "1"\n')
            Path(folder, "large.toml").write_text("".join(text), "utf-8")
            began, problems = time.process_time(), 0
            try:
                load_world([Path(folder)])
            except Problems as error:
                problems = len(error.problems)
            figures[name] = {"cpu_seconds": round(time.process_time() - began, 2), "problems": problems}
    return figures
