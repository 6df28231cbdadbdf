"""What monsters make of light: how far off they notice a hero, how they give themselves away, and where they go.

Darkness hides heroes alone. Monsters know their own ground, and find one another in any light.
"""

from mud.core.component import Entity, component
from mud.core.events import event
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, squared_distance, steps_between
from mud.rules.ai.mind import Thought
from mud.rules.followers import leader_of
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import part_of
from mud.rules.perception.lamps import lamp_reach
from mud.rules.perception.light import Brightness, Light, is_dark_to, light_on, lights_near
from mud.rules.perception.phrases import bearing
from mud.rules.perception.sight import Hidden
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.space import cell_of
from mud.rules.stats import stat
from mud.rules.turns import Ready
from mud.rules.zone import Zone

HUNTING_RANGE_IN_DARK = 3  # How far off a monster that is alert finds a hero who is not lit.
LURE_RANGE = 12  # How far off a monster is aware of a bright light, round corners too.


@component(name="mud.given_away")
class GivenAway:
    """The mark of a hunter whom heroes can see in the dark, since it is about to strike."""


@event(name="stirred")
class Stirred(ObservableEvent):
    """A hunter in the dark has given itself away."""

    private = True
    words = "$actor [stir|stirs] in the dark, $where."
    actor: Entity
    target: Entity
    where: str

    def tone(self, hero: Entity) -> Tone:
        return "warning"


def range_by_light(zone: Zone, monster: Entity, foe: Entity, in_full_light: int, *, alert: bool) -> int:
    """Return how far off a monster can make out a foe, given how far it could in bright light.

    One that suspects nothing needs a hero with a dim lamp to come well inside that lamp's own reach. It notices a
    follower no sooner than it would that follower's hero. A boss that is roused needs no light, or all that it does
    from a distance could be shut off with the lamp.
    """
    foe = foe if alert else leader_of(zone, foe) or foe
    if not zone.has(foe, PlayerHero) or (level := light_on(zone, foe)) == Brightness.BRIGHT:
        return in_full_light
    if alert:
        reach = in_full_light if level == Brightness.DIM or part_of(zone, monster, Boss) else HUNTING_RANGE_IN_DARK
    else:
        reach = max(1, lamp_reach(zone, foe) - 1) if level == Brightness.DIM else 1
    return min(in_full_light, max(reach, stat(zone, monster, STATS.dark_sight)))


def gives_itself_away(thought: Thought, *, could_strike: bool) -> bool:
    """Show a hunter that is about to strike from the dark, and hold it until its foe has had a turn.

    Return whether that has just happened. It stays in view for as long as it has a foe. One that is after a
    follower is shown too, so that the hero can tell what it is fighting, but is not held.
    """
    zone, me, foe = thought.zone, thought.entity, thought.foe
    if foe is None:
        zone.remove(me, GivenAway)
        return False
    is_near = steps_between(thought.here, foe) <= HUNTING_RANGE_IN_DARK and not zone.has(me, Hidden)
    if not (thought.visible and (could_strike or is_near)) or zone.has(me, GivenAway):
        return False
    hero = leader_of(zone, thought.target) or thought.target
    if not is_dark_to(zone, hero, thought.here):
        return False
    zone.set(me, GivenAway())
    if hero != thought.target:
        return False
    answer_by = max(zone.now, zone.need(thought.target, Ready).at) + ACTION
    zone.set(me, Ready(answer_by))
    report(zone, Stirred(me, thought.target, bearing(foe, thought.here)))
    return True


def glint(zone: Zone, monster: Entity) -> list[Light]:
    cell = cell_of(zone, monster)
    return [Light(cell, 0, Brightness.DARK)] if cell else []


def nearest_lure(zone: Zone, here: Cell) -> Cell | None:
    """Return where the nearest bright light is, other than one in this very cell."""
    lights = (
        each for each in lights_near(zone, here, LURE_RANGE) if each.level == Brightness.BRIGHT and each.radius > 2
    )
    cells = [each.cell for each in lights if 0 < steps_between(here, each.cell) <= LURE_RANGE]
    return min(cells, key=lambda cell: squared_distance(here, cell), default=None)
