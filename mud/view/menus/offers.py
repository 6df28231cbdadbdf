"""The menus that rules ask for."""

from functools import partial

from mud.rules.reports import MenuRequested
from mud.view.menus.altars import altar_menu
from mud.view.menus.items import container_menu, improve_menu, treasury_menu
from mud.view.menus.menu import ShowMenu
from mud.view.menus.town import dialogue_menu, selling_menu, shop_menu


def menu_for(offer: MenuRequested) -> ShowMenu:
    match offer.menu:
        case "container":
            return ShowMenu(partial(container_menu, offer.source))
        case "treasures":
            return ShowMenu(partial(treasury_menu, offer.source))
        case "shop":
            return ShowMenu(partial(shop_menu, offer.source))
        case "selling":
            return ShowMenu(partial(selling_menu, offer.source))
        case "improve":
            return ShowMenu(improve_menu)
        case "dialogue":
            return ShowMenu(dialogue_menu)
        case "altar":
            return ShowMenu(partial(altar_menu, offer.source))
