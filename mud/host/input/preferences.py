"""One player's preferences for line commands and messages: aliases, a screen reader, the bell, prompt and pager."""

from collections.abc import Callable
from typing import Any

from mud.core.errors import Refusal
from mud.core.text import clean
from mud.view.descriptions.prompt import MAX_PROMPT, check_prompt

MAX_ALIASES, MAX_ALIAS_NAME, MAX_ALIAS_TEXT = 50, 20, 200
PAGE_ROWS = range(5, 201)  # What a player may ask of the pager.


class InputPreferences:
    """A player's aliases and switches. Each change is passed to `on_change`, to be saved."""

    def __init__(self, saved: object = None, on_change: Callable[[dict[str, Any]], None] = lambda saved: None) -> None:
        """Load `saved`, which is what `on_change` was last given, leaving out whatever in it is invalid."""
        saved = saved if isinstance(saved, dict) else {}
        aliases = saved.get("aliases")
        pairs = list(aliases.items())[:MAX_ALIASES] if isinstance(aliases, dict) else []
        self.aliases = {clean(name): clean(text[:MAX_ALIAS_TEXT]) for name, text in pairs if isinstance(text, str)}
        self.reader = saved.get("reader") is True
        self.bell = saved.get("bell") is True
        prompt, rows = saved.get("prompt"), saved.get("page_rows")
        self.prompt = clean(prompt[:MAX_PROMPT]) if isinstance(prompt, str) else ""  # Empty for the standard one.
        self.page_rows = rows if isinstance(rows, int) and rows in PAGE_ROWS else 0  # With 0, the pager is off.
        self._on_change = on_change

    def set_reader(self, reader: bool) -> None:
        self.reader = reader
        self._save()

    def set_bell(self, bell: bool) -> None:
        self.bell = bell
        self._save()

    def set_prompt(self, template: str) -> None:
        check_prompt(template)
        self.prompt = template
        self._save()

    def set_page_rows(self, rows: int) -> None:
        self.page_rows = rows
        self._save()

    def set_alias(self, name: str, meaning: str) -> None:
        if len(name) > MAX_ALIAS_NAME or len(meaning) > MAX_ALIAS_TEXT:
            raise Refusal(
                f"An alias has a name of up to {MAX_ALIAS_NAME} characters, and stands for up to {MAX_ALIAS_TEXT}."
            )
        if name not in self.aliases and len(self.aliases) >= MAX_ALIASES:
            raise Refusal(f"You have {MAX_ALIASES} aliases, which is the most. Unalias one first.")
        self.aliases[name] = meaning
        self._save()

    def remove_alias(self, name: str) -> None:
        if self.aliases.pop(name, None) is None:
            raise Refusal(f'You have no alias "{name[:MAX_ALIAS_NAME]}".')
        self._save()

    def _save(self) -> None:
        switches = {"reader": self.reader, "bell": self.bell, "prompt": self.prompt, "page_rows": self.page_rows}
        self._on_change({"aliases": dict(self.aliases), **switches})
