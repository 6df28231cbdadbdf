"""How the bot uses tools. It tells what one is for from its effects, so it can use a pack's too."""

from collections.abc import Iterator
from enum import Enum, auto

from mud.bot.appraisal import ability_damage, expected_health_loss, interrupts, leaps, mean_damage
from mud.core.component import Command
from mud.grid.geometry import Cell, add, disc, steps_between
from mud.rules.abilities.definition import Ability
from mud.rules.effects.damage import DamageEffect
from mud.rules.effects.motion import Push
from mud.rules.effects.statuses import GiveStatus, Status
from mud.rules.items.tools import WorkTool
from mud.rules.roles import STATS
from mud.rules.terrain.reshaping import Reshape
from mud.rules.tiles import Tile
from mud.view.knowledge.items import KnownItem, carried_tools, tool_ability, why_not_workable
from mud.view.seen import SeenCreature
from mud.view.view import View

WORTH_A_CHARGE, WORTH_A_SPARE_CHARGE = 0.4, 0.15  # As `expected_health_loss` measures a fight.
HURT = 40  # Per cent of health.


class Purpose(Enum):
    """What the bot takes a tool to be for."""

    LEAP = auto()
    BOON = auto()
    REMOVE = auto()  # It takes one foe out of the fight, for a while or for good.
    REPEL = auto()
    HARM = auto()
    HINDER = auto()


def _purpose(view: View, ability: Ability) -> Purpose | None:
    effects, get = ability.effects, view.catalog.get
    statuses = [get(Status, each.status) for each in effects if isinstance(each, GiveStatus)]
    if leaps(ability):
        return Purpose.LEAP
    if ability.hits == "allies":
        return Purpose.BOON if statuses else None
    shelters = any(str(each.modifiers.get(STATS.damage_taken, "")).startswith("-") for each in statuses if each.harmful)
    if shelters or any(isinstance(each, Reshape) and get(Tile, each.tile).hazard for each in effects):
        return Purpose.REMOVE
    if any(isinstance(each, Push) and not each.pull for each in effects):
        return Purpose.REPEL
    if any(isinstance(each, DamageEffect) for each in effects):
        return Purpose.HARM
    return Purpose.HINDER if any(each.harmful for each in statuses) else None


def has_use_for(view: View, item: KnownItem) -> bool:
    """Return whether an item is a tool that the bot knows how to use. It has no use for digging, lures or smoke."""
    return item.tool is not None and _purpose(view, tool_ability(view, item)) is not None


def _ready(view: View) -> list[tuple[KnownItem, Ability]]:
    return [(item, tool_ability(view, item)) for item in carried_tools(view) if not why_not_workable(view, item)]


def _catches(view: View, tool: KnownItem, ability: Ability, foe: SeenCreature) -> bool:
    return not why_not_workable(view, tool, foe.cell) and foe.cell in view.covered_cells(ability, foe.cell)


def _at(tool: KnownItem, ability: Ability, foe: SeenCreature) -> WorkTool:
    return WorkTool(tool.id, foe.cell if ability.shape.reach else None)


def escape_blow(view: View) -> Iterator[Command]:
    """Yield ways to break a wind-up that is about to land on the hero, or to leap clear of it."""
    attackers = {each.attacker for each in view.wind_ups if each.threatens and view.cell in each.cells}
    for tool, ability in _ready(view) if attackers else ():
        if leaps(ability):
            cells = (add(view.cell, offset) for offset in disc(ability.shape.reach)[1:])
            landings = [cell for cell in cells if _is_refuge(view, cell) and not why_not_workable(view, tool, cell)]
            yield from (WorkTool(tool.id, cell) for cell in landings[:1])
        elif interrupts(view, ability):
            foes = (foe for foe in view.foes if foe.id in attackers and not any(s.status.blocks for s in foe.statuses))
            yield from (_at(tool, ability, foe) for foe in foes if _catches(view, tool, ability, foe))


def _is_refuge(view: View, cell: Cell) -> bool:
    tile = view.tile(cell)
    return tile is not None and tile.is_safe and cell not in view.marked_cells and not view.danger(cell)


def fight(view: View, foes: list[SeenCreature]) -> Iterator[Command]:
    """Yield uses of tools that this fight is hard enough for. A full tool gains nothing, so it is used more freely."""
    awake = [foe for foe in foes if not foe.unaware]
    strain = expected_health_loss(view, awake)
    ready = _ready(view) if awake and strain >= WORTH_A_SPARE_CHARGE else []
    awake.sort(key=lambda foe: -foe.health.current if foe.health else 0)
    for tool, ability in ready:
        purpose, is_spare = _purpose(view, ability), bool(tool.charges and not tool.charges.cells_to_next)
        if strain < (WORTH_A_SPARE_CHARGE if is_spare and tool.tool and tool.tool.recharge else WORTH_A_CHARGE):
            continue
        if purpose is Purpose.BOON:
            if steps_between(view.cell, foes[0].cell) <= 2 and not _has_status_of(view.me, ability):
                yield WorkTool(tool.id, view.cell if ability.shape.reach else None)
        elif purpose:
            suited = (foe for foe in awake if _suits(view, tool, purpose, foe, crowd=len(awake)))
            yield from (_at(tool, ability, foe) for foe in suited if _catches(view, tool, ability, foe))


def _suits(view: View, tool: KnownItem, purpose: Purpose, foe: SeenCreature, crowd: int) -> bool:
    """Return whether a charge spent on this foe is likely to do more than a plain attack would."""
    ability, gap = tool_ability(view, tool), steps_between(view.cell, foe.cell)
    plain_damage = mean_damage(view, view.me, foe)
    if purpose is Purpose.HARM:
        power = tool.tool.power(tool.plus) if tool.tool else 100
        return ability_damage(view, ability, 1, foe) * power / 100 > (plain_damage if gap == 1 else 0)
    if foe.health is None or foe.health.current <= 2 * plain_damage or _has_status_of(foe, ability):
        return False
    if purpose is Purpose.REMOVE:
        is_for_good = not interrupts(view, ability)
        return (not foe.boss and not view.danger(foe.cell)) if is_for_good else (crowd > 1 and gap > 1)
    if purpose is Purpose.REPEL:
        return gap == 1 and not foe.boss and (crowd > 1 or view.health.percent <= HURT)
    return purpose is Purpose.HINDER and (gap > 1 or foe.health.current > 5 * plain_damage)


def _has_status_of(creature: SeenCreature, ability: Ability) -> bool:
    """Return whether a creature already has, or is proof against, a status that an ability gives."""
    moot = {id for seen in creature.statuses for id in (seen.status.id, *seen.status.blocks)}
    return any(isinstance(effect, GiveStatus) and effect.status in moot for effect in ability.effects)
