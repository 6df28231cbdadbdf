"""The packs restated as rules: where a hero can go, what it can have there, and what that opens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mud.content.field_types import field_types
from mud.content.model import Definition, Model
from mud.core.naming import stable_name
from mud.grid.geometry import Cell
from mud.lint.contexts import owners_of
from mud.lint.reach.facts import FIRE, LUCK, UNBARRING, WON, Fact, asked_by, at_hand, flag, reached, standing
from mud.lint.reach.geography import Geography, Passage
from mud.lint.reach.inference import Rules
from mud.lint.reach.population import Population
from mud.lint.sites import Site, Sites
from mud.rules.areas import Area, every_floor, find_floor, starting_floor
from mud.rules.campaign import campaign
from mud.rules.drawings import LegendEntry
from mud.rules.effects.base import Condition, Effect
from mud.rules.effects.common import TagEffect
from mud.rules.effects.flags import FlagWriter
from mud.rules.effects.motion import Summon
from mud.rules.habitat import bosses_at
from mud.rules.items.effects import GiveItem
from mud.rules.items.equipment import KitItem
from mud.rules.items.loot import GiveLoot, LootTable
from mud.rules.kinds import Kind
from mud.rules.movement.links import Link
from mud.rules.movement.ways import TravelEffect
from mud.rules.progression.area_rules import AreaRule
from mud.rules.progression.bargains import Bargain
from mud.rules.progression.endings import Win, final_bosses
from mud.rules.progression.skills import Skill
from mud.rules.rooms import room_map
from mud.rules.scripts.definition import Script
from mud.rules.terrain.fire import Burns, Ignite
from mud.rules.terrain.mechanisms import Gate, Remote, Unbar
from mud.rules.terrain.reshaping import Reshape
from mud.rules.tiles import Tile
from mud.rules.town.dialogue import START, Dialogue, Reply
from mud.rules.town.goals import Fetch, Reach, Rescue, Slay, Vanquish
from mud.rules.town.quests import Quest
from mud.rules.town.services import GoHome
from mud.rules.town.shop import Ware

# To name one of these is not to bring it into play. Each has rules of its own.
_PLACED = (Kind, Area, Quest, LootTable, Skill)


class Opener(NamedTuple):
    """A lever, a lock or the like in a drawn area, and what it takes to open the cells that it is wired to."""

    area: Area
    mark: str
    worked_from: list[Fact]  # Any of these will do.
    needs: tuple[Fact, ...]
    opens: Fact


class WorldRules:
    """The rules of one catalog, with the facts that a game starts from."""

    def __init__(self, sites: Sites) -> None:
        self.sites, self.catalog, self.rules = sites, sites.catalog, Rules[Fact]()
        self.geography = Geography(self.catalog, self.rules)
        self.population = Population(self.catalog, self.rules, self.geography)
        self.start = self.geography.arrival(starting_floor(self.catalog))
        self.classes = [at_hand(kind) for kind in self.catalog.section(Kind, "class")]
        self.always = [at_hand(campaign(self.catalog))]
        self.by_chance = [LUCK, *(Fact("link", link.id) for link in self.catalog.all(Link).values() if link.chance)]
        self.passages: list[Passage] = list(self.geography.passages)
        self.openers: list[Opener] = []
        self._others_tags = {
            t for kind in self.catalog.all(Kind).values() if kind.section != "class" for t in kind.tags
        }
        self._add_heroes()
        self._add_references()
        self._add_dialogues()
        self._add_gifts()
        self._add_journeys()
        self._add_wires()
        for quest in self.catalog.all(Quest).values():
            self._add_quest(quest)
        for script in self.catalog.all(Script).values():
            self._add_script(script)
        self._add_win()
        for bargain in self.catalog.all(Bargain).values():
            self.rules.add(at_hand(bargain), LUCK)
        for rule in self.catalog.all(AreaRule).values():
            self.rules.add(at_hand(rule), at_hand(self.catalog.get(Area, rule.area)))

    @property
    def first_facts(self) -> list[Fact]:
        """What holds at the start of some game, for some class and some seed."""
        return [self.start, *self.always, *self.classes, *self.by_chance]

    def needs(self, site: Site[Model]) -> tuple[Fact, ...]:
        """Return what it takes for something that is written in a pack to happen. The first is where it is written."""
        definition = site.definition
        where = at_hand(definition)
        if isinstance(definition, Dialogue) and len(site.keys) > 1:
            where = Fact("node", definition.id, detail=site.keys[1])
        tables = (*site.parents, site.model)
        conditions = [each for table in tables for each in getattr(table, "when", ()) if isinstance(each, Condition)]
        # An effect may ask for a monster's tag, since it need not be a hero that it lands on.
        asked = asked_by(self.catalog, conditions)
        return where, *(fact for fact in asked if fact.what != "tag" or fact.id not in self._others_tags)

    def _add_heroes(self) -> None:
        for kind in self.catalog.section(Kind, "class"):
            for tag in kind.tags:
                self.rules.add(Fact("tag", tag), at_hand(kind))
        for skill in self.catalog.all(Skill).values():
            self.rules.add(at_hand(skill), LUCK)

    def _add_references(self) -> None:
        """Bring into play each dialogue, ability, status, tile and the like that something in play names."""
        named: dict[tuple[str, str], Definition] = {}
        for site in self.sites.of(Definition):
            if not isinstance(each := site.definition, _PLACED):
                named[each.section, each.id] = named[stable_name(type(each)), each.id] = each
        for table in self.sites.of(Model):
            if not isinstance(table.model, Condition | LegendEntry | Link):
                for name in _references(table.model):
                    if name in named:
                        self.rules.add(at_hand(named[name]), *self.needs(table))

    def _add_dialogues(self) -> None:
        for dialogue in self.catalog.all(Dialogue).values():
            self.rules.add(Fact("node", dialogue.id, detail=START), at_hand(dialogue))
        for site in self.sites.of(Reply):
            if site.model.to:
                self.rules.add(Fact("node", site.definition.id, detail=site.model.to), *self.needs(site))

    def _add_gifts(self) -> None:
        for site in self.sites.of(GiveItem, KitItem, Ware, Summon, TagEffect, FlagWriter, GiveLoot, Ignite, Unbar):
            match model := site.model:
                case GiveItem() | KitItem() | Ware():
                    self.rules.add(Fact("item", model.item), *self.needs(site))
                case Summon():
                    self.rules.add(at_hand(self.catalog.get(Kind, model.kind)), *self.needs(site))
                case TagEffect(remove=False):
                    self.rules.add(Fact("tag", model.tag), *self.needs(site))
                case FlagWriter() if model.new_value(0):
                    self.rules.add(flag(model), *self.needs(site))
                case GiveLoot():
                    for floor in every_floor(self.catalog):
                        self.rules.add(self.population.loot(model.table, floor), reached(floor), *self.needs(site))
                case Ignite() | Unbar() if not site.inside(Remote):
                    self.rules.add(FIRE if isinstance(model, Ignite) else UNBARRING, *self.needs(site))

    def _add_journeys(self) -> None:
        for site in self.sites.of(TravelEffect):
            needs, to = self.needs(site), site.model.to
            for floor in to.floors(self.catalog, "to"):
                arrival = self.geography.arrival(floor, floor.area.spots[to.spot] if to.spot else None)
                self.rules.add(arrival, *needs)
                self.passages.append(Passage(site.definition, site.keys, needs[0], needs[1:], arrival, False))
        # "home" does nothing in a safe place.
        unsafe = Fact("unsafe")
        for area in self.catalog.all(Area).values():
            if not area.is_safe:
                self.rules.add(unsafe, at_hand(area))
        for home in self.sites.of(GoHome):
            self.rules.add(self.start, unsafe, *self.needs(home))

    def _add_wires(self) -> None:
        wired: defaultdict[str, list[Site[Effect]]] = defaultdict(list)
        for site in self.sites.of(Effect):
            for owner in owners_of(self.sites, site) if site.inside(Remote) else ():
                wired[owner.id].append(site)
        for floor, ground in self.geography.drawn():
            for mark, cells in ground.marks.items():
                if not (wire := floor.area.legend[mark].wire):
                    continue
                beside = [standing(floor, piece) for piece in ground.beside(cells)]
                opens = Fact("opened", floor.area.id, detail=wire)
                for site in (each for kind in self.population.choices(floor, mark) for each in wired[kind.id]):
                    if self._opens(site.model, ground.tiles[wire]):
                        self.openers.append(Opener(floor.area, mark, beside, self.needs(site), opens))
                        for place in beside:
                            self.rules.add(opens, place, *self.needs(site))

    def _opens(self, effect: Effect, tile: Tile) -> bool:
        if isinstance(effect, Reshape):
            replaces = "hazards" if tile.walkable else "walls"
            return effect.over == replaces and not tile.is_way and self.catalog.get(Tile, effect.tile).walkable
        return bool(tile.part(Gate) if isinstance(effect, Unbar) else isinstance(effect, Ignite) and tile.part(Burns))

    def _add_quest(self, quest: Quest) -> None:
        offered, taken, finished, done = (Fact(stage, quest.id) for stage in ("open", "under way", "finished", "done"))
        giver, goal = Fact("kind", quest.giver), quest.goal
        floor = goal.floor(self.catalog)
        self.rules.add(offered, *self.always, *(Fact("done", earlier) for earlier in quest.after))
        self.rules.add(taken, offered, giver)
        asks: Iterable[Fact] = ()
        match goal:
            case Reach():
                asks = [reached(floor)]
            case Vanquish():
                asks = [Fact("beaten", boss.id) for boss in bosses_at(self.catalog, floor)]
            case Fetch() | Slay() | Rescue():
                id = goal.item if isinstance(goal, Fetch) else goal.monster if isinstance(goal, Slay) else goal.person
                self.population.place(target := self.catalog.get(Kind, id), floor, self.geography.arrival(floor), taken)
                asks = [at_hand(target)]
        self.rules.add(finished, taken, *asks)
        self.rules.add(done, finished, giver)
        self.rules.add(at_hand(quest), finished, giver)

    def _add_script(self, script: Script) -> None:
        things = [at_hand(self.catalog.get(Kind, id)) for id in (script.thing, script.item) if id]
        for place in self._places_of(script):
            self.rules.add(at_hand(script), place, *things)

    def _places_of(self, script: Script) -> list[Fact]:
        """Return the places in which a script can run."""
        if not (id := script.area_id(self.catalog)):
            return self.always
        area, floor = self.catalog.get(Area, id), find_floor(self.catalog, id, script.depth)
        if not area.map:
            return [at_hand(area) if script.depth is None else standing(floor)]
        if script.room:
            cells: Iterable[Cell] = [cell for cell, room in room_map(self.catalog, area).items() if room == script.room]
        elif script.spot:
            cells = area.cells_of(script.spot)
        else:
            return [at_hand(area)]
        ground = self.geography.grounds[id]
        return [standing(floor, piece) for piece in ground.pieces(cell for cell in cells if cell in ground.piece_at)]

    def _add_win(self) -> None:
        game = campaign(self.catalog)
        for boss in (bosses := final_bosses(self.catalog)):
            if not game.finale or game.finale.boss != boss:
                self.rules.add(WON, Fact("beaten", boss))
        if game.finale:  # Even if packs have set it aside, so that its places are not called out of reach.
            for boss in (game.finale.boss, *bosses):
                self.rules.add(at_hand(self.catalog.get(Kind, game.finale.leaves)), Fact("beaten", boss))
        for site in self.sites.of(Win):
            self.rules.add(WON, *self.needs(site))


def _references(model: Model) -> Iterator[tuple[str, str]]:
    """Yield the (section, id) of each definition that a table's own keys name."""
    for name, field_type in field_types(type(model)).values():
        value = getattr(model, name)
        for index, each in enumerate(value) if isinstance(value, tuple) else [(None, value)]:
            if isinstance(each, str) and (ref := (field_type if index is None else field_type.item(index)).ref):
                yield ref.section, each
