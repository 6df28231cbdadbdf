from mud.host.replay.camera import ReplayCamera
from mud.host.replay.film import Film
from mud.rules.abilities.casting import Strike
from mud.sim.replays.recording import parse_lines
from tests.stage import Stage


def test_a_film_counts_old_messages_as_read():
    stage, camera = Stage("#@d#"), ReplayCamera()
    stage.host.after_step.append(lambda step: camera.watch(stage.sim, step))
    for _ in range(20):
        stage.do(Strike((2, 0)))
        stage.do("west")
    camera.writer.finish()
    last = "\n".join(Film(parse_lines(camera.take_reels()))[-1].lines())
    assert "You hit the dummy" in last and "more:" not in last
