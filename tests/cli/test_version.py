import tomllib

from tests.support import ROOT, mud


def test_version_names_the_release_and_the_save_format():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    save_format = len(list((ROOT / "migrations").glob("0*")))
    assert mud("--version") == (0, f"Gloamdeep {version}, save format {save_format}\n", "")
