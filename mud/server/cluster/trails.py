"""What realms keep and say about where heroes are. docs/realms.md gives the protocol and its reasons.

A hero's moves are counted. Each realm that has held it keeps its last `Trail`, and the highest count is the truth.
"""

from pydantic import BaseModel, ConfigDict

from mud.link.calls import Call
from mud.link.codec import message
from mud.sim.moving.luggage import Luggage

# Sections of each realm's own save, by folded name.
TRAILS = "trails"
PARCELS = "parcels"  # A hero as it last left this realm. It is sent again if the realm that took it is restored.
OUTBOX = "outbox"  # The parcels that have not been answered.

NOWHERE = 0  # In the place of a realm, in the trail of a copy that was taken out.
MAX_PARCEL_BYTES = 6 * 2**20  # An arrival is one line of a recording, which has at most 8 MiB.


@message("trail")
class Trail:
    """A realm's last word of a hero: after so many moves, it was in this realm or had been sent to it."""

    moves: int
    realm: int
    copy_moves: int = 0  # If it is elsewhere: the count at which the parcel that is kept here left.


@message("stamp")
class Stamp:
    """What decides how rows are read. Realms exchange heroes only while theirs are equal."""

    version: str
    content: str


class Parcel(BaseModel):
    """A hero as it left a realm."""

    model_config = ConfigDict(defer_build=True, frozen=True)

    stamp: Stamp
    luggage: Luggage


@message("hero_status")
class HeroStatus:
    """What one realm knows of one hero."""

    trail: Trail | None
    unanswered: bool = False  # Its parcel is in the outbox.


@message("deliver_hero?")
class DeliverHero(Call[None]):
    """Brings a hero. The name and the count are the move's id. It is answered once the arrival is committed."""

    key: str
    moves: int
    sender: Stamp  # As it is now, which may be later than the parcel's.
    parcel: str  # As JSON.


@message("check_stamp?")
class CheckStamp(Call[None]):
    """Asks whether a realm could take a hero from one with this stamp. It refuses, if not."""

    sender: Stamp


# The directory's calls. Each may come late or twice, so each names the trail that it is meant for.


@message("get_hero_status?")
class GetHeroStatus(Call[HeroStatus]):
    key: str


@message("list_heroes?")
class ListHeroes(Call[list[str]]):
    """Asks for the key of each hero that a realm has word of; or, if `only_held`, that it has or has yet to deliver."""

    only_held: bool


@message("expect_newcomer?")
class ExpectNewcomer(Call[None]):
    """Lets a realm make the hero of an account that has none anywhere."""

    key: str


@message("resend_hero?")
class ResendHero(Call[None]):
    """Has a realm put a parcel in its outbox again, since the realm that took it no longer knows of that."""

    key: str
    trail: Trail


@message("take_back_hero?")
class TakeBackHero(Call[None]):
    """Has a realm bring a hero back from its own parcel, since the realm that it went to is gone for good."""

    key: str
    trail: Trail


@message("give_up_hero?")
class GiveUpHero(Call[None]):
    """Has a realm remove its copy of a hero, since there is a `later` one."""

    key: str
    trail: Trail
    later: Trail


@message("send_hero?")
class SendHero(Call[bool]):
    """Has a realm that is being drained move a hero. The answer is False if its player has yet to go."""

    key: str
    trail: Trail
    to: int
