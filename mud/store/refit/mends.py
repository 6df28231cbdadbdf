"""Puts right what follows from a change of content, where a reference alone doesn't show it."""

from dataclasses import replace

from mud.content.catalog import Catalog
from mud.core.machine import Frame
from mud.rules.charts import Combat, MachineTable, Movement
from mud.rules.statuses import Status, Statuses
from mud.store.refit.ledger import Ledger, Thing


def mend(ledger: Ledger, catalog: Catalog, thing: Thing, now: int, lost_a_status: bool) -> None:
    statuses = ledger.get(thing, Statuses)
    if statuses and not statuses.held:
        ledger.remove(thing, Statuses)
    for kind in (Movement, Combat):
        if not (machine := ledger.get(thing, kind)) or not machine.stack:
            continue
        table = catalog.get(MachineTable, machine.chart)
        leaves = {table.chart.leaf(name).name for name in table.states}
        bottom, *pushed = machine.stack
        if bottom.state not in leaves:
            start = table.chart.leaf(table.start)
            bottom = Frame(start.name, now, None if start.lasts is None else now + start.lasts)
        pushed = [frame for frame in pushed if frame.state in leaves]
        if lost_a_status:  # Nothing else would end a state that it had pushed.
            held = {catalog.get(Status, each.status).state for each in statuses.held} if statuses else set()
            pushed = [frame for frame in pushed if frame.until is not None or frame.state in held]
        if (bottom, *pushed) != machine.stack:
            ledger.set(thing, replace(machine, stack=(bottom, *pushed)))
