"""Which of the items that a hero remembers are worth walking to while it explores."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.core.component import Entity, component
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import Gear
from mud.rules.items.handling import Dropped, would_pick_up, would_pick_up_kind
from mud.rules.items.stacks import Stack
from mud.rules.kinds import Kind
from mud.rules.perception.memory import Sighting, remembered_things
from mud.rules.perception.sight import sight_of
from mud.rules.space import cell_of
from mud.rules.zone import Zone

MAX_DISCARDS = 64  # An older one that has vanished unseen costs the hero one needless walk.


@component(name="mud.discards")
class Discards:
    """The items that a hero has lately dropped. It still does not want one that has gone from where it lay."""

    items: Annotated[tuple[Entity, ...], Field(max_length=MAX_DISCARDS)] = ()


def fetchable_things(zone: Zone, hero: Entity) -> Iterator[Sighting]:
    """Yield the remembered items but for gear, of which an explorer leaves more and more behind."""
    for kind_id, things in remembered_things(zone, hero).by_kind.items():
        kind = zone.catalog.get(Kind, kind_id)
        if kind.section == "item" and not kind.part(Gear):
            yield from things


def worth_fetching(zone: Zone, hero: Entity, thing: Sighting) -> bool:
    """Return whether the hero expects that stepping on a remembered thing would pick it up.

    An item that was taken, burnt or moved out of the hero's sight is still expected, until the hero sees its cell.
    """
    if cell_of(zone, thing.entity) == thing.cell:
        return zone.has(thing.entity, Stack) and would_pick_up(zone, hero, thing.entity)
    if thing.cell in sight_of(zone, hero) or thing.entity in (zone.get(hero, Discards) or Discards()).items:
        return False
    kind = zone.catalog.get(Kind, thing.kind)
    return kind.section == "item" and would_pick_up_kind(zone, hero, kind)


def on_dropped(zone: Zone, dropped: Dropped) -> None:
    # An item that joined a pile is gone, and the pile was noted when it was begun.
    if zone.has(dropped.actor, PlayerHero) and cell_of(zone, dropped.thing):
        earlier = (zone.get(dropped.actor, Discards) or Discards()).items
        if dropped.thing not in earlier:
            zone.set(dropped.actor, Discards((*earlier, dropped.thing)[-MAX_DISCARDS:]))
