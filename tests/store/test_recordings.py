import gzip
import json
import zlib
from base64 import urlsafe_b64encode
from functools import cache

import pyte
import pytest

from mud.bot.runner import BotRunner
from mud.core.errors import MudError
from mud.host.replay.export import export
from mud.host.replay.film import Film, ReelWriter
from mud.rules.movement.walking import Move
from mud.rules.turns import Wait
from mud.sim.changes import format_hash
from mud.sim.features import load_world
from mud.sim.recording_lines import MemoryRecorder
from mud.sim.replays import recording
from mud.sim.replays.recording import CheckpointLine, FramesLine, SegmentLine, parse_lines, read
from mud.sim.replays.replay import check_file, check_lines
from mud.store.paths import hero_save, server_save
from mud.store.recorder import recorded_lines
from mud.view.display.canvas import Canvas
from mud.view.display.cells import style
from tests.server.rig import PASSWORD, ServerThread
from tests.stage import Stage, world
from tests.store.saved_host import async_test, saved_host
from tests.support import mud


@cache
def bot_game():
    tape = MemoryRecorder(*load_world())
    result = BotRunner(*load_world(), tape.add).play("7", "warden", turns=40)
    return [json.loads(line) for line in tape.lines], result.hash


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.rec"


@pytest.fixture
def written(file):
    """Writes the bot's game, after `change` has had its way with the lines."""

    def write(change=lambda lines: None):
        lines = json.loads(json.dumps(bot_game()[0]))
        change(lines)
        with file.open("wb") as out:
            recording.write(out, (json.dumps(line).encode() for line in lines))
        return file

    return write


@pytest.mark.slow
def test_a_run_is_recorded_across_quits_and_checks_in_another_process(tmp_path, file):
    play = ("play", "--name", "Ada", "--seed", 7, "--data", tmp_path)
    mud(*play, input="down\nexplore\n", PYTHONHASHSEED="1")
    mud(*play, "--record", file, input="fight\nexplore anyway\nwait\n", PYTHONHASHSEED="2")
    checked = mud("replay", file, "--json", PYTHONHASHSEED="3")
    last = list(parse_lines(recorded_lines(hero_save(tmp_path, "Ada"))))[-1]
    answer = json.loads(checked.stdout)
    assert (checked.returncode, answer["ok"], answer["hash"]) == (0, True, last.hash) and answer["ticks"] > 8
    assert [type(line) for line in read(file) if isinstance(line, SegmentLine | FramesLine)][:2] == [
        SegmentLine,
        FramesLine,
    ]


def test_a_difference_names_its_step_zone_and_tick(written):
    def change(lines):
        line = next(line for line in lines[8:] if line["orders"] and len(line["zones"]) == 1)
        line["orders"] = [["bot", "stop", {}]]
        expected.update(line)

    expected = {}
    status, out, err = mud("replay", written(change), "--json")
    [(scope, tick, _)] = expected["zones"]
    assert (status, json.loads(out)["ok"], err.count("\n")) == (1, False, 1)
    assert f"step {expected['step']}, in {scope} at tick {tick}" in err


@pytest.mark.parametrize(
    ("field", "value", "said"), [("rules", 0, "version 0 of the rules"), ("content", "x", "other content")]
)
def test_other_rules_cannot_be_checked_and_can_be_watched(file, tmp_path, field, value, said):
    export([json.dumps(line).encode() for line in bot_game()[0]], file, *load_world())
    lines = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    lines[1][field] = value
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    status, _, err = mud("replay", file)
    assert status == 1 and said in err

    cast = tmp_path / "run.cast"
    assert mud("replay", file, "--cast", cast)[0] == 0
    header, *events = map(json.loads, cast.read_text(encoding="utf-8").splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(text for _, _, text in events[:-1]))
    film = Film(line for line in read(file) if isinstance(line, FramesLine))
    assert header["version"] == 2 and [event[0] for event in events] == sorted(event[0] for event in events)
    assert [line.rstrip() for line in screen.display] == film[-1].lines() and "@" in "".join(screen.display)


def test_a_recording_with_no_frames_is_filmed_when_it_is_wanted(written, tmp_path):
    assert mud("replay", written(), "--cast", tmp_path / "run.cast")[0] == 0
    assert "needs a terminal" in mud("replay", written(), "--watch")[2]


def put(index, **fields):
    return lambda lines: lines[index].update(fields)


def start_with(*row):
    return lambda lines: lines.insert(1, {"line": "rows", "scope": "world", "rows": [row]})


@pytest.mark.parametrize(
    "change",
    [
        put(3, step=2**62),
        put(3, step=1),
        put(3, hash="\x1b[2J"),
        put(3, line="pickle"),
        put(3, orders=[["bot", "os.system", {}]]),
        put(3, orders=[["bot", "move", {"step": [9, 9]}]]),
        put(3, orders=[["bot", "wait", {}]] * 20_000),
        start_with(1, "\x1b[2Jworld", "{}"),
        start_with(1, "world", "[" * 100_000),
        lambda lines: lines.clear(),
    ],
)
@pytest.mark.usefixtures("paused_collector")
def test_nonsense_in_a_recording_is_refused_in_one_clean_line(written, change):
    status, _, err = mud("replay", written(change))
    assert status == 1 and "damaged" in err and err.count("\n") == 1 and "\x1b" not in err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a Gloamdeep recording"),
        (lambda data: b"Dear Ada,", "not a Gloamdeep recording"),
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: data[:-1], "cut off"),
        (lambda data: data[:400] + bytes([data[400] ^ 4]) + data[401:], "damaged"),
        (lambda data: b"".join(gzip.decompress(data).splitlines(True)[:-3]), "cut off"),
        (lambda data: gzip.decompress(data).replace(b'"format":1', b'"format":99'), "newer"),
        (lambda data: gzip.decompress(data).splitlines(True)[0] + b" " * 9_000_000 + b"\n", "line 2"),
    ],
)
def test_a_damaged_file_is_refused(written, spoil, cause):
    file = written()
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(MudError, match=cause):
        check_file(file, *load_world())


def test_a_missing_file_and_one_that_unpacks_without_end_are_refused(written, tmp_path, monkeypatch):
    assert "no recording at" in mud("replay", tmp_path / "nothing")[2]
    monkeypatch.setattr(recording, "MAX_BYTES", 1000)
    assert "unpacks to over" in mud("replay", written())[2]


def test_only_an_older_file_of_the_same_sort_is_ever_replaced(written, tmp_path):
    (letter := tmp_path / "letter").write_text("Dear Ada,")
    assert "left alone" in mud("replay", written(), "--cast", letter)[2]
    with pytest.raises(MudError, match="left alone"):
        export([b"{}"], letter, *load_world())
    assert letter.read_text() == "Dear Ada,"


def test_frames_come_back_as_they_were():
    canvas, writer, frames = Canvas(12, 2), ReelWriter(), []
    for number in range(250):
        canvas.write(number % 3, number % 2, f"龍q\u0301 {number}", style((number, 0, 255), (9, 9, number)))
        writer.add("Zoë", canvas, 50)
        writer.add("Zoë", canvas, 10)
        frames.append((canvas.cells.tolist(), canvas.lines()))
    writer.finish()
    film = Film(parse_lines(writer.lines))
    assert [(frame.cells.tolist(), frame.lines()) for frame in film] == frames
    assert (film.hero, film.times[2], film[3].lines()) == ("Zoë", 0.12, frames[3][1])


def test_frames_from_a_stranger_cannot_control_a_terminal():
    def film(codes, clusters):
        cells = urlsafe_b64encode(zlib.compress(b"".join(code.to_bytes(8, "little") for code in codes))).decode()
        reel = {
            "line": "reel",
            "hero": "\x1b[2J",
            "width": 7,
            "height": 1,
            "waits": [0],
            "clusters": clusters,
            "cells": cells,
        }
        return Film(parse_lines([json.dumps(reel).encode()]))

    shown = film([0x1B, 0x9B, 0x202E, 0xD800, 0x110000, 0x110001, ord("a")], {0x110000: "a\x07"})
    assert (shown.hero, shown[0].lines()) == ("", ["??????a"])
    with pytest.raises(MudError, match="does not unpack"):
        film([1], {})[0]


def test_steps_with_no_orders_get_a_line_only_now_and_then():
    stage = Stage("#@.d#", live=True)
    tape = MemoryRecorder(*world(), stage.sim.steps, stage.sim.hash, stage.sim.rows())
    stage.host.after_step.append(lambda step: tape.add(step.changes))
    stage.host.run_until_idle(45)
    lines = list(parse_lines(tape.lines))
    assert [line.step for line in lines if isinstance(line, CheckpointLine)] == [20, 40, 47]
    result = check_lines(lines, *world())
    assert (result.problem, result.ticks, result.hash) == (None, 45, format_hash(stage.sim.hash))


@async_test
async def test_a_recording_keeps_within_its_limit_and_what_is_left_still_checks(path):
    async with saved_host(path) as game:
        await game.join("Ada")
        await game.store.start_recording(*world(), limit := 20_000)
        for _ in range(150):
            await game.order("ada", Move((1, 0)), Move((-1, 0)))
            assert sum(map(len, recorded_lines(path))) <= limit
    lines = list(parse_lines(recorded_lines(path)))
    result = check_lines(lines, *world())
    assert lines[0].step > 100 and (result.problem, result.hash) == (None, format_hash(game.sim.hash))


@async_test
async def test_a_game_too_big_for_its_limit_plays_on_unrecorded(path, caplog):
    async with saved_host(path) as game:
        await game.join("Ada")
        await game.store.start_recording(*world(), 100)
        await game.order("ada", Wait(), Wait())
    assert "Recording has stopped" in caplog.text


@async_test
async def test_new_content_begins_a_segment_and_the_rest_is_still_checked(path):
    for toml in ("", '[monster.gnu_x]\ninherit = "dummy"'):
        async with saved_host(path, toml) as game:
            await game.join("Ada")
            await game.order("ada", Wait())
    result = check_lines(parse_lines(recorded_lines(path)), *world(toml))
    assert "1 of its 2 parts; the rest match" in result.problem and result.hash == format_hash(game.sim.hash)


@async_test
async def test_export_takes_a_recording_from_a_backup_and_says_when_there_is_none(tmp_path, file, save):
    assert "Nothing has been recorded" in mud("export", file, "--data", save.parent)[2] and not file.exists()
    async with saved_host(hero_save(tmp_path, "Ada")) as game:
        await game.join("Ada")
        mud("backup", tmp_path / "copy", "--data", tmp_path)
    status, said, _ = mud("export", file, "--from", tmp_path / "copy")
    assert status == 0 and "other rules or content" in said
    assert check_file(file, *world()).hash == format_hash(game.sim.hash)


def test_a_server_records_no_passwords_and_no_chat(tmp_path, file):
    host = ServerThread(tmp_path, load_test=True, record_mb=10)
    try:
        ada, bob = host.player("Ada"), host.player("Bob")
        ada.ask("tell Bob the plan is secret")
        ada.ask("say the word is secret")
        bob.expect("word is secret")
        assert mud("export", file, "--data", tmp_path, "--follow", "Bob")[0] == 0
    finally:
        host.stop()
    film = Film(line for line in read(file) if isinstance(line, FramesLine))
    everything = b"".join(recorded_lines(server_save(tmp_path))).decode() + "".join("".join(f.lines()) for f in film)
    assert film.hero == "Bob" and "Ada" in everything
    assert not any(word in everything for word in (PASSWORD, "argon2", "secret"))
    assert mud("replay", file)[0] == 0
