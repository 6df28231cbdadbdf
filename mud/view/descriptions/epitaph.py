"""The readable record of a run that has ended."""

from collections.abc import Iterable

from mud.rules.progression.endings import Ending
from mud.view.knowledge.character import character_sheet, skill_tree
from mud.view.menus.menu import Menu
from mud.view.messages import Message
from mud.view.view import View

MAP_REACH = 20, 8  # Cells to each side of the hero, and above and below it.


def ending_of(view: View) -> Ending | None:
    return view.zone.get(view.hero, Ending)


def headline(ending: Ending) -> str:
    comma = "," * (ending.outcome == "died")  # One is "killed by", and the other "brought down".
    return f"{ending.name} the {ending.kind}{comma} {ending.cause} in {ending.place} (depth {ending.depth})."


def ending_menu(view: View) -> Menu | None:
    if not (ending := ending_of(view)):
        return None
    won = ending.outcome == "won"
    text = (Message(headline(ending), "good" if won else "bad"), Message(f"Score: {ending.score}."), Message(""))
    return Menu("The lamps are lit" if won else "Your light is out", text=(*text, *character_sheet(view)))


def epitaph(view: View, ending: Ending, seed: str, messages: Iterable[str]) -> str:
    skills = [f"{branch.skill.name} {branch.rank}" for branch in skill_tree(view) if branch.rank]
    parts = {
        "": [headline(ending), f"Score {ending.score}, after {ending.turns} turns. Seed: {seed}"],
        "Build": [*(message.text for message in character_sheet(view)), f"Skills: {', '.join(skills) or 'none'}."],
        "Last messages": list(messages),
        "The map": _surroundings(view),
    }
    sections = ["\n".join([title, "-" * len(title)] * bool(title) + lines) for title, lines in parts.items()]
    return "\n\n".join(sections) + "\n"


def _surroundings(view: View) -> list[str]:
    glyphs = {thing.cell: thing.look.glyph for thing in view.things}
    glyphs |= {creature.cell: creature.look.glyph for creature in (*view.creatures, view.me)}
    (x, y), (across, down) = view.cell, MAP_REACH
    rows = [
        "".join(
            glyphs.get((i, j)) or (tile.glyph if (tile := view.tile((i, j))) else " ")
            for i in range(x - across, x + across + 1)
        ).rstrip()
        for j in range(y - down, y + down + 1)
    ]
    return [row for row in rows if row]
