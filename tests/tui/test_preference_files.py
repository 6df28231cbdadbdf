import pytest

from mud.core.errors import MudError
from mud.tui.preference_files import PreferenceFiles


def test_keys_come_back_and_comments_stay(tmp_path):
    (tmp_path / "keys.toml").write_bytes(b'\xef\xbb\xbf# Mine.\r\nrest = "R"  # As at home.\r\nmap = ["M"]\r\n')
    store = PreferenceFiles(tmp_path)
    assert store.load() == {"keys": {"rest": ["R"], "map": ["M"]}, "hints": []}
    store.save({"keys": {"rest": ["R"], "explore": ["e"]}, "hints": ["welcome"]})
    assert PreferenceFiles(tmp_path).load() == {"keys": {"rest": ["R"], "explore": ["e"]}, "hints": ["welcome"]}
    assert all(words in (tmp_path / "keys.toml").read_text() for words in ("# Mine.", "# As at home."))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nrest = 3", "keys.toml:2: .*list of keys"),
        ('\n\nrset = ["e"]', "keys.toml:3: .*rest"),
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
