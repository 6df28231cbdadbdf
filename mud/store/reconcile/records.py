"""The records that reconciling keeps in a save: the content it last met, what is set aside, and unread notices."""

import json
import logging
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from mud.content.catalog import Catalog
from mud.core.component import Entity
from mud.sim.reconcile.history import BySectionAndId, ContentHistory
from mud.sim.reconcile.notices import ReconcileNotice
from mud.sim.reconcile.other_games import game_mark, other_game_error
from mud.sim.reconcile.set_aside import SetAside, SetAsideEntity, parse_set_aside
from mud.store.database import format_version
from mud.store.records import DamagedRecord, RecordTable, as_json

log = logging.getLogger(__name__)

# The sections.
SET_ASIDE = "kept"  # By eight digits, in the order of setting aside.
NOTICES = "notices"  # What a hero has not yet been told, by its key. A local game's are under "".
CONTENT = "content"  # The game, the seal, the generation, and each field of the ContentHistory.
GENERATIONS = "reconciled"  # By scope: the generation in which it was last reconciled, if not the first.

MAX_NOTICES = 20

_CONCERNING = """
    SELECT key, CAST(value AS BLOB) FROM records AS aside
    WHERE section = :section AND CASE WHEN json_valid(CAST(value AS TEXT)) THEN EXISTS (
        SELECT 1 FROM json_each(CAST(aside.value AS TEXT)) AS field
        WHERE field.key IN ('entity', 'owner', 'holder', 'scope')
            AND field.atom IN (SELECT atom FROM json_each(:wanted))
    ) END
"""


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape, config=ConfigDict(strict=True))


def parse_notices(record: object) -> list[str]:
    notices: list[str] = _adapter(list[str]).validate_python(record)
    return notices


class ReconcileRecords:
    """Those records, as seen through one connection. The caller holds a transaction for any change."""

    def __init__(self, db: sqlite3.Connection, table: RecordTable) -> None:
        self._db, self._table = db, table

    def generation(self) -> int:
        """Return how often the content has changed since every scope was last up to date at once."""
        return self.number(CONTENT, "generation")

    def number(self, section: str, key: str) -> int:
        """Return a record that counts: 0 if it is absent, and -1, which equals no count, if it is damaged."""
        try:
            return self._table.get(self._db, section, key, _adapter(int).validate_python) or 0
        except DamagedRecord:
            return -1

    def put(self, section: str, key: str, value: object) -> None:
        self._table.put(self._db, section, key, value)

    def claim_for_game(self, save: str, catalog: Catalog) -> None:
        """Note which game a new save is of, or raise `MudError` if it has been played as another."""
        mark = game_mark(catalog)
        with suppress(DamagedRecord):  # Then it is noted afresh.
            noted = self._table.get(self._db, CONTENT, "game", _adapter(str | None).validate_python)
            if noted == mark:
                return
            if self._db.execute("SELECT 1 FROM components").fetchone():
                raise other_game_error(save, noted, catalog)
        self.put(CONTENT, "game", mark)

    def is_sealed(self, catalog: Catalog) -> bool:
        """Return whether the save last met this very content, and nothing that is set aside has changed since."""
        return self._table.get_or(self._db, CONTENT, "seal", str, "") == self._digest(catalog)

    def seal(self, catalog: Catalog) -> None:
        self.put(CONTENT, "seal", self._digest(catalog))

    def unseal(self) -> None:
        """Have the save reconciled again, though its content has not changed."""
        self.put(CONTENT, "seal", "")

    def plugin_components(self) -> list[str] | None:
        """Return the saved names of the plugins' components that the save last met, or None if that is not known."""
        return self._table.get_or(self._db, CONTENT, "plugin components", _adapter(list[str]).validate_python, None)

    def put_plugin_components(self, names: list[str]) -> None:
        self.put(CONTENT, "plugin components", names)

    def _digest(self, catalog: Catalog) -> str:
        """Digest the content, and also what is set aside, so that a person's repair of that is noticed."""
        sql = "SELECT CAST(key AS TEXT), CAST(value AS TEXT) FROM records WHERE section = ? ORDER BY key"
        sealed = [format_version(self._db), catalog.digest, dict(self._db.execute(sql, (SET_ASIDE,)))]
        if generation := self.generation():
            sealed.append(generation)
        return blake2b(as_json(sealed).encode(), digest_size=16).hexdigest()

    def history(self) -> ContentHistory:
        def read(key: str, shape: Any) -> Any:
            return self._table.get_or(self._db, CONTENT, key, _adapter(shape).validate_python, {})

        return ContentHistory(
            read("tiles", dict[str, str]), read("renames", BySectionAndId), read("labels", BySectionAndId)
        )

    def put_history(self, history: ContentHistory) -> None:
        for key, value in vars(history).items():
            self.put(CONTENT, key, value)

    def all_set_aside(self) -> dict[str, SetAside]:
        return self._table.all(self._db, SET_ASIDE, parse_set_aside)

    def set_aside_concerning(self, scopes: Collection[str], entities: Iterable[Entity]) -> dict[str, SetAside]:
        """Return what was set aside from these scopes or entities, or from anything in that, in order."""
        found: dict[str, SetAside] = {}
        wanted: list[str | Entity] = [*scopes, *entities]
        while wanted:
            matches = self._db.execute(_CONCERNING, {"section": SET_ASIDE, "wanted": json.dumps(wanted)}).fetchall()
            wanted = []
            for key, data in matches:
                with suppress(DamagedRecord):
                    if isinstance(key, str) and key not in found:
                        found[key] = aside = self._table.decode(SET_ASIDE, key, data, parse_set_aside)
                        if isinstance(aside, SetAsideEntity) and aside.returns:
                            wanted += {id for id, _, _ in aside.rows}
        return dict(sorted(found.items()))

    def update_set_aside(self, before: Mapping[str, SetAside], after: list[SetAside]) -> None:
        """Delete the records in `before` that are not in `after`, and add those that are new."""
        old, new = {id(each) for each in before.values()}, {id(each) for each in after}
        sql = "SELECT max(key) FROM records WHERE section = ? AND length(key) = 8 AND key NOT GLOB '*[^0-9]*'"
        [last] = self._db.execute(sql, (SET_ASIDE,)).fetchone()
        gone = [(SET_ASIDE, key) for key, each in before.items() if id(each) not in new]
        self._db.executemany("DELETE FROM records WHERE section = ? AND key = ?", gone)
        added = [each for each in after if id(each) not in old]
        for number, each in enumerate(added, int(last) + 1 if last else 0):
            self.put(SET_ASIDE, f"{number:08}", each.model_dump())

    def add_notice(self, key: str, notice: ReconcileNotice) -> None:
        unread: list[str] = self._table.get_or(self._db, NOTICES, key, parse_notices, [])
        self.put(NOTICES, key, [*unread, notice.for_player][-MAX_NOTICES:])
