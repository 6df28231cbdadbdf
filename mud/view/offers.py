"""The menus that rules ask for."""

from functools import partial

from mud.rules.offers import Offered
from mud.view.item_menus import container_menu, improve_menu
from mud.view.menu import Show
from mud.view.town import dialogue_menu, selling_menu, shop_menu


def menu_for(offer: Offered) -> Show:
    match offer.menu:
        case "container":
            return Show(partial(container_menu, offer.source))
        case "shop":
            return Show(partial(shop_menu, offer.source))
        case "selling":
            return Show(partial(selling_menu, offer.source))
        case "improve":
            return Show(improve_menu)
        case "dialogue":
            return Show(dialogue_menu)
