"""Things that can be used where they stand: levers, chests, shrines, locked doors, people."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from mud.content.model import Duration, Glyph, Name, Text
from mud.core.component import Command, Entity, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.rules.effects.base import Condition, Effect, affect, all_hold
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity, Kind, KindPart, part_of
from mud.rules.perception.memory import VISIBLE_DETAILS, Sighting, VisibleDetail
from mud.rules.perception.sight import DISGUISE, Disguise, Look, concealed
from mud.rules.sides import maker_of
from mud.rules.space import Position, cell_of, touching
from mud.rules.turns import NeedsConfirmation, spend
from mud.rules.zone import Zone

# How many things a hero is remembered to have used. The oldest are forgotten: by then they lie in dungeons long closed.
MAX_USED = 2000
SPENT_COLOUR = "#8a8a8a"


@component(name="interactable")
class Interactable:
    """The state of a thing that can be used: whether it is used up, and when it works again."""

    spent: bool = False
    resets: Tick | None = None


@component(name="used")
class UsedOnce:
    """The once-per-hero things that a hero has used. It is kept on the hero, so that a shared floor doesn't grow."""

    things: Annotated[tuple[Entity, ...], Field(max_length=MAX_USED)] = ()


class UsePart(KindPart):
    """Lets it be used. Its effects are applied to the user."""

    key = "use"
    prompt: Name
    """What using it is, such as "pull the lever"."""
    who: Literal["heroes", "anyone"] = "heroes"
    """Who may use it."""
    when: tuple[Condition, ...] = ()
    """What must be true of the user."""
    refusal: Text = "Nothing happens."
    """What a user is told when that is not so."""
    warning: Text = ""
    """A price to agree to first, for a player who uses the thing by a key or a click and not by its name."""
    times: Literal["repeatedly", "once", "once per hero"] = "repeatedly"
    """How often it works."""
    reset: Duration | None = None
    """For "once": how long until it can be used again."""
    spent: Text = "It has nothing more to give."
    """What a user is told when it is used up."""
    spent_name: Name | None = None
    """For "once per hero": what it is called by a hero who has used it."""
    spent_glyph: Glyph | None = None
    """With `spent_name`: how it is drawn for that hero."""
    takes: Duration = ACTION
    """How long using it takes."""
    effects: tuple[Effect, ...] = ()
    """Applied to the user."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Interactable())


@command(name="interact")
class Interact(Command):
    """The command to use a thing in the same cell or the next."""

    thing: Entity


@command(name="mud.interact_anyway")
class InteractAnyway(Command):
    """The command to use a thing as `Interact` does, without being asked about its `warning`."""

    thing: Entity


@event(name="interacted")
class Interacted:
    """A creature has used a thing."""

    actor: Entity
    thing: Entity


@event(name="kind_used")
class KindUsed:
    """A creature has used a thing or consumed an item. It names the kind, since the thing may be gone."""

    actor: Entity
    thing: Entity
    kind: str


def is_spent(zone: Zone, user: Entity, thing: Entity) -> bool:
    """Return whether a thing is used up, for everyone or for this user."""
    state = zone.get(thing, Interactable)
    return (state is not None and state.spent) or _has_used(zone, user, thing)


def seems_spent(zone: Zone, hero: Entity, seen: Sighting) -> bool:
    """Return whether a thing is used up as far as the hero knows: it was when last seen, or the hero has had its go."""
    return seen.spent or _has_used(zone, hero, seen.entity)


def _has_used(zone: Zone, user: Entity, thing: Entity) -> bool:
    used = zone.get(user, UsedOnce)
    return used is not None and thing in used.things


def record_use(zone: Zone, user: Entity, thing: Entity) -> None:
    """Make a thing spent for one user."""
    used = zone.get(user, UsedOnce) or UsedOnce()
    zone.set(user, UsedOnce((*used.things, thing)[-MAX_USED:]))


def why_not_interact(zone: Zone, user: Entity, thing: Entity) -> str | None:
    """Return why `user` can't use a thing, or None if it can. Distance is not considered."""
    use = part_of(zone, thing, UsePart)
    if use is None or not zone.has(thing, Interactable) or concealed(zone, user, thing):
        return "There is nothing there to use."
    if is_spent(zone, user, thing):
        return use.spent
    allowed = use.who == "anyone" or zone.has(user, PlayerHero)
    return None if allowed and all_hold(zone, use.when, user, thing) else use.refusal


def interact(zone: Zone, user: Entity, command: Interact | InteractAnyway) -> None:
    """Use a thing, unless it has a warning that the hero has yet to overrule."""
    thing = command.thing
    cell = cell_of(zone, thing)
    if cell is None:
        raise Refusal("It is no longer there.")
    if not touching(zone, zone.need(user, Position).cell, cell):
        raise Refusal("That is out of reach.")
    if reason := why_not_interact(zone, user, thing):
        raise Refusal(reason)
    use = part_of(zone, thing, UsePart)
    assert use
    if use.warning and isinstance(command, Interact) and zone.has(user, PlayerHero):
        raise NeedsConfirmation(use.warning, InteractAnyway(thing))
    if use.times == "once":
        zone.set(thing, Interactable(spent=True, resets=None if use.reset is None else zone.now + use.reset))
    elif use.times == "once per hero":
        record_use(zone, user, thing)
    if use.takes:
        spend(zone, user, use.takes)
    zone.emit(Interacted(user, thing))
    zone.emit(KindUsed(user, thing, zone.need(thing, Identity).kind))
    affect(zone, use.effects, maker_of(zone, user), user, thing=thing)


def _spent_look(zone: Zone, viewer: Entity, thing: Entity, kind: Kind, look: Look) -> Look:
    use = kind.part(UsePart)
    if use and use.spent_name and _has_used(zone, viewer, thing):
        if use.spent_glyph:
            look = look._replace(glyph=use.spent_glyph, symbol=use.spent_glyph)
        return look._replace(name=use.spent_name, proper=False, colour=SPENT_COLOUR, description=use.spent)
    return look


def _reset(zone: Zone, thing: Entity) -> None:
    zone.set(thing, Interactable())


def register(registry: Registry) -> None:
    registry.component(Interactable, UsedOnce)
    registry.strategy(KindPart, UsePart)
    registry.hook(VISIBLE_DETAILS, VisibleDetail(Interactable, lambda seen, state: replace(seen, spent=state.spent)))
    registry.hook(DISGUISE, Disguise(lambda kind: kind.part(UsePart), _spent_look))
    registry.command(Interact, interact)
    registry.command(InteractAnyway, interact)
    registry.timer(Interactable, lambda state: state.resets, _reset, priority=10)
