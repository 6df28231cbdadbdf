"""`mud bench projectiles`: a thousand bolts in flight among pillars and bodies, and whether any passes a wall.

The bolt and the bodies are made up for it, and the bodies neither think nor die. Only the zone's tick is timed, beside
an empty one: not launching, the change set, the hash, saving or drawing.
"""

from statistics import median
from time import perf_counter

from mud.core.rng import Rng
from mud.grid.geometry import Cell
from mud.host.game_host import GameHost
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.projectiles import Landed, Projectile, launch
from mud.rules.sides import Maker
from mud.sim.changes import Order
from mud.sim.directives import Begin, Join
from mud.sim.features import load_world
from mud.sim.simulation import Simulation

IN_FLIGHT, TICKS, WIDTH, HEIGHT = 1000, 200, 80, 40
CONTENT = """
[monster.bench_target]
name = "target"
glyph = "t"
health = 1000000

[ability.bench_bolt]
name = "bolt"
shape = { is = "bolt", range = 9, speed = 50 }
effects = [{ do = "damage", amount = 1 }]
"""


def run() -> dict[str, object]:
    rng = Rng.of("projectiles")
    rows = ["".join(rng.weighted([(".", 94), ("#", 5), ("t", 1)]) for _ in range(WIDTH)) for _ in range(HEIGHT)]
    floor = [(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "."]
    host = GameHost(sim := Simulation(*load_world(text=CONTENT)))
    begin = Begin("1", live=True, depth=1, drawn=(*rows, "#" * WIDTH, "@"), legend=(("t", "bench_target"),))
    host.orders = [Order("", begin), Order("a", Join("a"))]
    host.run_until_idle(2)
    [zone] = sim.awake_zones()
    bolt = sim.catalog.get(Ability, "bench_bolt")

    def tick() -> float:
        began = perf_counter()
        zone.tick(zone.now + 1)
        return 1000 * (perf_counter() - began)

    empty = [tick() for _ in range(TICKS)]
    times, routes = [], list[tuple[Cell, ...]]()
    for _ in range(TICKS):
        while len(zone.entities.table(Projectile)) < IN_FLIGHT:
            launch(zone, Maker(), bolt, rng.choice(floor), rng.choice(floor))
        times.append(tick())
        routes += [event.route for event in zone.events.take_log() if isinstance(event, Landed)]
        sim.scopes[zone.scope].take_changes()
    return {
        "in_flight": IN_FLIGHT,
        "ms_per_tick": round(median(times), 2),
        "ms_per_empty_tick": round(median(empty), 4),
        "landings_per_tick": round(len(routes) / TICKS, 1),
        "walls_passed": sum(not zone.ground.paths.is_open(cell) for route in routes for cell in route),
    }
