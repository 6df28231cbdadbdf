"""Light in words: the hero's lamp, and how well lit the hero or a cell is."""

from mud.grid.geometry import Cell
from mud.rules.perception.light import Brightness
from mud.view.knowledge.lamp import is_dark, is_gloomy, light_in, light_on_hero, own_lamp
from mud.view.messages import Message
from mud.view.view import View

LEVEL_WORDS = {Brightness.DARK: "in the dark", Brightness.DIM: "dimly lit", Brightness.BRIGHT: "brightly lit"}


def describe_lamp(view: View) -> str:
    """Return the state of the hero's lamp as a sentence, or nothing in a game that has none."""
    if not (lamp := own_lamp(view)):
        return ""
    if not lamp.percent:
        return f"Your {lamp.name} is out of {lamp.fuel}."
    reach = f", and lights {lamp.reach} cells" if lamp.reach and is_dark(view) else ""
    gloom = " of this gloom" if reach and is_gloomy(view) else ""
    return f"Your {lamp.name} is {lamp.shutter}{reach}{gloom}. It has {lamp.percent}% of its {lamp.fuel}."


def describe_light(view: View) -> list[Message]:
    """Say what `look` says of the light: nothing, while a bright lamp shows all that there is to see."""
    lamp = own_lamp(view)
    if not is_dark(view) or (lamp and lamp.state == "bright" and not is_gloomy(view)):
        return []
    return [Message(f"{describe_lamp(view)} You are {LEVEL_WORDS[light_on_hero(view)]}.".strip())]


def light_note(view: View, cell: Cell) -> str:
    """Return how a cell in sight is lit, such as ", dimly lit", or nothing where that is plain to see."""
    lamp, level = own_lamp(view), light_in(view, cell) if is_dark(view) else None
    is_plain = level == Brightness.BRIGHT and lamp is not None and lamp.state == "bright"
    return "" if level is None or is_plain else f", {LEVEL_WORDS[level]}"


def lamp_in_prompt(view: View) -> list[str]:
    """Return the prompt's part for the lamp, such as "lamp dim 84%", wherever the lamp matters."""
    if not is_dark(view) or not (lamp := own_lamp(view)):
        return []
    return [f"{lamp.name} {lamp.shutter} {lamp.percent}%" if lamp.percent else f"{lamp.name} out"]
