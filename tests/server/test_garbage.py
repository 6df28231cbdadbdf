import asyncio
import gc
import sys
import weakref
from types import SimpleNamespace

from mud.host.frontends.screen import ScreenFrontend
from mud.server import garbage
from mud.view.screen.drawing.theme import Display
from tests.stage import Stage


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


def test_a_collection_that_finds_little_puts_off_the_next_until_one_finds_much(monkeypatch):
    heap, collected_at = SimpleNamespace(live=1000, garbage=0), []

    def collect():
        collected_at.append(heap.live + heap.garbage)
        heap.garbage = 0

    monkeypatch.setattr(garbage, "CHECK_SECONDS", 0)
    monkeypatch.setattr(garbage, "sys", SimpleNamespace(getallocatedblocks=lambda: heap.live + heap.garbage))
    monkeypatch.setattr(garbage, "gc", SimpleNamespace(collect=collect, disable=lambda: None, enable=lambda: None))

    async def run():
        routine = asyncio.create_task(garbage.collect_garbage())
        await asyncio.sleep(0)
        for live, litter in [(100, 0)] * 3 + [(0, 100)] * 11:
            heap.live, heap.garbage = heap.live + live, heap.garbage + litter
            await asyncio.sleep(0)
        routine.cancel()

    asyncio.run(run())
    assert collected_at == [1300, 2100, 1600]


def test_frames_with_a_menu_open_leave_no_cycles():
    stage = Stage()
    frontend = stage.player.frontend = ScreenFrontend(lambda: None, lambda farewell: None, Display())
    frontend.player = stage.player
    frontend.resize(100, 35)
    frontend.key("i")
    frontend.frame()
    gc.collect()
    gc.disable()
    try:
        for _ in range(5):
            frontend.frame()
        assert gc.collect() == 0
    finally:
        gc.enable()
