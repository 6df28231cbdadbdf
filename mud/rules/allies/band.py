"""Joining and leaving a hero's band of followers, and growing with the hero.

A follower has a `Duty` in place of a monster's `Mind`. So no noise lures it, and no brain has a say in what it does.
"""

from mud.core.component import NOBODY, Entity, changed, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.rules.abilities.casting import interrupt
from mud.rules.ai.darkness import GivenAway
from mud.rules.ai.dormancy import Dormant
from mud.rules.ai.mind import Mind, MindPart, start_alert
from mud.rules.belongings import destroy
from mud.rules.combat.health import Died, Health, heal
from mud.rules.effects.motion import Summoned
from mud.rules.effects.statuses import Status, active_statuses, end_status
from mud.rules.followers import Follower, followers_of, lasting_followers, leader_of
from mud.rules.items.loot import LootSeed
from mud.rules.items.piles import put_down
from mud.rules.items.stacks import Claim, items_in
from mud.rules.kinds import Identity, Kind, part_of
from mud.rules.movement.travel import Arrived
from mud.rules.perception.sight import DISGUISE, Disguise, Look, look_of, sees
from mud.rules.progression.experience import Experience, Growth, Level, Levelled
from mud.rules.reports import ObservableEvent, Tone, report, tell
from mud.rules.roles import MACHINES, STATS
from mud.rules.sides import HEROES, Side, side_of
from mud.rules.space import BEFORE_LEAVING, Position, Solid, Spot, cell_of
from mud.rules.states.definition import MovementMachine
from mud.rules.states.machines import start_machine
from mud.rules.stats import StatsChanged, set_modifiers, stat
from mud.rules.turns import Ready
from mud.rules.zone import Zone

MAX_TEMPORARY = 4  # How many may follow one hero for a while, besides those who do for good.
# What a follower gains over two of its hero's levels, unless its kind has a `growth`.
USUAL_GROWTH = Growth.model_construct(gains={STATS.max_health: 6, STATS.damage: 1}, over=2)


@component(name="mud.duty")
class Duty:
    """What a follower has been told to do, and when it next thinks."""

    next: Tick | None  # None while nothing can need doing until its hero moves.
    post: Spot | None = None  # Where it was told to stay.
    quarry: Entity = NOBODY  # Whom it was told to attack.
    target: Entity = NOBODY  # Whom it is fighting, whether told to or not.


@event(name="joined_band")
class Joined(ObservableEvent):
    """A creature has begun to follow a hero. It is reported just before, so that it has its old name."""

    actor: Entity
    target: Entity
    lasting: bool

    def wording(self) -> str:
        return "$actor falls in with $target." if self.lasting else "$actor takes $target's side, for now."

    def tone(self, hero: Entity) -> Tone:
        return "good" if hero == self.target else "plain"


@event(name="left_band")
class Left(ObservableEvent):
    """A follower has gone its own way or, if it `turns_back`, rejoined its old side."""

    actor: Entity
    turns_back: bool

    def wording(self) -> str:
        return "$actor remembers whose side it is on!" if self.turns_back else "$actor slips away."

    def tone(self, hero: Entity) -> Tone:
        return "warning" if self.turns_back else "plain"


def why_no_room(zone: Zone, hero: Entity, *, lasting: bool) -> str | None:
    """Return why a hero can't take on another follower, for good or for a while, or None if it can."""
    for_good = len(lasting_followers(zone, hero))
    if lasting and for_good >= (limit := stat(zone, hero, STATS.max_followers)):
        return f"You can lead only {limit}. Dismiss one first." if limit else "Nobody will follow you."
    if not lasting and len(followers_of(zone, hero)) - for_good >= MAX_TEMPORARY:
        return "You can't keep an eye on any more."
    return None


def level_of(zone: Zone, follower: Entity) -> int:
    """Return a follower's level: its kind's, and one more for each that it has grown."""
    return kind_level(zone, follower) + _levels_grown(zone, follower)


def kind_level(zone: Zone, creature: Entity) -> int:
    return level.value if (level := part_of(zone, creature, Level)) else 1


def _levels_grown(zone: Zone, follower: Entity) -> int:
    tie = zone.need(follower, Follower)
    experience = zone.get(tie.leader, Experience)
    return max(0, experience.level - tie.since_level) if experience else 0


def join(zone: Zone, creature: Entity, tie: Follower) -> None:
    """Make a creature a follower. The caller must check that there is room."""
    report(zone, Joined(creature, tie.leader, tie.until is None))
    _start_afresh(zone, creature)
    _drop_all(zone, creature)
    for state_of_mind in (Mind, Dormant, GivenAway):
        zone.remove(creature, state_of_mind)
    start_machine(zone, creature, MovementMachine, MACHINES.movement)
    zone.set(creature, Side(HEROES))
    zone.set(creature, tie)
    zone.set(creature, Duty(zone.now + 1))
    if tie.until is None:
        zone.remove(creature, Summoned)
    if tie.until is None or not tie.side:
        zone.remove(creature, LootSeed)
    if zone.place.safe:
        zone.remove(creature, Solid)
    _grow(zone, creature)


def release(zone: Zone, follower: Entity) -> None:
    """End a follower's service. One that was turned for a while is a foe again, and any other leaves the game."""
    tie = zone.need(follower, Follower)
    if not tie.side:
        report(zone, Left(follower, turns_back=False))
        _drop_all(zone, follower)
        destroy(zone, follower)
        return
    _start_afresh(zone, follower)
    zone.remove(follower, Follower)
    zone.remove(follower, Duty)
    for source in ("level", "leader"):
        set_modifiers(zone, follower, source, {})
    brood = [each for each in zone.entities.query(Summoned, Side) if zone.need(each, Summoned).by == follower]
    for each in (follower, *(each for each in brood if side_of(zone, each) == HEROES and not leader_of(zone, each))):
        zone.set(each, Side(tie.side))
    if mind := part_of(zone, follower, MindPart):
        start_alert(zone, follower, mind, cell_of(zone, tie.leader) or zone.need(follower, Position).cell, tie.leader)
    report(zone, Left(follower, turns_back=True))


def think_soon(zone: Zone, follower: Entity) -> None:
    """Have a follower think as soon as it can act."""
    duty, due = zone.need(follower, Duty), max(zone.now + 1, zone.need(follower, Ready).at)
    if duty.next is None or duty.next > due:
        zone.set(follower, changed(duty, next=due))


def _start_afresh(zone: Zone, creature: Entity) -> None:
    """End a creature's wind-up and its ailments, as it changes sides."""
    interrupt(zone, creature)
    for each in active_statuses(zone, creature):
        status = zone.catalog.get(Status, each.status)
        if status.harmful or status.state:
            end_status(zone, creature, each.status, follow=False)


def _drop_all(zone: Zone, creature: Entity) -> None:
    for item in items_in(zone, creature):
        claim = zone.get(item, Claim)
        put_down(zone, item, zone.need(creature, Position).cell, claim.hero if claim else NOBODY)


def _grow(zone: Zone, follower: Entity) -> None:
    """Bring a follower's stats up to date with its hero's level and stats."""
    leader, growth = leader_of(zone, follower), part_of(zone, follower, Growth) or USUAL_GROWTH
    set_modifiers(zone, follower, "level", growth.gains, 100 * _levels_grown(zone, follower) // growth.over)
    lent = {STATS.max_health: STATS.follower_health, STATS.damage: STATS.follower_damage}
    bonuses = {own: f"{bonus:+}%" for own, leaders in lent.items() if (bonus := stat(zone, leader, leaders))}
    set_modifiers(zone, follower, "leader", bonuses)


def _on_stats_changed(zone: Zone, changed: StatsChanged) -> None:
    for follower in followers_of(zone, changed.entity):
        _grow(zone, follower)


def _on_level(zone: Zone, levelled: Levelled) -> None:
    for follower in followers_of(zone, levelled.actor):
        _grow(zone, follower)
        if health := zone.get(follower, Health):
            heal(zone, follower, max(1, health.maximum // 4))


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Clear a follower's orders, since its post and its quarry were on the floor that it has left."""
    if zone.has(arrived.entity, Follower):
        zone.set(arrived.entity, Duty(zone.now + 1))


def _release_temporary(zone: Zone, traveller: Entity) -> None:
    for follower in followers_of(zone, traveller):
        if zone.need(follower, Follower).until is not None:
            release(zone, follower)


def _on_death(zone: Zone, death: Died) -> None:
    leader = leader_of(zone, death.actor)
    if zone.has(leader, Position) and not sees(zone, leader, death.actor):
        tell(zone, leader, f"Somewhere out of sight, {look_of(zone, leader, death.actor).name} dies.", "bad")


def _owned_look(zone: Zone, viewer: Entity, entity: Entity, kind: Kind, look: Look) -> Look:
    """Name a follower for its hero, so that no message leaves in doubt which goblin is meant."""
    leader = leader_of(zone, entity)
    if not leader or look.proper or not (hero := zone.get(leader, Identity)):
        return look
    return look._replace(name=f"your {look.name}" if viewer == leader else f"{hero.name}'s {look.name}", proper=True)


def register(registry: Registry) -> None:
    registry.component(Duty)
    registry.timer(Follower, lambda tie: tie.until, release, priority=49)
    registry.on(StatsChanged, _on_stats_changed)
    registry.on(Levelled, _on_level)
    registry.on(Arrived, _on_arrival)
    registry.on(Died, _on_death)
    registry.hook(BEFORE_LEAVING, _release_temporary)
    registry.hook(DISGUISE, Disguise(lambda kind: True, _owned_look))
