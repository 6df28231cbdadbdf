import pytest

from mud.core.errors import MudError
from mud.tui.preference_files import PreferenceFiles


def test_keys_come_back_and_comments_stay(tmp_path):
    (tmp_path / "keys.toml").write_bytes(b'\xef\xbb\xbf# Mine.\r\nrest = "R"  # As at home.\r\nmap = ["M"]\r\n')
    store = PreferenceFiles(tmp_path)
    assert store.load() == {"keys": {"rest": ["R"], "map": ["M"]}, "hints": []}
    store.save({"keys": {"rest": ["R"], "explore": ["E"]}, "hints": ["welcome"]})
    assert PreferenceFiles(tmp_path).load() == {"keys": {"rest": ["R"], "explore": ["E"]}, "hints": ["welcome"]}
    assert all(words in (tmp_path / "keys.toml").read_text() for words in ("# Mine.", "# As at home."))


def test_the_manuals_spellings_are_read_and_left_as_they_were_written(tmp_path):
    lines = ['Explore = ["Ctrl+E", "F5"]', 'rest = ["Tab", "space"]', 'run-north = "Pad5"']
    (tmp_path / "keys.toml").write_text("\n".join(lines) + "\n")
    store = PreferenceFiles(tmp_path)
    keys = store.load()["keys"]
    assert [keys[name] for name in ("explore", "rest", "run_north")] == [["ctrl+e", "f5"], ["tab", " "], ["kp_begin"]]
    store.save({"keys": keys | {"explore": ["f6"]}, "hints": []})
    assert (tmp_path / "keys.toml").read_text().splitlines()[:3] == ['Explore = ["F6"]', *lines[1:]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_hints_are_read_as_any_editor_saves_them(tmp_path, encoding):
    (tmp_path / "hints.txt").write_bytes("Welcome\r\n\r\nfight \r\n".encode(encoding))
    assert PreferenceFiles(tmp_path).load()["hints"] == ["welcome", "fight"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nrest = 3", "keys.toml:2: .*list of keys"),
        ('\n\nrset = ["e"]', "keys.toml:3: .*rest"),
        ('\n[keys]\nrest = "R"', "keys.toml:2: .*no sections"),
        ('\nRest = "Ctrl+1"', "keys.toml:2: .*a letter"),
        ("rest = [", "keys.toml:1"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_never_written_over(tmp_path, text, words):
    store = PreferenceFiles(tmp_path)
    (tmp_path / "keys.toml").write_text(text)
    with pytest.raises(MudError, match=words):
        PreferenceFiles(tmp_path)
    with pytest.raises(MudError, match=words):
        store.save({"keys": {"rest": ["R"]}, "hints": []})
    assert (tmp_path / "keys.toml").read_text() == text
