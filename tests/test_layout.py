"""The shape of the source, as a newcomer meets it."""

import ast
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import mud

SOURCE = Path(mud.__file__).parent
MAX_MODULES_IN_A_FOLDER = 20


@pytest.fixture(scope="module")
def modules():
    return {str(path.relative_to(SOURCE)): ast.parse(path.read_bytes()) for path in sorted(SOURCE.rglob("*.py"))}


def test_every_module_says_what_it_is(modules):
    assert [name for name, tree in modules.items() if not ast.get_docstring(tree)] == []


def test_no_folder_is_crowded(modules):
    sizes = Counter(str(Path(name).parent) for name in modules if Path(name).name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > MAX_MODULES_IN_A_FOLDER} == {}


def test_a_public_class_name_means_one_thing(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
