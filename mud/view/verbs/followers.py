"""The verb that gives orders to a hero's followers."""

from typing import get_args

from mud.core.component import NOBODY, Entity
from mud.core.errors import Refusal
from mud.rules.allies.orders import Instruct, Instruction
from mud.view.knowledge.followers import own_followers
from mud.view.menus.followers import orders_menu
from mud.view.menus.menu import ShowMenu
from mud.view.parsing.targets import find_target, pick_by_name
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

_ORDERS: tuple[Instruction, ...] = get_args(Instruction)


def _order(view: View, rest: str) -> VerbResult:
    if not own_followers(view):
        raise Refusal("Nobody follows you.")
    words = rest.casefold().split()
    if not words:
        return ShowMenu(orders_menu)
    what = next((order for word in words for order in _ORDERS if order == word), None)
    if what is None:
        raise Refusal("The orders are follow, stay, attack and dismiss, as in: order stay")
    before = [word for word in words[: words.index(what)] if word != "to"]
    after = [word for word in words[words.index(what) + 1 :] if word not in ("me", "here")]
    if what != "attack":
        return Instruct(what, _follower_named(view, " ".join(before or after)))
    if not view.foes:
        raise Refusal("There is no foe in sight.")
    foe = find_target(view, " ".join(after), ("foe",), 9, "You see no foe called").entity if after else view.foes[0].id
    return Instruct(what, _follower_named(view, " ".join(before)), foe)


def _follower_named(view: View, name: str) -> Entity:
    if name in ("", "all"):
        return NOBODY
    return pick_by_name(name, own_followers(view), lambda each: each.name, "You have no follower called").id


VERBS = (
    Verb(
        "order",
        "[WHO] follow | stay | attack [FOE] | dismiss",
        "Give your followers an order, or only the one named. It takes no turn.",
        _order,
        topic="fighting",
        since=(0, 1, 1),
    ),
)
