"""How a saved state machine follows a change of its definition."""

from collections.abc import Sequence
from dataclasses import replace

from mud.content.catalog import Catalog
from mud.core.state_machine import StackFrame
from mud.rules.save_hooks import LostValue, SavedEntity
from mud.rules.states.definition import CombatMachine, MachineDefinition, MovementMachine


def leave_missing_states(catalog: Catalog, saved: SavedEntity, now: int, losses: Sequence[LostValue]) -> None:
    """Drop the pushed states that no longer exist, and restart a machine whose own state is gone."""
    for kind in (MovementMachine, CombatMachine):
        if not (machine := saved.get(kind)) or not machine.stack:
            continue
        definition = catalog.get(MachineDefinition, machine.chart)
        leaves = {definition.chart.leaf(name).name for name in definition.states}
        bottom, *pushed = machine.stack
        if bottom.state not in leaves:
            start = definition.chart.leaf(definition.start)
            bottom = StackFrame(start.name, now, None if start.lasts is None else now + start.lasts)
        stack = (bottom, *(frame for frame in pushed if frame.state in leaves))
        if stack != machine.stack:
            saved.set(replace(machine, stack=stack))
