"""A fight between the bot and one monster, with a hero about as strong as one who had got that far."""

from mud.bot.bot import Bot
from mud.rules.ai.mind import alert
from mud.rules.combat.health import alive, heal
from mud.rules.combat.hurtbox import Hurt
from mud.rules.progression.experience import experience_for_level, gain_experience
from mud.rules.sides import HEROES, side_of
from mud.rules.states.machines import traits_of
from mud.rules.stats import set_modifiers
from mud.rules.turns import Refused, Wait
from tests.stage import Stage

ROOM = "\n".join(["#" * 17, *["#" + "." * 15 + "#"] * 4, "#....@.....m....#", *["#" + "." * 15 + "#"] * 4, "#" * 17])


def is_fighting(zone, monster):
    return alive(zone, monster) and side_of(zone, monster) != HEROES and traits_of(zone, monster).state != "flee"


def duel(hero_kind, monster_kind, depth, *, floor="floor", turns=150, seed="1"):
    """Return the turns taken to kill, rout or turn the monster (or None), and the hero's share of health lost.

    The hero is healed at each turn, so that the fight is always played out.
    """
    picture = ROOM.replace(".", "_")
    s = Stage(picture, kind=hero_kind, seed=seed, legend={"m": monster_kind, "_": floor})
    zone, monster, bot = s.zone, s.all(monster_kind)[0], Bot()
    gain_experience(zone, s.hero, experience_for_level(depth + 1))
    set_modifiers(zone, s.hero, "slot:gear", {"damage": depth * 2 // 3, "armour": depth // 2, "power": 5 * depth})
    zone.events.drain()
    alert(zone, monster, s.cell(), s.hero)
    while is_fighting(zone, monster) and zone.now < 8 * turns and not s.view.over:
        heal(zone, s.hero, 1000)
        now, told = zone.now, len(s.player.frontend.reports)
        for command in bot.choices(s.view) if s.view.foes else ():
            refusals = len(s.seen(Refused))
            s.do(command)
            if zone.now != now or len(s.seen(Refused)) == refusals:
                break
        else:
            s.do(Wait())
        bot.observe(s.view, s.player.frontend.reports[told:])
    lost = sum(blow.amount for blow in s.seen(Hurt) if blow.target == s.hero)
    return None if is_fighting(zone, monster) else zone.now // 8, lost / s.view.health.maximum
