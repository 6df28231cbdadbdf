"""Using an ability: paying for it, winding up, being interrupted, and releasing its effects."""

from dataclasses import replace

from mud.core.component import NOBODY, Command, Entity, Word, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.abilities.attack_results import land_attack
from mud.rules.abilities.caster import attack_of, pay_for_use, power_of, why_unusable
from mud.rules.abilities.definition import Ability, AbilityId
from mud.rules.abilities.landing import landing_warning
from mud.rules.abilities.projectiles import launch
from mud.rules.abilities.shapes import Bolt
from mud.rules.combat.health import Died, alive
from mud.rules.combat.hitbox import targets_hit
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import apply_effects
from mud.rules.effects.motion import Displaced
from mud.rules.effects.statuses import Status, StatusGained, active_statuses
from mud.rules.heroes import PlayerHero
from mud.rules.perception.sight import sees
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATES
from mud.rules.sides import Maker, maker_of, may_hit
from mud.rules.space import Position, Spot, cell_of, entities_at, face
from mud.rules.states.definition import CombatMachine, EntityContext, MachineDefinition, MovementMachine, StateChanged
from mud.rules.states.machines import machine_driver
from mud.rules.turns import NeedsConfirmation, Ready, duration, spend
from mud.rules.zone import Zone


@command(name="cast")
class Cast(Command):
    """The command to use an ability."""

    ability: Word
    aim: Spot | None = None
    target: Entity = NOBODY  # If it is in sight, the aim is wherever it stands now.
    sure: bool = False  # Even if it would move the hero into known harm.


@command(name="strike")
class Strike(Command):
    """The command to make one plain attack."""

    aim: Spot


@component(name="casting")
class Casting:
    """A wind-up in progress: the ability will land on `cells` at the tick `until`."""

    ability: AbilityId
    aim: Spot
    cells: tuple[Spot, ...]  # Marked for all to see.
    until: Tick


@event(name="wound_up")
class WoundUp(ObservableEvent):
    """A creature began a wind-up."""

    actor: Entity
    ability: Ability
    cells: tuple[Cell, ...]
    at: Cell

    def wording(self) -> str:
        return self.ability.warning or f"$actor [wind|winds] up {self.ability.name}!"

    def tone(self, hero: Entity) -> Tone:
        return "plain" if hero == self.actor else "warning"


@event(name="released")
class Released(ObservableEvent):
    """An ability took effect, or its bolt was launched."""

    actor: Entity
    ability: Ability
    cells: tuple[Cell, ...]  # Empty for a bolt, which has yet to land.
    at: Cell

    def wording(self) -> str:
        if self.ability.words is not None:
            return self.ability.words
        return "" if self.ability.plain else f"$actor [use|uses] {self.ability.name}."


@event(name="interrupted")
class Interrupted(ObservableEvent):
    """A wind-up was broken off."""

    words = "$actor [are|is] interrupted."
    actor: Entity
    ability: Ability


def cast(zone: Zone, actor: Entity, command: Cast) -> None:
    """Pay for an ability, and release it at once or begin its wind-up. Raise `Refusal` if it can't be used."""
    aim = cell_of(zone, command.target) if command.target and sees(zone, actor, command.target) else command.aim
    if reason := why_unusable(zone, actor, command.ability, aim):
        raise Refusal(reason)
    ability, origin = zone.catalog.get(Ability, command.ability), zone.need(actor, Position).cell
    if not ability.shape.reach:
        aim = origin
    elif aim is None:
        raise Refusal("You have lost sight of your target." if command.target else "That needs a target.")
    if not command.sure and zone.has(actor, PlayerHero) and (warning := landing_warning(zone, actor, ability, aim)):
        raise NeedsConfirmation(warning, Cast(ability.id, aim, sure=True))
    pay_for_use(zone, actor, ability)
    face(zone, actor, aim)
    if not ability.windup:
        _release_and_recover(zone, actor, ability, aim, None)
        return
    cells = tuple(ability.shape.cells(zone, origin, aim))
    windup = ability.windup if ability.heavy else duration(zone, actor, ability.windup)
    zone.set(actor, Casting(ability.id, aim, cells, zone.now + windup))
    _extend_heavy_windup(zone, actor)
    machine_driver(zone).push(
        EntityContext(zone, actor, CombatMachine), STATES.wind_up if ability.heavy else STATES.cast
    )
    report(zone, WoundUp(actor, ability, cells, aim))


def strike(zone: Zone, actor: Entity, command: Strike) -> None:
    cast(zone, actor, Cast(attack_of(zone, actor).id, command.aim))


def release_ability(
    zone: Zone,
    maker: Maker,
    ability: Ability,
    origin: Cell,
    aim: Cell,
    power: int = 100,
    cells: tuple[Cell, ...] | None = None,
    *,
    deliberate: bool = False,
) -> Entity:
    """Apply an ability's effects, or launch its bolt, with no cost or wind-up. Return the bolt, or NOBODY.

    Traps, scrolls and triggers call this directly. `cells` are those that a wind-up marked, if there was one. A
    `deliberate` use says so if it affects nobody, which an aura that fires every turn should not.
    """
    if isinstance(ability.shape, Bolt):
        report(zone, Released(maker.entity, ability, (), origin))
        return launch(zone, maker, ability, origin, aim, power)
    cells = tuple(ability.shape.cells(zone, origin, aim)) if cells is None else cells
    report(zone, Released(maker.entity, ability, cells, aim))
    # An ability that covers only its user's cell applies to the user, whatever its `hits` says.
    if cells == (origin,):
        apply_effects(zone, ability.effects, maker, [maker.entity], cells, aim, power=power)
    elif deliberate:
        land_attack(zone, maker, ability.name, ability.effects, ability.hits, cells, aim, power)
    else:
        targets = targets_hit(zone, maker, cells, ability.hits)
        apply_effects(zone, ability.effects, maker, targets, cells, aim, power=power)
    return NOBODY


def _release_and_recover(
    zone: Zone, actor: Entity, ability: Ability, aim: Cell, cells: tuple[Cell, ...] | None
) -> None:
    spend(zone, actor, ability.recovery)
    if ability.state:
        _push_timed_state(zone, actor, ability.state, ability.recovery)
    origin = zone.need(actor, Position).cell
    power = power_of(zone, actor, ability)
    release_ability(zone, maker_of(zone, actor), ability, origin, aim, power, cells, deliberate=True)


def _push_timed_state(zone: Zone, actor: Entity, state: str, ticks: int) -> None:
    """Push a state of the combat machine. If it has no time of its own it lasts `ticks`, since nothing else ends it."""
    chart = zone.catalog.get(MachineDefinition, zone.need(actor, CombatMachine).chart).chart
    own = chart.leaf(state).lasts
    machine_driver(zone).push(EntityContext(zone, actor, CombatMachine), state, ticks if own is None else own)


def _end_windup(zone: Zone, actor: Entity) -> tuple[Casting, Ability]:
    casting = zone.need(actor, Casting)
    zone.remove(actor, Casting)
    for state in (STATES.wind_up, STATES.cast):
        machine_driver(zone).pop(EntityContext(zone, actor, CombatMachine), state)
    return casting, zone.catalog.get(Ability, casting.ability)


def complete_windup(zone: Zone, actor: Entity) -> None:
    casting, ability = _end_windup(zone, actor)
    _release_and_recover(zone, actor, ability, casting.aim, casting.cells)


def interrupt(zone: Zone, actor: Entity) -> None:
    """Break off the creature's wind-up, if it has one. What it paid is not given back."""
    if zone.has(actor, Casting):
        _, ability = _end_windup(zone, actor)
        if alive(zone, actor):
            report(zone, Interrupted(actor, ability))


def _extend_heavy_windup(zone: Zone, actor: Entity) -> None:
    """Lengthen a heavy wind-up until everyone whom it would hit has had a turn."""
    casting = zone.need(actor, Casting)
    ability, maker = zone.catalog.get(Ability, casting.ability), maker_of(zone, actor)
    if not ability.heavy:
        return
    creatures = [entity for cell in casting.cells for entity in entities_at(zone, cell) if zone.has(entity, Ready)]
    next_turns = [_free_at(zone, entity) for entity in creatures if may_hit(zone, maker, entity, ability.hits)]
    if next_turns and max(next_turns) + ACTION > casting.until:
        zone.set(actor, replace(casting, until=max(next_turns) + ACTION))


def _free_at(zone: Zone, entity: Entity) -> int:
    """Return the tick at which a creature can next act, allowing for stuns and its own wind-up."""
    moments = [zone.need(entity, Ready).at]
    moments += [each.until for each in active_statuses(zone, entity) if zone.catalog.get(Status, each.status).state]
    if casting := zone.get(entity, Casting):
        moments.append(casting.until + duration(zone, entity, zone.catalog.get(Ability, casting.ability).recovery))
    return max(moments)


def on_status(zone: Zone, gained: StatusGained) -> None:
    """Lengthen the heavy wind-ups over a creature that has just been stunned or otherwise disabled."""
    if gained.status.state:
        for actor in zone.entities.query(Casting):
            if cell_of(zone, gained.target) in zone.need(actor, Casting).cells:
                _extend_heavy_windup(zone, actor)


def on_state(zone: Zone, change: StateChanged) -> None:
    """Interrupt a creature that is put into a state such as stunned or afraid."""
    if change.machine is MovementMachine and change.how == "push":
        interrupt(zone, change.entity)


def on_hurt(zone: Zone, hurt: Hurt) -> None:
    casting = zone.get(hurt.target, Casting)
    if casting and hurt.amount and zone.catalog.get(Ability, casting.ability).fragile:
        interrupt(zone, hurt.target)


def on_displaced(zone: Zone, displaced: Displaced) -> None:
    interrupt(zone, displaced.entity)


def on_death(zone: Zone, death: Died) -> None:
    interrupt(zone, death.actor)
