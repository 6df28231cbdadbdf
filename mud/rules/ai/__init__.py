"""Monster AI. Start with `thinking`, which runs one monster's turn in three stages.

- Perceive: `perception` finds a foe, `noise` wakes sleepers, and `mind` holds what the monster remembers.
- Decide: a brain from a pack (`brains`, `options`, `behaviour_trees`) asks its `senses`, and picks a state.
- Act: that state's class in `behaviours` takes the turn, moving by `steering` and using abilities by `aiming`.

`pursuit`, `witnesses` and `mending` keep a hero from winning for nothing: by keeping out of reach, by killing unseen,
or by coming back for more.
`darkness` has what light changes in all that, and `light_behaviours` the states that answer to it.

A person or a fixture with a mind thinks in the same way. `walkers` has the little that differs. On a large map,
`dormancy` stills the monsters that are far from every hero.
"""

from mud.core.entities import ComponentRemoved
from mud.core.events import Audience
from mud.core.registry import Registry
from mud.core.systems import System
from mud.rules.ai import darkness, dormancy, mending, noise, thinking, walkers, witnesses
from mud.rules.ai.behaviours import BEHAVIOURS
from mud.rules.ai.brains import Brain
from mud.rules.ai.light_behaviours import LIGHT_BEHAVIOURS
from mud.rules.ai.mind import Mind, MindPart, is_hunted
from mud.rules.ai.pursuit import Pursue
from mud.rules.ai.senses import SENSES, Sense
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import KindPart, Spawned
from mud.rules.movement.travel import FOLLOWERS, Arrived
from mud.rules.perception.light import LIGHT_SOURCES, LightSource
from mud.rules.save_hooks import REPAIR_ZONE
from mud.rules.space import Moved
from mud.rules.states.definition import Behaviour
from mud.rules.turns import IS_HUNTED


def register(registry: Registry) -> None:
    registry.section("brain", Brain)
    registry.strategy(Sense, *SENSES)
    registry.strategy(Behaviour, *BEHAVIOURS, *LIGHT_BEHAVIOURS, Pursue)
    registry.strategy(KindPart, MindPart)
    registry.strategy(Effect, noise.Alarm)

    registry.component(darkness.GivenAway, Mind, dormancy.Dormant)
    registry.timer(Mind, lambda mind: mind.next if mind.close else None, thinking.think, 50)
    registry.timer(Mind, lambda mind: None if mind.close else mind.next, thinking.think, 51, thinking.THOUGHTS_PER_TICK)
    registry.on_entity_with(PlayerHero, Moved, noise.on_step)
    registry.on_only(Audience(walkers.walkers_on_every_map, "entity"), Moved, walkers.keep_on_maps)
    registry.on_only(Audience(lambda zone: zone.table(dormancy.Dormant)), Moved, dormancy.on_moved)
    registry.on(Hurt, witnesses.trace_shot)  # Before the noise of it, which would send them to the victim instead.
    registry.on(Hurt, noise.on_hurt)
    registry.on(Spawned, thinking.on_spawn)
    registry.on(Arrived, thinking.on_arrival)
    registry.hook(REPAIR_ZONE, walkers.start_new_walkers)
    registry.hook(LIGHT_SOURCES, LightSource(darkness.GivenAway, darkness.glint))
    registry.hook(IS_HUNTED, is_hunted)
    registry.hook(FOLLOWERS, thinking.stair_followers)

    registry.component(witnesses.Bodies)
    registry.on(Died, witnesses.on_death)
    registry.system(System(60, witnesses.find_bodies, every=witnesses.SEARCH_PERIOD))
    registry.system(System(60, mending.mend_monsters, every=mending.MENDING_PERIOD))
    registry.announce(PlayerHero)
    registry.on(ComponentRemoved, mending.on_hero_gone)
