"""The messages that only a browser needs: its login, its front page, and the parts of the game outside the map."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, NamedTuple, Protocol, runtime_checkable

from mud.link.calls import Call
from mud.link.codec import message
from mud.link.interfaces import ClientLink
from mud.link.session_messages import ClientCall
from mud.link.values import Frame

LOGIN_DAYS = 30  # For which a browser stays logged in.
VISIT_NOTE = "visit"  # In the claim of a visitor, who has no account: the name of the player to watch.


@runtime_checkable
class PageClient(Protocol):
    """What a browser's client can do besides all that a `GatewayClient` does."""

    def update_page(self, parts: Mapping[str, object]) -> None: ...

    def end_login(self) -> None: ...


@message("update_page")
class UpdatePage(ClientCall):
    """New values for some parts of the page, by name. `view/screen/page/parts.py` describes them."""

    parts: dict[str, Any]

    def apply(self, client: ClientLink) -> None:
        if isinstance(client, PageClient):
            client.update_page(self.parts)


@message("end_page_login")
class EndPageLogin(ClientCall):
    """The player has quit, so their browser is to ask for the password again."""

    def apply(self, client: ClientLink) -> None:
        if isinstance(client, PageClient):
            client.end_login()


@message("web_log_in?")
class WebLogIn(Call[str]):
    """Asks for a token that stands for this password from now on. Any refusal is an error."""

    name: str
    address: str
    password: str = field(repr=False)


@message("web_register?")
class WebRegister(Call[str]):
    """Asks for a new account, whose hero is of the class `kind`, and for its token."""

    name: str
    address: str
    kind: str
    password: str = field(repr=False)


@message("check_token?")
class CheckToken(Call[str | None]):
    """Asks for the name of the account that a token stands for, which is None if it stands for none."""

    token: str = field(repr=False)


@message("revoke_token?")
class RevokeToken(Call[None]):
    token: str = field(repr=False)


class HeroClass(NamedTuple):
    id: str
    name: str
    description: str
    colour: str


class ListedPlayer(NamedTuple):
    name: str
    about: str
    allows_visitors: bool


@message("front_page")
class FrontPage:
    """What the front page tells anyone."""

    name: str
    motto: str
    premise: str
    welcome: str
    contact: str
    lanterns: bool
    registration: bool
    shortest_password: int
    classes: tuple[HeroClass, ...]
    default_class: str
    players: tuple[ListedPlayer, ...]  # The first few.
    player_count: int


@message("get_front_page?")
class GetFrontPage(Call[FrontPage]):
    pass


@message("get_backdrop?")
class GetBackdrop(Call[Frame | None]):
    """Asks for a picture of the place where heroes start, to show behind the front page."""
