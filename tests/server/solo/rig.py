"""Ways to start, end and look into the runs of a server under test."""

import asyncio
import re
from functools import cache

from mud.server.tasks import between_steps
from mud.sim.features import load_world
from mud.sim.tools import SetNumber
from tests.server.rig import eventually

IN_RUN = r"(?s)solo leave.*> "
AT_HOME = r"(?s)shared world\..*> "

world = cache(load_world)


def directory(game):
    return game.server.solo.directory


def in_run(game, name, action):
    """Return what a function makes of a player's run, once that waits for input."""

    async def call():
        run = directory(game).run_of(game.server.host.players[name.lower()])
        await between_steps(run.host)
        while run.host.has_work() or run.runner.queue:
            await asyncio.sleep(0.001)
            await between_steps(run.host)
        return action(run)

    return game.run(call())


def where(client):
    return re.search(r"You are at .*\)", client.ask("where", r"You are at .*\)[^>]*> "))[0]


def daily_seed(game):
    [seed] = game.run(game.server.records.all("solo seeds")).values()
    return seed


def finished_ids(game):
    return game.run(game.server.records.keys("solo runs"))


def wait_for_chores(game):
    eventually(lambda: not game.run(game.server.records.keys("solo chores")))


def play_and_give_up(client, slot="daily", words=""):
    client.ask(f"{slot} {words}", IN_RUN)
    client.ask("wait")
    return client.ask(f"{slot} abandon", r"(?s)is over.*> ")


def die(game, client, name):
    """Have a run's hero pick fights with one point of health, and wait until any client has been told of its death."""

    def provoke(run):
        if not (view := run.view()).over:
            run.host.order(run.key, SetNumber("health", 1))
            run.runner.type("down" if not view.place.depth else "attack; wait" if view.foes else "explore")
        return view.over

    assert any(in_run(game, name, provoke) for _ in range(200)), "the hero would not die"
    if client:
        client.until(lambda: "Your light is out" in client.text or "Your light is out" in client.screen)
