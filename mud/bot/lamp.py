"""How the bot keeps its lamp: dim to make the oil last, and bright for a fight or when there is oil to spare."""

from collections.abc import Iterator

from mud.bot.openings import shutter_against
from mud.bot.routes import shutter_under_rules
from mud.core.component import Command
from mud.rules.items.using import Consumable, Use
from mud.rules.kinds import Kind
from mud.rules.lighting.shutter import ChangeOil, SetShutter
from mud.rules.perception.lamps import Shutter
from mud.view.knowledge.items import KnownItem, identified_items
from mud.view.knowledge.lamp import is_dark, own_lamp
from mud.view.view import View

REFILL_BELOW = 75  # Per cent.
FIGHT_BRIGHT_ABOVE = 20  # Below this percentage it keeps what oil it has for seeing by.


def is_oil(item: KnownItem) -> bool:
    return item.kind is not None and _gives_oil(item.kind)


def _gives_oil(kind: Kind) -> bool:
    use = kind.part(Consumable)
    return use is not None and any(isinstance(effect, ChangeOil) and effect.amount > 0 for effect in use.effects)


def refill(view: View) -> Iterator[Command]:
    if (lamp := own_lamp(view)) and lamp.percent < REFILL_BELOW:
        yield from (Use(item.id) for item in identified_items(view, _gives_oil))


def set_shutter(view: View, *, struck: bool) -> Iterator[Command]:
    """Yield the command that sets the shutter, if it should change. `struck` says that a foe has just hurt the hero."""
    if not (lamp := own_lamp(view)) or not lamp.percent or not is_dark(view):
        return
    if called_for := shutter_against(view):
        if called_for != lamp.shutter:
            yield SetShutter(called_for)
        return
    is_fighting = struck or any(not foe.unaware for foe in view.foes)
    wanted: Shutter = "bright" if is_fighting and lamp.percent > FIGHT_BRIGHT_ABOVE else "dim"
    if view.foes and lamp.shutter == "bright":
        wanted = "bright"
    if (wanted := shutter_under_rules(view, wanted)) != lamp.shutter:
        yield SetShutter(wanted)
