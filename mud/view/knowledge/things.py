"""What a hero knows of a thing on its map from the kind that it remembers, whatever has become of the thing since."""

from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsePart
from mud.rules.perception.memory import Sighting, remembered_things
from mud.view.seen import KnownThing
from mud.view.view import View


def last_sighting(view: View, thing: KnownThing) -> Sighting:
    """Return what the hero last saw of a thing. It gives an unidentified item away, so it is for this package alone."""
    here = remembered_things(view._zone, view.hero).by_cell[thing.cell]
    return next(each for each in here if each.entity == thing.id)


def remembered_kind(view: View, thing: KnownThing) -> Kind:
    """Return a thing's kind. It gives an unidentified item away, so it is for this package alone."""
    return view.catalog.get(Kind, last_sighting(view, thing).kind)


def use_prompt(view: View, thing: KnownThing) -> str:
    """Return what using a thing is called, such as "pull the lever", even if it is spent. Empty if it has no use."""
    use = remembered_kind(view, thing).part(UsePart)
    return use.prompt if use else ""


def why_used_up(view: View, thing: KnownThing) -> str | None:
    """Return what a thing says once it is spent, if the hero knows that it is and that it will stay so."""
    use = remembered_kind(view, thing).part(UsePart)
    may_reset = view.place.shared or (use is not None and use.reset is not None)
    return use.spent if use and not thing.prompt and not may_reset else None
