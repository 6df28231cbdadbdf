"""The rules of what is met on each floor: what is drawn, found or in a vault there, its bosses, and their loot."""

from collections import defaultdict

from mud.content.catalog import Catalog
from mud.dungeon.regions import Region
from mud.dungeon.vaults import kind_choices, vaults_of
from mud.lint.reach.facts import LUCK, Fact, at_hand, standing
from mud.lint.reach.geography import Geography
from mud.lint.reach.ground import DrawnGround
from mud.lint.reach.inference import Rules
from mud.rules.areas import START_MARK, Floor, every_floor
from mud.rules.drawings import LegendEntry, marked_cells
from mud.rules.habitat import Boss, FoundPart, TownPart, bosses_at, contenders, counts_as, found_at
from mud.rules.items.loot import LootTable, loot_table_of
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Lock, Trap


class Population:
    """Where each kind can be met. Making one adds the rules."""

    def __init__(self, catalog: Catalog, rules: Rules[Fact], geography: Geography) -> None:
        self._catalog, self._rules = catalog, rules
        self._loot: set[Fact] = set()
        self._claimants: defaultdict[str, list[tuple[Kind, TownPart]]] = defaultdict(list)
        self.areas_of: defaultdict[str, set[str]] = defaultdict(set)  # By kind.
        self.chosen: set[str] = set()  # The kinds that are ever picked because they are `found`.
        for kind in catalog.all(Kind).values():
            if claim := kind.part(TownPart):
                self._claimants[claim.areas(catalog)[0].id].append((kind, claim))
        for floor, ground in geography.drawn():
            self._add_drawn(floor, ground)
        for floor in every_floor(catalog):
            if not floor.area.map:
                self._add_generated(floor)

    def place(self, kind: Kind, floor: Floor, *needs: Fact) -> None:
        """Add the rules by which a kind is met on a floor, and gives up its loot."""
        self.areas_of[kind.id].add(floor.area.id)
        self._rules.add(at_hand(kind), *needs)
        if floor.area.is_safe and "container" not in kind.parts:
            return  # Nothing can be harmed there.
        if kind.part(Boss):
            self._rules.add(Fact("beaten", counts_as(kind)), *needs)
        if table := loot_table_of(kind):
            self._rules.add(self.loot(table, floor), *needs)

    def loot(self, table: str, floor: Floor) -> Fact:
        """Return the fact that a loot table is rolled on a floor, having added the rules of what it gives there."""
        rolled = Fact("loot", table, floor.number, floor.area.id)
        if rolled not in self._loot:
            self._loot.add(rolled)
            for line in self._catalog.get(LootTable, table).draws:
                if line.chance and line.times[1] and line.depths[0] <= floor.depth <= line.depths[1]:
                    items = [item for item, _ in line.choices(self._catalog, floor)]
                    is_sure = line.chance == 100 and line.times[0] and len(items) == 1
                    self.chosen.update(item.id for item in items if not line.item)
                    for item in items:
                        self._rules.add(at_hand(item), rolled, *([] if is_sure else [LUCK]))
        return rolled

    def choices(self, floor: Floor, mark: str | LegendEntry) -> list[Kind]:
        """Return the kinds that a character of a floor's map, or an entry of a vault's legend, can stand for."""
        entry = floor.area.legend[mark] if isinstance(mark, str) else mark
        kinds = [kind for kind, _ in kind_choices(self._catalog, floor, entry)]
        self.chosen.update(kind.id for kind in kinds if entry.any)
        return kinds

    def _add_drawn(self, floor: Floor, ground: DrawnGround) -> None:
        area = floor.area
        for mark, cells in ground.marks.items():
            for piece in ground.pieces(cells):
                self._rules.add(Fact("tile", ground.tiles[mark].id), standing(floor, piece))
            kinds = self.choices(floor, mark)
            for piece in ground.beside(cells) if kinds else ():
                for kind in kinds:
                    self.place(kind, floor, standing(floor, piece), *([LUCK] if len(kinds) > 1 else []))
        for kind, claim in self._claimants[area.id]:
            for piece in ground.beside(area.cells_of(claim.spot)):
                self.place(kind, floor, standing(floor, piece))
        stairs = [mark for mark, tile in ground.tiles.items() if tile.stairs == "down"]
        goal = ground.marks[stairs[-1] if stairs else START_MARK][0]
        for boss in bosses_at(self._catalog, floor):
            if area.id not in self.areas_of[boss.id]:
                self.place(boss, floor, standing(floor, ground.piece_at[goal]))

    def _add_boss(self, kinds: list[Kind], floor: Floor) -> None:
        """Add a boss and its rivals. Which is met is luck, but one of them falls, and gives what they all would."""
        here, tables = standing(floor), {loot_table_of(kind) for kind in kinds}
        for kind in kinds:
            self.place(kind, floor, here, *([LUCK] if len(kinds) > 1 else []))
        if not floor.area.is_safe:
            self._rules.add(Fact("beaten", kinds[0].id), here)
            if len(tables) == 1 and (table := tables.pop()):
                self._rules.add(self.loot(table, floor), here)

    def _add_generated(self, floor: Floor) -> None:
        catalog, here = self._catalog, standing(floor)
        region = catalog.get(Region, floor.region)
        self._rules.add(at_hand(region), here)
        for boss in bosses_at(catalog, floor):
            self._add_boss(contenders(catalog, boss), floor)
        found = [kind for kind, _ in found_at(catalog, floor, lambda kind: _budget(region, kind) > 0)]
        self.chosen.update(kind.id for kind in found)
        ids = {id for kind in found for id in (kind.id, *kind.parts[FoundPart.key].escort)}
        vaults = vaults_of(catalog, floor) if region.vaults[1] else []
        for entry in dict.fromkeys(vault.legend[mark] for vault in vaults for mark in marked_cells(vault.map)):
            self._rules.add(Fact("tile", entry.tile), here, LUCK)
            for kind in self.choices(floor, entry):
                ids |= {kind.id, lock.key_from} if (lock := kind.part(Lock)) else {kind.id}
        for id in sorted(ids):
            self.place(catalog.get(Kind, id), floor, here, LUCK)


def _budget(region: Region, kind: Kind) -> int:
    """Return the most that a region scatters of this sort of kind."""
    if kind.section in ("fixture", "person"):
        return (region.traps if kind.part(Trap) else region.fixtures)[1]
    return {"monster": region.monsters[1], "item": region.items[1]}.get(kind.section, 0)
