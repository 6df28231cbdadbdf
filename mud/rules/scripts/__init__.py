"""Scripts: what a pack says should happen when a hero enters, speaks, gives or uses, at a death, or now and then.

Start at `definition` (what packs write) and `running` (who a script runs for, and how often). `wires` and `rounds`
stand alone. Each other module notices one sort of occasion.
"""

from mud.core.registry import Registry
from mud.rules.scripts import deeds, definition, entering, giving, periods, rounds, running, speech, wires


def register(registry: Registry) -> None:
    registry.section("script", definition.Script)
    registry.component(running.ScriptRuns)
    for module in (entering, speech, giving, deeds, periods, wires, rounds):
        module.register(registry)
