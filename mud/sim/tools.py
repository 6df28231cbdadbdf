"""The directives behind builders' tools, and the mark that keeps a hero who has used one out of the table of scores."""

from typing import Annotated, Literal

from pydantic import Field

from mud.core.component import NOBODY, Amount, Count, Entity, Word, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.text import MAX_LINE
from mud.dungeon.redrawing import Drawing
from mud.rules.abilities.energy import Energy, change_energy
from mud.rules.belongings import destroy
from mud.rules.combat.health import Health, Unharmed, heal
from mud.rules.effects.flags import FlagName, flags_of, set_flag
from mud.rules.effects.statuses import cleanse
from mud.rules.followers import Follower
from mud.rules.heroes import PlayerHero
from mud.rules.items.piles import put_down
from mud.rules.items.stacks import Claim, change_gold, gold, items_in
from mud.rules.kinds import Identity, kind_of
from mud.rules.movement.travel import Arrived
from mud.rules.multiplayer.lingering import Returning
from mud.rules.perception.memory import update_memory
from mud.rules.perception.phrases import definite_name
from mud.rules.perception.sight import Hidden, Unseen, look_of, sight_of
from mud.rules.progression.endings import RunEnded
from mud.rules.progression.experience import MAX_LEVEL, Experience, experience_for_level, gain_experience
from mud.rules.progression.recovery import MAX_VIGOUR, start_recovery
from mud.rules.reports import Told, tell
from mud.rules.scripts.entering import reset_hops
from mud.rules.space import Position
from mud.rules.turns import in_play
from mud.rules.zone import Zone
from mud.sim.simulation import Directive, Simulation

PlainNumber = Literal["health", "energy", "gold", "experience", "level"]
Power = Literal["unseen", "unharmed"]

UNRANKED_NOTICE = "A builder's tool has been used by you or on you, so you are out of the table of scores for good."


@component(name="mud.unranked")
class Unranked:
    """The mark of a hero who has used a builder's tool, or on whom one was used."""


@event(name="struck_off")
class StruckOff:
    """A hero is to have no entry in the table of scores. It is repeated, so that a table that missed it catches up."""

    key: str


@command(name="mud.use_tool")
class UseTool(Directive):
    """The directive that records a builder's command, and unranks the order's hero. What the command does follows."""

    by: Word  # The builder's name.
    line: Annotated[str, Field(max_length=2 * MAX_LINE)]


@command(name="mud.purge")
class Purge(Directive):
    """The directive to remove one thing from the hero's floor, or else every monster and loose item in its sight."""

    entity: Entity = NOBODY


@command(name="mud.restore")
class RestoreHero(Directive):
    """The directive to fill a hero's health, energy and vigour, and end its harmful statuses."""


@command(name="mud.set_number")
class SetNumber(Directive):
    """The directive to set one of a hero's plain numbers."""

    number: PlainNumber
    value: Count


@command(name="mud.set_flag")
class WriteFlag(Directive):
    """The directive to set a flag or a counter of the hero, or of the world."""

    name: FlagName
    value: Amount
    world: bool = False


@command(name="mud.set_power")
class SetPower(Directive):
    """The directive to make a hero unseen or unharmed, or to end that."""

    power: Power
    on: bool


def _touch_hero(sim: Simulation, key: str) -> tuple[Zone, Entity]:
    if not (here := sim.find_hero(key)):
        raise Refusal("That hero is between places.")
    sim.touch(here[0].scope)
    return here


def _use_tool(sim: Simulation, key: str, _: UseTool) -> None:
    zone, hero = _touch_hero(sim, key)
    reset_hops(zone, hero)
    if not zone.has(hero, Unranked):
        zone.set(hero, Unranked())
        sim.tell(key, Told(NOBODY, UNRANKED_NOTICE, "warning"))
    _strike_off(zone, hero)


def _strike_off(zone: Zone, hero: Entity) -> None:
    if zone.has(hero, Unranked):
        zone.emit(StruckOff(zone.need(hero, PlayerHero).key))


def _purge(sim: Simulation, key: str, order: Purge) -> None:
    zone, hero = _touch_hero(sim, key)
    if order.entity:
        if not zone.has(order.entity, Position) or not zone.has(order.entity, Identity):
            raise Refusal("It is gone already.")
        if zone.has(order.entity, PlayerHero) or zone.has(order.entity, Claim):
            raise Refusal("A hero can't be purged, and nor can what is kept for one.")
        if _is_drawn_fitting(zone, order.entity):
            raise Refusal("The packs put that here, and it would not come back. Take it out of them, and reload.")
        doomed, what = [order.entity], definite_name(look_of(zone, hero, order.entity))
    else:
        doomed = [entity for entity in zone.entities.query(Identity, Position) if _is_clutter(zone, hero, entity)]
        what = "1 thing" if len(doomed) == 1 else f"{len(doomed)} things"
    for entity in doomed:
        for item in items_in(zone, entity):  # A hero may have put it in, or been robbed of it.
            put_down(zone, item, zone.need(entity, Position).cell)
        destroy(zone, entity)
    tell(zone, hero, f"You purge {what}.")
    update_memory(zone)


def _is_drawn_fitting(zone: Zone, entity: Entity) -> bool:
    """Return whether an entity is a person or a fixture that its area's drawn map places."""
    drawing, kind = zone.get(zone.id, Drawing), kind_of(zone, entity)
    is_drawn = drawing is not None and any(thing.entity == entity for thing in drawing.things)
    return is_drawn and kind is not None and kind.section in ("person", "fixture")


def _is_clutter(zone: Zone, hero: Entity, entity: Entity) -> bool:
    kind = kind_of(zone, entity)
    is_loose = kind is not None and kind.section in ("monster", "item") and not zone.has(entity, Claim)
    return is_loose and not zone.has(entity, Follower) and zone.need(entity, Position).cell in sight_of(zone, hero)


def _living_hero(sim: Simulation, key: str) -> tuple[Zone, Entity]:
    zone, hero = _touch_hero(sim, key)
    if not in_play(zone, hero):
        raise Refusal("That run is over.")
    return zone, hero


def _restore(sim: Simulation, key: str, _: RestoreHero) -> None:
    zone, hero = _living_hero(sim, key)
    cleanse(zone, hero)
    heal(zone, hero, zone.need(hero, Health).maximum)
    if energy := zone.get(hero, Energy):
        change_energy(zone, hero, energy.maximum)
    start_recovery(zone, hero, MAX_VIGOUR)
    tell(zone, hero, "You are healed.", "good")


def why_not_set(zone: Zone, hero: Entity, number: PlainNumber, value: int) -> str | None:
    """Return why one of a hero's numbers can't have a value. Experience only rises, since skills are bought with it."""
    energy, experience = zone.get(hero, Energy), zone.need(hero, Experience)
    least, most = {
        "health": (1, zone.need(hero, Health).maximum),
        "energy": (0, energy.maximum if energy else 0),
        "gold": (0, 1_000_000_000),
        "experience": (experience.points, 1_000_000_000),
        "level": (experience.level, MAX_LEVEL),
    }[number]
    return None if least <= value <= most else f"That hero's {number} can be set from {least} to {most}."


def _set_number(sim: Simulation, key: str, order: SetNumber) -> None:
    (zone, hero), value = _living_hero(sim, key), order.value
    if reason := why_not_set(zone, hero, order.number, value):
        raise Refusal(reason)
    if order.number == "health":
        health = zone.need(hero, Health)
        zone.set(hero, Health(value, health.maximum, health.base))
        start_recovery(zone, hero)
    elif order.number == "gold":
        change_gold(zone, hero, value - gold(zone, hero))
    elif order.number != "energy":
        points = experience_for_level(value) if order.number == "level" else value
        gain_experience(zone, hero, max(0, points - zone.need(hero, Experience).points))
    elif energy := zone.get(hero, Energy):
        change_energy(zone, hero, value - energy.at(zone.now))
    tell(zone, hero, f"Your {order.number} is now {value}.")


def _write_flag(sim: Simulation, key: str, order: WriteFlag) -> None:
    zone, hero = _touch_hero(sim, key)
    owner = None if order.world else hero
    set_flag(zone, owner, order.name, order.value)
    whose, value = "The world's" if order.world else "Your", flags_of(zone, owner).get(order.name, 0)
    tell(zone, hero, f"{whose} {order.name} is now {value}.")


def _set_power(sim: Simulation, key: str, order: SetPower) -> None:
    _change_power(*_touch_hero(sim, key), order.power, on=order.on)


def has_power(zone: Zone, hero: Entity, power: Power) -> bool:
    return zone.has(hero, Unseen if power == "unseen" else Unharmed)


def _change_power(zone: Zone, hero: Entity, power: Power, *, on: bool) -> None:
    for mark in (Unseen, Hidden) if power == "unseen" else (Unharmed,):
        if on:
            zone.set(hero, mark())
        else:
            zone.remove(hero, mark)
    tell(zone, hero, f"You are {'now' if on else 'no longer'} {power}.")


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    """End a hero's powers at a login, since its player may have lost the role that could."""
    hero = arrived.entity
    powers: tuple[Power, ...] = ("unseen", "unharmed")
    for power in powers if zone.has(hero, Returning) else ():
        if has_power(zone, hero, power):
            _change_power(zone, hero, power, on=False)
    _strike_off(zone, hero)


def register(registry: Registry) -> None:
    registry.component(Unranked)
    registry.command(UseTool, _use_tool)
    registry.command(Purge, _purge)
    registry.command(RestoreHero, _restore)
    registry.command(SetNumber, _set_number)
    registry.command(WriteFlag, _write_flag)
    registry.command(SetPower, _set_power)
    registry.on(Arrived, _on_arrival, -1)  # While it is still `Returning`.
    registry.on(RunEnded, lambda zone, ended: _strike_off(zone, ended.hero))
