import asyncio
from types import SimpleNamespace

from mud.net import easel
from tests.stage import Stage


def rounds(monkeypatch, sitters, frame_seconds, step_seconds, count, typist=None):
    """Who is painted in each round, when all ask in every step. The clock is the test's own."""
    clock, painted, table = [0.0], [], Stage("#@.#", live=True).table
    monkeypatch.setattr(easel, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    loop = SimpleNamespace(table=table, step_seconds=[step_seconds])

    class Sitter(int):
        def paint(self):
            clock[0] += frame_seconds
            painted[-1].append(self)

    async def run():
        frames = easel.Easel(loop)
        for _ in range(count):
            painted.append([])
            for number in [*range(sitters)] * 2:
                frames.request(Sitter(number))
            if typist:
                frames.answer(Sitter(typist))
            table.settle(1)
            loop.step_seconds.append(step_seconds + frame_seconds * len(painted[-1]))

    asyncio.run(run())
    return painted


def test_with_time_to_spare_each_gets_one_frame_a_step(monkeypatch):
    assert rounds(monkeypatch, 3, 0.001, 0.005, 2) == [[0, 1, 2], [0, 1, 2]]


def test_frames_that_do_not_fit_go_first_in_the_next_step(monkeypatch):
    assert rounds(monkeypatch, 5, 0.011, 0.01, 3) == [[0, 1, 2], [3, 4, 0], [1, 2, 0]]


def test_the_answer_to_a_key_goes_ahead_of_all_but_the_longest_waiting(monkeypatch):
    assert rounds(monkeypatch, 5, 0.011, 0.01, 2, typist=4) == [[0, 4, 1], [2, 4, 3]]


def test_far_past_capacity_nobody_goes_a_second_of_game_time_without_a_frame(monkeypatch):
    assert {sitter for each in rounds(monkeypatch, 100, 0.02, 0.2, 20) for sitter in each} == set(range(100))
