"""The epitaph: a readable record of a run that has ended, which is written to a file for the player to keep."""

from collections.abc import Iterable

from mud.rules.progression.endings import Ending
from mud.view.descriptions.character import character_sheet
from mud.view.descriptions.text_map import NEAR_REACH, map_rows
from mud.view.knowledge.character import skill_tree
from mud.view.view import View


def headline(ending: Ending) -> str:
    """Return how a run ended, in one sentence."""
    # "Ada the warden, killed by a rat", but "Ada the warden brought down the king".
    comma = "," if ending.outcome == "died" else ""
    return f"{ending.name} the {ending.kind}{comma} {ending.cause} in {ending.place} (depth {ending.depth})."


def epitaph(view: View, ending: Ending, seed: str, messages: Iterable[str]) -> str:
    """Return the whole text of the epitaph. `messages` are the last that the hero was told."""
    skills = [f"{node.skill.name} {node.rank}" for node in skill_tree(view) if node.rank]
    build = [*(message.text for message in character_sheet(view)), f"Skills: {', '.join(skills) or 'none'}."]
    sections = [
        [headline(ending), f"Score {ending.score}, after {ending.turns} turns. Seed: {seed}"],
        _section("Build", build),
        _section("Last messages", messages),
        _section("The map", _map(view)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [title, "-" * len(title), *lines]


def _map(view: View) -> list[str]:
    marks = {each.cell: (each.look.glyph, each.look.name) for each in view.things}
    marks |= {each.cell: (each.look.glyph, each.look.name) for each in (*view.creatures, view.me)}
    rows = ("".join(glyph for glyph, _ in row).rstrip() for row in map_rows(view, marks, NEAR_REACH))
    return [row for row in rows if row]
