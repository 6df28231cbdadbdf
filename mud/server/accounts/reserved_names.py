"""Names that would pass for the staff's or for a townsperson's. No account can take one, and one that has it keeps it.

The directory notes its packs' townsfolk in its save, since `mud account` does not load the packs.
"""

from contextlib import suppress

from pydantic import TypeAdapter

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.text import fold
from mud.rules.kinds import Kind
from mud.store.records import DamagedRecord, Records
from mud.view.display.ascii_text import unaccented

_TOWNSFOLK = ("server", "townsfolk")  # The section and key of the record.
_ROLES = ("admin", "administrator", "builder", "host", "moderator", "staff")
_STAFF = {f"{article}{role}{plural}" for role in _ROLES for article in ("", "the") for plural in ("", "s")}


def _bare(name: str) -> str:
    """Return a name without what a reader might overlook: case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unaccented(fold(name))))


async def note_townsfolk(records: Records, catalog: Catalog) -> None:
    """Reserve the name of each person, and its last capitalised word: "Maud the chandler" and "Maud"."""
    names = set()
    for person in catalog.section(Kind, "person"):
        capitalised = [word for word in person.name.split() if word[0].isupper()]
        names |= {_bare(name) for name in (person.name, *capitalised[-1:])}
    await records.put(*_TOWNSFOLK, sorted(names))


async def check_not_reserved(records: Records, name: str) -> None:
    if _bare(name) in _STAFF:
        raise MudError(f'"{name}" is reserved, since it would pass for the staff. Choose another name.')
    with suppress(DamagedRecord):  # The next start writes it afresh.
        if _bare(name) in (await records.get(*_TOWNSFOLK, _parse_names) or ()):
            raise MudError(f'"{name}" is reserved, since one of the townsfolk has it. Choose another name.')


_parse_names = TypeAdapter(list[str]).validate_python
