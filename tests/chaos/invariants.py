"""Keeps count of a game from its rows alone, sharing no code with the rules, and checks what must always hold."""

import json
from collections import Counter, defaultdict

GOLD = "gold"
# Nothing in the rules makes, uses up, buys or breaks these, so they can be counted to the last one.
MARKED = ("tally_stick", "tally_bone")
KIT = {"tally_stick": 30, "tally_bone": 1}
TOML = """
[item.tally_stick]
name = "tally stick"
glyph = "/"
stack = true

[item.tally_bone]
name = "tally bone"
glyph = "*"
""" + "".join(
    f'[class.{name}]\nkit = {{ append = [{{ item = "tally_stick", count = 30 }}, "tally_bone"] }}\n'
    for name in ("lamplighter", "warden", "cutpurse", "yardmaster")
)
_READ = {"identity", "stack", "purse", "held", "position", "solid", "hero", "letter", "presence", "litter", "away"}
_READ |= {"projectile"}  # It holds what was thrown.
_READ |= {"mud.follower"}


class InvariantChecker:
    """A running count of a game's goods and heroes, which asserts that each change leaves it sound."""

    def __init__(self, rows=()):
        self.things = defaultdict(dict)  # By scope and entity: the components that it reads.
        self.goods = Counter()
        self._scopes = defaultdict(set)  # By entity.
        self._held = defaultdict(set)  # By holder.
        self._followers = defaultdict(set)  # By leader.
        self._bodies = defaultdict(set)  # By scope and cell.
        self._heroes = defaultdict(set)  # By key.
        self.take(rows)

    @property
    def heroes(self):
        """The scope and the components of each hero, by key."""
        return {key: (where[0], self.things[where]) for key, wheres in self._heroes.items() for where in wheres}

    def knows(self, entity):
        return bool(self._scopes.get(entity))

    def take(self, rows):
        """Apply changed rows and check what they touch. Return what each entity held before."""
        before = {}
        for scope, entity, kind, data in rows:
            if kind in _READ:
                if (where := (scope, entity)) not in before:
                    before[where] = dict(self.things[where])
                    self._count(where, -1)
                self.things[where].pop(kind, None)
                if data is not None:
                    self.things[where][kind] = json.loads(data)
        for where in before:
            self._count(where, +1)
        for where, old in before.items():
            self._check(where, old)
        for where in [where for where in before if not self.things[where]]:
            del self.things[where]
        return before

    def _count(self, where, sign):
        thing, change = self.things[where], set.add if sign > 0 else set.discard
        if thing:
            change(self._scopes[where[1]], where[0])
        if "stack" in thing:
            self.goods[thing["identity"]["kind"]] += sign * thing["stack"]["count"]
        if "purse" in thing:
            self.goods[GOLD] += sign * thing["purse"]["gold"]
        if "held" in thing:
            change(self._held[where[0], thing["held"]["by"]], where)
        if "solid" in thing and "position" in thing:
            change(self._bodies[where[0], *thing["position"]["cell"]], where)
        if "mud.follower" in thing:
            change(self._followers[thing["mud.follower"]["leader"]], where)
        if "hero" in thing:
            change(self._heroes[thing["hero"]["key"]], where)

    def _check(self, where, old):
        (scope, entity), thing = where, self.things[where]
        said = f"{where} {thing or old}"
        assert len(self._scopes[entity]) <= 1, f"{said} is in {self._scopes[entity]} at once"
        assert thing or not self._held[where], f"{said} is gone, and has left {self._held[where]} behind"
        assert not ("held" in thing and "position" in thing), f"{said} is both held and on the floor"
        if "stack" in thing:
            assert "held" in thing or "position" in thing, f"{said} is nowhere"
        if "held" in thing:
            holder = (scope, thing["held"]["by"])
            assert self.things.get(holder), f"{said} is held by nothing"
            letters = [
                self.things[item]["letter"]["letter"] for item in self._held[holder] if "letter" in self.things[item]
            ]
            assert len(letters) == len(set(letters)), f"{said} shares its letter"
        if "solid" in thing and "position" in thing:
            sharing = self._bodies[scope, *thing["position"]["cell"]]
            assert len(sharing) == 1, f"{said} shares its cell: {[self.things[other] for other in sharing]}"
        assert thing or not any(each[0] == scope for each in self._followers[entity]), f"{said} left a follower behind"
        if tie := thing.get("mud.follower"):
            assert self._scopes[tie["leader"]] == {scope}, f"{said} is parted from its hero"
        if hero := thing.get("hero") or old.get("hero"):
            assert len(self._heroes[hero["key"]]) == 1, f"{said} has the bodies {self._heroes[hero['key']]}"
        if "hero" in thing:
            assert ("away" in thing) == scope.startswith("hero/") != ("position" in thing), f"{said} is half gone"
        if presence := thing.get("presence"):
            bodies = {(presence["scope"], presence["hero"])} if presence["hero"] else set()
            assert self._heroes[presence["key"]] == bodies, f"{said} is not where its hero is"

    def check_marked_goods(self, lost=None):
        """Assert that the kit which each hero brought is all somewhere, exactly once."""
        heroes = len(self.heroes)
        for kind in MARKED:
            counted = self.goods[kind] + (lost[kind] if lost else 0)
            assert counted == KIT[kind] * heroes, f"there are {counted} of {kind} among {heroes} heroes"


def write_pack(folder, toml=TOML):
    """Write the marked goods as a pack, for --world."""
    folder.mkdir(exist_ok=True)
    (folder / "pack.toml").write_text('name = "marked_goods"\nversion = "1.0.0"\n')
    (folder / "goods.toml").write_text(toml)
    return folder
