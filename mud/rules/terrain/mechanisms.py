"""Traps, levers, locks and gates. A drawn map wires a fixture to some of its cells, on which it then acts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from mud.content.catalog import Catalog
from mud.content.model import Fault, Text
from mud.core.component import NOBODY, Entity, Percent, Ref, component
from mud.core.events import Audience, event
from mud.core.registry import Registry
from mud.grid.geometry import Cell
from mud.rules.belongings import destroy
from mud.rules.combat.hurtbox import provoker_of
from mud.rules.effects.base import Effect, Impact, apply_effects
from mud.rules.effects.chains import spend_reaction
from mud.rules.heroes import PlayerHero
from mud.rules.items.stacks import Claim
from mud.rules.kinds import Kind, KindPart, kind_of, part_of
from mud.rules.movement.interact import UsePart
from mud.rules.perception.sight import Hidden, look_of
from mud.rules.reports import ObservableEvent, Tone, report, tell
from mud.rules.sides import HEROES, maker_of
from mud.rules.space import DANGER, DangerSource, Moved, Spot, cell_of, change_tile, entities_at, index_by_cell
from mud.rules.terrain.fire import Burns, Ignite
from mud.rules.terrain.hazards import bodies_at, is_grounded
from mud.rules.tiles import Tile, TileId, TilePart
from mud.rules.zone import Zone


@component(name="wired")
class Wired:
    """The cells on which a fixture's `remote` effects act."""

    cells: tuple[Spot, ...]


@component(name="armed")
class Armed:
    """The mark of a trap, by which traps are found without reading each entity's kind."""


class Gate(TilePart):
    """The part that lets the effects `unbar` and `bar`, or a wire, open a tile and shut it again."""

    key = "gate"
    is_way = True
    opens_to: TileId
    """What it becomes."""
    words: Text = ""
    """What is said as it opens."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not catalog.get(Tile, self.opens_to).is_safe:
            yield ("opens_to",), f'"{self.opens_to}" must be safe to walk on'


class Trap(KindPart):
    """The part that makes a fixture a trap, sprung by a creature that does not fly or by an item that lands on it.

    Monsters know where every trap is.
    """

    key = "trap"
    effects: tuple[Effect, ...]
    """Applied to its cell, and to whatever is in it."""
    notice: Percent = 0
    """A hero's chance of noticing it, at each step within two cells. Above 0, it starts hidden."""
    once: bool = False
    """It is gone once sprung."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Armed())
        if self.notice:
            zone.set(entity, Hidden())


class Lock(KindPart):
    """The part that makes a fixture a lock. For each lock in a vault, its key is put where it can be reached first."""

    key = "lock"
    key_from: Annotated[str, Ref("fixture")]
    """The fixture that gives its key."""


@event(name="sprung")
class Sprung(ObservableEvent):
    """A creature or an item set off a trap."""

    words = "$actor [set|sets] off $thing!"
    actor: Entity
    thing: Entity

    def tone(self, hero: Entity) -> Tone:
        return "bad" if hero == self.actor else "warning"


@event(name="unbarred")
class Unbarred(ObservableEvent):
    """A gate opened."""

    words = "$text"
    actor: Entity
    at: Cell
    text: str


@event(name="barred")
class Barred(ObservableEvent):
    """A gate shut."""

    words = "The $name shuts."
    actor: Entity
    at: Cell
    name: str


def open_gate(zone: Zone, cell: Cell, actor: Entity = NOBODY, *, aloud: bool) -> bool:
    """Open the gate in a cell, and return whether there was a shut one."""
    if not (gate := zone.ground.tile(cell).part(Gate)):
        return False
    change_tile(zone, cell, gate.opens_to)
    for lock in entities_at(zone, cell):
        if part_of(zone, lock, Lock):
            destroy(zone, lock)
    if gate.words and aloud:
        report(zone, Unbarred(actor, cell, gate.words))
    return True


def shut_gate(zone: Zone, cell: Cell, tile: Tile, actor: Entity = NOBODY, *, aloud: bool) -> bool:
    """Shut a gate of this tile, if one stands open in a cell with nothing in it. Return whether it shut."""
    gate = tile.part(Gate)
    if gate is None or zone.ground.tile(cell).id != gate.opens_to or entities_at(zone, cell):
        return False
    change_tile(zone, cell, tile.id)
    if aloud:
        report(zone, Barred(actor, cell, tile.name))
    return True


def _is_first_cell(zone: Zone, impact: Impact) -> bool:
    """Return whether an effect has landed on the first cell of its wire. Of a lever's many gates, one is reported."""
    wired = zone.get(impact.thing, Wired)
    return wired is None or wired.cells[0] == impact.cell


class Unbar(Effect):
    """An effect that opens gates."""

    key = "unbar"
    reach = "cells"

    def apply(self, zone: Zone, impact: Impact) -> None:
        open_gate(zone, impact.cell, impact.maker.entity, aloud=_is_first_cell(zone, impact))

    def describe(self, catalog: Catalog) -> str:
        return "opens gates"


class Bar(Effect):
    """An effect that shuts gates again. A gate never shuts on a creature or an item."""

    key = "bar"
    reach = "cells"
    tile: TileId
    """The gate as it is when shut."""
    toggle: bool = False
    """A gate that is shut is opened."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        cell, actor, aloud = impact.cell, impact.maker.entity, _is_first_cell(zone, impact)
        tile = zone.catalog.get(Tile, self.tile)
        if zone.ground.tile(cell) is tile:
            if self.toggle:
                open_gate(zone, cell, actor, aloud=aloud)
        elif zone.has(impact.thing, Wired) and entities_at(zone, cell):
            tell(zone, actor, f"Something is in the way of the {tile.name}.", "faint")
        else:
            shut_gate(zone, cell, tile, actor, aloud=aloud)

    def describe(self, catalog: Catalog) -> str:
        return "opens or shuts gates" if self.toggle else "shuts gates"

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not catalog.get(Tile, self.tile).part(Gate):
            yield ("tile",), f'"{self.tile}" has no `gate`'


class Remote(Effect):
    """An effect that applies other effects at the cells to which a drawn map has wired the fixture that was used."""

    key = "remote"
    reach = "once"
    effects: tuple[Effect, ...]
    """Applied at each of those cells, and to whatever is in it."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        wired = zone.get(impact.thing, Wired)
        if not wired:
            tell(zone, impact.maker.entity, "It seems to be joined to nothing.", "faint")
        for cell in wired.cells if wired else ():
            there = bodies_at(zone, cell)
            apply_effects(zone, self.effects, impact.maker, there, [cell], cell, lingering=True, thing=impact.thing)


def surely_opens(kind: Kind, tile: Tile) -> bool:
    """Return whether a fixture of this kind is certain to open a way through a tile that it is wired to."""
    own = [effect for part in (kind.part(UsePart), kind.part(Trap)) if part for effect in part.effects]
    remote = [effect for each in own if isinstance(each, Remote) and each.chance == 100 for effect in each.effects]
    certain = [effect for effect in remote if effect.chance == 100]
    sure = {type(effect) for effect in certain}
    toggles = any(isinstance(effect, Bar) and effect.toggle and effect.tile == tile.id for effect in certain)
    return toggles or bool((Unbar in sure and tile.part(Gate)) or (Ignite in sure and tile.part(Burns)))


_TRAPS_BY_CELL = index_by_cell(Armed)


def armed_traps(zone: Zone) -> Mapping[Cell, Sequence[Entity]]:
    """Return the live index of the armed traps in each cell."""
    return zone.cache(_TRAPS_BY_CELL)


def _spring_traps(zone: Zone, moved: Moved) -> None:
    for entity in tuple(armed_traps(zone)[moved.cell]):
        walker, trap, kind = moved.entity, part_of(zone, entity, Trap), kind_of(zone, moved.entity)
        is_heavy_enough = kind and (kind.acts or kind.section == "item") and is_grounded(zone, walker)
        is_on_it = walker != entity and cell_of(zone, walker) == moved.cell
        if trap and is_heavy_enough and is_on_it and spend_reaction(zone, walker):
            zone.remove(entity, Hidden)
            report(zone, Sprung(walker, entity))
            maker = maker_of(zone, entity)
            culprit = claim.hero if (claim := zone.get(walker, Claim)) else walker  # Who threw or dropped it.
            if claim or zone.has(walker, PlayerHero):  # It is then that hero's hazard, and spares the others.
                maker = replace(maker, entity=culprit, side=HEROES)
            else:  # Monsters avoid traps, so this one was pushed: credit whoever provoked it.
                maker = replace(maker, provoker=provoker_of(zone, walker))
            here = moved.cell
            apply_effects(zone, trap.effects, maker, bodies_at(zone, here), [here], here, lingering=True, thing=entity)
            if trap.once:
                destroy(zone, entity)


def _danger(zone: Zone, walker: Entity, cell: Cell) -> str | None:
    if cell == cell_of(zone, walker):  # Only stepping onto a trap springs it.
        return None
    for trap in armed_traps(zone)[cell]:
        if is_grounded(zone, walker) and not (zone.has(trap, Hidden) and zone.has(walker, PlayerHero)):
            return f"You would set off the {look_of(zone, walker, trap).name}."
    return None


def register(registry: Registry) -> None:
    registry.component(Wired, Armed)
    registry.strategy(TilePart, Gate)
    registry.strategy(KindPart, Trap, Lock)
    registry.strategy(Effect, Unbar, Bar, Remote)
    registry.on_only(Audience(armed_traps, "cell"), Moved, _spring_traps, 20)
    registry.hook(DANGER, DangerSource(armed_traps, _danger))
