"""Hitting: whom an attack over some cells catches, and things that hurt by touch, such as spikes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.model import Duration, Span
from mud.core.component import NOBODY, Count, Entity, component
from mud.core.events import Audience, event
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell, add, steps_between
from mud.rules.combat.health import alive
from mud.rules.combat.hurtbox import DamageId, Hurtbox, hurt, invulnerable
from mud.rules.kinds import KindPart
from mud.rules.perception.sight import concealed, look_of
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import DEFAULTS
from mud.rules.sides import Hits, Maker, maker_of, may_hit
from mud.rules.space import DANGER, DangerSource, Moved, Position, cell_of, entities_at
from mud.rules.zone import Zone

MAX_REACH = 2

_Offset = Annotated[int, Field(ge=-MAX_REACH, le=MAX_REACH)]
_Offsets = Annotated[tuple[tuple[_Offset, _Offset], ...], Field(max_length=25)]


@component
class Contact:
    """A victim that a hitbox has hurt, and the tick at which it may be hurt again."""

    entity: Entity
    again: Tick


@component(name="hitbox")
class Hitbox:
    """The cells around an entity that hurt whoever is in them, and its recent victims."""

    damage: tuple[Count, Count]
    type: DamageId
    cells: _Offsets = ((0, 0),)
    hits: Hits = "foes"
    cooldown: Count = 2 * ACTION
    owner: Maker | None = None  # Whoever set it, and gets the credit. With None, the entity itself does.
    contacts: tuple[Contact, ...] = ()

    def due(self) -> int | None:
        return min((contact.again for contact in self.contacts), default=None)


class HitboxPart(KindPart):
    """Hurts what touches it."""

    key = "hitbox"
    damage: Span
    """The damage of each touch."""
    type: DamageId = DEFAULTS.damage
    """The type of damage."""
    cells: _Offsets = ((0, 0),)
    """The cells that it covers, as [x, y] from its own."""
    hits: Hits = "foes"
    """Whom it hurts."""
    cooldown: Annotated[Duration, Field(ge=1)] = 2 * ACTION
    """How long before it hurts the same victim again."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Hitbox(self.damage, self.type, self.cells, self.hits, self.cooldown))


@event(name="dodged")
class Dodged(ObservableEvent):
    """An attack has failed because its target was invulnerable."""

    words = "$target [slip|slips] the blow."
    target: Entity

    def tone(self, hero: Entity) -> Tone:
        return "good" if hero == self.target else "plain"


def targets_in(zone: Zone, maker: Maker, cells: Iterable[Cell], hits: Hits) -> list[Entity]:
    """Return the entities in `cells` that an attack is meant for, each once, whether or not they would dodge it."""
    present = dict.fromkeys(entity for cell in cells for entity in entities_at(zone, cell))
    return [entity for entity in present if _can_catch(zone, maker, entity, hits)]


def targets_hit(zone: Zone, maker: Maker, cells: Iterable[Cell], hits: Hits) -> list[Entity]:
    """Return the entities that one attack over `cells` lands on, each once. Report a dodge for the invulnerable."""
    targets = []
    for entity in targets_in(zone, maker, cells, hits):
        if hits != "allies" and invulnerable(zone, entity):
            report(zone, Dodged(entity))
        else:
            targets.append(entity)
    return targets


def _can_catch(zone: Zone, maker: Maker, entity: Entity, hits: Hits) -> bool:
    return zone.has(entity, Hurtbox) and alive(zone, entity) and may_hit(zone, maker, entity, hits)


class _HitboxIndex:
    """An index from each cell to the entities whose hitboxes lie over it, walls or no walls. Every step looks here."""

    def __init__(self, zone: Zone) -> None:
        self.over: dict[Cell, set[Entity]] = {}
        self._cells_of: dict[Entity, set[Cell]] = {}
        self._hitboxes, self._positions = zone.table(Hitbox), zone.table(Position)
        zone.entities.watch(Hitbox, self._reindex)
        zone.entities.watch(Position, self._on_position, among=self._hitboxes)

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if entity in self._hitboxes:
            self._reindex(entity)

    def _reindex(self, entity: Entity, *_: object) -> None:
        for cell in self._cells_of.pop(entity, ()):
            self.over[cell].remove(entity)
            if not self.over[cell]:
                del self.over[cell]
        if (hitbox := self._hitboxes.get(entity)) and (position := self._positions.get(entity)):
            self._cells_of[entity] = {add(position.cell, offset) for offset in hitbox.cells}
            for cell in self._cells_of[entity]:
                self.over.setdefault(cell, set()).add(entity)


def _covering(zone: Zone, cell: Cell) -> list[Entity]:
    """Return the entities whose hitboxes cover a cell, in id order."""
    over = zone.cache(_HitboxIndex).over.get(cell)
    return sorted(each for each in over if _reaches(zone, zone.need(each, Position).cell, cell)) if over else []


def _reaches(zone: Zone, own: Cell, cell: Cell) -> bool:
    """Return whether a hitbox's cell is open to it. One that is not beside it may be behind a wall."""
    return steps_between(own, cell) <= 1 or zone.ground.sight_lines.sees(own, cell, MAX_REACH + 1)


def _touch(zone: Zone, entity: Entity) -> None:
    """Hurt each victim in an entity's hitbox that it has not hurt too recently."""
    hitbox, own = zone.get(entity, Hitbox), cell_of(zone, entity)
    if hitbox is None:
        return
    contacts = [contact for contact in hitbox.contacts if contact.again > zone.now]
    maker = hitbox.owner or maker_of(zone, entity)
    cells = [add(own, offset) for offset in hitbox.cells] if own and alive(zone, entity) else []
    for victim in [victim for cell in cells for victim in entities_at(zone, cell) if own and _reaches(zone, own, cell)]:
        fresh = victim != entity and all(contact.entity != victim for contact in contacts)
        if fresh and _can_catch(zone, maker, victim, hitbox.hits):
            contacts.append(Contact(victim, zone.now + max(1, hitbox.cooldown)))
            if amount := zone.rng.between(*hitbox.damage):
                hurt(zone, victim, amount, hitbox.type, maker)
    if tuple(contacts) != hitbox.contacts:
        zone.set(entity, replace(hitbox, contacts=tuple(contacts)))


def _on_moved(zone: Zone, moved: Moved) -> None:
    if zone.has(moved.entity, Hitbox):
        _touch(zone, moved.entity)
    if zone.has(moved.entity, Hurtbox):
        for entity in _covering(zone, moved.cell):
            _touch(zone, entity)


def _danger(zone: Zone, walker: Entity, cell: Cell) -> str | None:
    for entity in _covering(zone, cell):
        hitbox = zone.need(entity, Hitbox)
        maker = hitbox.owner or maker_of(zone, entity)
        if walker == NOBODY or (may_hit(zone, maker, walker, hitbox.hits) and not concealed(zone, walker, entity)):
            return f"The {look_of(zone, walker, entity).name} would hurt you."
    return None


def register(registry: Registry) -> None:
    registry.component(Hitbox)
    registry.strategy(KindPart, HitboxPart)
    registry.on_only(Audience(lambda zone: zone.table(Hitbox)), Moved, _on_moved)
    registry.hook(DANGER, DangerSource(lambda zone: zone.cache(_HitboxIndex).over, _danger))
    registry.timer(Hitbox, Hitbox.due, _touch, priority=40)
