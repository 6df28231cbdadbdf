"""How heroes grow, and how a run ends.

`experience` has levels, `skills` the skill trees, and `recovery` healing between fights. `credit` decides whom a kill
counts for, and `endings` handles bosses, death, victory and the score. `bargains` and `area_rules` give `traits`.
"""

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.rules.abilities.reactions import REACTIONS
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect
from mud.rules.kinds import INIT_ENTITY, Kind, KindPart
from mud.rules.movement.travel import Arrived
from mud.rules.perception.memory import Discovered
from mud.rules.progression import experience, recovery, skills
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.turns import Acted
from mud.rules.zone import Zone


def _init_hero(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.section == "class":
        for value in (experience.Experience(), skills.Skills(), recovery.Recovery()):
            zone.set(entity, value)


def register(registry: Registry) -> None:
    registry.component(experience.Experience, skills.Skills, recovery.Recovery)
    registry.hook(INIT_ENTITY, _init_hero)
    for kind in (experience.Experience, skills.Skills, recovery.Recovery):
        registry.hook(REQUIRED_OF_HEROES, kind)

    registry.strategy(KindPart, experience.Level, experience.Growth)
    registry.strategy(Effect, experience.Teach)
    registry.on(Died, experience.on_death)

    registry.section("skill", skills.Skill)
    registry.strategy(KindPart, skills.Trees)
    registry.command(skills.Learn, skills.learn)
    registry.hook(REACTIONS, skills.learnt_reactions)

    registry.timer(recovery.Recovery, lambda state: state.next, recovery.recover, 25)
    registry.on(Died, recovery.on_death)
    registry.on(Discovered, recovery.on_discovery)
    registry.on(Hurt, lambda zone, hurt: recovery.start_recovery(zone, hurt.target))
    registry.on(Acted, lambda zone, acted: recovery.start_recovery(zone, acted.entity))
    registry.on(Arrived, lambda zone, arrival: recovery.start_recovery(zone, arrival.entity))
