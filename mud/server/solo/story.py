"""What a finished run's page tells of it: the hero as it was at the end, and what happened on the way."""

from collections.abc import Iterable, Iterator

from pydantic import TypeAdapter

from mud.link.run_messages import RunChapter, RunStory
from mud.rules.kinds import Kind
from mud.view.descriptions.character import character_sheet
from mud.view.knowledge.character import bosses_beaten, ending_of, progress, skill_tree
from mud.view.knowledge.items import inventory_of
from mud.view.knowledge.traits import bargains_struck
from mud.view.messages import capital
from mud.view.view import View

MAX_CHAPTERS = 300
STORY_JSON = TypeAdapter(RunStory)


def story_of(view: View, last_messages: Iterable[str]) -> RunStory:
    """Return the story of a run from its last View, with no chapters yet."""
    items = inventory_of(view).items
    return RunStory(
        sheet=tuple(message.text for message in character_sheet(view)[1:] if message.text),  # The first has the name.
        skills=tuple(f"{node.skill.name} {node.rank}" for node in skill_tree(view) if node.rank),
        worn=tuple(item.look.name for item in items if item.worn),
        carried=tuple(item.look.name for item in items if not item.worn),
        last_messages=tuple(last_messages),
    )


class ChapterList:
    """The milestones of a run, gathered from its hero's View after each step."""

    def __init__(self) -> None:
        self.chapters: list[RunChapter] = []
        self._told: set[str] = set()

    def observe(self, view: View, frame: int) -> None:
        for text in _milestones(view):
            if text not in self._told and (len(self.chapters) < MAX_CHAPTERS or view.over):
                self._told.add(text)
                self.chapters.append(RunChapter(progress(view).turns, frame, text))


def _milestones(view: View) -> Iterator[str]:
    """Yield a sentence for everything of note that is true of the hero now."""
    place, level = view.place, progress(view).level
    yield f"Came to {place.name}" + (f", at depth {place.depth}." if place.depth else ".")
    yield from (f"Struck {bargain.name}." for bargain in bargains_struck(view))
    yield from (f"Brought down {view.catalog.get(Kind, boss).name}." for boss in bosses_beaten(view))
    if level > 1:
        yield f"Reached level {level}."
    if ending := ending_of(view):
        yield f"{'Won: ' + ending.cause if ending.outcome == 'won' else capital(ending.cause)}."
