"""A local game's account data. It has a file for each hero's name, since a save ends with its run."""

import json
from pathlib import Path

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.host.plugins.account_data import AccountData, AccountRecord, parse_account_data


def open_account_file(path: Path) -> AccountData:
    """Return the data in a file, which is made at the first change. The lock on the hero's save guards it too."""

    def save(record: AccountRecord) -> None:
        try:
            path.parent.mkdir(exist_ok=True)
            with atomic_write(path) as new:
                new.write_text(json.dumps(record, indent=2), encoding="utf-8")
        except OSError as error:
            raise MudError(f"{path} can't be written ({error.strerror or error}).") from None

    try:
        return AccountData(parse_account_data(json.loads(path.read_bytes())), save)
    except FileNotFoundError:
        return AccountData({}, save)
    except OSError as error:
        raise MudError(f"{path} can't be read ({error.strerror or error}). Mend it, or move it away.") from None
    except (ValueError, RecursionError):
        raise MudError(f"{path} is damaged. Mend it, or move it away.") from None
