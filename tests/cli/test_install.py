import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import zipfile

import pytest

from tests.support import ROOT, program

SOURCES = ("mud", "world", "migrations", "pyproject.toml", "README.md")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, timeout=120, **options)


def pip(*arguments):
    return run(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index")


def fetch(address):
    with urllib.request.urlopen(address, timeout=120) as response:
        return response.read().decode()


def installed(target):
    """`mud`, with only that copy and the dependencies to import from."""
    paths = [str(target), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    return [sys.executable, "-I", "-S", "-c", f"import sys; sys.path[:0] = {paths!r}; import mud.__main__"]


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_installed_outside_the_checkout_it_plays_and_serves(tmp_path, source):
    checkout, target = tmp_path / "checkout", tmp_path / "site"
    checkout.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, checkout)
    if source == "wheel":
        pip("wheel", checkout, "--wheel-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
        tops = {name.split("/")[0] for name in zipfile.ZipFile(package).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"mud"}
    else:
        git = [program("git"), "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
            run(*git, *step)
        package = f"git+{checkout.as_uri()}"
    pip("install", package, "--target", target, "--no-compile")

    run(*installed(target), "pack", "new", "mill", "--standalone", cwd=tmp_path)
    assert " won " in run(*installed(target), "bot", "--seed", 1, "--world", "mill", cwd=tmp_path).stdout

    data = ["--data", str(tmp_path / "data")]
    serve = [*installed(target), "serve", "--port", "0", "--web-port", "0", *data]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            assert any("listening on 127.0.0.1:" in line for line in server.stdout)
            page = re.fullmatch(r"web on (http://127\.0\.0\.1:\d+)\n", server.stdout.readline())[1]
            script = re.search(r'src="(\S+main\.js)"', fetch(page))[1]
            assert "startGame" in fetch(page + script)
            assert "(depth 1)" in run(*installed(target), "play", *data, input="down\nwhere\n", cwd=tmp_path).stdout
        finally:
            server.terminate()
