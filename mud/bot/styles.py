"""The ways in which the bot can play, by the names that `mud bot --style` takes."""

from collections.abc import Callable
from functools import partial

from mud.bot.bot import Bot
from mud.bot.plain import PlainBot
from mud.core.errors import MudError

FULL_STYLE = "full"
STYLES: dict[str, Callable[..., Bot]] = {FULL_STYLE: Bot, "plain": PlainBot, "bright": partial(Bot, uses_shutter=False)}


def make_bot(style: str, seed: str = "") -> Bot:
    if style not in STYLES:
        raise MudError(f'There is no style "{style}". Choose from: {", ".join(STYLES)}.')
    return STYLES[style](seed=seed)
