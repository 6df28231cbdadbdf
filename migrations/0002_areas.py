"""Turns one town above one stack of floors into areas, and adds the fields that are new in format 2.

Format 1 had only the built-in town and its descent, so their ids are written out here.
"""

import json
import re

TOWN, DESCENT, COMMON = "lanterns_end", "gloamdeep", "main"
SIGHTING = {"name": "", "count": 0, "plus": 0, "spent": False, "mark": ""}
DAMAGED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def address(dungeon, depth):
    if depth == 0:
        return {"instance": COMMON, "area": TOWN, "floor": 1}
    return {"instance": dungeon, "area": DESCENT, "floor": depth}


def destination(old):
    if old is None:
        return None
    return {"address": address(old["dungeon"], old["depth"]), "near": old["near"], "site": ""}


def scope_name(old):
    if old == "zone/town":
        return f"zone/{COMMON}/{TOWN}/1"
    floor = re.fullmatch(r"zone/([^/]+)/([0-9]+)", old) if isinstance(old, str) else None
    return f"zone/{floor[1]}/{DESCENT}/{floor[2]}" if floor else old


def place(old, seeds):
    new = {"name": old.pop("name"), "region": old.pop("region")}
    dungeon = old.pop("dungeon")
    new |= {"address": address(dungeon, old["depth"])} | {key: old.pop(key) for key in ("depth", "start", "goal")}
    return new | {"seed": seeds.get(dungeon or COMMON, ""), "safe": not dungeon} | old


def itinerary(old):
    """Give each visited floor the floors above and below it, where the hero has been there too."""
    been = [address(visit["dungeon"], visit["depth"]) for visit in old["visits"]]
    visits = []
    for visit, here in zip(old["visits"], been, strict=True):
        depths = [depth for depth in (visit["depth"] - 1, visit["depth"] + 1) if depth >= 0]
        beside = [address(here["instance"], depth) for depth in depths]
        visits.append({"zone": visit["zone"], "address": here, "leads_to": [each for each in beside if each in been]})
    return {"visits": visits}


def sightings(old):
    return old | {"things": [thing | SIGHTING for thing in old["things"]]}


def with_leaders(value):
    """Give a leader, which is nobody, to each record of who made a blow, a status or a hazard."""
    if isinstance(value, list):
        return [with_leaders(each) for each in value]
    if not isinstance(value, dict):
        return value
    return value | {"leader": 0} if "provoker" in value else {key: with_leaders(each) for key, each in value.items()}


def converters(seeds, scopes):
    """Return, for each component that changes, a function from its old value to its new one."""

    def dungeon(old):
        own = [scope for scope in scopes if old["id"] != COMMON and scope.startswith(f"zone/{old['id']}/")]
        return old | {"scopes": own}

    def world(old):
        home = destination(old["home"]) if old["home"]["depth"] else None
        return old | {"home": home, "closed": sorted(map(scope_name, old["closed"]))}

    holders_of_makers = ("clouds", "dead", "fires", "hitbox", "hurtbox", "projectile", "thrown")
    return dict.fromkeys(holders_of_makers, with_leaders) | {
        "atlas": lambda old: old | {"pages": [p | {"sightings": sightings(p["sightings"])} for p in old["pages"]]},
        "attacking": lambda old: old | {"out_of_sight": False},
        "away": lambda old: old | {"bound": destination(old["bound"])},
        "bereft": lambda old: old | {"floors": [address(each["dungeon"], each["depth"]) for each in old["floors"]]},
        "dungeon": dungeon,
        "exploring": lambda old: old | {"on_trail": 0},
        "falling": lambda old: old | {"onto": scope_name(old["onto"])},
        "following": lambda old: old | {"last_known": None},
        "itinerary": itinerary,
        "place": lambda old: place(old, seeds),
        "presence": lambda old: old | {"scope": scope_name(old["scope"]), "bound": destination(old["bound"])},
        "sightings": sightings,
        "statuses": lambda old: old | {"held": [with_leaders(each) | {"anchor": None} for each in old["held"]]},
        "waymark": lambda old: old | {"place": destination(old["place"])},
        "world": world,
    }


def converted(convert, data):
    """Return a component's new JSON, or None if it is damaged. That is left for the game to report or set aside."""
    try:
        text = json.dumps(convert(json.loads(data)), ensure_ascii=False, separators=(",", ":"))
        text.encode()
    except DAMAGED:
        return None
    return text


def read_seeds(db):
    seeds = {}
    for (data,) in db.execute("SELECT CAST(data AS BLOB) FROM components WHERE scope = 'world' AND kind = 'dungeon'"):
        try:
            dungeon = json.loads(data)
            seeds[dungeon["id"]] = str(dungeon["seed"])
        except DAMAGED:
            continue
    return seeds


def migrate_components(db, by_kind):
    where = "WHERE scope = ? AND entity = ? AND kind = ?"
    for kind, convert in by_kind.items():
        for row in db.execute("SELECT scope, entity, kind FROM components WHERE kind = ?", (kind,)).fetchall():
            for (data,) in db.execute(f"SELECT CAST(data AS BLOB) FROM components {where}", row).fetchall():
                if text := converted(convert, data):
                    db.execute(f"UPDATE components SET data = ? {where}", (text, *row))


def migrate_kept(db, by_kind):
    """Bring along what is kept aside until its pack returns, since it comes back only if it is valid then."""
    for key, data in db.execute("SELECT key, CAST(value AS BLOB) FROM records WHERE section = 'kept'").fetchall():
        try:
            kept = json.loads(data)
            if kept["what"] == "thing":
                kept["scope"] = scope_name(kept["scope"])
                for row in kept["rows"]:
                    row[2] = (row[1] in by_kind and converted(by_kind[row[1]], row[2])) or row[2]
            elif not kept["path"] and kept["kind"] in by_kind:
                kept["value"] = converted(by_kind[kept["kind"]], kept["value"]) or kept["value"]
        except DAMAGED:
            continue
        db.execute("UPDATE records SET value = ? WHERE section = 'kept' AND key = ?", (json.dumps(kept), key))


def migrate(db):
    names = db.execute("SELECT scope FROM components UNION SELECT scope FROM scopes").fetchall()
    renamed = {old: scope_name(old) for (old,) in names if scope_name(old) != old}
    by_kind = converters(read_seeds(db), sorted(renamed.values()))
    migrate_components(db, by_kind)
    migrate_kept(db, by_kind)
    db.executemany("UPDATE components SET scope = ? WHERE scope = ?", [(new, old) for old, new in renamed.items()])
    db.execute("DELETE FROM records WHERE section = 'reconciled'")
    return renamed
