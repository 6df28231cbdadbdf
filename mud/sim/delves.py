"""Delves: private, turn-based dungeons on a server. Each hero has one at a time, which its party may enter too.

Anyone can look up what a seed holds, so a delve whose seed was chosen is barren: it has monsters, and nothing to take.
"""

from collections.abc import Iterable

from mud.core.component import Count, Word, command, component
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.core.ticks import rebase
from mud.dungeon.floors import deepest
from mud.rules.belongings import with_contents
from mud.rules.items.stacks import Claim
from mud.rules.movement.travel import Destination
from mud.rules.multiplayer.lost_packs import LostPacks, lost_packs_here, place_lost_pack
from mud.rules.reports import tell
from mud.rules.space import Position
from mud.rules.zone import Zone, floor_scope
from mud.sim.falling import falling_onto
from mud.sim.party_directives import party_keys, touch_hero
from mud.sim.roster import Dungeon
from mud.sim.simulation import Directive, Simulation
from mud.sim.transit import send_hero

MAX_DELVES = 200


@component(name="delve")
class Delve:
    """Beside a Dungeon, in the world."""

    owner: Word  # Empty once its owner has opened another while guests were still in this one.
    entered: Count  # The world's counter when it was last entered, which tells the longest unused.


@command(name="open_delve")
class OpenDelve(Directive):
    """Opens a new delve in place of the hero's last, and goes in. At the `limit`, the longest unused is closed."""

    seed: Word
    chosen: bool
    limit: Count = MAX_DELVES

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [scope for id in _making_room(sim, key, self.limit) for scope in _floors(sim, id)]


@command(name="enter_delve")
class EnterDelve(Directive):
    """Goes where the party is delving, or else to the delve in which the hero's pack lies, or else into its own."""


def delves(sim: Simulation) -> dict[str, Delve]:
    """By dungeon, the longest unused first."""
    entities = sim.roster.entities
    found = [(entities.need(e, Dungeon).id, entities.need(e, Delve)) for e in entities.query(Delve)]
    return dict(sorted(found, key=lambda entry: entry[1].entered))


def heroes_in_delve(sim: Simulation, dungeon: str) -> list[str]:
    """The keys of those who are in it, or on their way."""
    present = sim.roster.present
    inside = [k for k, p in present.items() if p.scope.startswith(f"zone/{dungeon}/")]
    return sorted(inside + [k for k, p in present.items() if p.bound and p.bound.depth and p.bound.dungeon == dungeon])


def delve_to_enter(sim: Simulation, key: str) -> Destination | None:
    known = delves(sim)
    for member in party_keys(sim, key):
        if (there := sim.find_hero(member)) and there[0].place.dungeon in known:
            return Destination(there[0].place.dungeon, there[0].place.depth)
    bereft = (here := sim.find_hero(key)) and here[0].get(here[1], LostPacks)
    if bereft and (lost := [floor for floor in bereft.floors if floor.dungeon in known]):
        return lost[0]
    return next((Destination(id, 1) for id, delve in known.items() if delve.owner == key), None)


def _floors(sim: Simulation, dungeon: str) -> list[str]:
    return [floor_scope(dungeon, depth) for depth in range(1, deepest(sim.catalog) + 1)]


def _making_room(sim: Simulation, key: str, limit: int) -> list[str]:
    """The empty delve to close, if any: the hero's own, or else nobody's, or else at the limit the longest unused."""
    known = delves(sim)
    empty = [id for id in known if not heroes_in_delve(sim, id)]
    spare = [id for owner in (key, "") for id in empty if known[id].owner == owner]
    return (spare or (empty if len(known) >= limit else []))[:1]


def _wipe(sim: Simulation, name: str, town: Zone) -> None:
    """The packs of those who fell there are brought up first, so that no one can destroy another's."""
    scope = sim.touch(name)
    if floor := scope.zone:
        for pack in lost_packs_here(floor):
            for entity in with_contents(floor, pack):
                values = [value for value in floor.entities.components(entity) if not isinstance(value, Position)]
                town.entities.adopt(entity, [rebase(value, town.now - floor.now) for value in values])
            place_lost_pack(town, pack, town.place.start)
            tell(
                town, town.need(pack, Claim).hero, "The delve in which you fell has closed. Your pack is in the square."
            )
    for monster in falling_onto(sim, name):
        sim.roster.entities.destroy(monster)
    held = scope.contents()
    scope.rebuild(sim.registry, sim.catalog, {})
    scope.entities.journal.update({(entity, type(v)): v for entity, values in held.items() for v in values})


def _check_in_town(sim: Simulation, key: str) -> None:
    if not touch_hero(sim, key)[0].place.safe:
        raise Refusal("A delve starts from the town.")


def _go_in(sim: Simulation, key: str, destination: Destination) -> None:
    holder = sim.roster.entity_of(Dungeon, destination.dungeon)
    moment = sim.roster.next_serial()
    sim.roster.entities.set(holder, Delve(sim.roster.entities.need(holder, Delve).owner, moment))
    for member in party_keys(sim, key):
        if member != key and (there := touch_hero(sim, member))[0].place.safe:
            tell(*there, "Your party is delving. Type delve to join them.", "good")
    if sim.roster.dungeons[destination.dungeon].live:
        tell(*touch_hero(sim, key), "This delve runs in live time. To make it wait for you: pace turns", "warning")
    send_hero(sim, key, destination)


def _open(sim: Simulation, key: str, opening: OpenDelve) -> None:
    _check_in_town(sim, key)
    closing = _making_room(sim, key, opening.limit)
    unread = [scope for id in closing for scope in _floors(sim, id) if scope not in sim.scopes]
    if unread or len(delves(sim)) - len(closing) >= opening.limit:
        raise Refusal("Every delve that this server allows is in use. Try again later.")
    for id in closing:
        for scope in _floors(sim, id):
            _wipe(sim, scope, touch_hero(sim, key)[0])
        sim.roster.entities.destroy(sim.roster.entity_of(Dungeon, id))
    for id, delve in delves(sim).items():
        if delve.owner == key:
            sim.roster.entities.set(sim.roster.entity_of(Dungeon, id), Delve("", delve.entered))
    dungeon = Dungeon(f"delve{sim.roster.next_serial()}", opening.seed, live=False, barren=opening.chosen)
    sim.roster.create(dungeon, Delve(key, 0))
    barren = " Since you chose it, there is nothing in it to take." if opening.chosen else ""
    tell(*touch_hero(sim, key), f"A delve opens, with the seed {opening.seed}. It waits for your turn.{barren}", "good")
    _go_in(sim, key, Destination(dungeon.id, 1))


def _enter(sim: Simulation, key: str, _: EnterDelve) -> None:
    _check_in_town(sim, key)
    if (destination := delve_to_enter(sim, key)) is None:
        raise Refusal("You have no delve to go back to.")
    _go_in(sim, key, destination)


def register(registry: Registry) -> None:
    registry.component(Delve)
    registry.command(OpenDelve, _open)
    registry.command(EnterDelve, _enter)
