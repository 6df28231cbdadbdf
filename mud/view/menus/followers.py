"""The menu of orders for a hero's followers: to all of them, or to one."""

from functools import partial

from mud.core.component import NOBODY, Entity
from mud.rules.allies.orders import Instruct
from mud.rules.perception.phrases import bearing
from mud.view.descriptions.followers import describe_service
from mud.view.knowledge.followers import follower_limit, own_followers
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.view import View

MAX_TARGETS = 9  # The nearest foes that are offered as targets.


def orders_menu(view: View) -> Menu:
    """Offer the orders to all followers, and then each follower, to be told alone or dismissed."""
    band = own_followers(view)
    if not band:
        return Menu("Followers", text=(Message("Nobody follows you."),))
    singly = (
        Choice(
            capital(each.name),
            ShowMenu(partial(_follower_menu, follower=each.id)),
            note=f"{each.doing}, {bearing(view.cell, each.seen.cell) if each.seen else 'out of sight'}",
            detail=(Message(describe_service(each)),),
            group="One of them",
            subject=each.id,
        )
        for each in band
    )
    lasting = sum(each.ticks_left is None for each in band)
    count = Message(f"You lead {lasting} of the {follower_limit(view)} that you can. Orders take no turn.", "faint")
    return Menu("Followers", (*_orders(view, NOBODY, "All of them"), *singly), (count,))


def _follower_menu(view: View, follower: Entity) -> Menu | None:
    known = next((each for each in own_followers(view) if each.id == follower), None)
    if known is None:
        return None
    dismiss = Choice("Dismiss", Instruct("dismiss", follower), "D", "it does not come back")
    return Menu(capital(known.name), (*_orders(view, follower, ""), dismiss), (Message(describe_service(known)),))


def _orders(view: View, follower: Entity, group: str) -> list[Choice]:
    no_foe = None if view.foes and not view.place.safe else "There is no foe in sight."
    attack = ShowMenu(partial(_targets_menu, follower=follower))
    return [
        Choice("Follow", Instruct("follow", follower), "f", "and join your fights", group=group),
        Choice("Stay", Instruct("stay", follower), "s", "and hold that spot", group=group),
        Choice("Attack", attack, "a", "a foe in sight", group=group, refusal=no_foe),
    ]


def _targets_menu(view: View, follower: Entity) -> Menu | None:
    choices = tuple(
        Choice(
            capital(foe.look.name),
            Instruct("attack", follower, foe.id),
            note=bearing(view.cell, foe.cell),
            glyph=foe.look.glyph,
            colour=foe.look.colour,
            subject=foe.id,
        )
        for foe in view.foes[:MAX_TARGETS]
    )
    return Menu("Attack which?", choices) if choices else None
