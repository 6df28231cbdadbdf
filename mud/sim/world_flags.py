"""Passes a change in the world's flags on to the zones that are awake. The others catch up when a hero arrives."""

from mud.core.registry import Registry
from mud.rules.effects.flags import WorldFlagChanged
from mud.rules.perception.memory import update_memory
from mud.rules.scripts.wires import follow_flags, wires_in
from mud.sim.simulation import Simulation


def _work_wires(sim: Simulation, changed: WorldFlagChanged) -> None:
    for zone in sim.awake_zones():
        if any(wire.flag == changed.flag for wire in wires_in(sim.catalog, zone.place.address.area)):
            sim.touch(zone.scope)
            follow_flags(zone)
            update_memory(zone)


def register(registry: Registry) -> None:
    registry.on_message(WorldFlagChanged, _work_wires)
