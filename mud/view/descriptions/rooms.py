"""The prose of a place: its title, its description, and the scenery that can be examined in it."""

import re

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.view.knowledge.traits import rules_here
from mud.view.messages import Message, capital, faint_messages, plain_messages
from mud.view.view import View

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORD = re.compile(r"[\w'-]+")
BOARD = "notice board"  # The scenery that stands for a server's.
_SHORTEST_MENTION = 3  # In letters.


def describe_room(view: View) -> list[Message]:
    """Return the title of the room or the floor that the hero is in, and its description."""
    place, room = view.place, view.room
    names = [room.name, place.name] if room else [place.name]
    title = ", ".join([*names, f"depth {place.depth}"] if place.depth else names)
    rules = (Message(rule.describe(), "warning") for rule in rules_here(view))
    return [Message(f"{capital(title)}."), *faint_messages(room_description(view)), *rules]


def room_description(view: View) -> str:
    room = view.room
    return (room and room.description) or (view.floor.description if view.place.region else "")


def scenery(view: View) -> dict[str, str]:
    """Return the text of each piece of scenery that can be examined from here, by its name. The room's comes first."""
    if not view.place.region:
        return {}
    room, area = view.room, view.floor.area
    own = {**room.scenery, room.name: room.description} if room else {}
    if room and room.notice_board and view.place.shared:
        own[BOARD] = f"{own.get(BOARD, '')} To read it: board".strip()
    wider = {**area.scenery, view.place.name: view.floor.description}
    return {name: text for name, text in (own | wider | own).items() if text}


def describe_scenery(name: str, text: str) -> list[Message]:
    return [Message(f"{capital(name)}."), *faint_messages(text)]


def describe_mention(view: View, words: str) -> list[Message]:
    """Repeat what the prose here says of something that has no text of its own. Refuse if it says nothing."""
    wanted = [word.removesuffix("s") for word in _WORD.findall(fold(words)) if word not in ("a", "an", "the")]
    for text in (room_description(view), *scenery(view).values()) if len("".join(wanted)) >= _SHORTEST_MENTION else ():
        for sentence in _SENTENCE_END.split(text):
            said = {word.removesuffix("'s").removesuffix("s") for word in _WORD.findall(fold(sentence))}
            if said.issuperset(wanted):
                return [*faint_messages(sentence), *plain_messages("You see nothing more to it than that.")]
    raise Refusal("Nothing here is called that.")
