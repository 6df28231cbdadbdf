"""How the bot fights. Each function yields commands, the best first, and a refusal moves on to the next."""

from collections.abc import Iterator

from mud.bot.appraisal import ability_damage, dodges, expected_health_loss, has_any_tag, interrupts, leaps, mean_damage
from mud.bot.openings import is_parrying
from mud.core.component import Command
from mud.core.ticks import ACTION
from mud.grid.geometry import DIRECTIONS, STEPS, Cell, add, disc, squared_distance, steps_between
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.rules.items.using import Missile, Throw, Use
from mud.rules.movement.walking import Move
from mud.rules.roles import TAGS
from mud.rules.turns import Wait
from mud.view.knowledge.items import KnownItem, identified_items, inventory_of
from mud.view.seen import AbilitySlot, SeenCreature
from mud.view.view import View

DESPERATE, HURT = 25, 40  # Per cent of health.
HARD_FIGHT, VERY_HARD_FIGHT = 0.5, 1.0  # As `expected_health_loss` measures it.


def avoid_harm(view: View) -> Iterator[Command]:
    """Yield ways to escape a wind-up or harmful ground: interrupt the attacker, walk out, or dodge."""
    coming = [each for each in view.wind_ups if each.threatens and view.cell in each.cells]
    soonest = min((each.ticks_left for each in coming), default=None)
    # Where the harm is a foe's own touch, backing away only takes more of it.
    beside_foe = any(steps_between(view.cell, foe.cell) == 1 for foe in view.foes)
    hurt_by_touch = beside_foe and all(overlay.cell != view.cell for overlay in view.overlays)
    if soonest is None and (hurt_by_touch or not view.danger(view.cell)):
        return
    ready = [slot for slot in view.abilities if not slot.refusal]
    for foe in [foe for foe in view.foes if any(each.attacker == foe.id for each in coming)]:
        if not any(seen.status.blocks for seen in foe.statuses):
            for slot in ready:
                if interrupts(view, slot.ability) and _hits(view, slot, foe):
                    yield Cast(slot.ability.id, foe.cell)
    if view.can_duck and view.wall_side:
        yield Wait() if view.is_ducking else Move(DIRECTIONS[view.wall_side])
    # A way out through other marked cells is good too, while there are turns enough to finish it.
    turns = 3 if soonest is None else min(3, -(-soonest // ACTION))
    yield from (Move(step, sure=True) for step in _ways_out(view, turns))
    for slot in [slot for slot in ready if dodges(slot.ability)]:
        if leaps(slot.ability):
            cells = [add(view.cell, offset) for offset in disc(slot.ability.shape.reach)[1:]]
            clear = [cell for cell in cells if _is_safe(view, cell) and _can_stand(view, cell)]
            yield from (Cast(slot.ability.id, cell) for cell in clear[:3] if not view.why_unusable(slot.ability, cell))
        elif soonest is not None and soonest <= ACTION:
            yield Cast(slot.ability.id)


def survive(view: View, foes: list[SeenCreature]) -> Iterator[Command]:
    """Yield items to use when health is low: healing first, and near death an escape or anything unidentified."""
    health = view.health
    near = [foe for foe in foes if steps_between(view.cell, foe.cell) <= 2]
    if health.percent <= HURT or health.current <= 2.5 * sum(mean_damage(view, foe, view.me) for foe in near):
        items = inventory_of(view).items
        already_healing = any(seen.status.effects and not seen.status.harmful for seen in view.me.statuses)
        if health.percent <= 60 and not already_healing:
            yield from (Use(item.id) for item in items if has_any_tag(item, TAGS.healing))
        if health.percent <= DESPERATE and near:
            yield from (Use(item.id) for item in items if has_any_tag(item, TAGS.healing, TAGS.escape))
            yield from (Use(item.id) for item in items if item.kind is None and item.verb)


def fight(view: View, foes: list[SeenCreature], patient: bool) -> Iterator[Command]:
    """Yield attacks on the foes, the most damaging first. A `patient` bot waits for them to come to it."""
    if not (foes := [foe for foe in foes if not is_parrying(foe)]):
        yield Wait()
        return
    nearest = foes[0]
    awake = [foe for foe in foes if not foe.unaware]
    strain, gap = expected_health_loss(view, awake), steps_between(view.cell, nearest.cell)
    plain_attack = AbilitySlot(view.attack, rank=1, charges=1, wait=0, combo_ready=False, refusal=None)
    in_reach = [foe for foe in foes if _hits(view, plain_attack, foe)]
    if strain > HARD_FIGHT and gap <= 4:
        yield from _prepare_for_hard_fight(view, awake, strain)
    plain_damage = max((_total_damage(view, plain_attack, foe) for foe in in_reach), default=0.0)
    # Against the unaware, a sneak attack is worth the walk.
    if awake or in_reach or view.attack.shape.reach > 1:
        options = [
            (_total_damage(view, slot, foe), slot, foe)
            for slot in view.abilities
            if _is_ready_attack(slot)
            for foe in foes[:4]
        ]
        for damage, slot, foe in sorted(options, key=lambda option: -option[0]):
            if damage > 1.1 * plain_damage:
                yield Cast(slot.ability.id, foe.cell)
    for foe in sorted(in_reach, key=lambda foe: foe.health.current if foe.health else 0):
        yield Strike(foe.cell)
    if awake and 2 <= gap <= 5 and strain > HARD_FIGHT / 2:
        missiles = [
            item for item in identified_items(view, lambda kind: TAGS.missile in kind.tags) if not _splashes(item)
        ]
        yield from (Throw(item.id, nearest.cell) for item in missiles)
    if any(each.threatens for each in view.wind_ups) or (patient and awake and not nearest.unaware):
        yield Wait()
    yield AutoFight()
    yield Attack(nearest.id)


def _prepare_for_hard_fight(view: View, foes: list[SeenCreature], strain: float) -> Iterator[Command]:
    """Yield abilities that strengthen the hero and, if the fight is very hard, items worth spending on it."""
    buffed = any(not seen.status.harmful and seen.status.modifiers for seen in view.me.statuses)
    for slot in view.abilities:
        if not slot.refusal and slot.ability.hits == "allies" and not dodges(slot.ability) and not buffed:
            yield Cast(slot.ability.id)
    if strain <= VERY_HARD_FIGHT:
        return
    target, items = max(foes, key=lambda foe: foe.health.current if foe.health else 0), inventory_of(view).items
    if not buffed:
        yield from (Use(item.id) for item in items if has_any_tag(item, TAGS.boon))
    if not target.statuses:
        yield from (Use(item.id) for item in items if has_any_tag(item, TAGS.blast))
        if min(steps_between(view.cell, foe.cell) for foe in foes) > 3:
            yield from (Throw(item.id, target.cell) for item in items if has_any_tag(item, TAGS.harmful, TAGS.missile))


def _is_ready_attack(slot: AbilitySlot) -> bool:
    return not slot.refusal and slot.ability.hits != "allies"


def _hits(view: View, slot: AbilitySlot, foe: SeenCreature) -> bool:
    return not view.why_unusable(slot.ability, foe.cell) and foe.cell in view.covered_cells(slot.ability, foe.cell)


def _total_damage(view: View, slot: AbilitySlot, foe: SeenCreature) -> float:
    """Estimate the damage to all the foes that an ability would cover if it were aimed at `foe`."""
    would_be_interrupted = slot.ability.fragile and steps_between(view.cell, view.foes[0].cell) < 2
    if would_be_interrupted or view.why_unusable(slot.ability, foe.cell):
        return 0.0
    cells = view.covered_cells(slot.ability, foe.cell)
    return sum(ability_damage(view, slot.ability, slot.rank, each) for each in view.foes if each.cell in cells)


def _splashes(item: KnownItem) -> bool:
    missile = item.kind.part(Missile) if item.kind else None
    return bool(missile and missile.radius)


def _is_safe(view: View, cell: Cell) -> bool:
    return cell not in view.marked_cells and not view.danger(cell)


def _can_stand(view: View, cell: Cell) -> bool:
    tile = view.tile(cell)
    taken = any(creature.cell == cell and not creature.leader for creature in view.creatures)
    return tile is not None and tile.walkable and not tile.hazard and not tile.opens_to and not taken


def _ways_out(view: View, turns: int) -> list[Cell]:
    """Return the first steps of the shortest ways to safety. Those that end near the nearest foe come first."""
    reached = {view.cell: (0, 0)}  # For each cell, the first step toward it.
    for _ in range(turns):
        for cell, first in list(reached.items()):
            for step in STEPS:
                onward = add(cell, step)
                corners = [view.tile((onward[0], cell[1])), view.tile((cell[0], onward[1]))]
                if onward not in reached and _can_stand(view, onward) and all(t and t.walkable for t in corners):
                    reached[onward] = step if cell == view.cell else first
        if safe := [cell for cell in reached if _is_safe(view, cell)]:
            anchor = view.foes[0].cell if view.foes else view.cell
            safe.sort(key=lambda cell: squared_distance(cell, anchor))
            return list(dict.fromkeys(reached[cell] for cell in safe))
    return []
