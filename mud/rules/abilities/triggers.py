"""Triggers: what a creature does without deciding to, at such moments as its death, a wound or a step."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Model
from mud.core.component import NOBODY, Entity, Percent, Word, changed
from mud.core.entities import ComponentAdded, ComponentRemoved, Created, TagAdded, TagRemoved
from mud.core.events import Audience
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell
from mud.rules.abilities.casting import release_ability
from mud.rules.abilities.definition import Ability, AbilityId
from mud.rules.combat.health import Died, alive
from mud.rules.combat.hurtbox import DamageId, Hurt, provoker_of
from mud.rules.effects.base import Condition, Effect, all_hold, apply_effects
from mud.rules.effects.chains import spend_reaction
from mud.rules.effects.motion import Summoned
from mud.rules.kinds import Identity, KindPart, ValuePart, part_of
from mud.rules.perception.sight import Hidden, sees
from mud.rules.sides import Side, maker_of, side_of
from mud.rules.space import Moved, cell_of, touching
from mud.rules.zone import Zone

TriggerMoment = Literal[
    "death", "hurt", "hit", "step", "turn", "loss", "kill", "appear", "hide", "reveal", "tagged", "untagged"
]


class Trigger(Model):
    """A reaction that fires by itself when something happens to a creature."""

    on: TriggerMoment
    """When it fires: the creature dies, is hurt and lives, lands a blow, moves, takes a turn against a foe, sees an
    ally die, kills something that was not summoned, is made or arrives on a floor, goes into hiding, comes out of it,
    gains a tag, or loses one."""
    effects: tuple[Effect, ...] = ()
    """Applied to the other party (its killer, attacker or victim), and to its own cell or the one that it has left."""
    use: AbilityId | None = None
    """An ability that it releases at once and for nothing, aimed at the other party. On "turn", a burst is an aura."""
    when: tuple[Condition, ...] = ()
    """What must be true of the creature itself."""
    chance: Percent = 100
    """How often it fires, per cent."""
    close: bool | None = None
    """Whether the other party must be beside it, or must not."""
    type: DamageId | None = None
    """For "hurt" and "hit": only damage of this type counts."""
    tag: Word | None = None
    """For "tagged" and "untagged": which tag."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not self.effects and not self.use:
            yield (), "a trigger needs `effects` or `use`"
        if self.type and self.on not in ("hurt", "hit"):
            yield ("type",), f'there is no damage on "{self.on}", so this trigger could never fire'
        if bool(self.tag) != (self.on in ("tagged", "untagged")):
            yield ("tag",), '"tagged" and "untagged" need a `tag`, and no other moment has one'


class TriggerSource(NamedTuple):
    """A component that may give its entity triggers, and the function that lists them from it and the packs alone."""

    component: type
    triggers: Callable[[Zone, Entity], list[Trigger]]


GAINED_TRIGGERS: Hook[TriggerSource] = Hook("what gives a creature triggers besides those of its kind")


class Triggers(ValuePart):
    """What a creature does without deciding to."""

    key = "triggers"
    value: Annotated[tuple[Trigger, ...], Field(max_length=8)]


class _TriggerIndex:
    """An index of the triggers that each entity has for each moment. Every step and turn asks, and few have any."""

    def __init__(self, zone: Zone) -> None:
        self.on: dict[str, dict[Entity, list[Trigger]]] = {moment: {} for moment in get_args(TriggerMoment)}
        self._zone, self._sources = zone, zone.registry.answers(GAINED_TRIGGERS)
        for kind in dict.fromkeys([Identity, *(source.component for source in self._sources)]):
            zone.entities.watch(kind, self._changed)

    def _changed(self, entity: Entity, old: object, new: object) -> None:
        zone = self._zone
        triggers = list(part.value) if (part := part_of(zone, entity, Triggers)) else []
        for source in self._sources:
            if zone.has(entity, source.component):
                triggers += source.triggers(zone, entity)
        for of_entity in self.on.values():
            of_entity.pop(entity, None)
        for trigger in triggers:
            self.on[trigger.on].setdefault(entity, []).append(trigger)


def fire_triggers(
    zone: Zone,
    entity: Entity,
    moment: TriggerMoment,
    other: Entity = NOBODY,
    cell: Cell | None = None,
    type: str = "",
    provoker: Entity = NOBODY,
    tag: str | None = None,
) -> None:
    """Fire those of the entity's triggers that match `moment`.

    `other` is its killer, attacker or victim, and `cell` is where the effects land, if not on its own cell. `provoker`
    is the hero who set the trigger off: the effects then harm no other hero.
    """
    for trigger in zone.cache(_TriggerIndex).on[moment].get(entity, ()):
        if trigger.type not in (None, type) or trigger.tag != tag:
            continue
        if not (here := cell_of(zone, entity)):
            continue
        there = cell_of(zone, other) if other != entity else None
        if trigger.close is not None and (there is None or touching(zone, here, there) != trigger.close):
            continue
        # A creature dies only once, and its turn is not part of a chain of events.
        able = moment == "death" or (alive(zone, entity) and (moment == "turn" or spend_reaction(zone, entity)))
        if able and all_hold(zone, trigger.when, entity) and zone.rng.chance(trigger.chance):
            maker, spot = changed(maker_of(zone, entity), provoker=provoker), cell or here
            apply_effects(zone, trigger.effects, maker, [other] if there else [], [spot], spot)
            if trigger.use:
                release_ability(zone, maker, zone.catalog.get(Ability, trigger.use), here, there or here)


def _on_hurt(zone: Zone, hurt: Hurt) -> None:
    if hurt.amount:
        fire_triggers(zone, hurt.target, "hurt", hurt.actor, type=hurt.type.id, provoker=hurt.maker.culprit)
        fire_triggers(zone, hurt.actor, "hit", hurt.target, type=hurt.type.id)


def _on_death(zone: Zone, death: Died) -> None:
    dead = death.actor
    provoker = death.killer.culprit or provoker_of(zone, dead)  # It may have been driven into a fire.
    fire_triggers(zone, dead, "death", death.killer.entity, provoker=provoker)
    if not zone.has(dead, Side):
        return
    if death.killer.entity != dead and not zone.has(dead, Summoned):
        fire_triggers(zone, death.killer.entity, "kill", dead, cell_of(zone, dead))
    for entity in sorted(zone.cache(_TriggerIndex).on["loss"]):
        if side_of(zone, entity) == side_of(zone, dead) and cell_of(zone, entity) and sees(zone, entity, dead):
            fire_triggers(zone, entity, "loss", death.killer.entity, provoker=provoker)


def _on_moved(zone: Zone, moved: Moved) -> None:
    if moved.origin:
        fire_triggers(zone, moved.entity, "step", cell=moved.origin)


def _on_created(zone: Zone, created: Created) -> None:
    if cell_of(zone, created.entity):
        fire_triggers(zone, created.entity, "appear")


def _on_component(zone: Zone, change: ComponentAdded | ComponentRemoved) -> None:
    if change.kind is Hidden:
        fire_triggers(zone, change.entity, "hide" if isinstance(change, ComponentAdded) else "reveal")


def register(registry: Registry) -> None:
    registry.strategy(KindPart, Triggers)
    registry.on(Hurt, _on_hurt)
    registry.on(Died, _on_death)
    registry.on_only(Audience(lambda zone: zone.cache(_TriggerIndex).on["step"], "entity"), Moved, _on_moved)
    registry.on(Created, _on_created)
    registry.announce(Hidden)
    registry.on(ComponentAdded, _on_component)
    registry.on(ComponentRemoved, _on_component)
    registry.on(TagAdded, lambda zone, added: fire_triggers(zone, added.entity, "tagged", tag=added.tag))
    registry.on(TagRemoved, lambda zone, lost: fire_triggers(zone, lost.entity, "untagged", tag=lost.tag))
