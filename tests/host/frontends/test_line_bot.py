"""Whatever the bot does with a real class can be typed: it plays through line mode, one line for each command."""

import importlib
import json
import pkgutil
from dataclasses import replace

import pytest

import mud.bot
from mud.bot.bot import Bot
from mud.core.errors import Refusal
from mud.grid.geometry import COMPASS
from mud.host.frontends.line import LineFrontend
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.abilities.definition import Ability
from mud.rules.activities.exploring import Explore
from mud.rules.activities.fighting import Attack, AutoFight
from mud.rules.activities.resting import Rest
from mud.rules.activities.travelling import SeekStairs, Travel
from mud.rules.items.equipment import Equip
from mud.rules.items.handling import Drop, Get
from mud.rules.items.improving import Improve
from mud.rules.items.tools import WorkTool
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.items.using import Throw, Use
from mud.rules.kinds import Kind
from mud.rules.lighting.shutter import SetShutter
from mud.rules.movement.interact import Interact, InteractAnyway
from mud.rules.movement.walking import Move
from mud.rules.movement.ways import GoThrough
from mud.rules.perception.sight import look_of
from mud.rules.progression.bargains import StrikeBargain
from mud.rules.progression.skills import Learn, Skill
from mud.rules.town.conversation import AcceptQuest, ChooseReply, EndConversation
from mud.rules.turns import Refused, Wait
from mud.sim.directives import Begin, Join
from mud.sim.features import load_world
from mud.view.knowledge.items import inventory_of
from tests.stage import Stage, world, zone_behind

CLASSES = [kind.id for kind in load_world()[1].section(Kind, "class")]


def at(cell):
    return "{},{}".format(*cell)


def lettered(verb):
    return lambda view, command: [f"{verb} {letter(view, command)}"]


def letter(view, command):
    return next(item.letter for item in inventory_of(view).items if item.id == command.item)


def named(view, verb, entity):
    """Among several of one name, a player counts down the list that `look` gives."""
    name = look_of(zone_behind(view), view.hero, entity).name
    return [f"{verb} {number}.{name}" for number in range(1, 20)]


def journey(view, command):
    if gist(command) == GoThrough():
        way = view.ways[command.cell]
        is_plain = not way.walk_in and way.ends[0] in ("up", "down") and view.cell not in view.stairs
        return [f"{way.ends[0]} anyway" if is_plain else f"enter {way.name}"]
    if command.then:
        return LINES[type(errand := gist(command))](view, errand)
    return [f"go {at(command.cell)}{' anyway' * command.sure}"]


LINES = {
    Move: lambda view, command: [COMPASS[command.step] + " anyway" * command.sure],
    Wait: lambda view, command: ["wait"],
    Rest: lambda view, command: ["rest"],
    AutoFight: lambda view, command: ["fight"],
    Explore: lambda view, command: ["explore" + " anyway" * command.sure],
    GoThrough: lambda view, command: ["enter"],
    Travel: journey,
    Attack: lambda view, command: named(view, "attack", command.target),
    Strike: lambda view, command: [f"hit {at(command.aim)}"],
    Cast: lambda view, command: [
        f"cast {view.catalog.get(Ability, command.ability).name}" + (f" at {at(command.aim)}" if command.aim else "")
    ],
    Learn: lambda view, command: [f"learn {view.catalog.get(Skill, command.skill).name}"],
    Interact: lambda view, command: named(view, "use", command.thing),
    InteractAnyway: lambda view, command: named(view, "use", command.thing),
    Get: lambda view, command: named(view, "get", command.item),
    Use: lettered("use"),
    Equip: lettered("equip"),
    Improve: lettered("improve"),
    WorkTool: lambda view, command: [
        f"use {letter(view, command)}" + (f" at {at(command.aim)}" if command.aim else "")
    ],
    ChooseTreasure: lambda view, command: named(view, "get", command.item),
    SetShutter: lambda view, command: [f"lamp {command.shutter}"],
    Drop: lettered("drop"),
    Throw: lambda view, command: [f"throw {letter(view, command)} at {at(command.aim)}"],
}
MENU_CHOICES = {AcceptQuest, ChooseReply, EndConversation, StrikeBargain}  # These are typed as the number of a row.


def gist(command):
    """A line also says who was at the cell aimed at, or that a walk ends beside them, where the bot does not."""
    if isinstance(command, Cast) and not world()[1].get(Ability, command.ability).shape.reach:
        return Cast(command.ability)
    if isinstance(command, Cast | Throw | WorkTool):
        return replace(command, target=0)
    if isinstance(command, SeekStairs):
        return GoThrough()
    if isinstance(command, Travel) and command.then:
        return world()[0].commands[command.then.name](**json.loads(command.then.fields))
    return replace(command, beside=False) if isinstance(command, Travel) else command


class TypingBot(LineFrontend):
    def __init__(self, kind, seed):
        self.printed, self.bot, self.refused = [], Bot(), False
        super().__init__(lambda messages: self.printed.extend(message.text for message in messages))
        self.game = Stage(kind=kind, seed=seed)
        self.player, self.game.player.frontend = self.game.player, self

    def witness(self, reports):
        super().witness(reports)
        self.bot.observe(self.player.view, reports)
        self.refused |= any(isinstance(report.deed, Refused) for report in reports)

    def play(self, commands):
        for _ in range(commands):
            if (view := self.player.view).over:
                break
            for command in self.bot.choices(view):
                line, self.refused = self.line_for(command), False
                self.type(line) if line else self.player.press(lambda view, command=command: command)
                self.game.host.run_until_idle()
                assert line or self.refused, f"the rules take {command}, but no line gives it"
                if not self.refused or self.player.view.now != view.now:
                    break
        return self.printed

    def line_for(self, command):
        for line in LINES[type(command)](self.player.view, command):
            word, _, rest = line.partition(" ")
            try:
                if gist(self.player.vocabulary.find(word).run(self.player.view, rest)) == gist(command):
                    return line
            except Refusal:
                pass
        return None


def test_each_command_that_the_bot_knows_has_a_line():
    modules = [importlib.import_module(f"mud.bot.{each.name}") for each in pkgutil.iter_modules(mud.bot.__path__)]
    known = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    assert known & world()[0].performers.keys() == LINES.keys() | MENU_CHOICES | {Begin, Join}


@pytest.mark.parametrize("kind", CLASSES)
def test_the_bot_can_type_its_first_floors(kind):
    assert "You go down the stairs." in TypingBot(kind, "1").play(150)[20:]


@pytest.mark.soak
@pytest.mark.parametrize("kind", CLASSES)
def test_each_class_can_win_in_lines(kind):
    assert any("The lamps are lit:" in TypingBot(kind, str(seed)).play(20_000) for seed in range(1, 30))
