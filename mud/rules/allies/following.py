"""One turn of a follower: get out of harm, fight, or keep up with its hero.

Unless it is told to, it starts no fight: it goes only for what its hero has struck, and for what is after a friend.
"""

from mud.core.component import NOBODY, Command, Entity, changed
from mud.core.events import Audience
from mud.core.registry import Registry
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, squared_distance, steps_between
from mud.grid.sight import MAX_SIGHT
from mud.rules.abilities.caster import Caster, attack_of
from mud.rules.abilities.casting import Casting, WoundUp
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.abilities.triggers import fire_triggers
from mud.rules.ai.aiming import useful_cast
from mud.rules.ai.mind import AttentionIndex, Mind, Thought
from mud.rules.ai.noise import Alarm
from mud.rules.ai.steering import try_command
from mud.rules.allies.band import Duty, think_soon
from mud.rules.allies.footwork import approach, get_clear, is_harmful, step_aside
from mud.rules.allies.mending import start_mending
from mud.rules.combat.health import Health, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.followers import Follower, followers_of, leader_of, leaders_in
from mud.rules.movement.walking import step_time
from mud.rules.perception.sight import concealed, sees
from mud.rules.reports import Narrated, report
from mud.rules.roles import STATS
from mud.rules.sides import HEROES, hostile, side_of
from mud.rules.space import Moved, Position, body_at, cell_of, nearest_free, place, placed_within, touching
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.turns import Ready, can_act, duration, in_play, is_calm, spend
from mud.rules.zone import Zone

HEEL = 2  # How near its hero a follower keeps, in steps.
LEASH = 6  # It leaves alone a foe that is farther than this from its hero, unless it was told to attack.
LEFT_BEHIND = 8  # From this far off and out of sight, it catches up by ways of its own.
BADLY_HURT = 30  # Per cent of health. At this, one that follows for good keeps out of a fight if it can.


def think(zone: Zone, me: Entity) -> None:
    """Take a follower's turn, and schedule its next."""
    duty, leader = zone.need(me, Duty), leader_of(zone, me)
    start_mending(zone, me)
    if not zone.has(leader, Position) or not in_play(zone, leader) or not zone.has(me, Position):
        zone.set(me, changed(duty, next=None))
        return
    ready = zone.need(me, Ready)
    if can_act(zone, me):
        if duty.quarry and not _can_fight(zone, me, duty.quarry, MAX_SIGHT):
            duty = changed(duty, quarry=NOBODY)
        if (target := duty.quarry or _choose_target(zone, me, duty)) != duty.target:
            duty = changed(duty, target=target)
        _act(Thought(zone, me, here=zone.need(me, Position).cell, target=duty.target), duty)
    if zone.has(me, Duty):  # It may have burst.
        zone.set(me, changed(duty, next=_next_thought(zone, me, acted=zone.need(me, Ready) is not ready)))


def _next_thought(zone: Zone, me: Entity, *, acted: bool) -> int | None:
    if casting := zone.get(me, Casting):
        return casting.until
    if (ready := zone.need(me, Ready).at) > zone.now:
        return ready
    return None if zone.place.safe and not acted else zone.now + ACTION // 2


def is_badly_hurt(zone: Zone, follower: Entity) -> bool:
    health = zone.get(follower, Health)
    return health is not None and health.percent <= BADLY_HURT and zone.need(follower, Follower).until is None


def _can_fight(zone: Zone, me: Entity, foe: Entity, leash: int) -> bool:
    """Return whether a foe lives, is not hidden, and is beside the follower or within `leash` of its hero."""
    cell = cell_of(zone, foe)
    if cell is None or not alive(zone, foe) or not hostile(zone, me, foe) or concealed(zone, me, foe):
        return False
    holds_post = zone.need(me, Duty).post is not None
    return holds_post or steps_between(cell, zone.need(leader_of(zone, me), Position).cell) <= leash


def _choose_target(zone: Zone, me: Entity, duty: Duty) -> Entity:
    """Return the foe to fight: one in reach before any other, then the last one, then the nearest."""
    if zone.place.safe or not (duty.target or any(zone.cache(AttentionIndex).hunters)):
        return NOBODY
    here, shape = zone.need(me, Position).cell, attack_of(zone, me).shape
    ranked = []
    for other, cell in placed_within(zone, {*zone.table(Mind), duty.target}, here, MAX_RANGE):
        mind = zone.get(other, Mind)
        is_after_friend = mind is not None and side_of(zone, mind.target) == HEROES
        if not (is_after_friend or other == duty.target) or not _can_fight(zone, me, other, LEASH):
            continue
        # One that has been put to sleep is left to sleep.
        if not traits_of(zone, other).unaware and zone.ground.sight_lines.sees(here, cell, MAX_RANGE):
            is_out_of_reach = not shape.reaches(zone, here, cell)
            ranked.append((is_out_of_reach, other != duty.target, squared_distance(here, cell), other))
    return min(ranked)[-1] if ranked else NOBODY


def _act(thought: Thought, duty: Duty) -> None:
    zone, me, here = thought.zone, thought.entity, thought.here
    hero = zone.need(leader_of(zone, me), Position).cell
    foe = cell_of(zone, duty.target)
    if is_harmful(zone, me, here) and get_clear(thought, duty.post or foe or hero):
        return
    if foe and _fight(thought, duty, foe, hero):
        fire_triggers(zone, me, "turn", duty.target)
    elif duty.post:
        if here != duty.post:
            approach(thought, duty.post, duty.post.__eq__, doors=False)
    elif not foe or is_badly_hurt(zone, me):
        _keep_up(thought, hero)


def _fight(thought: Thought, duty: Duty, foe: Cell, hero: Cell) -> bool:
    """Attack, close in or back off, and return whether the follower did any of those."""
    zone, me, here = thought.zone, thought.entity, thought.here
    hangs_back = not duty.quarry and (is_badly_hurt(zone, me) or bool(traits_of(zone, me).attack_refusal))
    backs_off = hangs_back and not duty.post and touching(zone, here, foe)
    if backs_off and step_aside(thought, lambda cell: steps_between(cell, foe) > 1, hero):
        return True
    thought.foe, thought.visible = foe, zone.ground.sight_lines.sees(here, foe, MAX_RANGE)
    if (attack := _best_attack(thought)) and try_command(thought, attack):
        return True
    shape = attack_of(zone, me).shape
    if hangs_back or duty.post or shape.reaches(zone, here, foe):
        return False
    return approach(thought, foe, lambda cell: shape.reaches(zone, cell, foe), doors=False) or _pass_friend(
        thought, foe
    )


def _best_attack(thought: Thought) -> Command | None:
    """Return the first of the follower's abilities that would do something, or its plain attack. It raises no alarm."""
    zone, caster = thought.zone, thought.zone.need(thought.entity, Caster)
    abilities = (zone.catalog.get(Ability, id) for id in (*(known.ability for known in caster.known), caster.attack))
    casts = (useful_cast(thought, each) for each in abilities if not isinstance(each.effects[0], Alarm))
    return next(filter(None, casts), None)


def _pass_friend(thought: Thought, foe: Cell) -> bool:
    """Change places with a follower in the way who hangs back or shoots, and return whether they did."""
    zone, me = thought.zone, thought.entity
    step = zone.ground.paths.step(thought.here, foe)
    other = body_at(zone, step) if step else NOBODY
    if not step or not zone.has(other, Follower) or zone.need(other, Duty).post or zone.has(other, Casting):
        return False
    shoots = attack_of(zone, other).shape.reach > attack_of(zone, me).shape.reach
    can_walk = all(stat(zone, each, STATS.move_speed) for each in (me, other))
    if is_badly_hurt(zone, me) or not (shoots or is_badly_hurt(zone, other)) or not can_walk:
        return False
    if is_harmful(zone, me, step) or is_harmful(zone, other, thought.here):
        return False
    place(zone, me, step)
    place(zone, other, thought.here)
    spend(zone, me, step_time(zone, me))
    return True


def _keep_up(thought: Thought, hero: Cell) -> None:
    """Move to within a step or two of the hero, and out of a doorway. After a calm hero, it goes at the hero's pace."""
    zone, me, here = thought.zone, thought.entity, thought.here
    leader = leader_of(zone, me)

    def is_at_heel(cell: Cell) -> bool:
        return steps_between(cell, hero) <= HEEL and zone.ground.sight_lines.sees(cell, hero, MAX_RANGE)

    if is_at_heel(here):
        if zone.ground.tile(here).is_way or here == hero:
            step_aside(
                thought, lambda cell: cell != hero and is_at_heel(cell) and not zone.ground.tile(cell).is_way, hero
            )
        return
    calm = is_calm(zone, leader)
    may_vanish = calm and stat(zone, me, STATS.move_speed) and not sees(zone, leader, me)
    far_off = steps_between(here, hero) >= LEFT_BEHIND
    if not (may_vanish and far_off) and approach(thought, hero, is_at_heel, doors=True):
        if calm:
            zone.set(
                me, Ready(min(zone.need(me, Ready).at, zone.now + duration(zone, leader, step_time(zone, leader))))
            )
    elif may_vanish and steps_between(here, hero) > HEEL and (cell := nearest_free(zone, hero, me)):
        place(zone, me, cell)
        spend(zone, me)


def _on_moved(zone: Zone, moved: Moved) -> None:
    for follower in followers_of(zone, moved.entity):
        think_soon(zone, follower)


def _on_wind_up(zone: Zone, wound_up: WoundUp) -> None:
    for follower in zone.entities.query(Duty):
        think_soon(zone, follower)


def _on_hurt(zone: Zone, hurt: Hurt) -> None:
    """Set a hero's idle followers on whatever it has struck."""
    for follower in followers_of(zone, hurt.actor):
        duty = zone.need(follower, Duty)
        if not duty.target and hostile(zone, follower, hurt.target):
            zone.set(follower, changed(duty, target=hurt.target))


def _warn_of_wound(zone: Zone, hurt: Hurt) -> None:
    """Tell a hero when a follower in its sight has just become badly hurt."""
    follower, leader = hurt.target, leader_of(zone, hurt.target)
    if zone.has(leader, Position) and alive(zone, follower) and is_badly_hurt(zone, follower):
        health = zone.need(follower, Health)
        if 100 * (health.current + hurt.amount) // health.maximum > BADLY_HURT and sees(zone, leader, follower):
            report(zone, Narrated(follower, leader, "$actor is badly hurt!", "warning"))


def register(registry: Registry) -> None:
    registry.timer(Duty, lambda duty: duty.next, think, priority=52)
    registry.on_only(Audience(leaders_in, "entity"), Moved, _on_moved)
    registry.on(WoundUp, _on_wind_up)
    registry.on_only(Audience(leaders_in, "actor"), Hurt, _on_hurt)
    registry.on_only(Audience(lambda zone: zone.table(Follower), "target"), Hurt, _warn_of_wound)
