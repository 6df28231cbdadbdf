"""What an item does, in prose. The sentences are made from its definition, so they can't disagree with the rules."""

from mud.rules.abilities.definition import Ability
from mud.rules.effects.base import describe_effects
from mud.rules.items.equipment import Gear
from mud.rules.items.marks import Mark
from mud.rules.items.tools import FASTER_PER_PLUS, ToolPart
from mud.rules.items.using import Consumable, Missile, thrown_effects
from mud.rules.kinds import Kind
from mud.rules.roles import DEFAULTS
from mud.rules.stats import Stat, describe_modifiers
from mud.view.descriptions.statuses import explain_statuses
from mud.view.knowledge.items import KnownItem, StatChanges, changes_if_worn, displaced_items, gear_bonuses
from mud.view.messages import Message, capital, faint_messages, plain_messages
from mud.view.view import View


def item_facts(view: View, item: KnownItem) -> tuple[Message, ...]:
    """Return all that the hero knows an item to do, a line each. Of an unidentified one, that is only how it looks."""
    if item.kind is None:
        return (Message(item.look.description, "faint"),)
    lines = kind_facts(view, item.kind, item.plus, item.mark, worn=item.worn)
    if item.marked and not item.mark:
        lines.append(Message("Its mark is unknown until it is worn or assayed. A bad one clings.", "warning"))
    if item.clings:
        lines.append(Message(f"It clings for {item.clings} more cells of new ground, or until improved.", "bad"))
    if item.charges and item.charges.cells_to_next:
        lines.append(Message(f"It has {item.charges.left} now, and another in {item.charges.cells_to_next} cells."))
    elif item.charges and item.charges.left < item.charges.most:
        lines.append(Message(f"It has {item.charges.left} now."))
    return tuple(lines)


def item_note(item: KnownItem) -> str:
    """Return the few words that stand beside an item in a list, such as "in use" or "2/3 charges"."""
    if item.charges:
        return f"{item.charges.left}/{item.charges.most} charges"
    if item.clings:
        return "clings"
    return "in use" if item.worn else ""


def kind_facts(view: View, kind: Kind, plus: int = 0, mark: Mark | None = None, *, worn: bool = False) -> list[Message]:
    """Return all that a kind of item does, a line each. Gear that is not `worn` is compared with what is."""
    use, missile = kind.part(Consumable), kind.part(Missile)
    lines = faint_messages(kind.description)
    if gear := kind.part(Gear):
        lines += faint_messages(mark.description if mark else "")
        lines += _gear_facts(view, gear, plus, mark)
        if not worn:
            lines += _comparison(view, gear, plus, mark)
        if mark and mark.clings and not worn:
            lines.append(Message("Its mark is a bad one, which clings to its first wearer.", "warning"))
    if tool := kind.part(ToolPart):
        lines += _tool_facts(view, tool, plus)
    if use and (does := describe_effects(view.catalog, use.effects)):
        around = f", to foes within {use.radius}" if use.radius else ""
        lines.append(Message(f"{capital(use.verb)} it{around}: {does}."))
    if missile and (does := describe_effects(view.catalog, thrown_effects(missile, use))):
        around = f", to all within {missile.radius}" if missile.radius else ""
        lines.append(Message(f"Throw it{around}: {does}."))
    return lines


def _improvements(gear: Gear, mark: Mark | None) -> list[dict[str, int | str]]:
    """Return what an improvement adds to the gear and to its mark, with plain amounts of one stat summed."""
    own: dict[str, int | str] = dict(gear.improves)
    apart: dict[str, int | str] = {}
    for stat, change in mark.improves.items() if mark else ():
        if isinstance(change, int) and isinstance(so_far := own.get(stat), int):
            own[stat] = so_far + change
        else:
            apart[stat] = change
    return [own, apart]


def _gear_facts(view: View, gear: Gear, plus: int, mark: Mark | None) -> list[Message]:
    catalog = view.catalog
    facts = [_format_changes(view, gear_bonuses(gear, plus, mark))]
    if gear.attack:
        attack = catalog.get(Ability, gear.attack)
        ordinary = catalog.get(Ability, DEFAULTS.attack).recovery
        pace = f"; takes {100 * attack.recovery // ordinary}% of a turn" if attack.recovery != ordinary else ""
        facts.append(f"{describe_effects(catalog, attack.effects)}; {attack.shape.describe()}{pace}")
    if gear.retorts:
        facts.append(f"to a neighbour who hits you: {describe_effects(catalog, gear.retorts)}")
    reactions = (*gear.reactions, *(mark.reactions if mark else ()))
    facts += [reaction.describe(catalog, plus) for reaction in reactions]
    if gear.improves:
        gains = [describe_modifiers(catalog.all(Stat), changes) for changes in _improvements(gear, mark)]
        gains += [reaction.describe_growth() for reaction in reactions]
        facts.append(f"each improvement: {', '.join(filter(None, gains))}")
    effects = [effect for reaction in reactions for effect in reaction.effects]
    return [Message(capital(fact) + ".") for fact in facts if fact] + explain_statuses(catalog, effects)


def _tool_facts(view: View, tool: ToolPart, plus: int) -> list[Message]:
    ability, most = view.catalog.get(Ability, tool.ability), tool.capacity(plus)
    power = f", at {tool.power(plus)}% strength" if tool.power(plus) > 100 else ""
    refill = f"one comes back for each {tool.cells_per_charge(plus)} cells of new ground"
    gains = ["fills it", "+1 charge", f"recharges {FASTER_PER_PLUS}% faster" if tool.recharge else ""]
    gains.append(f"+{tool.stronger}% strength" if tool.stronger else "")
    facts = [
        f"{describe_effects(view.catalog, ability.effects)}{power}; {ability.shape.describe()}",
        f"holds {most} charge{'s' if most > 1 else ''}; {refill if tool.recharge else 'it does not recharge'}",
        f"each improvement: {', '.join(filter(None, gains))}",
    ]
    lines = plain_messages(*(capital(fact) + "." for fact in facts), ability.description)
    return lines + explain_statuses(view.catalog, ability.effects)


def _comparison(view: View, gear: Gear, plus: int, mark: Mark | None) -> list[Message]:
    """Compare a piece of gear with the one that it would replace, if there is one."""
    displaced = displaced_items(view, gear)
    if not displaced:
        return []
    changes = _format_changes(view, changes_if_worn(view, gear, plus, mark)) or "the same numbers"
    if gear.attack not in (None, view.attack.id):
        changes += ", and another way of striking"
    return [Message(f"Against your {displaced[0].look.name}: {changes}.", "warning")]


def _format_changes(view: View, changes: StatChanges) -> str:
    """Return changes to stats as a phrase, such as "+2 armour, -10% speed"."""
    stats = view.catalog.all(Stat)
    return ", ".join(
        f"{amount:+}{'%' if is_percentage else ''} {stats[stat].name}"
        for (stat, is_percentage), amount in changes.items()
        if amount
    )
