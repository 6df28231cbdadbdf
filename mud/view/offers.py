"""The menus that rules ask for."""

from functools import partial

from mud.rules.offers import Offered
from mud.view.item_menus import container_menu, improve_menu
from mud.view.menu import Show


def menu_for(offer: Offered) -> Show:
    return Show(partial(container_menu, offer.source) if offer.menu == "container" else improve_menu)
