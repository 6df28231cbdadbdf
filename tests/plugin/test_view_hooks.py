"""What a plugin adds through a View: verbs, lines of `examine`, and rows of menus."""

import pytest

from mud import Game
from mud.plugin import (
    EXAMINE,
    MENU_ROWS,
    VERBS,
    Choice,
    Entity,
    FreeCommand,
    Message,
    Spawned,
    Verb,
    command,
    component,
    perceive,
    tell,
)
from mud.rules.combat.health import Health


@component
class Mark:
    pass


@command
class Polish(FreeCommand):
    subject: Entity


def marks(registry):
    def rows(view, menu, subject):
        yield Choice(f"polish {menu}", Polish(subject), key="d")

    registry.component(Mark)
    registry.on(Spawned, lambda zone, new: new.entity in zone.entities and zone.set(new.entity, Mark()))
    registry.command(Polish, lambda zone, hero, it: tell(zone, hero, "You." if it.subject == hero else "It shines."))
    registry.hook(EXAMINE, lambda view, entity: [Message("Marked.")] if perceive(view, entity, Mark) else [])
    registry.hook(MENU_ROWS, rows)
    verbs = [
        Verb("echo", "", "", lambda view, rest: rest, whole_line=True),
        Verb("parrot", "", "", lambda view, rest: rest),
        Verb("peek", "", "", lambda view, rest: str(perceive(view, int(rest), Mark))),
        Verb("spy", "", "", lambda view, rest: str(perceive(view, view.hero, Health))),
    ]
    registry.hook(VERBS, lambda: verbs)


@pytest.fixture
def game():
    return Game.from_map("#@c!.r#g#", {"c": "chest", "!": "dart", "r": "rat", "g": "goblin"}, plugins=[marks])


def test_a_verb_may_take_the_rest_of_the_line(game):
    hero = game.join("Ada")
    assert (hero.do("echo a; where"), hero.do("parrot a; parrot b")) == ("a; where", "a\nb")


@pytest.mark.parametrize("target", ["rat", "chest", "dart", "Ada", "dagger"])
def test_examine_has_a_plugins_lines(game, target):
    assert "Marked." in game.join("Ada", items="dagger").do(f"examine {target}").split("\n")


def test_a_view_gives_away_nothing_out_of_sight_and_none_of_the_games_components(game):
    hero, [rat], [goblin] = game.join("Ada"), game.creatures("rat"), game.creatures("goblin")
    assert (hero.do(f"peek {rat.id}"), hero.do(f"peek {goblin.id}")) == ("Mark()", "None")
    with pytest.raises(TypeError, match="Health is no component or part that a plugin has registered"):
        hero.do("spy")


def choose_last(hero, menu):
    last = [line for line in menu.split("\n") if line[0].isdigit() and ". " in line[:4]][-1]
    number, _, label = last.partition(". ")
    return label, hero.do(number)


def test_menus_have_a_plugins_rows(game):
    hero = game.join("Ada")
    assert choose_last(hero, hero.do("inventory")) == ("polish inventory", "You.")
    hero.do("inventory")
    assert choose_last(hero, hero.do("1")) == ("polish item", "It shines.")


def test_a_shop_has_a_plugins_rows():
    hero = Game(plugins=[marks]).join("Ada")
    assert choose_last(hero, hero.do("buy")) == ("polish shop", "It shines.")


def test_in_the_full_screen_a_row_takes_no_key_from_the_game(serve):
    client = serve(marks).terminal("ada")
    client.send("@")
    client.sees("polish character")
    client.send("d")
    client.sees(r"You\.")
    client.send("i")
    client.sees("polish inventory")
    client.send("a")
    client.sees("polish item")
    client.send("d")
    client.sees("You drop")
