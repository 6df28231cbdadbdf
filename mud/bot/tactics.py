"""What to do with foes in sight. Each function yields commands, the best first; a refusal moves on to the next."""

from collections.abc import Iterator

from mud.bot.appraisal import ability_damage, dodges, expected_health_loss, has_any_tag, interrupts, leaps, mean_damage
from mud.core.component import Command
from mud.core.ticks import ACTION
from mud.grid.geometry import STEPS, Cell, add, disc, squared_distance, steps_between
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.rules.items.using import Missile, Throw, Use
from mud.rules.movement.walking import Move
from mud.rules.turns import Wait
from mud.view.knowledge.items import KnownItem, inventory_of
from mud.view.seen import AbilitySlot, SeenCreature
from mud.view.view import View

DESPERATE, HURT = 25, 40  # Per cent of health.
HARD_FIGHT, VERY_HARD_FIGHT = 0.5, 1.0  # As `expected_health_loss` measures it.


def get_clear(view: View) -> Iterator[Command]:
    """Out from under a blow that is about to land, and off harmful ground."""
    marked = {cell for each in view.wind_ups if each.threatens for cell in each.cells}
    coming = [each for each in view.wind_ups if each.threatens and view.cell in each.cells]
    soonest = min((each.ticks_left for each in coming), default=None)
    # Where the harm is a foe's own touch, backing away only takes more of it.
    stung = any(steps_between(view.cell, foe.cell) == 1 for foe in view.foes)
    stung = stung and all(overlay.cell != view.cell for overlay in view.overlays)
    if soonest is None and (stung or not view.danger(view.cell)):
        return
    ready = [slot for slot in view.abilities if not slot.refusal]
    for foe in [foe for foe in view.foes if any(each.attacker == foe.id for each in coming)]:
        if not any(ailment.status.blocks for ailment in foe.statuses):
            yield from (
                Cast(s.ability.id, foe.cell) for s in ready if interrupts(view, s.ability) and _hits(view, s, foe)
            )
    # A way out through other marked cells is good too, while there are turns enough to finish it.
    turns = 3 if soonest is None else min(3, -(-soonest // ACTION))
    yield from (Move(step, sure=True) for step in _ways_out(view, marked, turns))
    for slot in [slot for slot in ready if dodges(slot.ability)]:
        if leaps(slot.ability):
            cells = [add(view.cell, offset) for offset in disc(slot.ability.shape.reach)[1:]]
            clear = [cell for cell in cells if cell not in marked and _can_stand(view, cell) and not view.danger(cell)]
            yield from (Cast(slot.ability.id, cell) for cell in clear[:3] if not view.why_unusable(slot.ability, cell))
        elif soonest is not None and soonest <= ACTION:
            yield Cast(slot.ability.id)


def survive(view: View, foes: list[SeenCreature]) -> Iterator[Command]:
    health = view.health
    near = [foe for foe in foes if steps_between(view.cell, foe.cell) <= 2]
    if health.percent <= HURT or health.current <= 2.5 * sum(mean_damage(view, foe, view.me) for foe in near):
        items = inventory_of(view).items
        if health.percent <= 60 and not any(a.status.effects and not a.status.harmful for a in view.me.statuses):
            yield from (Use(item.id) for item in items if has_any_tag(item, "healing"))
        if health.percent <= DESPERATE and near:
            yield from (Use(item.id) for item in items if has_any_tag(item, "healing", "escape"))
            yield from (Use(item.id) for item in items if item.kind is None and item.verb)


def fight(view: View, foes: list[SeenCreature], patient: bool) -> Iterator[Command]:
    """A `patient` bot lets foes come to it."""
    nearest = foes[0]
    awake = [foe for foe in foes if not foe.unaware]
    strain, gap = expected_health_loss(view, awake), steps_between(view.cell, nearest.cell)
    in_reach = [foe for foe in foes if not view.why_unusable(view.attack, foe.cell) and foe.cell in _swing(view, foe)]
    if strain > HARD_FIGHT and gap <= 4:
        yield from _prepare(view, awake, strain)
    plain = max((_gain(view, AbilitySlot(view.attack, 1, 1, 0, False, None), foe) for foe in in_reach), default=0.0)
    # Against the unaware, a sneak attack is worth the walk.
    if awake or in_reach or view.attack.shape.reach > 1:
        options = [
            (_gain(view, slot, foe), slot, foe) for slot in view.abilities if _offensive(slot) for foe in foes[:4]
        ]
        for gain, slot, foe in sorted(options, key=lambda option: -option[0]):
            if gain > 1.1 * plain:
                yield Cast(slot.ability.id, foe.cell)
    for foe in sorted(in_reach, key=lambda foe: foe.health.current if foe.health else 0):
        yield Strike(foe.cell)
    if awake and 2 <= gap <= 5 and strain > HARD_FIGHT / 2:
        missiles = [item for item in inventory_of(view).items if has_any_tag(item, "missile") and not _splashes(item)]
        yield from (Throw(item.id, nearest.cell) for item in missiles)
    if any(each.threatens for each in view.wind_ups) or (patient and awake and not nearest.unaware):
        yield Wait()
    yield AutoFight()
    yield Attack(nearest.id)


def _prepare(view: View, foes: list[SeenCreature], strain: float) -> Iterator[Command]:
    helped = any(not ailment.status.harmful and ailment.status.modifiers for ailment in view.me.statuses)
    for slot in view.abilities:
        if not slot.refusal and slot.ability.hits == "allies" and not dodges(slot.ability) and not helped:
            yield Cast(slot.ability.id)
    target, items = max(foes, key=lambda foe: foe.health.current if foe.health else 0), inventory_of(view).items
    if strain > VERY_HARD_FIGHT and not helped:
        yield from (Use(item.id) for item in items if has_any_tag(item, "boon"))
    if strain > VERY_HARD_FIGHT and not target.statuses:
        yield from (Use(item.id) for item in items if has_any_tag(item, "blast"))
        if min(steps_between(view.cell, foe.cell) for foe in foes) > 3:
            yield from (Throw(item.id, target.cell) for item in items if has_any_tag(item, "harmful", "missile"))


def _offensive(slot: AbilitySlot) -> bool:
    return not slot.refusal and slot.ability.hits != "allies"


def _swing(view: View, foe: SeenCreature) -> list[Cell]:
    return view.covered_cells(view.attack, foe.cell)


def _hits(view: View, slot: AbilitySlot, foe: SeenCreature) -> bool:
    return not view.why_unusable(slot.ability, foe.cell) and foe.cell in view.covered_cells(slot.ability, foe.cell)


def _gain(view: View, slot: AbilitySlot, foe: SeenCreature) -> float:
    if view.why_unusable(slot.ability, foe.cell) or (
        slot.ability.fragile and steps_between(view.cell, view.foes[0].cell) < 2
    ):
        return 0.0
    cells = view.covered_cells(slot.ability, foe.cell)
    return sum(ability_damage(view, slot.ability, slot.rank, each) for each in view.foes if each.cell in cells)


def _splashes(item: KnownItem) -> bool:
    missile = item.kind.part(Missile) if item.kind else None
    return bool(missile and missile.radius)


def _can_stand(view: View, cell: Cell) -> bool:
    tile = view.tile(cell)
    taken = any(creature.cell == cell for creature in view.creatures)
    return tile is not None and tile.walkable and not tile.hazard and not tile.opens_to and not taken


def _ways_out(view: View, marked: set[Cell], turns: int) -> list[Cell]:
    """The first steps of the shortest ways to safety, those that stay by the nearest foe first."""
    reached = {view.cell: (0, 0)}
    for _ in range(turns):
        for cell, first in list(reached.items()):
            for step in STEPS:
                onward = add(cell, step)
                corners = [view.tile((onward[0], cell[1])), view.tile((cell[0], onward[1]))]
                if onward not in reached and _can_stand(view, onward) and all(t and t.walkable for t in corners):
                    reached[onward] = step if cell == view.cell else first
        if safe := [cell for cell in reached if cell not in marked and not view.danger(cell)]:
            anchor = view.foes[0].cell if view.foes else view.cell
            return list(
                dict.fromkeys(reached[cell] for cell in sorted(safe, key=lambda cell: squared_distance(cell, anchor)))
            )
    return []
