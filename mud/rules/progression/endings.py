"""A hero's feats, the bosses that bar the way, and how a run ends.

Death is final in a local game. On a server, and in a casual game, the hero wakes in a refuge; a winner plays on there.
"""

from dataclasses import replace
from typing import Literal

from mud.content.catalog import Catalog
from mud.content.model import Name
from mud.core.component import Count, Entity, Word, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.areas import Floor, floors_of, is_descent
from mud.rules.belongings import destroy
from mud.rules.campaign import Finale, campaign, game_words
from mud.rules.combat.health import Died, alive, revive
from mud.rules.combat.hurtbox import protect
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.effects.motion import Summoned
from mud.rules.effects.statuses import cleanse
from mud.rules.habitat import Boss, bosses_at, bosses_of, counts_as
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import INIT_ENTITY, Identity, Kind, KindId, kind_of
from mud.rules.movement.itinerary import entered_areas, waking_place
from mud.rules.movement.travel import Arrived, depart
from mud.rules.movement.ways import STAIRS_BARRED, way_at
from mud.rules.perception.phrases import definite_name
from mud.rules.progression.credit import WITHHOLDS_REWARD, credited_heroes
from mud.rules.progression.experience import Experience
from mud.rules.reports import tell
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.space import Position, Spot, cell_of, cells_outward, entities_at, spawn
from mud.rules.turns import Occupied, Retired
from mud.rules.zone import Zone

MAX_SCORE = 1_000_000_000


@component(name="feats")
class Feats:
    """A hero's running totals, from which its score is made."""

    began: Tick  # Rebased to each new zone's clock, so `now - began` is all the time played.
    deepest: Count = 0  # Of the main descent.
    kills: Count = 0
    deaths: Count = 0
    bosses: tuple[KindId, ...] = ()  # A rival is listed as the boss that it stood in for.


@component(name="ending")
class Ending:
    """The summary of a run that ended in death or victory, as the score table shows it."""

    name: Word
    kind: Word  # The class's name.
    level: Count
    outcome: Literal["died", "won"]
    cause: Word  # Such as "killed by a goblin".
    place: Word
    depth: Count
    turns: Count
    score: Count


@event(name="ended")
class RunEnded:
    """A hero died or won. Unless it is `final`, the hero plays on."""

    hero: Entity
    ending: Ending
    final: bool
    cell: Spot


def turns_played(zone: Zone, hero: Entity) -> int:
    return (zone.now - zone.need(hero, Feats).began) // ACTION


def score(zone: Zone, hero: Entity, *, won: bool = False) -> int:
    """Return the hero's score, which is halved for each death that it has come back from."""
    feats = zone.need(hero, Feats)
    earned = 100 * feats.deepest + zone.need(hero, Experience).points + 500 * len(feats.bosses)
    if won:
        earned += 5000
    return min(earned, MAX_SCORE) >> min(feats.deaths, 10)


def has_reached(zone: Zone, hero: Entity, floor: Floor) -> bool:
    """Return whether a hero has been on a floor, or on a lower one of the same area."""
    feats = zone.get(hero, Feats)
    if feats and is_descent(zone.catalog, floor.area.id):
        return feats.deepest >= floor.depth
    return entered_areas(zone, hero).get(floor.area.id, 0) >= floor.number


def final_bosses(catalog: Catalog) -> tuple[str, ...]:
    """Return the bosses whose fall wins the game: those that it names, or else the main descent's deepest."""
    game = campaign(catalog)
    if game.final_bosses is not None:
        return game.final_bosses
    by_floor = (bosses_at(catalog, floor) for floor in reversed(floors_of(catalog, game.descent)))
    return tuple(boss.id for boss in next(filter(None, by_floor), ()))


def _win(zone: Zone, hero: Entity, deed: str) -> None:
    tell(zone, hero, game_words(zone.catalog).victory, "good")
    _end_run(zone, hero, "won", deed, final=not zone.place.shared)


class Win(Effect):
    """An effect that wins the game for a hero, once. It does nothing to anyone else."""

    key = "win"
    deed: Name = "won"
    """What the hero did, as in "Ada the warden DEED in the crypt"."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        hero = impact.target
        if zone.has(hero, PlayerHero) and alive(zone, hero) and not zone.has(hero, Ending):
            _win(zone, hero, self.deed)

    def describe(self, catalog: Catalog) -> str:
        return "wins the game"


def _end_run(zone: Zone, hero: Entity, outcome: Literal["died", "won"], cause: str, *, final: bool) -> None:
    place, points = zone.place, score(zone, hero, won=outcome == "won")
    identity, level = zone.need(hero, Identity), zone.need(hero, Experience).level
    kind = zone.catalog.get(Kind, identity.kind).name
    ending = Ending(
        identity.name, kind, level, outcome, cause, place.name, place.depth, turns_played(zone, hero), points
    )
    if final:
        zone.remove(hero, Occupied)
        zone.set(hero, Retired())
    if final or outcome == "won":
        zone.set(hero, ending)
    zone.emit(RunEnded(hero, ending, final, zone.need(hero, Position).cell))


def _on_death(zone: Zone, death: Died) -> None:
    if zone.has(death.actor, PlayerHero):
        _on_hero_death(zone, death)
    kind = kind_of(zone, death.actor)
    if kind is None or not (kind.fights or kind.part(Boss)):
        return
    for hero in credited_heroes(zone, death):
        feats = zone.need(hero, Feats)
        zone.set(hero, feats := replace(feats, kills=feats.kills + 1))
        if kind.part(Boss) and counts_as(kind) not in feats.bosses:
            zone.set(hero, replace(feats, bosses=(*feats.bosses, counts_as(kind))))
            if counts_as(kind) not in final_bosses(zone.catalog):
                if way_at(zone, zone.place.goal):
                    tell(zone, hero, "The way down is open.", "good")
            elif alive(zone, hero) and not _finale_after(zone.catalog, kind):
                _win(zone, hero, f"brought down {definite_name(kind)}")
    if (finale := _finale_after(zone.catalog, kind)) and not zone.has(death.actor, Summoned):
        _begin_finale(zone, finale, cell_of(zone, death.actor) or zone.place.goal)


def _finale_after(catalog: Catalog, boss: Kind) -> Finale | None:
    finale = campaign(catalog).finale
    if not finale or finale.boss != counts_as(boss) or finale.boss not in final_bosses(catalog):
        return None
    post = boss.part(Boss)
    return None if post and post.floor(catalog).depth < finale.least_depth else finale


def _begin_finale(zone: Zone, finale: Finale, cell: Cell) -> None:
    """Leave the finale's fixture on firm ground, in place of any that an earlier fall of the boss left."""
    for old in zone.entities.query(Identity, Position):
        if zone.need(old, Identity).kind == finale.leaves:
            destroy(zone, old)
    firm = (each for each in cells_outward(zone, cell) if zone.ground.tile(each).is_safe and not way_at(zone, each))
    bare = (each for each in firm if each != cell and not entities_at(zone, each))  # The boss's loot would hide it.
    spawn(zone, finale.leaves, next(bare, zone.place.goal))
    for hero in heroes(zone):
        tell(zone, hero, finale.words, "good")


class IsVictor(Condition):
    """A condition: the hero has brought down one of the game's final bosses."""

    key = "victor"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return is_victor(zone, subject)


def is_victor(zone: Zone, hero: Entity) -> bool:
    feats = zone.get(hero, Feats)
    return feats is not None and any(boss in feats.bosses for boss in final_bosses(zone.catalog))


def _has_beaten(zone: Zone, victim: Entity, hero: Entity) -> bool:
    """Return whether the victim is a boss that the hero has brought down before."""
    feats, kind = zone.get(hero, Feats), kind_of(zone, victim)
    return feats is not None and kind is not None and counts_as(kind) in feats.bosses


def _on_hero_death(zone: Zone, death: Died) -> None:
    hero, final = death.actor, not (zone.place.shared or zone.place.casual)
    if zone.has(hero, Retired):
        return
    cause = "killed by their own doing" if death.killer.entity == hero else f"killed by {death.killer.name}"
    _end_run(zone, hero, "died", cause, final=final)
    if not final:
        feats = zone.need(hero, Feats)
        zone.set(hero, replace(feats, deaths=feats.deaths + 1))
        cleanse(zone, hero)
        revive(zone, hero)
        protect(zone, hero, ACTION)
        tell(zone, hero, game_words(zone.catalog).rescued, "warning")
        depart(zone, hero, waking_place(zone, hero))


def _why_stairs_barred(zone: Zone, hero: Entity) -> str | None:
    here = {identity.kind for identity in zone.table(Identity).values()}
    for boss in bosses_of(zone):
        if boss.id in here and counts_as(boss) not in zone.need(hero, Feats).bosses:
            return f"The way down is shut to you while {definite_name(boss)} lives."
    return None


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    feats = zone.get(arrived.entity, Feats)
    if feats and zone.place.depth > feats.deepest and is_descent(zone.catalog, zone.place.address.area):
        zone.set(arrived.entity, replace(feats, deepest=zone.place.depth))


def _init_hero(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.section == "class":
        zone.set(entity, Feats(zone.now))


def register(registry: Registry) -> None:
    registry.component(Feats, Ending)
    registry.strategy(Effect, Win)
    registry.strategy(Condition, IsVictor)
    registry.hook(INIT_ENTITY, _init_hero)
    registry.hook(REQUIRED_OF_HEROES, Feats)
    registry.hook(WITHHOLDS_REWARD, _has_beaten)
    registry.hook(STAIRS_BARRED, _why_stairs_barred)
    registry.on(Arrived, _on_arrival)
    registry.on(Died, _on_death, 100)  # After the experience that a last blow earns.
