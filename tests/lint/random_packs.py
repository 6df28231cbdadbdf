"""A seeded generator of packs that combine parts freely: any part on any kind, and any effect in any list of effects.

It reads the game's own models, so a new part, effect or key is covered as soon as it is registered.
"""

import json
import random
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from mud.content.checking import FILLED_IN, parts_of
from mud.content.field_types import FieldType, field_types
from mud.content.model import Strategy, TypeName
from mud.content.problems import Problems
from mud.core.errors import MudError
from mud.core.naming import stable_name
from mud.rules.kinds import KIND_SECTIONS, ValuePart
from mud.sim.features import load_world
from tests.stage import plan_at

# How many new definitions each section gets. They are named after it: "monster0", "monster1" and so on.
NEW = {"class": 1, "monster": 4, "person": 3, "fixture": 4, "item": 5, "ability": 4, "attack": 1, "status": 3}
NEW |= {"tile": 3, "gas": 1, "flame": 1, "dialogue": 2, "quest": 2, "brain": 2, "loot": 1, "skill": 2, "slot": 1}
# The built-in definitions that the rules lean on. Each pack changes a few.
RETUNED = [
    *(("stat", id) for id in ("speed", "move_speed", "max_health", "max_energy", "sight", "armour", "damage", "power")),
    *(("stat", id) for id in ("accuracy", "damage_taken", "sneak", "stealth")),
    *(("machine", id) for id in ("body", "combat", "mind")),
    *(("status", id) for id in ("stunned", "rooted", "steady")),
    *(("tile", id) for id in ("floor", "door", "stairs_down")),
    *[("attack", "melee"), ("attack", "throw"), ("person", "chandler"), ("monster", "goblin"), ("item", "dart")],
]
TAGS = ["odd", "flying", "stash", "personal", "lost_pack", "fleeting", "chest"]
STATES = ["patrol", "guard", "chase", "attack", "flee", "search", "lurk", "doze", "return", "evade", "stalk", "calm"]
PUSHED = ["stunned", "asleep", "afraid", "dodging", "casting", "winding", "ready", "free"]
WORDS = {"tag": TAGS, "tags": TAGS, "side": ["heroes", "monsters", "wild", ""], "spot": ["gate", "square", "pithead"]}
WORDS |= {"go": STATES, "start": STATES, "states": STATES + PUSHED, "state": PUSHED, "then": STATES + PUSHED}
WORDS |= {"to": ["start"], "nodes": ["start"], "parent": ["calm"], "first": STATES, "glyph": "xyz", "symbol": "xyz"}
WORDS |= {"colour": ["#a0a0a0"], "background": ["#202020"]}
MAX_NESTING = 7
DEEPEST = 2  # The last floor on which a pack is played.


def new_ids(*sections):
    return [f"{section}{number}" for section in sections for number in range(NEW.get(section, 0))]


class PackWriter:
    """The writer of one random pack, as {(section, id): table}."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.registry, self.stock = load_world()

    def pack(self):
        tables = {(section, id): self._definition(section, id) for section in NEW for id in new_ids(section)}
        for section, id in self.rng.sample(RETUNED, self.rng.randrange(8)):
            table = self._definition(section, id)
            keys = [key for key in table if key not in ("name", "glyph")]
            tables[section, id] = {key: table[key] for key in self.rng.sample(keys, min(3, len(keys)))}
        return tables

    def _definition(self, section, id):
        model = self.registry.sections[section]
        table, parts = self._table(model, 0), parts_of(self.registry, model)
        for key in self.rng.sample(sorted(parts), self.rng.randrange(len(parts) // 2 + 1)):
            table[key] = self._model(parts[key], 1)
        if "name" in table:
            table["name"] = id
        if section == "class" or (section in KIND_SECTIONS and self.rng.random() < 0.5):
            table["health"] = self.rng.choice([1, 8, 200])
        if section in KIND_SECTIONS and self.rng.random() < 0.4:
            table.setdefault("mind", True)
        if section == "brain":
            style = self.rng.choice(["utility", "tree"])
            table = {style: self._value(field_types(model)[style][1], style, 1)}
        return table

    def _table(self, model, depth):
        table = {}
        for key, (name, field_type) in field_types(model).items():
            likely = key in ("effects", "go", "replies", "rewards", "draws", "wares")
            wanted = depth < MAX_NESTING and self.rng.random() < (0.9 if likely else 0.25)
            if key not in FILLED_IN and (model.model_fields[name].is_required() or wanted):
                table[key] = self._value(field_type, getattr(model, "key", "") if key == "value" else key, depth + 1)
        return table

    def _model(self, model, depth):
        if issubclass(model, Strategy):
            key, member = self.rng.choice(sorted(self.registry.strategies[model].items()))
            return {model.chosen_by: key, **self._table(member, depth)}
        table = self._table(model, depth)
        return table["value"] if issubclass(model, ValuePart) else table

    def _value(self, field_type: FieldType, key, depth):
        rng = self.rng
        if field_type.ref:
            return self._id(field_type.ref.section)
        if TypeName("span") in field_type.marks:
            return rng.choice([[0, 0], [1, 1], [1, 3], [0, 2], [1, 12], [900, 1_000_000]])
        bare = rng.choice([bare for bare, _ in field_type.options if bare is not type(None)])
        origin, arguments = get_origin(bare), get_args(bare)
        if origin is Literal:
            return rng.choice(arguments)
        if origin is tuple:
            length = rng.randint(1, 3) if ... in arguments else len(arguments)
            return [self._value(field_type.item(index), key, depth + 1) for index in range(length)]
        if origin is dict:
            keys = [self._value(field_type.keys, key, depth) for _ in range(2)]
            return {each: self._value(field_type.values, "modifier", depth + 1) for each in keys}
        if issubclass(bare, BaseModel):
            return self._model(bare, depth)
        if bare is bool:
            return rng.random() < 0.6
        if bare is int:
            return self._number(field_type, key)
        if key == "modifier":
            return rng.choice(["-100%", "+50%", "-9999%", "+9999%"])
        return rng.choice(WORDS.get(key, ["words", "$actor [do|does] it to $target."]))

    def _number(self, field_type, key):
        bounds = {end: getattr(mark, end) for mark in field_type.marks for end in ("ge", "le") if hasattr(mark, end)}
        low, high = bounds.get("ge", -10_000), bounds.get("le", 10_000)
        usual = 100 if key == "chance" else self.rng.choice([0, 1, 2, 3, 8, 30])
        return self.rng.choice([low, high]) if self.rng.random() < 0.15 else max(low, min(high, usual))

    def _id(self, name):
        sections = [
            section for section, model in self.registry.sections.items() if name in (section, stable_name(model))
        ]
        if name in self.registry.sections and name != stable_name(self.registry.sections[name]):
            sections = [name]
        stock = [each.id for section in sections for each in self.stock.section_by_name(section)]
        own = new_ids(*sections)
        return self.rng.choice(own if own and self.rng.random() < 0.7 else stock)


def _inline(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value)


def loadable_pack(seed):
    """Return the TOML of a random pack, less each key or definition that the loader refuses by its line."""
    tables = PackWriter(seed).pack()
    while True:
        lines = [(heading, key) for heading, table in tables.items() for key in (None, *table)]
        text = "".join(
            f"{key} = {_inline(tables[heading][key])}\n" if key else f"[{'.'.join(heading)}]\n"
            for heading, key in lines
        )
        try:
            _, catalog = load_world(text=text)
            for depth in range(DEEPEST + 1):
                plan_at(catalog, str(seed), depth)
            return text
        except Problems as refusal:
            blamed = [lines[problem.line - 1] for problem in refusal.problems if problem.file == "<text>"]
            # A change to a built-in definition can be reported in another that depends on it.
            for heading, key in blamed or [(heading, None) for heading in RETUNED if heading in tables] or [lines[0]]:
                if key is None:
                    tables.pop(heading, None)
                else:
                    tables.get(heading, {}).pop(key, None)
        except MudError:  # No floor can be made of these tiles, which `mud check` finds by making some.
            del tables[next(heading for heading in tables if heading in RETUNED and heading[0] == "tile")]
