"""The game can be won in line mode, by a player who knows nothing but what is printed.

The hero is too sturdy to die, so this shows that the words are enough, and not that the game is fair.
"""

import random
import re
from collections import Counter

import pytest

from mud import Game

CHAMPION = """
[class.test_champion]
inherit = "warden"
tags = []
name = "champion"
health = 5000
stats = { damage = 25, resist_fire = 100 }
"""
SOMETHING_ELSE = ("wait", "attack", "explore anyway", "down anyway", "go way anyway", "look")
ON_THE_WAY_OUT = ("use daylight", "use winch", "use first lamp", "explore anyway")  # The game names these three.


def next_line(told):
    if safe := re.search(r"Safe: (\w+) \(in reach\)", told):
        return safe[1]
    if way_out := re.search(r"not safe here.*(?:Safe:|The way out is) (\w+)", told):
        return f"{way_out[1]} anyway"
    if "no safe way to" in told:
        return "look"
    if "Exits:" in told and (foe := re.search(r"Foes: [^,]+, \d+ (\w+)", told)):
        return f"{foe[1]} anyway"
    if "It may pass" in told or "afraid to" in told:
        return "wait"
    if "nowhere" in told or "lost sight" in told:
        return "explore anyway"
    if re.search("Foes:|Into sight|foe in sight:|break off|being hurt|clear of the blow|will hit you", told):
        return "attack"
    if "You have explored all" in told or "You find stairs down" in told:
        return "down anyway"
    return "explore"


def play(seed, lines=1500):
    hero = Game(seed=seed, toml=CHAMPION).join("Ada", "champion")
    told, heard, dice = hero.do("down"), Counter(), random.Random(seed)
    is_carrying = False
    for _ in range(lines):
        if "The lamps are lit" in told:
            return
        heard[told, hero.position] += 1
        is_carrying |= "It will have to be carried" in told
        line = next_line(told) if heard[told, hero.position] < 3 else dice.choice(SOMETHING_ELSE)
        if is_carrying and (line.startswith("down") or "winch" in told):
            line = dice.choice(ON_THE_WAY_OUT)
        told = hero.do(line)
    pytest.fail("\n".join(hero.do(line) for line in ("look", "map")))


@pytest.mark.slow
def test_the_game_can_be_won_in_words():
    play(1)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2, 12))
def test_other_games_can_be_won_in_words(seed):
    play(seed)
