"""What an item does, in prose. The sentences are made from its definition, so they can't disagree with the rules."""

from mud.rules.abilities.definition import Ability
from mud.rules.effects.base import describe_effects
from mud.rules.items.equipment import Gear
from mud.rules.items.using import Consumable, Missile, thrown_effects
from mud.rules.kinds import Kind
from mud.rules.roles import DEFAULTS
from mud.rules.stats import Stat, describe_modifiers
from mud.view.knowledge.items import KnownItem, StatChanges, changes_if_worn, displaced_items, gear_bonuses
from mud.view.messages import Message, capital, faint_messages
from mud.view.view import View


def item_facts(view: View, item: KnownItem) -> tuple[Message, ...]:
    """Return all that the hero knows an item to do, a line each. Of an unidentified one, that is only how it looks."""
    if item.kind is None:
        return (Message(item.look.description, "faint"),)
    return tuple(kind_facts(view, item.kind, item.plus, worn=item.worn))


def kind_facts(view: View, kind: Kind, plus: int = 0, *, worn: bool = False) -> list[Message]:
    """Return all that a kind of item does, a line each. Gear that is not `worn` is compared with what is."""
    use, missile = kind.part(Consumable), kind.part(Missile)
    lines = faint_messages(kind.description)
    if gear := kind.part(Gear):
        lines += _gear_facts(view, gear, plus)
        if not worn:
            lines += _comparison(view, gear, plus)
    if use and (does := describe_effects(view.catalog, use.effects)):
        around = f", to foes within {use.radius}" if use.radius else ""
        lines.append(Message(f"{capital(use.verb)} it{around}: {does}."))
    if missile and (does := describe_effects(view.catalog, thrown_effects(missile, use))):
        around = f", to all within {missile.radius}" if missile.radius else ""
        lines.append(Message(f"Throw it{around}: {does}."))
    return lines


def _gear_facts(view: View, gear: Gear, plus: int) -> list[Message]:
    catalog = view.catalog
    facts = [_format_changes(view, gear_bonuses(gear, plus))]
    if gear.attack:
        attack = catalog.get(Ability, gear.attack)
        ordinary = catalog.get(Ability, DEFAULTS.attack).recovery
        pace = f"; takes {100 * attack.recovery // ordinary}% of a turn" if attack.recovery != ordinary else ""
        facts.append(f"{describe_effects(catalog, attack.effects)}; {attack.shape.describe()}{pace}")
    if gear.retorts:
        facts.append(f"to a neighbour who hits you: {describe_effects(catalog, gear.retorts)}")
    if gear.improves:
        facts.append(f"each improvement: {describe_modifiers(catalog.all(Stat), gear.improves)}")
    return [Message(capital(fact) + ".") for fact in facts if fact]


def _comparison(view: View, gear: Gear, plus: int) -> list[Message]:
    """Compare a piece of gear with the one that it would replace, if there is one."""
    displaced = displaced_items(view, gear)
    if not displaced:
        return []
    changes = _format_changes(view, changes_if_worn(view, gear, plus)) or "the same numbers"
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
