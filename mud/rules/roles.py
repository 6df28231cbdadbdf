"""The ids of the base pack that the mechanisms use, by role. `world/roles.toml` names them and says what each is for.

Every game is laid on the base, and no pack can take an id away, so these hold in every game.
"""

import tomllib
from typing import NamedTuple

from mud.core.bundled import bundled_folder


class MachineRoles(NamedTuple):
    """The state machines that creatures run."""

    movement: str
    thinking: str
    fighting: str


class StateRoles(NamedTuple):
    """The states that the rules themselves put a machine in."""

    wind_up: str
    cast: str
    duck: str
    found_asleep: str
    found_awake: str


class DefaultRoles(NamedTuple):
    """The definitions that are used where a pack names none."""

    attack: str
    throw: str
    brain: str
    damage: str
    flame: str
    monster_loot: str
    boss_loot: str


class TileRoles(NamedTuple):
    """The tiles that a map is made of unless it names others."""

    floor: str
    wall: str
    door: str
    open_door: str
    secret_door: str
    stairs_up: str
    stairs_down: str
    bridge: str


class StatRoles(NamedTuple):
    """The stats that the rules read."""

    max_health: str
    max_energy: str
    damage: str
    power: str
    accuracy: str
    evasion: str
    armour: str
    damage_taken: str
    damage_in_light: str
    sneak: str
    stealth: str
    speed: str
    move_speed: str
    sight: str
    dark_sight: str
    glow: str
    lamp_reach: str
    oil_use: str
    footing: str
    silence: str
    max_followers: str
    follower_health: str
    follower_damage: str


class TagRoles(NamedTuple):
    """The tags that mean something to the rules or to the bot."""

    default_class: str
    flying: str
    stash: str
    lost_pack: str
    treasure: list[str]
    healing: str
    escape: str
    boon: str
    blast: str
    harmful: str
    missile: str
    key: str


_NAMED = tomllib.loads((bundled_folder("world") / "roles.toml").read_text("utf-8"))

BUILT_IN_GAME: str = _NAMED["built_in_game"]
MACHINES = MachineRoles(**_NAMED["machines"])
STATES = StateRoles(**_NAMED["states"])
DEFAULTS = DefaultRoles(**_NAMED["defaults"])
TILES = TileRoles(**_NAMED["tiles"])
STATS = StatRoles(**_NAMED["stats"])
TAGS = TagRoles(**_NAMED["tags"])
