"""Steps and doors. A step into something becomes another act: an attack, a swap, a use, or the opening of a door."""

from collections.abc import Callable

from mud.core.component import NOBODY, Command, Entity, command, interned
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.core.ticks import ACTION, STRIDE
from mud.grid.geometry import Cell, add
from mud.rules.abilities.caster import attack_of
from mud.rules.abilities.casting import Strike, interrupt
from mud.rules.abilities.stances import duck
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.followers import Follower
from mud.rules.heroes import PlayerHero
from mud.rules.movement.interact import Interact, Interactable
from mud.rules.movement.ways import go_through, is_walk_in, way_at, why_barred
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.sides import Side, hostile
from mud.rules.space import (
    Position,
    Spot,
    UnitStep,
    body_at,
    change_tile,
    danger,
    entities_at,
    new_danger,
    place,
    touching,
)
from mud.rules.states.machines import is_locked
from mud.rules.stats import stat
from mud.rules.turns import NeedsConfirmation, Occupied, is_calm, is_walker, perform, spend
from mud.rules.zone import Zone

WALK_INTO_WALL: Hook[Callable[[Zone, Cell], Command | None]] = Hook("what a hero does in place of a step into a wall")


@command(name="move")
class Move(Command):
    """The command to take one step."""

    step: UnitStep
    sure: bool = False  # Step even into known harm, without asking.


cached_move = interned(Move)


@command(name="open")
class Open(Command):
    """The command to open a door."""

    cell: Spot


@command(name="close")
class Close(Command):
    """The command to close a door."""

    cell: Spot


@event(name="door_moved")
class DoorMoved(ObservableEvent):
    """A creature has opened or closed a door."""

    private = True
    actor: Entity
    verb: str
    name: str
    at: Cell
    in_passing: bool = False  # It was part of an activity, such as exploring, and so is not worth a message.

    def wording(self) -> str:
        return "" if self.in_passing else "You $verb the $name."

    def tone(self, hero: Entity) -> Tone:
        return "faint"


def step_time(zone: Zone, entity: Entity) -> int:
    """Return the ticks that one step takes, before the `speed` stat scales it. A calm hero strides."""
    ticks = STRIDE if zone.has(entity, PlayerHero) and is_calm(zone, entity) else ACTION
    return ticks * 100 // max(1, stat(zone, entity, STATS.move_speed))


def _move(zone: Zone, actor: Entity, command: Move) -> None:
    here = zone.need(actor, Position).cell
    cell, paths = add(here, command.step), zone.ground.paths
    is_hero, is_open = zone.has(actor, PlayerHero), paths.is_open(cell)
    is_on_map = is_open or paths.contains(cell)
    if not is_on_map and is_hero and is_walk_in(zone, here):
        go_through(zone, actor)  # The hero stands in a door of the outer wall, and steps out.
        return
    if not is_open and is_hero and duck(zone, actor):
        return
    if cell == here or not is_on_map:
        raise Refusal("You can't go that way.")
    if is_open and not paths.clears_corners(here, cell):
        raise Refusal("You can't cut the corner.")
    body = body_at(zone, cell)
    in_the_way = NOBODY if body and is_hero and must_make_way(zone, actor, body) else body
    if in_the_way and zone.has(body, Interactable) and not hostile(zone, actor, body):
        perform(zone, actor, Interact(body))
    elif in_the_way and (hostile(zone, actor, body) or (zone.has(body, Hurtbox) and not zone.has(body, Side))):
        perform(zone, actor, Strike(cell))
    elif in_the_way and not (is_hero and _will_swap(zone, body, here)):
        raise Refusal(f"There is no getting past {look_of(zone, actor, body).name}.")
    elif is_hero and not body and is_walk_in(zone, cell) and not zone.has(actor, Occupied):
        _walk_in(zone, actor, cell)
    elif zone.ground.tile(cell).opens_to:
        perform(zone, actor, Open(cell))
    elif not is_open:
        deeds = (deed(zone, cell) for deed in zone.registry.answers(WALK_INTO_WALL) if is_hero)
        if not (instead := next(filter(None, deeds), None)):
            raise Refusal(f"The {zone.ground.tile(cell).name} is in the way.")
        perform(zone, actor, instead)
    elif is_hero and not body and (foe := _foe_in_reach(zone, actor, cell, command.step)):
        perform(zone, actor, Strike(foe))
    elif not stat(zone, actor, STATS.move_speed):
        raise Refusal("You are held fast.")
    elif is_hero and not command.sure and (harm := new_danger(zone, actor, cell)):
        raise NeedsConfirmation(harm, Move(command.step, sure=True))
    else:
        place(zone, actor, cell)
        if body:
            interrupt(zone, body)
            place(zone, body, here)
        spend(zone, actor, step_time(zone, actor))


def _walk_in(zone: Zone, hero: Entity, cell: Cell) -> None:
    """Step onto a door or a portal that leads elsewhere, and go through. A hero who is only passing by does not."""
    way = way_at(zone, cell)
    assert way
    if reason := why_barred(zone, hero, way) if stat(zone, hero, STATS.move_speed) else "You are held fast.":
        raise Refusal(reason)
    place(zone, hero, cell)
    go_through(zone, hero)


def must_make_way(zone: Zone, hero: Entity, body: Entity) -> bool:
    """Return whether a step at a walker changes places with it, instead of talking to it.

    It does for a hero who is going somewhere, and wherever the walker could bar the way: in a passage, or on stairs.
    """
    if not is_walker(zone, body):
        return False
    here, there = zone.need(hero, Position).cell, zone.need(body, Position).cell
    narrow = any(len(zone.ground.paths.graph.steps(cell)) <= 2 for cell in (here, there))
    return zone.has(hero, Occupied) or narrow or zone.ground.tile(there).is_way


def _will_swap(zone: Zone, friend: Entity, to: Cell) -> bool:
    """Return whether a friend makes way by moving to a cell.

    A follower always does. Any other is never put in harm's way, or out of a wind-up.
    """
    if zone.has(friend, Follower):
        return True
    harmful = under_wind_up(zone, friend, to) or danger(zone, friend, to)
    willing = zone.has(friend, Side) or is_walker(zone, friend)
    return willing and not harmful and not is_locked(zone, friend)


def _foe_in_reach(zone: Zone, actor: Entity, cell: Cell, step: Cell) -> Cell | None:
    """Return the cell of a foe two steps ahead, if the actor's weapon is long enough to strike it."""
    beyond, shape = add(cell, step), attack_of(zone, actor).shape
    foe = body_at(zone, beyond) if shape.reach == 2 else None
    return beyond if foe and hostile(zone, actor, foe) and sees(zone, actor, foe) else None


def _move_door(zone: Zone, actor: Entity, cell: Cell, verb: str) -> None:
    if not zone.ground.paths.contains(cell) or not touching(zone, zone.need(actor, Position).cell, cell):
        raise Refusal("That is out of reach.")
    tile = zone.ground.tile(cell)
    becomes = tile.opens_to if verb == "open" else tile.closes_to
    if becomes is None:
        raise Refusal(f"There is nothing there to {verb}.")
    if entities_at(zone, cell) and verb == "close":
        raise Refusal("Something is in the doorway.")
    spend(zone, actor, STRIDE if zone.has(actor, PlayerHero) and is_calm(zone, actor) else ACTION)
    change_tile(zone, cell, becomes)
    name = tile.name if verb == "open" else zone.ground.tile(cell).name
    report(zone, DoorMoved(actor, verb, name, cell, zone.has(actor, Occupied)))


def register(registry: Registry) -> None:
    registry.command(Move, _move)
    registry.command(Open, lambda zone, actor, command: _move_door(zone, actor, command.cell, "open"))
    registry.command(Close, lambda zone, actor, command: _move_door(zone, actor, command.cell, "close"))
