"""A hero who can't lose says everything that can be said to everyone, and does every quest, in the real world."""

import pytest

from mud.rules.abilities.casting import Strike
from mud.rules.activities.travelling import Travel, approach
from mud.rules.areas import floors_of
from mud.rules.effects.base import Impact
from mud.rules.habitat import TownPart, bosses_of
from mud.rules.items.effects import MapFloor
from mud.rules.items.handling import Get
from mud.rules.items.identification import GuisePart
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import change_gold, create_item
from mud.rules.kinds import Kind, kind_of
from mud.rules.movement.interact import Interact
from mud.rules.movement.links import Link
from mud.rules.movement.travel import Destination
from mud.rules.progression.recovery import Recovery
from mud.rules.sides import Maker
from mud.rules.space import touching
from mud.rules.town.conversation import AcceptQuest, ChooseReply, current_conversation
from mud.rules.town.dialogue import Dialogue, dialogue_of
from mud.rules.town.goals import Fetch, Rescue, Slay, Vanquish
from mud.rules.town.quests import Quest, quest_stage
from mud.sim.directives import Send
from mud.view.menus.town import dialogue_menu, quests_menu
from tests.stage import Stage, world

GIANT = """
[class.giant]
name = "giant"
glyph = "@"
health = 1000000
stats = { damage = 5000, accuracy = 1000, footing = 1 }
attack = "giants_gaze"

[attack.giants_gaze]
name = "giants_gaze"
shape = { is = "burst", radius = 12 }
effects = [{ do = "strike", sure = true }]
"""
CATALOG = world(GIANT)[1]


class Walk:
    def __init__(self, seed, said, shared=False):
        self.stage, self.said = Stage(toml=GIANT, kind="giant", seed=seed, shared=shared), said
        self.seed = seed

    def stage_of(self, quest):
        return quest_stage(self.stage.zone, self.stage.hero, quest)

    def go_to(self, floor):
        self.stage.do(Send(Destination(floor.address())))
        MapFloor().apply(self.stage.zone, Impact(Maker(), self.stage.hero, self.stage.cell()))

    def come_to(self, entity):
        """Walks there, killing whatever it sees. It may be dead by then."""
        s = self.stage
        for _ in range(400):
            if not s.cell(entity) or touching(s.zone, s.cell(), s.cell(entity)):
                return
            before = s.zone.now
            s.do(Strike(s.view.foes[0].cell) if s.view.foes else Travel(s.cell(entity), beside=True, sure=True))
            if s.zone.now == before:
                s.wait()
        raise AssertionError(f"never reached it: {s.player.frontend.said[-5:]}")

    def hail(self, person):
        self.come_to(person)
        self.stage.do(approach(self.stage.zone, self.stage.hero, self.stage.cell(person), Interact(person)))
        return dialogue_menu(self.stage.view)

    def exhaust(self, person):
        """Tries each reply that it can get to and has not tried, those that end the talk last."""
        s, dialogue = self.stage, dialogue_of(CATALOG, kind_of(self.stage.zone, person))
        routes, opened = [()], set()
        while routes and s.cell(person):
            route, menu = routes.pop(0), self.hail(person)
            for action in route:
                if not menu or action not in [choice.action for choice in menu.choices]:
                    break
                s.do(action)
                menu = dialogue_menu(s.view)
                if dialogue.nodes[action.node].replies:
                    self.said.add((dialogue.id, action.node, action.index))
            if menu and dialogue.nodes[node := current_conversation(s.zone, s.hero).node].replies:
                offered = [choice.action for choice in menu.choices if isinstance(choice.action, ChooseReply)]
                fresh = [action for action in offered if action not in opened]
                fresh.sort(
                    key=lambda a: (not dialogue.replies(node)[a.index].to, (dialogue.id, node, a.index) in self.said)
                )
                opened.update(fresh)
                routes += [(*route, action) for action in fresh]

    def do_the_rounds(self):
        for kind in sorted(CATALOG.section(Kind, "person"), key=lambda kind: kind.id.startswith("nightshift")):
            if kind.part(TownPart):
                [area] = kind.part(TownPart).areas(CATALOG)
                if self.stage.view.floor.area is not area:
                    self.go_to(floors_of(CATALOG, area.id)[0])
                self.stage.zone.set(self.stage.hero, Recovery(0))  # Some replies are only for the weary.
                person = self.stage.one(kind.id)
                for _ in range(2):  # What was said the first time may be remembered the second.
                    for choice in self.hail(person).choices:
                        if isinstance(choice.action, AcceptQuest):
                            self.stage.do(choice.action)
                    self.exhaust(person)

    def pursue(self, quest):
        s, goal = self.stage, quest.goal
        self.go_to(goal.floor(CATALOG))
        for _ in range(30):
            if self.stage_of(quest) == "finished":
                return
            if isinstance(goal, Fetch):
                self.come_to(item := s.one(goal.item))
                s.do(Get(item))
            elif isinstance(goal, Rescue):
                self.exhaust(s.one(goal.person))
            else:
                assert isinstance(goal, Slay | Vanquish)
                foe = s.one(goal.monster if isinstance(goal, Slay) else bosses_of(s.zone)[0].id)
                self.come_to(foe)
                if s.cell(foe):
                    s.do(Strike(s.cell(foe)))
        raise AssertionError(f"{quest.id} was never finished: {s.player.frontend.said[-5:]}")

    def play(self):
        """Does every quest that the seed has the places for, and returns their ids."""
        quests = sorted(CATALOG.all(Quest).values(), key=lambda quest: quest.goal.floor(CATALOG).depth)
        absent = {link.to.area for link in CATALOG.all(Link).values() if not link.is_in_seed(CATALOG, self.seed)}
        never_offered = [quest for quest in quests if quest.goal.area in absent]
        quests = [quest for quest in quests if quest not in never_offered]
        zone, hero = self.stage.zone, self.stage.hero
        change_gold(zone, hero, 10_000)
        give_item(
            zone,
            create_item(zone, next(kind.id for kind in CATALOG.section(Kind, "item") if kind.part(GuisePart))),
            hero,
        )
        self.do_the_rounds()
        while taken := [quest for quest in quests if self.stage_of(quest) == "under way"]:
            for quest in taken:
                self.pursue(quest)
            self.do_the_rounds()
        assert [self.stage_of(quest) for quest in quests] == ["done"] * len(quests)
        assert [choice.group for choice in quests_menu(self.stage.view).choices] == ["Done"] * len(quests)
        assert [self.stage_of(quest) for quest in never_offered] == ["locked"] * len(never_offered)
        return {quest.id for quest in quests}


def test_two_heroes_between_them_try_every_reply_and_do_every_quest():
    said, done = set(), set()
    for seed in "12":  # Some replies rule out others, and no seed has every branch.
        done |= Walk(seed, said).play()
    assert done == set(CATALOG.all(Quest))
    written = {
        (dialogue.id, name, index)
        for dialogue in CATALOG.all(Dialogue).values()
        for name, node in dialogue.nodes.items()
        for index in range(len(node.replies))
    }
    assert said == written
    assert len(CATALOG.all(Quest)) >= 12


def test_a_hero_who_joins_a_world_where_everything_has_been_done_can_do_it_all_again():
    walk = Walk("1", set(), shared=True)
    walk.play()
    walk.stage.host.remove_player(walk.stage.player)
    walk.stage.player = walk.stage.join("Bo", "giant")
    assert {walk.stage_of(quest) for quest in CATALOG.all(Quest).values()} == {"open", "locked"}
    walk.play()


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(3, 23))
def test_every_quest_can_be_done_on_other_seeds(seed):
    Walk(str(seed), set()).play()
