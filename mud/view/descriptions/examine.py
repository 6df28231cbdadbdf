"""The answers to `examine`: all that a hero can tell about one cell, thing, creature, item or ability."""

from mud.core.ticks import format_turns
from mud.grid.geometry import Cell
from mud.rules.perception.phrases import bearing
from mud.rules.progression.area_rules import rules_of
from mud.view.descriptions.character import describe_cost
from mud.view.descriptions.followers import describe_loyalties
from mud.view.descriptions.items import item_facts
from mud.view.descriptions.light import light_note
from mud.view.descriptions.lists import condition_note
from mud.view.descriptions.matchup import describe_matchup
from mud.view.knowledge.items import KnownItem, as_item
from mud.view.knowledge.plugins import added_facts
from mud.view.messages import Message, capital, faint_messages, plain_messages
from mud.view.seen import AbilitySlot, KnownThing, SeenCreature
from mud.view.view import View


def describe_cell(view: View, cell: Cell, only: SeenCreature | None = None) -> list[Message]:
    """Describe whatever is in a cell, and then its ground. `only` picks one hero from the many in a town's cell."""
    lines = _describe_contents(view, cell, only)
    tile = view.tile(cell)
    if tile is None:
        return lines or [Message("You have not seen that place.", "faint")]
    if not lines or tile.description or cell in view.way_cells:
        lines.append(Message(f"{capital(view.way_name(cell))}, {_whereabouts(view, cell)}."))
        lines += faint_messages(tile.description)
    if (way := view.ways.get(cell)) and way.floor.area.id != view.floor.area.id:
        lines += [Message(rule.describe(), "warning") for rule in rules_of(view.catalog, way.floor.area.id)]
    if harm := view.danger(cell):
        lines.append(Message(harm, "warning"))
    return lines


def _describe_contents(view: View, cell: Cell, only: SeenCreature | None) -> list[Message]:
    creatures = (only,) if only else (view.me, *view.creatures)
    lines = [line for creature in creatures if creature.cell == cell for line in describe_creature(view, creature)]
    lines += [line for thing in view.things if thing.cell == cell for line in describe_thing(view, thing)]
    for overlay in view.overlays:
        if overlay.cell == cell:
            lines.append(Message(f"{capital(overlay.name)}. {overlay.description}".strip()))
    for blow in view.wind_ups:
        if cell in blow.cells:
            lines.append(Message(f"{capital(blow.name)} lands here in {format_turns(blow.ticks_left)}.", "warning"))
    return lines


def _whereabouts(view: View, cell: Cell) -> str:
    return bearing(view.cell, cell) + (light_note(view, cell) if cell in view.sight else ", as you remember it")


def describe_thing(view: View, thing: KnownThing) -> list[Message]:
    """Describe an item, a fixture or a person on the map."""
    title = Message(f"{capital(thing.look.name)}, {_whereabouts(view, thing.cell)}.")
    if item := as_item(view, thing):
        return [title, *item_facts(view, item), *added_facts(view, thing.id)]
    use = f"You can {thing.prompt}." if thing.prompt else ""
    return [title, *faint_messages(thing.look.description), *plain_messages(use), *added_facts(view, thing.id)]


def describe_creature(view: View, creature: SeenCreature) -> list[Message]:
    """Describe a creature and its statuses and, if it is a foe, how a fight with it would go."""
    lines = [Message(f"{capital(creature.look.name)}, {bearing(view.cell, creature.cell)}{condition_note(creature)}.")]
    lines += faint_messages(creature.look.description)
    if health := creature.health:
        lines.append(Message(f"Health {health.current}/{health.maximum}."))
    for active in creature.statuses:
        does = active.status.describe(view.catalog) or active.status.description.rstrip(".")
        lasting = f"{capital(active.status.name)} for {format_turns(active.ticks_left)}"
        lines.append(Message(f"{lasting}: {does}." if does else f"{lasting}."))
    if creature.hostile:
        lines += describe_matchup(view, creature)
    return lines + describe_loyalties(view, creature) + added_facts(view, creature.id)


def describe_item(view: View, item: KnownItem) -> list[Message]:
    """Describe an item in the hero's pack."""
    title = Message(f"{capital(item.name)}, which you {'have equipped' if item.worn else 'carry'}.")
    return [title, *item_facts(view, item), *added_facts(view, item.id)]


def describe_ability(view: View, slot: AbilitySlot) -> list[Message]:
    """Describe one of the hero's abilities, and say why it can't be used if it can't."""
    ability = slot.ability
    title = Message(capital(ability.name) + (f", rank {slot.rank}." if slot.rank > 1 else "."))
    does = " ".join([*ability.facts(view.catalog), describe_cost(view, ability)]).strip()
    return [title, *faint_messages(ability.description), *plain_messages(does, slot.refusal)]
