"""Simulation testing. One seed drives the players and the faults of a real host on a real save.

Beside the live game runs a twin that knows only the save and the orders, and is loaded afresh every so often. After
each step the two must agree, and the invariants must hold.

    python -m tests.chaos.runner FIRST_SEED SEEDS STEPS
"""

import asyncio
import logging
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

from mud.bot.bot import Bot
from mud.core.rng import Rng
from mud.host import loop
from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.host.replay.export import export
from mud.rules.kinds import Kind
from mud.sim.changes import hash_of
from mud.sim.directives import Begin, Leave
from mud.sim.features import load_world
from mud.sim.reconcile.history import ContentHistory
from mud.sim.reconcile.reconciler import Reconciler
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import check_lines
from mud.sim.simulation import Simulation
from mud.store import rows
from mud.store.database import connect
from mud.store.recorder import recorded_lines
from mud.store.store import Store
from tests.chaos import invariants
from tests.chaos.random_commands import RandomCommands

NAMES = ("Ada", "Bo", "Zoë", "Dag")
# What may change how much there is of something: these events, or a write to these components.
SOURCES_AND_SINKS = {
    "Died",
    "ItemUsed",
    "Landed",
    "Interacted",
    "Conjure",
    "Buy",
    "Sell",
    "ChooseReply",
    "ChooseTreasure",
    "AcceptQuest",
    "place",
    "stock",
    "had",
}


class BotFrontend:
    """A front end that only passes its reports to a bot."""

    def __init__(self):
        self.bot = Bot()

    def witness(self, reports):
        self.bot.observe(self.player.view, reports)

    def __getattr__(self, name):
        return lambda *_: None


class ChaosRun:
    """One seed's game: a host on a real save, restarted now and then, with a twin to check it against."""

    def __init__(self, seed, path, reload_one_in):
        self.seed, self.path, self.reload_one_in = seed, path, reload_one_in
        self.world = load_world(text=invariants.TOML)
        self.rng = Rng.of(seed, "chaos")
        self.commands = RandomCommands(self.rng, *self.world)
        self.checker, self.lost, self.seen = invariants.InvariantChecker(), Counter(), Counter()
        self.choose(shared=not self.rng.chance(25), live=self.rng.chance(50))

    def choose(self, shared, live):
        self.shared, self.live, self.names = shared, live, NAMES if shared else NAMES[:1]

    async def run(self, steps):
        with mock.patch.object(loop, "RETRY_SECONDS", 0):
            while self.seen["steps"] < steps:
                store = await Store.open(self.path, is_server=self.shared)
                try:
                    with closing(connect(self.path)) as self.db:
                        await self._session(store, min(steps, self.seen["steps"] + self.rng.between(1, steps)))
                finally:
                    await store.close()
        result = check_lines(parse_lines(recorded_lines(self.path)), *self.world)
        assert (result.problem, int(result.hash, 16)) == (None, store.hash), result

    async def _session(self, store, until):
        """Play from one start. It ends as a killed server does, with everyone still in the game."""
        self.host = GameHost(Simulation(*self.world, store.step, store.hash))
        self.host.after_step.append(self._audit)
        game_loop = GameLoop(self.host, store)
        await game_loop.load()
        await store.start_recording(*self.world)
        self._reload()
        self.seen["restarts"] += 1
        if not self.host.sim.roster.begun:
            self.host.order("", Begin(str(self.seed), self.live, self.shared, casual=True))
        for key in sorted(self.host.sim.roster.present) if self.shared else ():
            self.host.order(key, Leave())
        idle = 0
        while self.seen["steps"] < until:
            self._play()
            if not self.host.has_work():
                assert (idle := idle + 1) < 2000, "nobody can do anything"
                continue
            idle, self.twin_step = 0, self._step_twin()
            if self.rng.below(200) == 0:
                await self._fail_a_write(store)
            await game_loop.step()
            if self.rng.below(self.reload_one_in) == 0:
                self._reload()
        whole = rows.read_all(self.db)
        assert hash_of(whole) == store.hash and invariants.InvariantChecker(whole).goods == self.checker.goods
        reconciler = Reconciler(SavedGame(self.world[0], whole), self.world[1], ContentHistory())
        reconciler.run_on_whole_save([])
        assert not set(reconciler.game.rows()) ^ set(whole), "reconciling with the same content changed rows"

    def _play(self):
        rng, game_host = self.rng, self.host
        for name in self.names:
            player = game_host.players.get(name.lower())
            if player is None:
                if not game_host.players or rng.chance(5):
                    frontend = BotFrontend()
                    frontend.player = game_host.add_player(
                        name, rng.choice(self.world[1].section(Kind, "class")).id, frontend
                    )
            elif self.shared and rng.below(500) == 0:
                game_host.remove_player(player)
            elif player.idle and (player.view.ready or player.view.over):
                choice = self.commands.next(player)
                player.type(choice) if isinstance(choice, str) else player.press(lambda view, choice=choice: choice)
            elif rng.below(100) == 0:
                player.type("stop")

    async def _fail_a_write(self, store):
        """Have SQLite interrupted once, some way into its next piece of work."""
        countdown = iter(range(self.rng.between(1, 150), -1, -1))
        await store.database.set_progress_handler(lambda: next(countdown, 1) == 0, 1)
        self.seen["failed writes"] += 1

    def _reload(self):
        self.twin = Simulation(*self.world, *rows.read_progress(self.db), read_scope=partial(rows.read_scope, self.db))
        self.twin.load_missing()
        for name, scope in self.twin.scopes.items():
            assert name not in self.host.sim.scopes or scope.hash == self.host.sim.scopes[name].hash, name
        assert (self.twin.steps, self.twin.hash) == (self.host.sim.steps, self.host.sim.hash)
        self.seen["reloads"] += 1

    def _step_twin(self):
        self.twin.drop_sleeping()
        return self.twin.step(list(self.host.orders))

    def _audit(self, step):
        changes = step.changes
        assert self.twin_step, "the reloaded game is idle, and the live one is not"
        parted = set(changes.rows) ^ set(self.twin_step.changes.rows)
        assert not parted, (
            f"the reloaded game has gone its own way: {[repr(row)[:400] for row in sorted(parted, key=repr)]}"
        )
        assert rows.read_progress(self.db) == (changes.step, changes.hash) == (self.twin.steps, self.twin.hash)

        happened = {type(event).__name__ for events in step.events.values() for event in events}
        happened |= {type(order.command).__name__ for order in changes.orders}
        self.seen.update(["steps", *happened])
        goods, heroes = self.checker.goods.copy(), len(self.checker.heroes)
        before = self.checker.take(changes.rows)
        wiped = {row.scope for row in changes.rows if row.kind == "place" and row.data is None}
        crumbled = self._crumbled(before)
        for where, old in before.items():
            if "stack" in old and (where[0] in wiped or where in crumbled) and not self.checker.knows(where[1]):
                self.lost[old["identity"]["kind"]] += old["stack"]["count"]
        self.checker.check_marked_goods(self.lost)
        excused = SOURCES_AND_SINKS & (happened | {row.kind for row in changes.rows})
        if not (excused or crumbled or heroes != len(self.checker.heroes)):
            assert goods == self.checker.goods, (
                f"{self.checker.goods - goods} came and {goods - self.checker.goods} went, in {sorted(happened)}"
            )

    def _crumbled(self, before):
        def is_due(scope, old):
            zone = self.host.sim.scopes[scope].zone
            return "litter" in old and zone and old["litter"]["until"] <= zone.now

        return {where for where, old in before.items() if where not in self.checker.things and is_due(where[0], old)}


def run_chaos(seed, steps, folder, reload_one_in=100):
    """Run one seed, and return a count of what happened. A failure names the seed, and leaves a recording."""
    chaos = ChaosRun(seed, folder / f"{seed}.db", reload_one_in)
    try:
        asyncio.run(chaos.run(steps))
    except Exception as failure:
        export(recorded_lines(chaos.path), recording := folder / f"{seed}.rec", *chaos.world, hero=None)
        pack = invariants.write_pack(folder / "pack")
        failure.add_note(
            f"Seed {seed} failed after step {chaos.seen['steps']}. To see it again: python -m tests.chaos.runner"
            f" {seed} 1 {steps}. To watch it: mud replay {recording} --world {pack} --watch"
        )
        raise
    chaos.path.unlink()
    return chaos.seen


def main(first, seeds, steps):
    logging.disable()
    folder, seen, failed = Path(tempfile.mkdtemp(prefix="chaos-")), Counter(), []
    for seed in range(first, first + seeds):
        try:
            seen += run_chaos(seed, steps, folder)
        except Exception:
            traceback.print_exc(limit=-6)
            failed.append(seed)
        print(f"seed {seed}: {seen['steps']} steps passed so far", flush=True)
    print(dict(seen.most_common()), f"Failed: {failed}" if failed else "No seed failed.", sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
