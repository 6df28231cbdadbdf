"""Decides when Python's cycle collector runs on a server.

Left alone, it stalls a busy server every few seconds to look at young objects, nearly none of which are in cycles.
What is in them is mostly ended sessions and zones. So it runs only when the heap has grown.
"""

import asyncio
import gc
import sys

GROWTH = 1.2  # A collection runs once the heap is this many times its size after the last.
CHECK_SECONDS = 5.0  # Counting the heap takes milliseconds.


async def collect_garbage() -> None:
    """Take over from the automatic collector, until cancelled."""
    blocks = sys.getallocatedblocks()
    gc.disable()
    try:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if sys.getallocatedblocks() > blocks * GROWTH:
                gc.collect()
                blocks = sys.getallocatedblocks()
    finally:
        gc.enable()
