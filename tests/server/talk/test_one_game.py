"""What players of different realms share: tells, channels, scores and the status."""

from mud.host.scores import Score
from mud.host.social.hall_of_fame import HallOfFame
from mud.server.talk.score_sync import ScoreSync
from mud.sim.staging import Affect
from tests.server.rig import eventually


def meet(game, *realms):
    """Return a player in each of these realms, once every realm knows of them all."""
    players = [game.player(name, realm=realm) for name, realm in zip(("Ada", "Bob", "Cy"), realms, strict=False)]
    for server in game.realms.values():
        eventually(lambda server=server: server.presence.count() == len(players))
    return players


def end_run(game, realm, name, points):
    """Store the news of a run's end, as its step would. With no points, strike the hero off."""
    ending = {"kind": "warden", "level": 1, "outcome": "died", "cause": "fell", "depth": 1, "turns": 9}
    score = Score(name=name, score=points, seed="", date="", **ending)
    news = [[name.lower(), score.model_dump() if points else None]]
    game.run(game.realms[realm].store.records.put("unsent scores", f"{name} {points}", news))
    game.call_in(realm, lambda server: server.host.service(HallOfFame).on_change())


def table(game, realm):
    return [(score.name, score.score) for score in game.realms[realm].host.service(HallOfFame).scores]


def test_tells_channels_ignore_and_status_span_realms(host):
    game = host(realms=2)
    ada, bob = meet(game, 1, 2)
    ada.ask("tell b psst", 'You tell Bob, "psst"')
    bob.expect('Ada tells you, "psst"')
    bob.ask("reply what?", "You tell Ada")
    ada.expect('Bob tells you, "what')
    bob.ask("channels market", r"market \(off\)")
    ada.ask("market darts", "darts")
    ada.ask("chat hello", "hello")
    assert "darts" not in bob.expect(r"\[chat\] Ada: hello")

    bob.ask("ignore a", "You now ignore Ada")
    ada.ask("tell bob one", "one")
    ada.ask("chat two", "two")
    game.call(lambda: game.server.presence.notify("bob", "That is all."))
    assert "Ada" not in bob.expect("That is all")

    assert "in realm 2" in ada.ask("who bob", "2 playing")
    status = bob.ask("status", "Uptime")
    assert all(line in status for line in ("Players: 2.", "Realm 1: 1 playing", "Realm 2: 1 playing"))
    assert "PLAYERS\t2" in game.connect().ask("mssp-request", "MSSP-REPLY-END")


def test_realms_talk_on_without_the_directory_and_their_scores_reach_it_later(host, monkeypatch):
    monkeypatch.setattr("mud.server.talk.score_sync.REFRESH_SECONDS", 3600)  # Every realm must be told at once.
    game = host(realms=3)
    ada, bob = meet(game, 2, 3)
    end_run(game, 2, "Ada", 50)
    end_run(game, 3, "Cy", 70)
    for realm in (1, 2, 3):
        eventually(lambda realm=realm: table(game, realm) == [("Cy", 70), ("Ada", 50)])

    game.stop_realm(1)
    ada.ask("tell bob still here", "You tell")
    ada.ask("chat and here", "and here")
    bob.expect(r"(?s)still here.*and here")
    bob.ask("status", "Realm 1 is out of reach")
    bob.ask("scores", "Ada, level 1")
    end_run(game, 3, "Ada", 90)
    end_run(game, 3, "Cy", 0)
    game.stop_realm(3)
    game.start_realm(1)
    game.start_realm(3)
    for realm in (1, 2, 3):
        eventually(lambda realm=realm: table(game, realm) == [("Ada", 90)])


def test_a_score_is_committed_with_the_step_that_ends_the_run(host, monkeypatch):
    game = host()
    game.player("Ada")

    async def do_nothing(self):
        """Stand for a kill just after the step."""

    with monkeypatch.context() as patched:
        patched.setattr(ScoreSync, "exchange", do_nothing)
        hero = game.call(lambda: game.server.host.players["ada"].view.hero)
        game.call(lambda: game.server.host.order("ada", Affect(hero, '{"do": "die"}')))
        eventually(lambda: game.server.host.service(HallOfFame).scores)
        game.stop()
    host().player("Bob").ask("scores", "Ada, level 1")
