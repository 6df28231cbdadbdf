"""Which of the hero's attacks would reach a foe from here, and what they would catch on the way.

The full screen shows this while aiming. Line mode says it when a foe is examined.
"""

from mud.rules.abilities.definition import Ability
from mud.rules.perception.phrases import definite_name
from mud.view.descriptions.lists import joined
from mud.view.knowledge.ground import notable_tile
from mud.view.messages import Message
from mud.view.seen import SeenCreature
from mud.view.view import View


def describe_lines_of_fire(view: View, foe: SeenCreature) -> list[Message]:
    """Say how the hero's plain attack, and each ability that can be aimed at a foe, would fare against this one."""
    if not foe.hostile or view.place.safe:
        return []
    aimed = [slot.ability for slot in view.abilities if slot.ability.shape.reach and slot.ability.hits != "allies"]
    attacks = [("your attack", view.attack), *((ability.name, ability) for ability in aimed)]
    return [Message(f"From here: {'; '.join(f'{name} {_outcome(view, each, foe)}' for name, each in attacks)}.")]


def _outcome(view: View, ability: Ability, foe: SeenCreature) -> str:
    if not view.reaches(ability, foe.cell):
        return "is out of reach"
    cells = view.covered_cells(ability, foe.cell)
    others = [definite_name(each.look) for each in view.creatures if each.cell in cells and each.id != foe.id]
    if foe.cell not in cells:
        return f"is blocked by {others[0]}" if others else "is blocked"
    ground = [tile.name for cell in cells if (tile := notable_tile(view, cell))]
    also = list(dict.fromkeys([*(["you"] if view.cell in cells and ability.hits == "all" else []), *others, *ground]))
    return f"reaches it, and touches {joined(also)}" if also else "reaches it"
