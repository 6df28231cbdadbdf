"""The log of what a server's plugins have raised."""

import logging
from collections import Counter
from traceback import walk_tb

from mud.core.plugin_guard import PluginFault

log = logging.getLogger("mud.host")


class PluginFaultLog:
    """Counts plugins' faults. One may recur at every tick, so each is logged only the 1st, 10th, 100th... time."""

    def __init__(self) -> None:
        self._counts: Counter[object] = Counter()  # By the plugin, the class of the error, and the line that raised it.

    @property
    def total(self) -> int:
        return self._counts.total()

    def __call__(self, fault: PluginFault) -> None:
        plugin, error, zone = fault
        *_, (frame, line) = walk_tb(error.__traceback__)
        self._counts[key := (plugin, type(error), frame.f_code, line)] += 1
        if str(count := self._counts[key]).rstrip("0") == "1":
            where = f" in {zone.scope} at tick {zone.now}, seed {zone.place.seed!r}, and was undone" if zone else ""
            again = f". That has now happened {count} times" if count > 1 else ""
            log.error('The plugin "%s" failed%s%s', plugin, where, again, exc_info=error)
