"""Checks for parts that do nothing on their kind, or that lack another part which they need."""

from collections.abc import Iterator

from mud.content.model import Finding
from mud.lint.sites import Sites
from mud.rules.abilities.triggers import Triggers
from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsePart
from mud.rules.sides import HEROES, SidePart

FOR_ITEMS = ("equip", "consume", "throw", "stack", "coins", "price", "unknown", "tool")
FOR_CLASSES = ("growth", "trees")
FOR_THOSE_WHO_ACT = ("abilities", "attack")
NOT_FOR_CLASSES = ("mind", "boss", "found", "town", "trap", "lock")

Reason = tuple[str, str]  # A part's key, and why that part can't work.


def useless_parts(sites: Sites) -> Iterator[Finding]:
    for kind in sites.catalog.all(Kind).values():
        for key, reason in (*_wrong_section(kind), *_missing_companions(kind)):
            if key in kind.parts:
                yield Finding(kind, (key,), reason)
        yield from _dead_triggers(kind)


def _wrong_section(kind: Kind) -> Iterator[Reason]:
    """Yield the parts that this sort of kind can't use, whether or not it has them."""
    if kind.section != "item":
        yield from ((key, f"only an item can use `{key}`, and this is a {kind.section}") for key in FOR_ITEMS)
    else:
        yield "mind", "an item takes no turns, so it can't have a `mind`; make it a monster or a fixture"
    if kind.section != "class":
        useless = (key for key in FOR_CLASSES if (kind.section, key) != ("monster", "growth"))  # It may follow a hero.
        yield from ((key, f"only a class gains levels, so only a class can use `{key}`") for key in useless)
    else:
        yield from ((key, f"a class is for players' heroes, so it can't have `{key}`") for key in NOT_FOR_CLASSES)
    if not kind.acts:
        yield from ((key, f"it takes no turns, so it could never use its `{key}`") for key in FOR_THOSE_WHO_ACT)


def _missing_companions(kind: Kind) -> Iterator[Reason]:
    """Yield the parts that would lack something on this kind, whether or not it has them."""
    has, use, side = kind.parts.keys(), kind.part(UsePart), kind.part(SidePart)
    if not use and kind.section in ("fixture", "person") and not has & {"health", "kit"}:
        yield "container", 'nothing could open it; add use = { prompt = "open" }'
    if not kind.acts and not has & {"health", "hurtbox", "container", "triggers", "take_one"}:
        yield "loot", "it could never give up its loot; add `health`, or `container` and `use`"
    if not use or use.times != "repeatedly" or "loot" not in has or "container" in has:
        yield "take_one", "it needs `loot`, a `use` that works repeatedly, and no `container`"
    if has & {"stack", "consume"}:
        yield "tool", "a tool keeps its own charges, so it can't also have `stack` or `consume`"
    if use and use.reset is not None and use.times != "once":
        yield "use", '`reset` does nothing without times = "once"'
    if kind.solid or (kind.solid is None and (kind.fights or kind.section == "person")):
        yield "trap", "it is solid, so nothing could step on it; add solid = false"
    if side and side.value == HEROES:
        yield "boss", "it is on the heroes' `side`, so they could never bring it down"
    hidden = kind.parts.get("hidden")
    if hidden and hidden.value and not side and not kind.fights and not has & {"trap", "mind"}:
        yield "use", "it is `hidden`, and nothing reveals it, so nobody could use it"


def _dead_triggers(kind: Kind) -> Iterator[Finding]:
    triggers, has = kind.part(Triggers), kind.parts.keys()
    for index, trigger in enumerate(triggers.value if triggers else ()):
        lack = None
        if trigger.on == "hurt" and not has & {"health", "hurtbox"}:
            lack = "it can't be hurt without `health` or `hurtbox`"
        elif trigger.on == "turn" and kind.section != "monster" and not has >= {"mind", "side"}:
            lack = "only one with a `mind` and a foe takes such a turn"
        elif trigger.on == "loss" and not kind.fights and "side" not in has:
            lack = "it has no allies without a `side`"
        elif trigger.on == "step" and trigger.close is not None:
            lack = "a step has no other party to be `close` to"
        if lack:
            yield Finding(kind, (Triggers.key, index), f"this trigger could never fire: {lack}")
