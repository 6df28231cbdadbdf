import asyncio
import gc
import sys
import weakref

from mud.server import garbage


class Cycle:
    def __init__(self):
        self.itself = self


def test_cycles_wait_until_the_heap_has_grown_and_the_collector_is_handed_back(monkeypatch):
    monkeypatch.setattr(garbage, "CHECK_SECONDS", 0)

    async def look():
        for _ in range(3):
            await asyncio.sleep(0)

    async def run():
        gc.collect()
        routine = asyncio.create_task(garbage.collect_garbage())
        await look()
        cycle = weakref.ref(Cycle())
        await look()
        assert cycle() and not gc.isenabled()
        for _ in range(sys.getallocatedblocks() // 4):
            Cycle()
        await look()
        assert cycle() is None
        routine.cancel()

    asyncio.run(run())
    assert gc.isenabled()
