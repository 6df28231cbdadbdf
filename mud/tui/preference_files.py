"""A local player's preferences: `keys.toml`, which people edit, and the list of hints already shown."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from mud.content.files import read_source, read_text
from mud.content.problems import Problems
from mud.core.errors import MudError
from mud.view.screen.actions import ACTIONS
from mud.view.screen.keys.keymap import BadBinding, Keymap, action_name
from mud.view.screen.keys.names import key_label

PREAMBLE = """\
# Keys that differ from the defaults, such as: explore = ["o", "Ctrl+E"]
# Press = in the game to change them there, and to see the name of each action.
"""


class PreferenceFiles:
    """The `PreferenceStore` of local play: two files in the data folder."""

    def __init__(self, data: Path) -> None:
        """Read keys.toml, and raise `Problems` if it has a mistake."""
        self._keys_path, self._hints_path = data / "keys.toml", data / "hints.txt"
        self._saved_keys = self._read_keys()

    def load(self) -> dict[str, Any]:
        hints: list[str] = []
        with suppress(Problems):  # Without the file, the hints are only shown again.
            hints = read_text(self._hints_path).lower().split()
        return {"keys": self._saved_keys, "hints": hints}

    def save(self, preferences: dict[str, Any]) -> None:
        try:
            _write_atomically(self._hints_path, "".join(f"{hint}\n" for hint in preferences["hints"]))
            if preferences["keys"] != self._saved_keys:
                self._write_keys(preferences["keys"])
                self._saved_keys = preferences["keys"]
        except OSError as error:
            raise MudError(f"Your settings can't be kept in {self._keys_path.parent}: {error.strerror}.") from None

    def _read_keys(self) -> dict[str, list[str]]:
        if not self._keys_path.exists():
            return {}
        source = read_source(self._keys_path)
        keys = {name: [given] if isinstance(given, str) else given for name, given in source.data.items()}
        try:
            for name, given in keys.items():
                if isinstance(given, dict):
                    raise BadBinding(name, f"this file has no sections. Take out the line [{name}].")
                if not isinstance(given, list) or not all(isinstance(key, str) for key in given):
                    raise BadBinding(name, f'"{name}" needs a list of keys in quotes, such as explore = ["o"].')
            return Keymap(ACTIONS, keys).changes()
        except BadBinding as error:
            raise Problems([source.problem((error.action,), str(error))]) from None

    def _write_keys(self, keys: dict[str, list[str]]) -> None:
        """Update keys.toml, keeping its comments. A file with a mistake in it is never written over."""
        import tomlkit

        old = self._read_keys()
        document = tomlkit.parse(read_source(self._keys_path).text if self._keys_path.exists() else PREAMBLE)
        spellings = {action_name(written): written for written in document}
        for name in spellings.keys() - keys.keys():
            del document[spellings[name]]
        for name, bound in keys.items():
            if bound != old.get(name):
                document[spellings.get(name, name)] = [key_label(key) for key in bound]
        _write_atomically(self._keys_path, tomlkit.dumps(document))


def _write_atomically(path: Path, text: str) -> None:
    path = path.resolve()
    draft = path.with_suffix(".draft")
    draft.write_bytes(text.encode())
    draft.replace(path)
