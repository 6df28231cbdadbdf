"""Counts the heroes, goods and gold of several realms from their saves alone, with none of the server's code."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing

from tests.chaos.invariants import GOLD, KIT, InvariantChecker

_ROWS = """SELECT scope, entity, kind, data FROM components
    WHERE kind IN ('identity', 'stack', 'purse', 'held', 'position', 'hero', 'away', 'mud.follower')"""
_OUTBOX = """SELECT key, t.value, p.value FROM records o JOIN records t USING (key) JOIN records p USING (key)
    WHERE o.section = 'outbox' AND t.section = 'trails' AND p.section = 'parcels'"""


class Census:
    """Where each hero is and what it has. A parcel counts as its hero until some realm has committed its arrival."""

    def __init__(self, saves):
        self.places = defaultdict(list)  # By key: a realm, or "on its way".
        self.purses, self.goods = {}, Counter()
        arrived, parcels = defaultdict(int), []
        for realm, save in saves.items():
            with closing(sqlite3.connect(save)) as db:
                db.execute("BEGIN")
                self._count(realm, db.execute(_ROWS))
                parcels += db.execute(_OUTBOX)
                for key, text in db.execute("SELECT key, value FROM records WHERE section = 'trails'"):
                    trail = json.loads(text)
                    arrived[key] = max(arrived[key], trail["moves"] - (trail["realm"] != realm))
        for key, trail, parcel in parcels:
            if json.loads(trail)["moves"] > arrived[key]:
                self._count("on its way", [(f"hero/{key}", *row) for row in json.loads(parcel)["luggage"]["rows"]])

    def _count(self, place, rows):
        checker = InvariantChecker(rows)
        self.goods.update(checker.goods)
        for key, (_, hero) in checker.heroes.items():
            self.places[key].append(place)
            self.purses[key] = hero["purse"]["gold"]

    def check_heroes(self, keys):
        assert {key: len(places) for key, places in self.places.items()} == dict.fromkeys(keys, 1), self.places

    def check_goods(self):
        """Assert that each hero's marked kit is somewhere exactly once, and that no gold is outside their purses."""
        assert {kind: self.goods[kind] for kind in KIT} == {kind: len(self.places) * KIT[kind] for kind in KIT}
        assert self.goods[GOLD] == sum(self.purses.values())
