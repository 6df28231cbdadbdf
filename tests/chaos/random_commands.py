"""What the players of a chaos run do: mostly sense, and some nonsense."""

import dataclasses
import typing

from mud.content.field_types import FieldType
from mud.core.rng import Rng
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.areas import deepest
from mud.rules.items.equipment import Equip
from mud.rules.items.handling import Drop, Get
from mud.rules.items.stacks import Stack, gold, items_in
from mud.rules.items.using import Throw, Use
from mud.rules.kinds import Kind
from mud.rules.multiplayer.trading import ExchangeGoods, Goods, OfferedStack
from mud.rules.progression.skills import Skill
from mud.sim.delves import OpenDelve
from mud.sim.directives import Send
from mud.sim.simulation import Directive
from mud.sim.staging import Affect, Conjure
from tests.stage import at_depth, zone_behind


class RandomCommands:
    """A seeded source of things for a player to do next."""

    def __init__(self, rng: Rng, registry, catalog):
        self.rng, self.catalog = rng, catalog
        self._commands = [kind for _, kind in sorted(registry.commands.items()) if not issubclass(kind, Directive)]
        self._words = [*catalog.all(Ability), *catalog.all(Skill), ""]

    def next(self, player):
        """Return a line to type, or a command."""
        return self.rng.weighted(
            [
                (self._bot, 40),
                (self._sense, 25),
                (self._nonsense, 15),
                (self._handling, 10),
                (self._with_others, 10),
                (self._staff_action, 3),
            ]
        )(player)

    def _bot(self, player):
        return next(player.frontend.bot.choices(player.view), "wait")

    def _sense(self, player):
        view, rng = player.view, self.rng
        if view.foes:
            if view.abilities and rng.chance(30):
                return Cast(rng.choice(view.abilities).ability.id, view.foes[0].cell, view.foes[0].id)
            return rng.weighted([("fight", 20), ("wait", 2), ("down anyway", 1)])
        if view.place.safe:
            visits = [f"talk {thing.look.name}" for thing in view.things]
            return rng.weighted([("down", 4), (rng.choice(["wait", *visits]), 3)])
        return rng.weighted([("explore", 12), ("down", 4), ("get", 2), ("rest", 1), ("up", 1)])

    def _handling(self, player):
        view, rng = player.view, self.rng
        item = rng.choice(items_in(zone_behind(view), view.hero) or [0])
        return rng.choice([Get(), Drop(item, rng.below(3)), Use(item), Equip(item), Throw(item, self._cell(view))])

    def _with_others(self, player):
        view, rng = player.view, self.rng
        if partners := [creature.id for creature in view.creatures if creature.is_hero]:
            partner = rng.choice(partners)
            return ExchangeGoods(
                partner, self._goods(zone_behind(view), view.hero), self._goods(zone_behind(view), partner)
            )
        other = rng.choice(sorted(player.host.players))
        opening = OpenDelve(str(rng.below(1000)), rng.chance(20), limit=2)
        return rng.choice([f"invite {other}", f"join {other}", "party leave", opening, "pace live", "pace turns"])

    def _goods(self, zone, hero):
        items = self.rng.shuffled(items_in(zone, hero))[: self.rng.below(3)]
        lots = tuple(OfferedStack(item, self.rng.between(1, zone.need(item, Stack).count)) for item in items)
        return Goods(lots, self.rng.below(gold(zone, hero) + 1))

    def _staff_action(self, player):
        """Do what staff could, which brings every floor, monster and item within reach of a short run."""
        view, rng = player.view, self.rng
        kinds = [
            kind.id for kind in self.catalog.all(Kind).values() if kind.section == "monster" or "price" in kind.parts
        ]
        return rng.choice(
            [
                Send(at_depth(rng.below(deepest(self.catalog) + 1), instance=view.place.address.instance)),
                Conjure(rng.choice(kinds), view.cell),
                Affect(view.hero, '{"do": "experience", "amount": 300}'),
            ]
        )

    def _nonsense(self, player):
        """Make any command that a player could send, with values that are in range and nothing more."""
        while True:
            try:
                return self._value(FieldType(self.rng.choice(self._commands)), player.view)
            except ValueError:
                continue

    def _value(self, shape, view):
        rng = self.rng
        kind, marks = rng.choice(shape.options)
        arguments = typing.get_args(kind)
        if dataclasses.is_dataclass(kind):
            return kind(*(self._value(FieldType(field.type), view) for field in dataclasses.fields(kind)))
        if typing.get_origin(kind) is typing.Literal:
            return rng.choice(arguments)
        if typing.get_origin(kind) is tuple:
            if ... in arguments:
                return tuple(self._value(shape.item(0), view) for _ in range(rng.below(3)))
            return rng.choice(
                [self._cell(view), (rng.between(-1, 1), rng.between(-1, 1)), (rng.below(200), rng.below(99))]
            )
        if kind is int:
            near = [
                view.hero,
                *items_in(zone_behind(view), view.hero),
                *(each.id for each in (*view.creatures, *view.things)),
            ]
            return (
                rng.below(4)
                if marks
                else rng.choice(rng.choice([near, near, zone_behind(view).entities.query(), [0, 7]]))
            )
        return {bool: rng.chance(50), str: rng.choice(self._words), type(None): None}[kind]

    def _cell(self, view):
        return tuple(max(0, axis + self.rng.between(-4, 4)) for axis in view.cell)
