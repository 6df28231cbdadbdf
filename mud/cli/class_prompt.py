"""The question that line mode asks on a first start at a terminal: which class the new hero is."""

from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.core.errors import Refusal
from mud.core.text import clean
from mud.rules.kinds import Kind
from mud.sim.directives import class_by_number_or_name, class_named
from mud.view.descriptions.character import describe_class
from mud.view.verbs.all import VIEW_VERBS

_GAME_WORDS = {word for verb in VIEW_VERBS for word in (verb.name, *verb.aliases)}


class ClassAnswer(NamedTuple):
    """The class that a player chose at the prompt."""

    kind: Kind
    first_command: str = ""  # Typed in place of an answer, by someone who wants to get on with the game.


def ask_class(catalog: Catalog) -> ClassAnswer | None:
    """List the classes, and ask until one is chosen. Return None if the player quits instead."""
    classes, default = catalog.section(Kind, "class"), class_named(catalog, "")
    print("Choose a class:")
    for number, kind in enumerate(classes, 1):
        print(f"{number}. {kind.name}: {kind.description}")
    while True:
        try:
            typed = clean(
                input(f"Type a number or a name, ?NUMBER to read more, or Enter for {default.name} > ")
            ).strip()
        except (EOFError, KeyboardInterrupt):
            print()
            return None
        if typed.casefold() in ("q", "quit"):
            return None
        try:
            if "?" not in typed:
                return ClassAnswer(class_by_number_or_name(catalog, typed))
            wanted = typed.strip("? ")
            for kind in [class_by_number_or_name(catalog, wanted)] if wanted else classes:
                print(f"{kind.name.capitalize()}.", *describe_class(catalog, kind), sep="\n")
        except Refusal as refusal:
            if typed.casefold().split()[0] in _GAME_WORDS:
                return ClassAnswer(default, typed)
            print(refusal)
