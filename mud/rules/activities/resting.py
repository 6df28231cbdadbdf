"""Resting: waiting until health, energy and charges stop coming back, and harmful statuses have worn off."""

from typing import ClassVar

from mud.core.component import Command, Entity, command, component
from mud.core.ticks import ACTION
from mud.rules.activities.activity import Activity, Halt, start_activity
from mud.rules.activities.caution import halt_if_threatened, require_no_threat
from mud.rules.allies.mending import followers_mending
from mud.rules.combat.health import Health
from mud.rules.effects.statuses import Status, active_statuses
from mud.rules.progression.recovery import recovering, start_recovery
from mud.rules.space import Position, danger
from mud.rules.turns import spend
from mud.rules.zone import Zone


@command(name="rest")
class Rest(Command):
    """The command to start resting."""


@component(name="resting")
class Resting(Activity):
    """The activity of waiting until there is nothing more to recover."""

    max_ticks: ClassVar[int] = 200 * ACTION


def rest(zone: Zone, hero: Entity, command: Rest) -> None:
    require_no_threat(zone, hero)
    start_recovery(zone, hero)
    start_activity(zone, hero, Resting(zone.now))


def take_turn(zone: Zone, hero: Entity, activity: Resting) -> None:
    halt_if_threatened(zone, hero, activity)
    if harm := danger(zone, hero, zone.need(hero, Position).cell):
        raise Halt(f"This is no place to rest. {harm}", "harm")
    ailing = any(zone.catalog.get(Status, each.status).harmful for each in active_statuses(zone, hero))
    if not ailing and not recovering(zone, hero) and not followers_mending(zone, hero):
        wounded = zone.need(hero, Health).percent < 100
        raise Halt("Rest can heal you no further: your vigour is spent." if wounded else "You are fully rested.")
    spend(zone, hero)
