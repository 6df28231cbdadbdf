"""Delves: private, turn-based dungeons on a server. Each hero has one at a time, which its party may enter too.

Anyone can look up what a seed holds, so a delve whose seed was chosen is barren: it has monsters, and nothing to take.
"""

from collections.abc import Iterable

from mud.core.component import Count, Word, command, component
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.core.ticks import rebase
from mud.rules.areas import floors_of
from mud.rules.belongings import with_contents
from mud.rules.campaign import campaign, game_words
from mud.rules.items.stacks import Claim
from mud.rules.movement.travel import Destination
from mud.rules.multiplayer.lost_packs import LostPacks, lost_packs_here, place_lost_pack
from mud.rules.reports import tell
from mud.rules.space import Position
from mud.rules.zone import COMMON_WORLD, Zone, instance_of_scope
from mud.sim.falling import falling_into
from mud.sim.party_directives import party_keys, touch_hero
from mud.sim.roster import Instance
from mud.sim.simulation import Directive, Simulation
from mud.sim.transit import send_hero

MAX_DELVES = 200


@component(name="delve")
class Delve:
    """The component that marks an Instance as a delve. Both are on one entity of the world's scope."""

    owner: Word  # Empty once its owner has opened another while guests were still in this one.
    entered: Count  # The world's counter when it was last entered, which tells the longest unused.


@command(name="open_delve")
class OpenDelve(Directive):
    """The directive to open a new delve in place of the hero's last, and go in.

    If the server already has `limit` delves, the longest unused is closed.
    """

    seed: Word
    chosen: bool  # The player chose the seed.
    limit: Count = MAX_DELVES

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [scope for id in _delves_to_close(sim, key, self.limit) for scope in _floor_scopes(sim, id)]


@command(name="enter_delve")
class EnterDelve(Directive):
    """The directive to go where the party is delving; or else where the hero's pack lies; or to its own delve."""


def delves(sim: Simulation) -> dict[str, Delve]:
    """Return the open delves by instance id, the longest unused first."""
    entities = sim.roster.entities
    found = [(entities.need(e, Instance).id, entities.need(e, Delve)) for e in entities.query(Delve)]
    return dict(sorted(found, key=lambda entry: entry[1].entered))


def heroes_in_delve(sim: Simulation, instance: str) -> list[str]:
    """Return the keys of the heroes who are in a delve, or on their way to it."""
    scopes = {key: each.bound.address.scope if each.bound else each.scope for key, each in sim.roster.present.items()}
    return sorted(key for key, scope in scopes.items() if instance_of_scope(scope) == instance)


def delve_to_enter(sim: Simulation, key: str) -> Destination | None:
    """Return the floor to which `EnterDelve` would take a hero, if there is one."""
    known = delves(sim)
    for member in party_keys(sim, key):
        if (there := sim.find_hero(member)) and there[0].place.address.instance in known:
            return Destination(there[0].place.address)
    if here := sim.find_hero(key):
        zone, hero = here
        packs = zone.get(hero, LostPacks)
        if packs and (floors := [floor for floor in packs.floors if floor.instance in known]):
            return Destination(floors[0])
    return next((_entrance(sim, id) for id, delve in known.items() if delve.owner == key), None)


def _entrance(sim: Simulation, instance: str) -> Destination:
    floors = floors_of(sim.catalog, campaign(sim.catalog).descent)
    if not floors or not floors[0].area.is_private:
        raise Refusal("This game has no delves.")
    return Destination(floors[0].address(instance))


def _floor_scopes(sim: Simulation, instance: str) -> tuple[str, ...]:
    return sim.roster.instances[instance].scopes


def _delves_to_close(sim: Simulation, key: str, limit: int) -> list[str]:
    """Choose at most one empty delve to close: the hero's own, or nobody's, or at the limit the longest unused."""
    known = delves(sim)
    empty = [id for id in known if not heroes_in_delve(sim, id)]
    spare = [id for owner in (key, "") for id in empty if known[id].owner == owner]
    if spare:
        return spare[:1]
    return empty[:1] if len(known) >= limit else []


def _erase_floor(sim: Simulation, name: str, town: Zone) -> None:
    """Delete a floor's rows. Its lost packs go to a town first, so that no one can destroy another's."""
    scope = sim.touch(name)
    if floor := scope.zone:
        for pack in lost_packs_here(floor):
            for entity in with_contents(floor, pack):
                values = [value for value in floor.entities.components(entity) if not isinstance(value, Position)]
                town.entities.adopt(entity, [rebase(value, town.now - floor.now) for value in values])
            place_lost_pack(town, pack, town.place.start)
            news = f"The delve in which you fell has closed. Your pack is in {town.place.name}."
            tell(town, town.need(pack, Claim).hero, news)
    scope.erase()


def _is_town(zone: Zone) -> bool:
    return zone.place.safe and zone.place.address.instance == COMMON_WORLD


def _check_in_town(sim: Simulation, key: str) -> None:
    if not _is_town(touch_hero(sim, key)[0]):
        raise Refusal(f"A delve starts from the {game_words(sim.catalog).haven}.")
    _entrance(sim, COMMON_WORLD)


def _go_in(sim: Simulation, key: str, destination: Destination) -> None:
    holder = sim.roster.entity_of(Instance, destination.address.instance)
    moment = sim.roster.next_serial()
    sim.roster.entities.set(holder, Delve(sim.roster.entities.need(holder, Delve).owner, moment))
    for member in party_keys(sim, key):
        if member != key and _is_town((there := touch_hero(sim, member))[0]):
            tell(*there, "Your party is delving. Type delve to join them.", "good")
    if sim.roster.instances[destination.address.instance].live:
        tell(*touch_hero(sim, key), "This delve runs in live time. To make it wait for you: pace turns", "warning")
    send_hero(sim, key, destination)


def _open(sim: Simulation, key: str, opening: OpenDelve) -> None:
    _check_in_town(sim, key)
    closing = _delves_to_close(sim, key, opening.limit)
    unread = [scope for id in closing for scope in _floor_scopes(sim, id) if scope not in sim.scopes]
    if unread or len(delves(sim)) - len(closing) >= opening.limit:
        raise Refusal("Every delve that this server allows is in use. Try again later.")
    for id in closing:
        for scope in _floor_scopes(sim, id):
            _erase_floor(sim, scope, touch_hero(sim, key)[0])
        for monster in falling_into(sim, id):
            sim.roster.entities.destroy(monster)
        sim.roster.entities.destroy(sim.roster.entity_of(Instance, id))
    for id, delve in delves(sim).items():
        if delve.owner == key:
            sim.roster.entities.set(sim.roster.entity_of(Instance, id), Delve("", delve.entered))
    delve_instance = Instance(f"delve{sim.roster.next_serial()}", opening.seed, live=False, barren=opening.chosen)
    sim.roster.create(delve_instance, Delve(key, 0))
    barren = " Since you chose it, there is nothing in it to take." if opening.chosen else ""
    tell(*touch_hero(sim, key), f"A delve opens, with the seed {opening.seed}. It waits for your turn.{barren}", "good")
    _go_in(sim, key, _entrance(sim, delve_instance.id))


def _enter(sim: Simulation, key: str, _: EnterDelve) -> None:
    _check_in_town(sim, key)
    if (destination := delve_to_enter(sim, key)) is None:
        raise Refusal("You have no delve to go back to.")
    _go_in(sim, key, destination)


def register(registry: Registry) -> None:
    registry.component(Delve)
    registry.command(OpenDelve, _open)
    registry.command(EnterDelve, _enter)
