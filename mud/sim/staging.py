"""Directives by which tests and staff spawn, apply effects and grant abilities. They are recorded like any order."""

import json
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.line_numbers import format_key_path
from mud.content.model import Definition
from mud.content.model_walk import ModelWalk
from mud.content.validation import validate
from mud.core.component import Entity, Word, command
from mud.core.errors import Refusal, suggest
from mud.core.naming import stable_name
from mud.core.registry import Registry
from mud.rules.abilities.caster import grant_ability
from mud.rules.abilities.definition import Ability
from mud.rules.combat.health import alive
from mud.rules.effects.base import Effect, affect
from mud.rules.kinds import Kind
from mud.rules.perception.memory import update_memory
from mud.rules.sides import Maker
from mud.rules.space import Spot, spawn
from mud.rules.zone import Zone
from mud.sim.simulation import Directive, Simulation

MAX_EFFECT = 4000  # Characters.


class _ZoneDirective(Directive):
    """A directive that acts in the zone of the order's hero, unless `scope` names another."""

    __slots__ = ()
    scope: str

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [self.scope] if self.scope else []


@command(name="conjure")
class Conjure(_ZoneDirective):
    """The directive to spawn a monster, item or fixture."""

    kind: Word
    cell: Spot
    scope: Word = ""


@command(name="affect")
class Affect(_ZoneDirective):
    """The directive to apply one effect to a creature."""

    entity: Entity
    effect: Annotated[str, Field(max_length=MAX_EFFECT)]  # The table that a pack would write, as JSON.
    scope: Word = ""


@command(name="grant")
class Grant(_ZoneDirective):
    """The directive to teach a creature an ability."""

    entity: Entity
    ability: Word
    scope: Word = ""


def _target_zone(sim: Simulation, key: str, order: _ZoneDirective) -> Zone:
    here = sim.find_hero(key)
    scope = order.scope or (here[0].scope if here else "")
    if not scope or not (zone := sim.touch(scope).zone):
        raise Refusal("No hero has been there yet.")
    return zone


def require_id(catalog: Catalog, model: type[Definition], id: str, noun: str) -> None:
    """Raise `Refusal`, with a suggestion, unless `id` is defined. `noun` is a section, or the model's name for any."""
    any_section = noun == stable_name(model)
    if id not in catalog.all(model) or not (any_section or catalog.get(model, id).section == noun):
        ids = [each.id for each in catalog.all(model).values() if any_section or each.section == noun]
        raise Refusal(f'There is no {noun} "{id}".{suggest(id, ids)}')


def _need_alive(zone: Zone, entity: Entity) -> None:
    if not alive(zone, entity):
        raise Refusal("It is dead, or gone.")


def _conjure(sim: Simulation, key: str, order: Conjure) -> None:
    zone = _target_zone(sim, key, order)
    require_id(sim.catalog, Kind, order.kind, "kind")
    if not zone.ground.paths.is_open(order.cell):
        raise Refusal(f"Nothing can stand at {order.cell[0]},{order.cell[1]}.")
    if not spawn(zone, order.kind, order.cell):
        raise Refusal("There is no room.")
    update_memory(zone)


def _parse_effect(sim: Simulation, written: str) -> Effect:
    effect, faults = validate(Effect, json.loads(written), sim.registry)
    if effect is None:
        raise Refusal("; ".join(f"{format_key_path(keys) or 'effect'}: {message}" for keys, message in faults))
    for _, ref, id in ModelWalk(effect).refs:
        choices = sim.registry.models_by_ref()[ref.section]
        model = next((each for each in choices if id in sim.catalog.all(each)), choices[0])
        require_id(sim.catalog, model, id, ref.section)
    return effect


def _affect(sim: Simulation, key: str, order: Affect) -> None:
    zone = _target_zone(sim, key, order)
    _need_alive(zone, order.entity)
    affect(zone, [_parse_effect(sim, order.effect)], Maker(), order.entity)
    update_memory(zone)


def _grant(sim: Simulation, key: str, order: Grant) -> None:
    zone = _target_zone(sim, key, order)
    _need_alive(zone, order.entity)
    require_id(sim.catalog, Ability, order.ability, "ability")
    grant_ability(zone, order.entity, order.ability)


def register(registry: Registry) -> None:
    registry.command(Conjure, _conjure)
    registry.command(Affect, _affect)
    registry.command(Grant, _grant)
