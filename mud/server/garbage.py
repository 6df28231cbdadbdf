"""Decides when Python's cycle collector runs on a server.

Left alone, it stalls a busy server every few seconds to look at young objects, nearly none of which are in cycles.
What is in them is mostly ended sessions and zones. So it runs only when the heap has grown.

A collection stops the realm for longer the more players it has. So one that finds little, as while players are
arriving, puts off the next.
"""

import asyncio
import gc
import sys

GROWTH = 1.2  # A collection runs once the heap is this many times its size after the last.
GROWTH_AFTER_A_POOR_ONE = 1.6
POOR_SHARE = 0.25  # A poor collection frees less than this share of the growth that set it off.
CHECK_SECONDS = 5.0  # Counting the heap takes milliseconds.


async def collect_garbage() -> None:
    """Take over from the automatic collector, until cancelled."""
    after, growth = sys.getallocatedblocks(), GROWTH
    gc.disable()
    try:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if (before := sys.getallocatedblocks()) > after * growth:
                gc.collect()
                grown, after = before - after, sys.getallocatedblocks()
                growth = GROWTH_AFTER_A_POOR_ONE if before - after < grown * POOR_SHARE else GROWTH
    finally:
        gc.enable()
