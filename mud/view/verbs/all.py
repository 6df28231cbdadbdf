"""The game's own line commands that need only the View. To add a module of them, list its `VERBS` here."""

from mud.view.verb import Verb
from mud.view.verbs import character, fighting, followers, items, light, looking, moving, town, using

VIEW_VERBS: tuple[Verb, ...] = (
    *character.VERBS,
    *fighting.VERBS,
    *followers.VERBS,
    *items.VERBS,
    *using.VERBS,
    *light.VERBS,
    *looking.VERBS,
    *moving.VERBS,
    *town.VERBS,
)
