"""How a rule asks for a menu: it reports an offer, and `view.offers` says which menu that is."""

from typing import Literal

from mud.core.component import NOBODY, Entity
from mud.core.events import event
from mud.rules.reports import ObservableEvent


@event(name="offered")
class MenuRequested(ObservableEvent):
    private = True
    actor: Entity
    menu: Literal["container", "improve", "dialogue", "shop", "selling"]
    source: Entity = NOBODY  # The container or the shopkeeper.
