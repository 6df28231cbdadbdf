import asyncio
from types import SimpleNamespace

from mud.server.frontend import frames
from tests.stage import Stage


def rounds(monkeypatch, clients, frame_seconds, step_seconds, count, typists=()):
    """Who is painted in each round, when all ask in every step. The clock is the test's own."""
    clock, painted, host = [0.0], [], Stage("#@.#", live=True).host
    monkeypatch.setattr(frames, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    loop = SimpleNamespace(host=host, due=0.0)

    class Client(int):
        def paint(self):
            clock[0] += frame_seconds
            painted[-1].append(self)

    async def run():
        scheduler = frames.FrameScheduler(loop)
        for _ in range(count):
            painted.append([])
            for number in [*range(clients)] * 2:
                scheduler.request(Client(number))
            for typist in typists:
                scheduler.request_urgently(Client(typist))
            loop.due = clock[0]
            clock[0] += step_seconds
            host.run_until_idle(1)

    asyncio.run(run())
    return painted


def test_with_time_to_spare_each_gets_one_frame_a_step(monkeypatch):
    assert rounds(monkeypatch, 3, 0.001, 0.005, 2) == [[0, 1, 2], [0, 1, 2]]


def test_frames_that_do_not_fit_go_first_in_the_next_step(monkeypatch):
    assert rounds(monkeypatch, 5, 0.011, 0.01, 3) == [[0, 1, 2], [3, 4, 0], [1, 2, 0]]


def test_the_answer_to_a_key_goes_first(monkeypatch):
    assert rounds(monkeypatch, 5, 0.011, 0.01, 2, typists=[4]) == [[4, 0, 1], [4, 2, 3]]


def test_a_late_tick_paints_only_answers_and_no_more_of_them_than_it_can_afford(monkeypatch):
    assert rounds(monkeypatch, 9, 0.011, 0.06, 2, typists=[4, 5, 6, 7]) == [[4, 5, 6], [7, 4, 5]]


def test_far_past_capacity_nobody_goes_a_second_of_game_time_without_a_frame(monkeypatch):
    assert {client for each in rounds(monkeypatch, 100, 0.02, 0.2, 21) for client in each} == set(range(100))


def test_a_key_that_was_left_for_a_tick_is_handled_even_if_no_tick_comes():
    stage, handled = Stage("#@.#", live=True), []

    async def run():
        scheduler, painted = frames.FrameScheduler(SimpleNamespace(host=stage.host, due=0.0)), asyncio.Event()
        stage.host.run_until_idle(1)
        assert scheduler.ticking

        class Client:
            def paint(self):
                handled.append("frame")
                painted.set()

        stage.player.read_input = lambda: handled.append("key")
        stage.host.scheduler.enqueue(stage.player)
        scheduler.request_urgently(Client())
        await painted.wait()

    asyncio.run(run())
    assert handled == ["key", "frame"]
