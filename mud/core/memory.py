"""Measures the memory of this process."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def resident_bytes() -> int:
    """Return the memory that this process holds. On macOS it is the peak, and on Windows it is unknown, so 0."""
    if sys.platform == "win32":
        return 0
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
