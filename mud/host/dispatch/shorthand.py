"""The words that stand for a talking command: `'hello`, `:waves`, a social's id, and the name of a player's channel."""

from mud.core.text import fold
from mud.host.player import Player
from mud.host.social.channels import channels_of
from mud.rules.multiplayer.socials import Social
from mud.view.verbs.using import verb_from_packs

_SIGNS = {"'": "say", "\u2019": "say", ":": "emote"}  # A phone's keyboard curls the apostrophe.


def spell_out(player: Player, word: str) -> str:
    """Return what the first word of a command stands for. One that means something already is left as it is."""
    if player.vocabulary.get(word):
        return word
    if word[:1] in _SIGNS:
        return f"{_SIGNS[word[0]]} {word[1:]}".rstrip()
    name = word.casefold()
    if name in player.host.sim.catalog.all(Social):
        command = "social"
    elif (channel := channels_of(player).made.get(name)) and fold(player.name) in channel.members:
        command = "csay"
    else:
        return word
    return word if (view := player.view) and verb_from_packs(view, word) else f"{command} {name}"
