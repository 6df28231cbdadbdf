"""`mud bench areas`: the CPU time of a hero's step on areas of 256 by 128, beside the same on a floor of 64 by 32.

The floors are the stock first floor, the same generated at 256 by 128 with sixteen times its monsters and things, and
that one again as a drawn map. The hero plays turn by turn, by the keys of the full screen (120x40), in three ways:

- `walk`: the shortest way from the start to the stairs down, so most steps see new ground, and some open a door.
- `explore`: each floor to its end, by the key for exploring, so the hero comes to remember all of a large one.
- `chase`: the walk, with a harmless monster at its heels.

A figure is the mean for one cell moved. `step` is the key, the rules, every other monster's turn, the rows and the
hash. `commit` is SQLite's transaction, with no recording and no `fsync`. `frame` is the prose and the drawing of one
frame for each step. The floors take turns of a few cells each, so all meet the same noise.

The lamp is bright throughout, with oil enough for any floor, so that the hero sees as far on each.

It leaves out fights (a foe that comes into sight is removed, off the clock), encoding the frame and sending it, and
live time. Making the floor is timed apart, as the CPU time of the step in which the hero arrives, with its commit.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from mud.content.catalog import Catalog
from mud.core.component import NOBODY
from mud.core.registry import Registry
from mud.dungeon.floors import plan_floor
from mud.grid.geometry import Cell, heading
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.ai.mind import alert
from mud.rules.areas import MAX_AREA_HEIGHT, MAX_AREA_WIDTH, find_floor
from mud.rules.belongings import destroy
from mud.rules.kinds import kind_of
from mud.rules.perception.sight import sight_of
from mud.rules.space import Moved, Position, entities_at, is_solid, nearest_free, spawn
from mud.rules.terrain.mechanisms import Trap
from mud.sim.directives import Begin
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.store.store import Store
from mud.view.screen.drawing.theme import Display

CELLS = {"walk": 1000, "explore": 10_000, "chase": 1000}  # That the hero moves, on each sort of floor.
CELLS_IN_A_TURN = 10
PARTS = "step", "commit", "frame"
KEYS = dict(zip([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], "ykuh.lbjn", strict=True))
EXPLORE = "o"

HOUND = """
[monster.bench_hound]
name = "hound"
glyph = "d"
health = 1000
mind = true
stats = { accuracy = 0, damage = 0 }
[class.warden]
health = 100000
[game.gloamdeep.lamp]
holds = 1000000
"""
LARGE = f"[area.gloamdeep]\nsize = [{MAX_AREA_WIDTH}, {MAX_AREA_HEIGHT}]\n"

Content = tuple[Registry, Catalog]


def _world(sort: str, seed: str) -> Content:
    if sort != "drawn":
        return load_world(text=HOUND + (LARGE if sort == "generated" else ""))
    catalog = load_world(text=HOUND + LARGE)[1]
    plan = plan_floor(catalog, seed, find_floor(catalog, None, 1))
    things = {each.cell: each.kind for each in plan.spawns}
    marks = {(plan.palette[plan.cells[plan.start[::-1]]], "start"): "@"}

    def mark(cell: Cell) -> str:
        meaning = plan.palette[plan.cells[cell[::-1]]], "start" if cell == plan.start else things.get(cell, "")
        return marks.setdefault(meaning, chr(0x100 + len(marks)))

    rows = "\n".join("".join(mark((x, y)) for x in range(MAX_AREA_WIDTH)) for y in range(MAX_AREA_HEIGHT))
    legend = "".join(
        f'legend."{char}".tile = "{tile}"\n' + (f'legend."{char}".kind = "{kind}"\n' if kind and char != "@" else "")
        for (tile, kind), char in marks.items()
    )
    area = f"[area.large]\nname = 'a large map'\nmap = '''\n{rows}\n'''\n{legend}"
    return load_world(text=f"{HOUND}{area}[game.gloamdeep]\nstart = 'large'")


class _Game:
    """One hero on one floor, with a save. It adds the CPU time of each part of a step to `spent`."""

    def __init__(self, world: Content, store: Store, spent: Counter[str]) -> None:
        self._host, self._store, self._spent = GameHost(Simulation(*world)), store, spent
        self._screen = ScreenFrontend(lambda: None, lambda farewell: None, Display())
        self.hero = self._hound = NOBODY

    async def begin(self, seed: str, depth: int) -> float:
        """Put the hero on its floor, and return the seconds that took."""
        self._host.order("", Begin(seed, depth=depth))
        self._screen.player = player = self._host.add_player("Ada", "warden", self._screen)
        self._screen.resize(120, 40)
        spent = await self._settle()
        found = self._host.sim.find_hero(player.key)
        assert found
        self.zone, self.hero = found
        self._clear_the_way()
        return (spent["step"] + spent["commit"]) / 1e6

    @property
    def cell(self) -> Cell:
        return self.zone.need(self.hero, Position).cell

    async def press(self, key: str) -> int:
        """Press a key, play on until the game waits, and return how many cells the hero moved."""
        moves = self._spent["cells"]
        began = process_time()
        self._screen.key(key)
        self._spent["step"] += _since(began)
        self._spent.update(await self._settle())
        self._clear_the_way()
        return self._spent["cells"] - moves

    async def explore(self) -> bool:
        """Explore until something stops the hero, and return whether there was anywhere left to go."""
        for _ in range(3):  # It may stop at once, for what it finds.
            if await self.press(EXPLORE):
                return True
        return False

    def release_hound(self) -> None:
        """Put the monster that chases beside the hero, or remind it of the hero."""
        if not self._hound and (cell := nearest_free(self.zone, self.cell)):
            self._hound = spawn(self.zone, "bench_hound", cell)
            self.zone.events.drain()
        alert(self.zone, self._hound, self.cell, self.hero)

    async def _settle(self) -> Counter[str]:
        spent: Counter[str] = Counter()
        while True:
            began = process_time()
            step = self._host.step()
            spent["step"] += _since(began)
            if not step:
                return spent
            began = process_time()
            await self._store.commit(step.changes)
            spent["commit"] += _since(began)
            began = process_time()
            self._host.deliver(step)
            self._screen.frame()
            spent["frame"] += _since(began)
            events = (event for events in step.events.values() for event in events)
            spent["cells"] += sum(
                isinstance(e, Moved) and e.origin is not None and e.entity == self.hero for e in events
            )

    def _clear_the_way(self) -> None:
        near = [each for cell in sight_of(self.zone, self.hero).cells() for each in entities_at(self.zone, cell)]
        for each in near:
            kind = kind_of(self.zone, each)
            if kind and each not in (self.hero, self._hound) and (kind.acts or is_solid(kind) or kind.part(Trap)):
                destroy(self.zone, each)
        self.zone.events.drain()


def _since(began: float) -> int:
    return round(1e6 * (process_time() - began))


async def _play(sort: str, scene: str, spent: Counter[str], making: list[float]) -> AsyncGenerator[None, None]:
    """Play on floors of one sort, seed after seed, and pause after each key."""
    for seed in map(str, range(1, CELLS[scene])):
        with TemporaryDirectory() as folder:
            store = await Store.open(Path(folder) / "bench.db")
            try:
                game = _Game(_world(sort, seed), store, spent)
                making.append(await game.begin(seed, depth=0 if sort == "drawn" else 1))
                if scene == "explore":
                    while await game.explore():
                        yield
                    continue
                for cell in game.zone.ground.paths.path(game.cell, game.zone.place.goal):
                    if scene == "chase":
                        game.release_hound()
                    for _ in range(3):  # A door takes a key of its own.
                        if game.cell != cell:
                            await game.press(KEYS[heading(game.cell, cell)])
                    if game.cell != cell:  # The hound is in the way.
                        break
                    yield
            finally:
                await store.close()


async def _compare(scene: str, cells: int, making: dict[str, list[float]]) -> dict[str, object]:
    spent = {sort: Counter[str]() for sort in making}
    plays = {sort: _play(sort, scene, spent[sort], making[sort]) for sort in making}
    try:
        for goal in range(CELLS_IN_A_TURN, cells + 1, CELLS_IN_A_TURN):
            for sort, play in plays.items():
                while spent[sort]["cells"] < goal:
                    await anext(play)
    finally:
        for play in plays.values():
            await play.aclose()
    means = {sort: {part: round(each[part] / each["cells"]) for part in PARTS} for sort, each in spent.items()}
    today = means["baseline_64x32"]
    return {
        sort: {
            **{f"{part}_us": mean[part] for part in PARTS},
            "step_times_baseline": round(mean["step"] / today["step"], 2),
            "all_times_baseline": round(sum(mean.values()) / sum(today.values()), 2),
        }
        for sort, mean in means.items()
    }


def run() -> dict[str, object]:
    making: dict[str, list[float]] = {"baseline_64x32": [], "generated": [], "drawn": []}
    figures: dict[str, object] = {scene: asyncio.run(_compare(scene, CELLS[scene], making)) for scene in CELLS}
    return figures | {"making_the_floor_ms": {sort: round(1000 * median(times)) for sort, times in making.items()}}
