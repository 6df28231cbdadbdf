"""Scripts on "give". A person takes only what a script is ready for, so nothing is lost by offering it."""

from mud.core.component import Count, Entity, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.rules.belongings import destroy
from mud.rules.campaign import format_money
from mud.rules.items.equipment import require_loose
from mud.rules.items.handling import remove_from_pack
from mud.rules.items.identification import partial_stack_name
from mud.rules.items.stacks import Coins, Stack, change_gold, gold, items_in, kind_of_item
from mud.rules.kinds import Identity, Kind
from mud.rules.perception.phrases import definite_name
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.scripts.definition import Script, scripts_on
from mud.rules.scripts.running import ScriptCue, is_in_place, is_ready, refusal_for, run_script
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone


@command(name="mud.give")
class GiveToThing(FreeCommand):
    """The command to offer something to a person, a creature or a fixture in sight."""

    thing: Entity
    item: Entity  # NOBODY for gold.
    most: Count = 0  # The most that the hero will part with. 0 is as many as are wanted.


def _is_wanted(zone: Zone, script: Script, item: Entity) -> bool:
    wanted = zone.catalog.get(Kind, script.item or "")
    return kind_of_item(zone, item) is wanted if item else wanted.part(Coins) is not None


def _give(zone: Zone, hero: Entity, gift: GiveToThing) -> None:
    """Run the first script that is ready for a gift. The gift is spent on that one, so no other runs."""
    thing, item = gift.thing, gift.item
    if not in_play(zone, hero):
        raise Refusal("Your run is over.")
    if not zone.has(thing, Identity) or not sees(zone, hero, thing):
        raise Refusal("You can't see them from here.")
    if item:
        require_loose(zone, hero, item)
        if items_in(zone, item):
            raise Refusal("A bag must be emptied before it changes hands.")
    name, kind = definite_name(look_of(zone, hero, thing)), zone.need(thing, Identity).kind
    cues = [
        ScriptCue(script, [hero], thing)
        for script in scripts_on(zone.catalog, "give", zone.place.address.area)
        if script.thing == kind and _is_wanted(zone, script, item) and is_in_place(zone, script, hero)
    ]
    ready = [cue for cue in cues if is_ready(zone, cue.script, hero, thing)]
    if not ready:
        raise Refusal(refusal_for(zone, cues, hero) or f"That is of no use to {name}.")
    held = zone.need(item, Stack).count if item else gold(zone, hero)
    cue = next((cue for cue in ready if cue.script.count <= min(held, gift.most or held)), None)
    if cue is None:
        raise Refusal(f"That is too few for {name}, who wants {min(each.script.count for each in ready)}.")
    count = cue.script.count
    given = partial_stack_name(zone, hero, item, count) if item else format_money(zone.catalog, count)
    tell(zone, hero, f"You give {name} {given}.")
    if item:
        destroy(zone, remove_from_pack(zone, item, count))
    else:
        change_gold(zone, hero, -count)
    run_script(zone, cue)


def register(registry: Registry) -> None:
    registry.command(GiveToThing, _give)
