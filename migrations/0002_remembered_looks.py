"""Adds the fields that remember how a thing looked, where a hold was given, and what an activity last knew."""

import json

SIGHTING = {"name": "", "count": 0, "plus": 0, "spent": False}
# For each component: the objects in it that gain fields, and those fields.
NEW_FIELDS = {
    "sightings": (lambda value: value["things"], SIGHTING),
    "atlas": (lambda value: [thing for page in value["pages"] for thing in page["sightings"]["things"]], SIGHTING),
    "statuses": (lambda value: value["held"], {"anchor": None}),
    "attacking": (lambda value: [value], {"out_of_sight": False}),
    "exploring": (lambda value: [value], {"on_trail": 0}),
    "following": (lambda value: [value], {"last_known": None}),
}


def migrate(db):
    for kind, (objects_in, fields) in NEW_FIELDS.items():
        for place in db.execute("SELECT scope, entity, kind FROM components WHERE kind = ?", (kind,)).fetchall():
            where = "WHERE scope = ? AND entity = ? AND kind = ?"
            for (data,) in db.execute(f"SELECT CAST(data AS BLOB) FROM components {where}", place).fetchall():
                try:
                    value = json.loads(data)
                    for each in objects_in(value):
                        each |= fields
                    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
                except (ValueError, LookupError, TypeError, RecursionError):
                    continue  # A damaged row stays as it is, for the game to report or set aside.
                db.execute(f"UPDATE components SET data = CAST(? AS TEXT) {where}", (text, *place))
