"""How the bot wins followers and uses them. Captives need nothing here: it uses every fixture that it finds."""

from collections.abc import Iterator

from mud.bot.appraisal import expected_health_loss
from mud.core.component import Command
from mud.grid.geometry import heading, steps_between
from mud.rules.abilities.casting import Cast
from mud.rules.allies.orders import SetFollowersOn
from mud.rules.allies.recruiting import Enlist, Turn
from mud.rules.effects.base import Effect
from mud.rules.effects.damage import Heal
from mud.rules.effects.statuses import GiveStatus
from mud.rules.items.using import Missile, Throw
from mud.rules.kinds import Kind
from mud.rules.movement.walking import Move
from mud.view.knowledge.followers import follower_limit, own_followers
from mud.view.knowledge.items import identified_items
from mud.view.seen import AbilitySlot, SeenCreature
from mud.view.view import View

WORTH_HELP = 0.4  # The `expected_health_loss` at which it turns a foe for a while, or calls for help.
WORTH_AN_ITEM = 0.8
WOUNDED = 50  # Per cent of health.


def lead(view: View, foes: list[SeenCreature]) -> Iterator[Command]:
    """Yield ways to win a fight through followers: gain one, tend them, point them at a foe, or get behind one."""
    awake = [foe for foe in foes if not foe.unaware and foe.health]
    if not awake:
        return
    followers = own_followers(view)
    band = [each for each in view.creatures if each.leader == view.hero] if followers else []
    has_room = sum(each.ticks_left is None for each in followers) < follower_limit(view)
    strongest_first = sorted(awake, key=lambda foe: -foe.health.maximum if foe.health else 0)
    strain = expected_health_loss(view, awake)
    ready = [slot for slot in view.abilities if not slot.refusal]
    for slot in ready:
        if _is_worth_turning(slot.ability.effects[0], awake, strain, has_room=has_room):
            targets = (foe for foe in strongest_first if not foe.boss and not view.why_unusable(slot.ability, foe.cell))
            yield from (Cast(slot.ability.id, foe.cell) for foe in targets)
    yield from _throw_to_turn(view, strongest_first, strain, has_room=has_room)
    for slot in ready:
        first = slot.ability.effects[0]
        calls_help = isinstance(first, Enlist) and strain > WORTH_HELP
        tends = isinstance(first, Heal) and first.when and any(_is_wounded(each) for each in band)
        if calls_help or tends:
            yield Cast(slot.ability.id)
        elif band and any(isinstance(effect, SetFollowersOn) for effect in slot.ability.effects):
            yield from _point(view, slot, awake, keeps_reserve=has_room and not any(foe.boss for foe in awake))
    yield from _step_behind(view, band, awake)


def followers_need_rest(view: View) -> bool:
    band = (each.health for each in view.creatures if each.leader == view.hero)
    return any(health and health.percent < 80 for health in band)


def _is_wounded(creature: SeenCreature) -> bool:
    return creature.health is not None and creature.health.percent <= WOUNDED


def _is_worth_turning(effect: Effect, foes: list[SeenCreature], strain: float, *, has_room: bool) -> bool:
    if not isinstance(effect, Turn):
        return False
    return has_room if effect.lasts is None else len(foes) > 1 and strain > WORTH_HELP


def _turn_when_thrown(kind: Kind) -> Turn | None:
    missile = kind.part(Missile)
    return next((each for each in missile.effects or () if isinstance(each, Turn)), None) if missile else None


def _throw_to_turn(view: View, foes: list[SeenCreature], strain: float, *, has_room: bool) -> Iterator[Command]:
    if strain <= WORTH_AN_ITEM and not has_room:
        return
    for item in identified_items(view, _turn_when_thrown):
        turn = _turn_when_thrown(item.kind) if item.kind else None
        if turn and _is_worth_turning(turn, foes, strain / 2, has_room=has_room):
            beside = (foe for foe in foes if not foe.boss and view.touching(view.cell, foe.cell))
            yield from (Throw(item.id, foe.cell) for foe in beside if foe.health and foe.health.percent <= turn.below)


def _point(view: View, slot: AbilitySlot, foes: list[SeenCreature], *, keeps_reserve: bool) -> Iterator[Command]:
    """Yield the ability that sets followers on a foe, unless one is marked already or the energy is wanted to hire."""
    marks = {effect.status for effect in slot.ability.effects if isinstance(effect, GiveStatus)}
    if any(seen.status.id in marks for foe in foes for seen in foe.statuses):
        return
    if keeps_reserve and view.energy and view.energy.current < view.energy.maximum:
        return
    if steps_between(view.cell, foes[0].cell) <= 3 and not view.why_unusable(slot.ability, foes[0].cell):
        yield Cast(slot.ability.id, foes[0].cell)


def _step_behind(view: View, band: list[SeenCreature], foes: list[SeenCreature]) -> Iterator[Command]:
    """Yield a step that puts a fit follower between a wounded hero and its foes."""

    def is_exposed(creature: SeenCreature) -> bool:
        return any(view.touching(creature.cell, foe.cell) for foe in foes)

    if _is_wounded(view.me) and is_exposed(view.me):
        for follower in band:
            is_cover = (
                not _is_wounded(follower) and not is_exposed(follower) and view.touching(view.cell, follower.cell)
            )
            if is_cover and follower.cell not in view.marked_cells:
                yield Move(heading(view.cell, follower.cell))
