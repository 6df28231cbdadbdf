"""A bot that only explores, attacks and rests. It measures how far the game can be won without thinking."""

from collections.abc import Iterator

from mud.bot.bot import MAX_FLOOR_TICKS, Bot
from mud.core.component import Command
from mud.rules.abilities.casting import Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.rules.activities.resting import Rest
from mud.rules.turns import Wait
from mud.view.view import View

RESTS_BELOW = 80  # Per cent of health.


class PlainBot(Bot):
    """A bot that finds its way as the full one does, but never steps aside, or uses an ability, a skill or an item."""

    def choices(self, view: View) -> Iterator[Command]:
        self._take_bearings(view)
        if foes := self._worth_fighting(view):
            yield from (Strike(foe.cell) for foe in foes if not view.why_unusable(view.attack, foe.cell))
            yield AutoFight()
            yield Attack(foes[0].id)
            if view.cell in view.marked_cells:
                yield Wait()
        yield from self._talker.replies(view)
        if not view.foes and view.health.percent < RESTS_BELOW:
            yield Rest()
        if view.now - self._floor.began < MAX_FLOOR_TICKS:
            yield from self._search(view)
        self._floor.searched = True
        yield from self._move_on(view)
