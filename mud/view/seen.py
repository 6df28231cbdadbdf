"""The records that a View hands out. Each is a frozen copy of what the hero knows, with no link to the zone."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability
from mud.rules.areas import Floor
from mud.rules.combat.health import Health
from mud.rules.effects.statuses import Status
from mud.rules.perception.sight import Look
from mud.rules.zone import Address, Place
from mud.view.messages import Message


class KnownPlace(NamedTuple):
    """The floor that the hero is on. Unlike the zone's own Place, it does not say where the stairs are."""

    id: Entity  # The zone's, which tells two floors of the same name apart.
    name: str
    region: str
    address: Address
    depth: int
    safe: bool  # Nobody can be harmed here.
    live: bool  # Time passes by itself. Otherwise it waits for the heroes.
    shared: bool  # It is part of a server's world.
    barren: bool  # Nothing can be found here.
    casual: bool  # It is part of a local game in which heroes outlive death.

    @classmethod
    def of(cls, zone_id: Entity, place: Place) -> Self:
        where = place.name, place.region, place.address, place.depth
        return cls(zone_id, *where, place.safe, place.live, place.shared, place.barren, place.casual)


class KnownWay(NamedTuple):
    """A way out that the hero has seen: stairs, a door or a portal."""

    name: str  # Such as "stairs down", or "door to the inn".
    floor: Floor  # Where it leads.
    address: Address
    onward: bool  # It is the way on from the floor's goal.
    walk_in: bool  # It is taken by stepping onto it, as all but stairs are.
    ends: tuple[str, str]  # Names for this end and the far one: "up" or "down" at a start or a goal, or else a link's.


@dataclass(frozen=True, slots=True)
class Meter:
    """A named amount out of a maximum, such as mana, which a screen draws as a bar."""

    name: str
    current: int
    maximum: int
    colour: str


@dataclass(frozen=True, slots=True)
class SeenStatus:
    """A status that a creature has, such as poison."""

    status: Status
    ticks_left: int
    stacks: int


@dataclass(frozen=True, slots=True)
class SeenCreature:
    """A creature in sight, or the hero itself."""

    id: Entity
    look: Look
    cell: Cell
    health: Health | None
    hostile: bool
    is_hero: bool
    boss: bool
    doing: str  # Such as "asleep", "hunting" or "winding up".
    badge: str | None  # One character that stands for `doing`.
    unaware: bool  # It has not noticed the hero, so it can be ambushed.
    statuses: tuple[SeenStatus, ...]
    leader: Entity = NOBODY  # The hero whom it follows.


@dataclass(frozen=True, slots=True)
class KnownThing:
    """An item, fixture or person on the map, seen now or remembered."""

    id: Entity
    look: Look
    cell: Cell
    section: str  # "item", "fixture" or "person".
    in_sight: bool
    prompt: str  # What using it would do, such as "pull the lever". Empty if the hero can't use it.
    harmful: bool  # It is a trap, or hurts whoever touches it.


Subject = Entity | str  # What a row of a list stands for: an entity, or the id of some content.


@dataclass(frozen=True, slots=True)
class ListedRow:
    """One row of a numbered list, as the player was shown it."""

    label: str
    subject: Subject | None
    detail: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class SeenWindUp:
    """A heavy blow that is being prepared, with those of its marked cells that are in sight."""

    attacker: Entity
    name: str
    cells: tuple[Cell, ...]
    ticks_left: int
    threatens: bool  # It would hit this hero, if the hero stood in one of its cells.
    can_duck: bool = False  # It covers the hero, who would slip it by pressing to the wall.


@dataclass(frozen=True, slots=True)
class AbilitySlot:
    """One of the hero's abilities, and how ready it is."""

    ability: Ability
    rank: int
    charges: int
    wait: int  # Ticks until it has a charge.
    combo_ready: bool  # It finishes a combo, whose opening moves have just been made.
    refusal: str | None  # Why it can't be used now.
