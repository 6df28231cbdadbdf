"""Whatever loads can be played: random packs, in the town and below it, alone and on a server.

They are played even if `mud check` would find dead content in them, since such a pack still loads.
"""

import json
import random

import pytest

from mud.grid.geometry import STEPS, add
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.abilities.definition import Ability
from mud.rules.effects.statuses import Status
from mud.rules.items.handling import Get
from mud.rules.kinds import KIND_SECTIONS, Kind
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.progression.skills import Learn
from mud.rules.tiles import Tile
from mud.rules.town.conversation import AcceptQuest, ChooseReply
from mud.rules.town.shop import Buy
from mud.rules.turns import Wait
from mud.sim.directives import Begin, Send
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.sim.staging import Affect, Conjure, Grant
from mud.view.screen.drawing.theme import Display
from tests.lint.random_packs import DEEPEST, loadable_pack, new_ids
from tests.stage import Notebook, at_depth

ARENA = """
##############
#..1..2...3..#
#.<@..1.2..3.+
#..3...:.....#
#.1..~~~.2.>.#
##############
"""
LINES = ["wait", "fight", "north", "south", "east", "west", "explore", "rest", "look", "around", "exits", "inventory"]
LINES += ["abilities", "skills", "score", "quests", "known", "find", "map", "buy", "sell", "stash", "get", "down"]


class RandomPlay:
    """Two heroes who do random things to the definitions of one pack. One has a full screen, which is drawn."""

    def __init__(self, seed, text):
        self.rng = random.Random(seed)
        registry, catalog = load_world(text=text)
        self.kinds = [id for id in new_ids(*KIND_SECTIONS) if id in catalog.all(Kind)] + ["goblin", "dart"]
        self.items = [id for id in self.kinds if catalog.get(Kind, id).section == "item"]
        self.abilities = [id for id in new_ids("ability", "attack") if id in catalog.all(Ability)] + ["web"]
        self.statuses = [id for id in new_ids("status") if id in catalog.all(Status)] + ["stunned", "afraid"]
        tiles = [id if id in catalog.all(Tile) else "floor" for id in new_ids("tile")]
        legend = (*zip("123", tiles, strict=True), (":", "chasm"), ("~", "shallow_water"))
        self.host = GameHost(Simulation(registry, catalog))
        server = seed % 2 == 0
        self.host.order("", Begin(str(seed), server, server, 1, tuple(ARENA.split()), legend, casual=True))
        self.screen = ScreenFrontend(lambda: None, lambda farewell: None, Display(), None)
        self.screen.resize(100, 30)
        own_class = "class0" if "class0" in self.kinds else ""
        self.players = [self.host.add_player("Ada", own_class, self.screen)]
        self.screen.player = self.players[0]
        if server:
            self.players.append(self.host.add_player("Bo", "", Notebook()))
        self.host.run_until_idle(3)

    def play(self, episodes):
        for number in range(episodes):
            if number == episodes // 2:
                self._send_all(0)
            elif number == episodes * 2 // 3:
                self._send_all(self.rng.randint(1, DEEPEST))
            episode = self.rng.choice([self._meet, self._meet, self._handle_item, self._cast, self._wander])
            episode(self.rng.choice(self.players))
            if number % 20 == 19:
                self._save_and_load()

    def _meet(self, player):
        """Put something beside the hero, and deal with it in a few ways."""
        rng, kind = self.rng, self.rng.choice(self.kinds)
        step = rng.choice(STEPS)
        cell = tuple(max(0, end) for end in add(player.view.cell, step))
        self._order(player, Conjure(kind, cell))
        thing = max((each.id for each in player.view.things + player.view.creatures if each.cell == cell), default=0)
        effects = [{"do": "damage", "amount": 3}, "die", *({"do": "status", "status": id} for id in self.statuses)]
        ways = [Move(step, sure=True), Move(step, sure=True), Interact(thing), Strike(cell), Wait(), Wait(), Get(thing)]
        ways += [Affect(thing, json.dumps(rng.choice(effects))) for _ in range(2)]
        ways += [f"{verb} {kind}" for verb in ("examine", "talk", "attack")]
        for way in rng.sample(ways, 5):
            self._order(player, way)
            if isinstance(way, Interact):
                self._order(player, AcceptQuest(rng.choice(new_ids("quest"))))
                self._order(player, ChooseReply("start", rng.randrange(2)))
                self._order(player, Buy(thing, rng.choice(self.items)))

    def _handle_item(self, player):
        item = self.rng.choice(self.items)
        for verb in self.rng.sample(["examine", "equip", "use", "drop", "throw", "unequip", "sell", "improve"], 3):
            self._order(player, Affect(player.view.hero, json.dumps({"do": "give", "item": item})))
            self._order(player, f"{verb} {item}" + (" at east" if verb == "throw" else ""))

    def _cast(self, player):
        ability, cell = self.rng.choice(self.abilities), player.view.cell
        aims = [each.cell for each in player.view.creatures + player.view.things][:3]
        self._order(player, Grant(player.view.hero, ability))
        self._order(player, Cast(ability, self.rng.choice([*aims, cell, add(cell, (1, 0))])))

    def _wander(self, player):
        for line in self.rng.sample(LINES, 4):
            self._order(player, line)
        self._order(player, Learn(self.rng.choice(new_ids("skill"))))

    def _order(self, player, what):
        """Type a line or send a command, and run for about a turn."""
        if isinstance(what, str):
            player.type(what)
        else:
            self.host.order(player.key, what)
        self.host.run_until_idle(9)
        for _ in range(20):  # The last step may have left a hero between two zones.
            if not all(each.view for each in self.players):
                self.host.run_until_idle(1)
        if self.rng.random() < 0.2:
            self.screen.frame()
        self.screen.key("escape")

    def _send_all(self, depth):
        for player in self.players:
            self._order(player, Send(at_depth(depth)))

    def _save_and_load(self):
        sim = self.host.sim
        sim.swap_content(sim.registry, sim.catalog)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_a_random_pack_that_loads_can_be_played(seed):
    play(seed, episodes=40)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(6, 600))
def test_many_random_packs_can_be_played_for_longer(seed):
    play(seed, episodes=120)


def play(seed, episodes):
    text = loadable_pack(seed)
    print(text)  # Shown if the test fails.
    assert text.count("\n[") >= 20, "too little of the pack was left to be worth playing"
    game = RandomPlay(seed, text)
    game.play(episodes)
    assert all(player.view for player in game.players)
