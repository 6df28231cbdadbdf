"""Abilities and plain attacks, for heroes and monsters alike.

Start with `definition` (what a pack writes) and `casting` (what happens on a use). `shapes` gives the cells that an
ability covers, `caster` and `energy` hold cooldowns and costs, `wind_ups` says whom a coming blow threatens, `landing`
checks where a hero's leap would end, `reach` says what a foe could hit without walking, `projectiles` moves bolts,
`stances` has ducking and the combat machine's behaviours, and `triggers` fires the reactions that a creature does not
choose.
"""

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.rules.abilities import caster, casting, energy, projectiles, shapes, stances
from mud.rules.abilities.definition import Ability
from mud.rules.combat.health import CLEANUP_PRIORITY, Died
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect
from mud.rules.effects.motion import Displaced
from mud.rules.effects.statuses import StatusGained
from mud.rules.kinds import INIT_ENTITY, KindPart
from mud.rules.perception.sight import OVERLAYS, OverlaySource
from mud.rules.save_hooks import IS_DISPOSABLE, REQUIRED_OF_HEROES
from mud.rules.space import BEFORE_LEAVING
from mud.rules.states.definition import Behaviour, StateChanged
from mud.rules.stats import StatsChanged
from mud.rules.zone import Zone


def _land_wind_up(zone: Zone, caster: Entity) -> None:
    stances.spare_duckers(zone, caster)
    casting.complete_windup(zone, caster)


def register(registry: Registry) -> None:
    registry.section("ability", Ability)
    registry.section("attack", Ability)
    registry.strategy(
        shapes.Shape, shapes.Self, shapes.SingleTarget, shapes.Bolt, shapes.Cone, shapes.Burst, shapes.LineShape
    )

    registry.component(caster.Caster, energy.Energy)
    registry.strategy(KindPart, caster.AbilitiesPart, caster.AttackPart, energy.EnergyPart)
    registry.strategy(Effect, energy.Energise)
    registry.hook(INIT_ENTITY, caster.add_caster)
    registry.hook(REQUIRED_OF_HEROES, caster.Caster)
    registry.hook(IS_DISPOSABLE, caster.is_hero_attack)
    registry.on(StatsChanged, energy.update_maximum)
    registry.on(Hurt, energy.gain_from_blow)

    registry.component(casting.Casting)
    registry.command(casting.Cast, casting.cast)
    registry.command(casting.Strike, casting.strike)
    registry.timer(casting.Casting, lambda wind_up: wind_up.until, _land_wind_up, 30)
    registry.hook(BEFORE_LEAVING, casting.interrupt)
    registry.on(StateChanged, casting.on_state)
    registry.on(StatusGained, casting.on_status)
    registry.on(Hurt, casting.on_hurt)
    registry.on(Displaced, casting.on_displaced)
    registry.on(Died, casting.on_death)

    registry.strategy(Behaviour, stances.HoldStatus, stances.SlipBlows, stances.KeepStill)

    registry.component(projectiles.Projectile, projectiles.Volley, projectiles.AimedAtWall)
    registry.timer(projectiles.Volley, lambda volley: volley.since, projectiles.advance_projectiles, 35)
    registry.on(projectiles.Landed, projectiles.destroy_landed, CLEANUP_PRIORITY)
    registry.hook(OVERLAYS, OverlaySource(projectiles.Projectile, projectiles.overlays, moves=True))
