"""The abilities that a creature knows, their cooldowns, and the check of whether one can be used.

Cooldowns are stored on the creature as the ticks at which they end, so they cost nothing while they run.
"""

from typing import Annotated

from pydantic import Field

from mud.core.component import Entity, changed, component
from mud.core.ticks import Tick, format_turns
from mud.grid.geometry import Cell, within
from mud.rules.abilities.definition import MAX_COMBO, Ability, AbilityId
from mud.rules.abilities.energy import Energy, change_energy, energy_name
from mud.rules.abilities.landing import why_move_fails
from mud.rules.abilities.shapes import SingleTarget
from mud.rules.effects.base import Impact
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Kind, ValuePart
from mud.rules.perception.sight import sees
from mud.rules.roles import DEFAULTS, STATS
from mud.rules.save_hooks import LostValue, SavedEntity
from mud.rules.sides import maker_of
from mud.rules.space import Position, body_at
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.turns import duration, in_play
from mud.rules.zone import Zone

POWER_PER_RANK = 25  # Per cent, for each rank after the first.


@component
class KnownAbility:
    """An ability that a creature knows, and its rank in it."""

    ability: AbilityId
    rank: Annotated[int, Field(ge=1, le=9)] = 1


@component
class AbilityMoment:
    """An ability's id, paired with a tick."""

    ability: AbilityId
    at: Tick


@component(name="caster")
class Caster:
    """A creature's plain attack, its abilities, and their cooldowns."""

    attack: AbilityId = DEFAULTS.attack
    known: tuple[KnownAbility, ...] = ()
    refilled: tuple[AbilityMoment, ...] = ()  # When each ability has all of its charges back. A cooldown is one charge.
    global_until: Tick | None = None  # When the cooldown that all abilities share ends.
    recent: Annotated[tuple[AbilityMoment, ...], Field(max_length=MAX_COMBO)] = ()  # The last uses, for combos.

    def rank(self, ability: str) -> int:
        """Return the creature's rank in an ability, or 0 if it does not know it."""
        for known in self.known:
            if known.ability == ability:
                return known.rank
        return 1 if ability == self.attack else 0

    def ticks_until_full(self, ability: Ability, now: int) -> int:
        """Return the ticks until all of the ability's charges are back."""
        for moment in self.refilled:
            if moment.ability == ability.id:
                return max(0, moment.at - now)
        return 0

    def charges(self, ability: Ability, now: int) -> int:
        """Return how many uses of the ability are in hand."""
        # Rounded up: a charge that is partly back is still spent.
        spent = -(-self.ticks_until_full(ability, now) // ability.cooldown) if ability.cooldown else 0
        return max(0, ability.charges - spent)

    def ticks_until_ready(self, ability: Ability, now: int) -> int:
        """Return the ticks until the ability has at least one charge."""
        return max(0, self.ticks_until_full(ability, now) - (ability.charges - 1) * ability.cooldown)

    def combo_ready(self, ability: Ability, now: int) -> bool:
        """Return whether the ability is a finisher whose combo has just been made."""
        if ability.combo is None:
            return False
        last = self.recent[-len(ability.combo.after) :]
        in_order = tuple(moment.ability for moment in last) == ability.combo.after
        return in_order and now - last[0].at <= ability.combo.within


class AbilitiesPart(ValuePart):
    """The abilities that a creature starts with."""

    key = "abilities"
    value: tuple[AbilityId, ...]

    def attach(self, zone: Zone, entity: Entity) -> None:
        for ability in self.value:
            grant_ability(zone, entity, ability)


class AttackPart(ValuePart):
    """A creature's plain attack, if not "melee"."""

    key = "attack"
    value: AbilityId

    def attach(self, zone: Zone, entity: Entity) -> None:
        set_attack(zone, entity, self.value)


def innate_abilities(kind: Kind) -> set[str]:
    """Return the ids of the abilities and the plain attack that a kind of creature starts with."""
    abilities, attack = kind.part(AbilitiesPart), kind.part(AttackPart)
    return {*(abilities.value if abilities else ()), attack.value if attack else Caster().attack}


def add_caster(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        zone.set(entity, Caster())


def grant_ability(zone: Zone, entity: Entity, ability: str, rank: int = 1) -> None:
    """Teach an ability, or set its rank. One that is already known keeps its place on the ability bar."""
    caster = zone.get(entity, Caster) or Caster()
    ranks = {known.ability: known.rank for known in caster.known} | {ability: rank}
    zone.set(entity, changed(caster, known=tuple(KnownAbility(*each) for each in ranks.items())))


def set_attack(zone: Zone, entity: Entity, ability: str) -> None:
    zone.set(entity, changed(zone.get(entity, Caster) or Caster(), attack=ability))


def attack_of(zone: Zone, entity: Entity) -> Ability:
    return zone.catalog.get(Ability, (zone.get(entity, Caster) or Caster()).attack)


def power_of(zone: Zone, entity: Entity, ability: Ability) -> int:
    """Return the strength of the ability's effects at the creature's rank, as a percentage."""
    return 100 + POWER_PER_RANK * max(0, zone.need(entity, Caster).rank(ability.id) - 1)


def why_unusable(zone: Zone, entity: Entity, ability_id: str, aim: Cell | None = None) -> str | None:
    """Return why the creature can't use an ability now, or None if it can.

    This is the one source of readiness: front ends show it, and `cast` enforces it. It leaves out only the wait for the
    creature's next turn. With no `aim`, everything but the aim is checked.
    """
    caster, ability, now = zone.get(entity, Caster), zone.catalog.all(Ability).get(ability_id), zone.now
    if caster is None or ability is None or not caster.rank(ability_id):
        return "You don't know how to do that."
    if not in_play(zone, entity):
        return "Your run is over."
    state = traits_of(zone, entity)
    if state.locks:
        return f"You are {state.label or 'unable to act'}."
    if state.attack_refusal and ability.hits != "allies":
        return state.attack_refusal
    name = ability.name[0].upper() + ability.name[1:]
    if zone.place.safe and ability.hits != "allies":
        return "There is no fighting here."
    if not ability.plain and stat(zone, entity, STATS.silence):
        return "You can't use abilities now."
    if wait := caster.ticks_until_ready(ability, now):
        return f"{name} is ready in {format_turns(wait)}."
    if not ability.plain and caster.global_until is not None and caster.global_until > now:
        return f"You can use another ability in {format_turns(caster.global_until - now)}."
    if ability.combo and not caster.combo_ready(ability, now):
        return f"{name} is a finisher: it follows {ability.describe_combo(zone.catalog)}."
    if (energy := zone.get(entity, Energy)) and energy.at(now) < ability.cost:
        return f"{name} needs {ability.cost} {energy_name(zone, entity)}, and you have {energy.at(now)}."
    return None if aim is None else why_bad_aim(zone, entity, ability, aim)


def why_bad_aim(zone: Zone, entity: Entity, ability: Ability, aim: Cell) -> str | None:
    """Return why the creature can't aim an ability at a cell, or None if it can."""
    if not ability.shape.reach:
        return None
    origin = zone.need(entity, Position).cell
    if aim == origin and ability.hits != "allies":
        return "Aim away from yourself."
    if not within(origin, aim, ability.shape.reach):
        return "That is out of reach."
    if not zone.ground.paths.contains(aim) or not ability.shape.reaches(zone, origin, aim):
        return "Something is in the way."
    if not zone.has(entity, PlayerHero):
        return None
    return why_move_fails(zone, entity, ability, aim) or _why_wasted(zone, entity, ability, aim)


def _why_wasted(zone: Zone, hero: Entity, ability: Ability, aim: Cell) -> str | None:
    body = body_at(zone, aim)
    if not isinstance(ability.shape, SingleTarget) or not sees(zone, hero, body):
        return None
    return ability.effects[0].why_wasted(zone, Impact(maker_of(zone, hero), body, aim))


def pay_for_use(zone: Zone, entity: Entity, ability: Ability) -> None:
    """Take an ability's cost and a charge, start the global cooldown, and note the use for combos."""
    old, now = zone.need(entity, Caster), zone.now
    if ability.cost:
        change_energy(zone, entity, -ability.cost)
    new = old
    if ability.cooldown:
        others = tuple(moment for moment in old.refilled if moment.ability != ability.id and moment.at > now)
        full_at = now + old.ticks_until_full(ability, now) + ability.cooldown
        new = changed(new, refilled=(*others, AbilityMoment(ability.id, full_at)))
    if not ability.plain:
        new = changed(new, global_until=now + duration(zone, entity, ability.global_cooldown))
    if any(zone.catalog.get(Ability, known.ability).combo for known in old.known):
        used = AbilityMoment(DEFAULTS.attack if ability.plain else ability.id, now)
        new = changed(new, recent=(*old.recent, used)[-MAX_COMBO:])
    if new is not old:
        zone.set(entity, new)


def is_hero_attack(owner: SavedEntity, component: object, loss: LostValue) -> bool:
    """Return whether a value lost from a save is a hero's plain attack, which is worked out again from its gear."""
    return owner.has(PlayerHero) and isinstance(component, Caster) and loss.path == ("attack",)
