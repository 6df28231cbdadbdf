import codecs
import tomllib
import unicodedata

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from mud.content.files import MAX_FILE_BYTES, read_source
from mud.content.line_numbers import key_lines
from mud.content.problems import Problems

TEXT = '[bird."héron"]\nname = "héron cendré"\nnote = """\none\ntwo"""\n'
SAVED = {
    "mark": codecs.BOM_UTF8 + TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "notepad": codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
    "big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-32": TEXT.encode("utf-32"),
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved_it_reads_the_same(shelf, how):
    pack = shelf.pack(SAVED[how]).rename(shelf.folder / "mes créatures (2)")
    heron = shelf.beast("héron", pack)
    assert (heron.name, heron.note) == ("héron cendré", "one\ntwo")
    assert shelf.load(pack).digest == shelf.load(TEXT).digest


REFUSED = {
    "windows-1252": (("\n" + TEXT).encode("cp1252"), 2, "not UTF-8"),
    "unmarked utf-16": (TEXT.encode("utf-16-le"), 1, "UTF-16 with no byte-order mark"),
    "cut short": (TEXT.encode("utf-16")[:-1], 5, "cut short"),
    "curly quotes": ("a = 1\nb = “x”".encode(), 2, "curly quote"),
    "hard space": ("a =\u00a01".encode(), 1, "not a plain one"),
    "fence": (b"```toml\na = 1\n```", 1, "backtick"),
    "bare word": (b"a = 1\n\nb = True", 3, "lower case"),
    "key twice": (b"a = 1\na = 2\n", 2, "overwrite"),
    "unclosed": (b'a = 1\nb = """x\n', 2, "Unterminated"),
    "escape": (b'a = 1\nb = "\\u001b[2J"', 2, "U+001B"),
    "date": (b"a = 1\nb = 2020-01-02 10:00:00", 2, "in quotes"),
    "large": (b"#" * (MAX_FILE_BYTES + 1), 1, "1024 KiB at most"),
    "deep list": (b"a = " + b"[" * 100_000, 1, "32 deep"),
    "deep table": (b"\na = " + b"{a=" * 40 + b"1" + b"}" * 40, 2, "32 deep"),
    "long key": (b"\n" + b"a." * 200_000 + b"a = 1", 2, "32 deep"),
    "long inline key": (b"\na = {" + b"a." * 200_000 + b"a = 1}", 2, "32 deep"),
    "long number": (b"a = " + b"9" * 5000, 1, "digits"),
}


@pytest.mark.parametrize("what", REFUSED)
@pytest.mark.usefixtures("paused_collector")
def test_what_would_need_a_guess_is_refused_with_its_cause(tmp_path, what):
    raw, line, cause = REFUSED[what]
    (path := tmp_path / "a.toml").write_bytes(raw)
    with pytest.raises(Problems) as caught:
        read_source(path)
    (problem,) = caught.value.problems
    assert (problem.file, problem.line) == (str(path), line)
    assert cause in problem.message


def test_what_is_not_a_file_is_refused(tmp_path):
    with pytest.raises(Problems, match="cannot read it"):
        read_source(tmp_path / "absent.toml")
    with pytest.raises(Problems, match="not an ordinary file"):
        read_source(tmp_path)


AWKWARD = st.text("a.#\"'\\[]{}=, \n", max_size=5)
VALUES = st.recursive(
    AWKWARD | st.integers() | st.floats(allow_nan=False) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=8,
)


def ways(value, keys=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*keys, key)
            yield from ways(inner, (*keys, key))


@given(st.dictionaries(AWKWARD, VALUES, max_size=3))
def test_every_value_of_any_document_has_a_line(data):
    text = tomlkit.dumps(data)
    assert set(key_lines(text)) == set(ways(tomllib.loads(text)))
