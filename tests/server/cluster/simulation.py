"""Three realms, with their real saves, links and protocol, in a world where one seed chooses every fault.

The bus drops, repeats, delays and reorders packets. A realm is killed just before or just after each kind of commit,
its own or another's. Players and gateways are left out: each hero has a script, which plays a little and moves on.
"""

import asyncio
import itertools
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from contextvars import Context
from random import Random

from mud.core.errors import MudError
from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.link.calls import Handlers
from mud.link.mesh import Mesh
from mud.rules.items.handling import Drop, Get
from mud.rules.items.stacks import gold, items_in
from mud.rules.kinds import Identity
from mud.server.backups.realm_saves import restore_realm
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.peers import Peers
from mud.server.tasks import BackgroundTasks, between_steps
from mud.sim.directives import Begin, Join, Leave
from mud.sim.simulation import Simulation
from mud.sim.tools import SetNumber
from mud.store.backups import copy_save
from mud.store.store import Store
from tests.server.cluster.census import Census
from tests.server.cluster.virtual_time import OWNER

REALMS = 1, 2, 3
COMMITS = "departure", "arrival", "answer", "hint", "step"
CRASHES = list(itertools.product(COMMITS, ("before", "after"), ("itself", "another")))
DROPPED, REPEATED, DELAYED = 0.004, 0.02, 0.01  # The shares of packets. One that is delayed is overtaken.
STUCK_SECONDS = 600


def kind_of_commit(statements):
    written = {(sql.split()[0], values[0]) for sql, values in statements if " records " in sql and values}
    for kind, mark in (
        ("departure", ("INSERT", "parcels")),
        ("arrival", ("DELETE", "parcels")),
        ("answer", ("DELETE", "outbox")),
        ("hint", ("INSERT", "homes")),
    ):
        if mark in written:
            return kind
    return "step" if any(" game " in sql for sql, _ in statements) else "other"


class SimulatedRealm:
    """One run of a realm's process, and its connection to the bus."""

    unsent_bytes = 0

    def __init__(self, world, number):
        self.world, self.number, self.tasks = world, number, {}
        self.is_ready = self.is_dead = False
        self.context, self._resources = Context(), AsyncExitStack()
        self.context.run(OWNER.set, self)
        self.start(self._run()).add_done_callback(world.note_failure)

    def start(self, coroutine):
        return asyncio.get_running_loop().create_task(coroutine, context=self.context.copy())

    async def _run(self):
        world, background = self.world, BackgroundTasks()
        store = await self.open_store()
        self.sim = Simulation(world.registry, world.catalog, store.step, store.hash)
        self.host, peers = GameHost(self.sim), Peers(self.number, f"node{next(world.nodes)}", Handlers())
        loop = GameLoop(self.host, store)
        self.cluster = cluster = Cluster(peers, loop, background, comfortable_players=1)
        mesh = await Mesh(self, peers.handlers, peers.hello.node).__aenter__()
        mesh.keep_linked(lambda realm: realm < self.number, peers.add)
        seed = "1" if self.number == 1 else await cluster.enrolment.join()
        await loop.load()
        if not self.sim.roster.begun:
            self.host.order("", Begin(seed, live=True, shared=True))
        for key in sorted(self.sim.roster.present):
            self.host.order(key, Leave())
        await cluster.load()
        await store.start_recording(world.registry, world.catalog, 4 * 2**20)
        await loop.step()

        def accept(link):
            link.on_message = lambda hello, number: peers.add(link, hello)

        mesh.announce(peers.hello, accept)
        peers.become_ready()
        self.is_ready = True
        await asyncio.gather(loop.run(), *cluster.routines())

    async def open_store(self):
        store = await Store.open(self.world.saves[self.number], is_server=True)
        self._resources.push_async_callback(store._resources.aclose)  # As the end of a process would.
        return store

    def kill(self):
        """Stop at once. From now on nothing of this process reaches the disk or the bus."""
        self.is_dead, self.is_ready = True, False
        self.world.subscribers = {
            subject: [each for each in listed if each[0] is not self]
            for subject, listed in self.world.subscribers.items()
        }

    async def clear_away(self):
        while self.tasks:
            for task in list(self.tasks):
                task.cancel()
            await asyncio.sleep(0)
        await self._resources.aclose()

    async def wait_for_disk(self):
        await asyncio.sleep(self.world.random.choice((0, 0, 0.001, 0.004)))
        if self.is_dead:
            raise asyncio.CancelledError

    def commit(self, statements, commit):
        kind = kind_of_commit(statements)
        self.world.maybe_crash(self, kind, "before")
        if self.is_dead:
            raise asyncio.CancelledError
        commit()
        self.world.counts[kind] += 1
        self.world.maybe_crash(self, kind, "after")

    async def subscribe(self, subject, receive):
        self.world.subscribers.setdefault(subject, []).append((self, receive))

    def publish(self, subject, packet):
        world = self.world
        if self.is_dead or world.is_cut(self.number):
            return
        for realm, receive in world.subscribers.get(subject, ()):
            for delay in () if world.is_cut(realm.number) else world.delays():
                asyncio.get_running_loop().call_later(delay, realm.receive, receive, packet, context=realm.context)

    def receive(self, receive, packet):
        if not self.is_dead:
            receive(packet)


class SimulatedServer:
    """The realms, the faults, the heroes' scripts, and what their players have seen."""

    def __init__(self, folder, content, seed, *, heroes, restores=False):
        self.folder, (self.registry, self.catalog) = folder, content
        self.random, self.nodes, self.counts = Random(seed), itertools.count(), Counter()
        self.saves = {number: folder / str(number) / "server.db" for number in REALMS}
        self.realms, self.subscribers, self.crashes = {}, {}, Counter()
        self.keys, self.restores = [f"hero{number}" for number in range(heroes)], restores
        self.possible_gold = {}  # By key: what its player last saw, and what an order since may have made of that.
        self.is_calm = True
        self._planned_crash, self._cut_until, self._backups = None, defaultdict(float), defaultdict(list)
        self._last_packet = 0.0

    async def run(self, moves):
        """Make at least so many moves among faults, and then let everything settle. Return the last census."""
        self._failure = asyncio.get_running_loop().create_future()
        work = asyncio.create_task(self._run(moves))
        try:
            return await next(asyncio.as_completed([work, self._failure]))
        finally:
            work.cancel()
            for realm in self.realms.values():
                realm.kill()
                await realm.clear_away()

    def note_failure(self, task):
        if not task.cancelled() and task.exception() and not self._failure.done():
            self._failure.set_exception(task.exception())

    async def _run(self, moves):
        self.realms = {number: SimulatedRealm(self, number) for number in REALMS}
        await self._until(self._is_whole)
        for key in self.keys:
            await self._visit(key, moves_on=False)
        self.is_calm = False
        scripts = [asyncio.create_task(self._play(key)) for key in self.keys]
        for script in scripts:
            script.add_done_callback(self.note_failure)
        while self.counts["departure"] < moves:
            await self._do_harm()
        self.is_calm = True
        await self._until(lambda: all(script.done() for script in scripts))
        await self._until(lambda: self._is_whole() and not self.realms[1].cluster.realms.doubt)
        await self._until(lambda: not any(each.cluster.mover._unanswered for each in self.realms.values()))
        census = Census(self.saves)  # Before any login, which would put things right by itself.
        census.check_heroes(self.keys)
        assert all(places != ["on its way"] for places in census.places.values())
        for key in self.keys:
            await self._visit(key, moves_on=False)
        self._check()
        return census

    def _is_whole(self):
        return all(each.is_ready and len(each.cluster.peers.reachable) == len(REALMS) for each in self.realms.values())

    async def _until(self, condition):
        async with asyncio.timeout(STUCK_SECONDS):
            while not condition():
                await asyncio.sleep(0.05)

    def _check(self):
        if not self.restores:
            census = Census(self.saves)
            census.check_heroes(self.keys)
            census.check_goods()
            assert all(census.purses[key] in self.possible_gold[key] for key in self.keys)
            self.counts["census"] += 1

    # The faults.

    def delays(self):
        """Return how long each copy of a packet takes."""
        now, chance = asyncio.get_running_loop().time(), 1 if self.is_calm else self.random.random()
        self._last_packet = max(now + 0.001, self._last_packet + 1e-6)  # Timers that are equal have no order.
        usual, late = self._last_packet - now, self.random.uniform(0.002, 3) ** 2 / 3
        for fault, share, delays in (
            ("dropped", DROPPED, []),
            ("repeated", REPEATED, [usual, usual + late]),
            ("delayed", DELAYED, [usual + late]),
        ):
            if (chance := chance - share) < 0:
                self.counts[fault] += 1
                return delays
        return [usual]

    def is_cut(self, number):
        return not self.is_calm and asyncio.get_running_loop().time() < self._cut_until[number]

    def maybe_crash(self, realm, kind, when):
        if self._planned_crash and self._planned_crash[:2] == (kind, when) and not realm.is_dead:
            others = [each for each in self.realms.values() if each is not realm]
            (realm if self._planned_crash[2] == "itself" else self.random.choice(others)).kill()
            self.crashes[self._planned_crash] += 1
            self._planned_crash = None

    async def _do_harm(self):
        """Let a few moves go by, kill a realm at the next moment on the list, and start it again."""
        goal = self.counts["departure"] + self.random.randint(1, 6)
        await self._until(lambda: self.counts["departure"] >= goal)
        if self.random.random() < 0.02:
            self._cut_until[self.random.choice(REALMS)] = asyncio.get_running_loop().time() + 60
            self.counts["cut off"] += 1
        self._planned_crash = CRASHES[self.crashes.total() % len(CRASHES)]
        await self._until(lambda: not self._planned_crash or self.counts["departure"] > goal + 50)
        assert not self._planned_crash, f"there was no such commit in {self.counts}"
        [dead] = [each for each in self.realms.values() if each.is_dead]
        await dead.clear_away()
        self._check()
        if self.restores:
            self._back_up_or_restore(dead.number)
        await asyncio.sleep(self.random.choice((0, 0.2, 2, 10)))
        self.realms[dead.number] = SimulatedRealm(self, dead.number)
        await self._until(lambda: self.realms[dead.number].is_ready)

    def _back_up_or_restore(self, number):
        if self._backups[number] and self.random.random() < 0.5:
            restore_realm(self.random.choice(self._backups[number]), self.saves[number]).unlink()
            self.counts["restored"] += 1
        else:
            self._backups[number].append(self.folder / f"{next(self.nodes)}.bak")
            copy_save(self.saves[number], self._backups[number][-1])

    # The heroes.

    async def _play(self, key):
        while not self.is_calm:
            await self._visit(key, moves_on=True)

    async def _visit(self, key, *, moves_on):
        """Log in as a session does, at any realm and then at the hero's, trying until that works."""
        while True:
            door = self.random.choice(REALMS)
            number = await self._within(door, lambda realm: realm.cluster.placement.realm_of(key))
            if number and await self._within(number, lambda realm: self._play_in(realm, key, moves_on)):
                return
            await asyncio.sleep(0.5)

    async def _within(self, number, work):
        """Do some work in a realm's process. Return None if it is refused, or the process dies."""
        if (realm := self.realms[number]).is_ready:
            await asyncio.wait([task := realm.start(work(realm))])
            if not task.cancelled():
                with suppress(MudError):
                    return task.result()
        return None

    async def _play_in(self, realm, key, moves_on):
        """Earn a coin, take what another hero has left, leave something for the next, and go."""

        async def order(command):
            realm.host.order(key, command)
            while realm.host.orders or realm.host.scheduler.suspended or key in realm.sim.roster.in_transit:
                await asyncio.sleep(0.02)
            return realm.sim.find_hero(key)

        async with realm.cluster.mover.keeping(key):
            await between_steps(realm.host)
            realm.host.order(key, Join(key))
        if not (here := await order(Join(key))):
            assert self.restores, "only a restore can leave a copy that has to be taken out"
            return False
        coins = gold(*here)
        assert self.restores or coins in self.possible_gold.get(key, [coins])
        self.possible_gold[key] = [coins, coins + 1]
        here = await order(SetNumber("gold", coins + 1))
        if here and not realm.is_dead:
            self.possible_gold[key] = [gold(*here)]
        zone, hero = await order(Get()) if self.random.random() < 0.5 else here
        sticks = [each for each in items_in(zone, hero) if zone.need(each, Identity).kind == "tally_stick"]
        if sticks and self.random.random() < 0.3:
            await order(Drop(sticks[0], 1))
        await order(Leave())
        if moves_on:
            await realm.cluster.mover.send(key, self.random.choice([each for each in REALMS if each != realm.number]))
            await realm.cluster.mover.wait_for_answer(key, self.random.choice((0, 2)))
        return True
