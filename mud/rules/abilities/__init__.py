"""Abilities: their definitions and shapes, what a caster knows and pays, casting, and bolts in flight."""

from mud.core.registry import Registry
from mud.rules.abilities import caster, casting, energy, projectiles, shapes
from mud.rules.abilities.definition import Ability
from mud.rules.charts import StateChanged
from mud.rules.effects.base import Effect
from mud.rules.effects.motion import Displaced
from mud.rules.health import BURIAL, Died
from mud.rules.hurtbox import Hurt
from mud.rules.kinds import OUTFIT, KindPart
from mud.rules.sight import OVERLAYS
from mud.rules.stats import StatsChanged
from mud.rules.statuses import StatusGained
from mud.rules.travel import LEAVING


def register(registry: Registry) -> None:
    registry.section("ability", Ability)
    registry.section("attack", Ability)
    registry.strategy(shapes.Shape, shapes.Self, shapes.Target, shapes.Bolt, shapes.Cone, shapes.Burst, shapes.Line)

    registry.component(caster.Caster, energy.Energy)
    registry.strategy(KindPart, caster.AbilitiesPart, caster.AttackPart, energy.EnergyPart)
    registry.strategy(Effect, energy.Energise)
    registry.hook(OUTFIT, caster.outfit)
    registry.on(StatsChanged, energy.refit)
    registry.on(Hurt, energy.gain_from_blow)

    registry.component(casting.Casting)
    registry.command(casting.Cast, casting.cast)
    registry.command(casting.Strike, casting.strike)
    registry.timer(casting.Casting, lambda wind_up: wind_up.until, casting.let_go, 30)
    registry.hook(LEAVING, casting.interrupt)
    registry.on(StateChanged, casting.on_state)
    registry.on(StatusGained, casting.on_status)
    registry.on(Hurt, casting.on_hurt)
    registry.on(Displaced, casting.on_displaced)
    registry.on(Died, casting.on_death)

    registry.component(projectiles.Projectile, projectiles.Volley)
    registry.timer(projectiles.Volley, lambda volley: volley.since, projectiles.fly, 35)
    registry.on(projectiles.Landed, projectiles.clear_away, BURIAL)
    registry.hook(OVERLAYS, projectiles.overlays)
