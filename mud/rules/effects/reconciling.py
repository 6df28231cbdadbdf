"""How saved statuses follow a change of content. One that is gone ends, with its modifiers and the state it pushed."""

from collections.abc import Sequence
from dataclasses import replace

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.rules.effects.statuses import ActiveStatus, Status, Statuses
from mud.rules.save_hooks import IS_DISPOSABLE, REPAIR_ENTITY, LostValue, SavedEntity
from mud.rules.states.definition import CombatMachine, MovementMachine
from mud.rules.stats import Modifier


def _is_status_modifier(owner: SavedEntity, component: object, loss: LostValue) -> bool:
    return isinstance(loss.value, Modifier) and loss.value.source.startswith("status:")


def _end_lost_statuses(catalog: Catalog, saved: SavedEntity, now: int, losses: Sequence[LostValue]) -> None:
    statuses = saved.get(Statuses)
    if statuses and not statuses.held:
        saved.remove(Statuses)
    if not any(isinstance(loss.value, ActiveStatus) for loss in losses):
        return
    # A state with no time limit ends only with the status that pushed it.
    still_pushed = {catalog.get(Status, each.status).state for each in statuses.held} if statuses else set()
    for kind in (MovementMachine, CombatMachine):
        if (machine := saved.get(kind)) and machine.stack:
            bottom, *pushed = machine.stack
            pushed = [frame for frame in pushed if frame.until is not None or frame.state in still_pushed]
            saved.set(replace(machine, stack=(bottom, *pushed)))


def register(registry: Registry) -> None:
    registry.hook(IS_DISPOSABLE, _is_status_modifier)
    registry.hook(REPAIR_ENTITY, _end_lost_statuses)
