"""The `[game]` table: what makes a set of packs one whole game, such as where it starts and what wins it."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, HelpText, Model, Name, Text
from mud.core.component import Ref
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.grid.sight import MAX_SIGHT

AreaId = Annotated[str, Ref("area")]
OneLine = Annotated[str, Field(max_length=120, pattern=r"^[^\n\t]*$", examples=["Words on one line."])]


class GameWords(Model):
    """What a game says at the moments that every game has, and what it calls its money and its safe places."""

    money: Name = "coins"
    """As in "You pay 5 MONEY"."""
    haven: Name = "haven"
    """A safe place, as in "Your stash is in the HAVEN". `go` and `help` know it too."""
    first_steps: Text = "Type look to see where you are, and go to head for anything that you see."
    """What line mode tells a new hero to type."""
    advice: Text = "To begin: look says where you are, explore walks for you, and attack fights what you meet."
    """What `help` says to begin with."""
    first_hint: OneLine = "Arrows move you, and {help} lists the keys."
    """The full screen's first hint. `{down}` and the like stand for the keys of those actions."""
    victory: Text = "You have won."
    """What a hero is told on winning."""
    won: Name = "You have won"
    """The title of a winner's last page."""
    died: Name = "You have died"
    """The title of the last page after a death."""
    rescued: Text = "You come to, somewhere safe."
    """What a hero is told who outlives its death."""
    rescue_fee: OneLine = "Your rescue costs {fee}."
    """What it is told of the price. `{fee}` stands for the sum."""
    going_home: OneLine = "takes you back to the start"
    """What an item with the effect "home" is said to do."""
    live_notice: Text = "Everyone shares this place, in live time. For your own, type delve where it is safe."
    """What a server says on the first floor of the main descent."""


class Finale(Model):
    """A last stage of the game: one final boss leaves a fixture where it falls, and that leads on to the "win"."""

    boss: Name
    """The boss's id. If packs make it no final boss, as by adding a deeper one, the game has no last stage."""
    leaves: Annotated[str, Ref("fixture")]
    """The fixture. It stays, so that a hero who fails and lives can try again."""
    words: Text
    """What each hero on the floor is told."""
    least_depth: Annotated[int, Field(ge=0)] = 0
    """If packs move the boss above this depth, where heroes are too weak for the last stage, its fall wins outright."""


class LampRules(Model):
    """The lamp that each hero carries. It burns oil with each step and attack in a dark place, and at no other time."""

    name: Name = "lamp"
    """As in "Your NAME goes out"."""
    fuel: Name = "oil"
    """What it burns."""
    holds: Annotated[int, Field(ge=1, le=1_000_000)] = 3000
    """How much, when it is full."""
    topped_up_to: Annotated[int, Field(ge=0, le=1_000_000)] = 1000
    """How much any safe place fills it to."""
    bright_reach: Annotated[int, Field(ge=1, le=MAX_SIGHT)] = 9
    """How many cells it lights when it is bright."""
    dim_reach: Annotated[int, Field(ge=1, le=MAX_SIGHT)] = 4
    """How many when it is dim."""
    bright_burns: Annotated[int, Field(ge=0, le=1000)] = 3
    """How much a step or an attack burns when it is bright."""
    dim_burns: Annotated[int, Field(ge=0, le=1000)] = 1
    """How much when it is dim."""


@known_as("game")
class Campaign(Definition):
    """The game as a whole. There is one, and a pack changes it by writing to its id, which saves remember."""

    title: Name
    """Its name, on the title screen and at a server's login."""
    motto: OneLine = ""
    """A line under the title."""
    logo: Text = ""
    """A picture in place of the title, where it fits: up to eight rows in which each `#` is half a cell high."""
    lanterns: bool = False
    """Hangs lanterns over the title and the last page."""
    premise: Text = ""
    """What line mode tells a new player first."""
    genre: OneLine = ""
    """For MUD listings, such as "Science Fiction"."""
    start: AreaId
    """Where new heroes begin. Those who go home, or whose floor is gone, are taken there too."""
    descent: AreaId | None = None
    """The main descent: the generated area that a `depth` means wherever no area is named. Delves start there."""
    default_class: Annotated[str, Ref("class")] | None = None
    """For a hero who chooses none. By default it is the class that is tagged "default", or else the first."""
    final_bosses: Annotated[tuple[Annotated[str, Ref("monster")], ...], Field(max_length=64)] | None = None
    """Bringing down any of these wins. By default they are the main descent's deepest. See also the effect "win"."""
    finale: Finale | None = None
    """What follows the fall of one final boss, in place of the win."""
    lamp: LampRules | None = None
    """Gives every hero a lamp with a shutter."""
    words: GameWords = Field(default_factory=GameWords)
    """Its own wording."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if (other := next(iter(catalog.all(Campaign)))) != self.id:
            yield (), f"there can be only one game, and [game.{other}] is another"
        if not catalog.section_by_name("class"):
            yield (), "a game needs a [class.ID] for its heroes"
        if len(self.logo.splitlines()) > 8:
            yield ("logo",), "it may have eight rows at most"
        for monster in catalog.section_by_name("monster"):
            if monster.id in (self.final_bosses or ()) and "boss" not in monster.parts:
                yield ("final_bosses",), f'"{monster.id}" needs a `boss` key, which says where it waits'


@known_as("help")
class WrittenHelp(Definition):
    """A page that `help ID` shows, and that `help` lists. Underscores in its id may be typed as spaces."""

    text: HelpText
    """What it says. Each line is a paragraph."""
    title: OneLine = ""
    """A heading."""


def campaign(catalog: Catalog) -> Campaign:
    [game, *_] = catalog.all(Campaign).values()
    return game


def game_words(catalog: Catalog) -> GameWords:
    return campaign(catalog).words


def format_money(catalog: Catalog, amount: int) -> str:
    """Return a sum with the game's word for money, as in "25 gold"."""
    return f"{amount} {game_words(catalog).money}"


def register(registry: Registry) -> None:
    registry.section("game", Campaign)
    registry.section("help", WrittenHelp)
