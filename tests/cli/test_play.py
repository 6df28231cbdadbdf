import errno
import json
import os
import re
import signal
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from mud.core.files import atomic_write
from tests.support import ENVIRONMENT, MUD, ROOT, mud

WHERE = re.compile(r"You are at \d+,\d+ in .+ \(depth \d+\)\.")
GLASS = '[class.glass]\nname = "glass"\nglyph = "@"\nhealth = 1\nabilities = ["shatter"]\n'
GLASS += '[ability.shatter]\nname = "shatter"\nhits = "allies"\nshape = "self"\neffects = ["die"]\n'


def play(data, *arguments, input="", **environment):
    return mud("play", "--data", data, *arguments, input=input, **environment)


def replayed_hash(recording):
    return json.loads(mud("replay", recording, "--json").stdout)["hash"]


def refused(result, *words):
    return result.returncode == 1 and len(result.stderr.splitlines()) == 1 and all(w in result.stderr for w in words)


def start(data, *arguments):
    game = subprocess.Popen(
        [*MUD, "play", "--data", data, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=ENVIRONMENT,
    )
    next(line for line in game.stdout if "Exits:" in line)
    return game


@pytest.fixture
def glass(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/pack.toml").write_text('name = "glass"\nversion = "1.0"\n')
    (tmp_path / "pack/glass.toml").write_text(GLASS)
    return "--world", tmp_path / "pack", "--class", "glass"


def test_a_script_plays_quits_and_resumes_in_the_same_place_with_the_same_hash(tmp_path):
    first, second = tmp_path / "first.rec", tmp_path / "second.rec"
    played = play(tmp_path, "--seed", "7", "--record", first, input="DOWN\nexplore\nwhere\n", PYTHONHASHSEED="1")
    resumed = play(tmp_path, "--record", second, input="where\nexplroe\nquit\nnorth\n", PYTHONHASHSEED="2")
    assert (played.returncode, resumed.returncode, played.stderr + resumed.stderr) == (0, 0, "")
    assert WHERE.findall(played.stdout) == WHERE.findall(resumed.stdout)
    assert "(depth 1)" in resumed.stdout
    assert 'Did you mean "explore"?' in resumed.stdout
    assert replayed_hash(first) == replayed_hash(second)


def test_play_py_is_the_same_and_the_live_pace_runs(tmp_path):
    script = [sys.executable, ROOT / "play.py", "--data", tmp_path, "--realtime", "--daily"]
    result = subprocess.run(script, input="down\nwhere\n", capture_output=True, text=True, timeout=60)
    assert "(depth 1)." in WHERE.search(result.stdout)[0]
    assert refused(play(tmp_path, "--seed", "7"), f"daily-{datetime.now(UTC):%Y-%m}", "--seed")


def test_a_class_that_is_unknown_or_conflicts_is_refused(tmp_path):
    assert refused(play(tmp_path, "--class", "wardn"), 'Did you mean "warden"?')
    assert not list(tmp_path.iterdir())
    play(tmp_path, "--class", "warden")
    assert refused(play(tmp_path, "--class", "cutpurse"), "warden", "--class")


def test_two_heroes_play_side_by_side_but_one_save_has_one_player(tmp_path):
    with start(tmp_path, "--name", "José") as game:
        assert play(tmp_path, "--name", "Bo").returncode == 0
        assert refused(play(tmp_path, "--name", "JOSE\u0301"), "in use")
        game.stdin.close()
        assert game.wait(30) == 0


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_an_interrupt_saves_and_exits_quietly(tmp_path):
    with start(tmp_path) as game:
        game.send_signal(signal.SIGINT)
        assert game.wait(30) == 0
        assert "Saved." in game.stdout.read()


def test_a_data_folder_that_cannot_be_made_is_one_clear_line(tmp_path):
    (tmp_path / "file").write_text("")
    assert refused(play(tmp_path / "file" / "data"), str(tmp_path / "file"))


def test_a_line_of_any_length_or_bytes_is_survived(tmp_path):
    typed = b"\xef\xbb\xbfwhere\r\n" + b"x" * 100_000 + b"\n\xff\xfe\x00\x1b[2J\nwhere"
    result = subprocess.run([*MUD, "play", "--data", tmp_path], input=typed, capture_output=True, env=ENVIRONMENT)
    assert len(WHERE.findall(result.stdout.decode())) == 2
    assert result.stdout.count(b"characters long") == 1
    assert b"\x1b" not in result.stdout


def test_death_writes_a_record_and_a_score_and_frees_the_name(tmp_path, glass):
    died = play(tmp_path, *glass, "--seed", "7", input="cast shatter\nnorth\n")
    [record] = (tmp_path / "runs").glob("*.txt")
    assert str(record) in died.stdout
    assert "Your run is over." in died.stdout
    assert "Seed: 7" in record.read_text(encoding="utf-8")
    again = play(tmp_path, *glass, "--seed", "8", input="scores\nwait\n")
    assert "Wanderer, level 1 glass" in again.stdout
    assert "Your run is over." not in again.stdout
    assert len(list(tmp_path.glob("heroes/backups/*.ended.bak"))) == 1


def test_a_run_that_has_ever_used_wizard_leaves_a_record_and_no_score(tmp_path, glass):
    play(tmp_path, *glass, "--wizard")
    assert "No run has ended yet." in play(tmp_path, *glass, input="cast shatter\nscores\n").stdout
    [record] = (tmp_path / "runs").iterdir()
    assert "--wizard" in record.read_text(encoding="utf-8")


def test_a_daily_run_is_marked_in_the_scores_and_named_in_a_conflict(tmp_path, glass):
    assert "(daily-" in play(tmp_path, *glass, "--daily", input="cast shatter\nscores\n").stdout
    play(tmp_path, *glass)
    assert refused(play(tmp_path, *glass, "--daily"), "Leave out --daily")


def test_a_casual_hero_outlives_death(tmp_path, glass):
    result = play(tmp_path, *glass, "--casual", input="cast shatter\nwait\n")
    assert "carry you up" in result.stdout
    assert "Your run is over." not in result.stdout


def test_a_recording_that_cannot_be_filmed_again_is_kept(tmp_path, glass):
    file = tmp_path / "ada.rec"
    play(tmp_path, "--record", file, input="down\n")
    before = file.read_bytes()
    told = play(tmp_path, *glass[:2], "--record", file, input="wait\n").stdout
    assert "can't be watched" in told and "ada.1.rec" in told
    play(tmp_path, *glass[:2], "--record", file, input="wait\n")
    assert [path.read_bytes() for path in tmp_path.glob("ada.*.rec")] == [before]


def test_a_person_who_returns_with_its_pack_is_seen_at_once(tmp_path, glass):
    (tmp_path / "pack/brann.toml").write_text('person.ferrier = { inherit = "healer", name = "Brann" }')
    for options in (glass[:2], (), glass[:2]):
        assert play(tmp_path, *options, input="quit\n").stdout.count("Brann, ") == bool(options)


@pytest.mark.parametrize("start", [None, "", "\r\n"])
def test_aliases_are_kept_in_the_data_folder_even_if_their_file_was_emptied(tmp_path, start):
    if start is not None:
        (tmp_path / "habits.json").write_text(start)
    play(tmp_path, input="alias here where\n")
    assert WHERE.search(play(tmp_path, "--name", "Bo", input="here\n").stdout)


def test_an_alias_that_could_not_be_written_is_written_when_it_can_be(tmp_path, monkeypatch):
    failures = [OSError(errno.ENOSPC, "No space left on device")]

    def fail_once(path):
        if failures and path.name == "habits.json":
            raise failures.pop()
        return atomic_write(path)

    monkeypatch.setattr("mud.host.local.atomic_write", fail_once)
    assert "No space left" in play(tmp_path, input="alias here where\n").stdout
    assert WHERE.search(play(tmp_path, input="here\n").stdout)
