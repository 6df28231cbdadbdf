"""The manual says exactly what is kept about a player."""

from mud.server.stored import SECTIONS
from tests.support import ROOT

MANUAL = ROOT / "docs" / "staff.md"
HEAD = "| Section | What is kept | How long |\n|---|---|---|\n"


def with_current_table(manual):
    before, _, rest = manual.partition(HEAD)
    rows = "".join(f"| {each.name} | {each.holds} | {each.kept} |\n" for each in SECTIONS if each.holds)
    return before + HEAD + rows + rest[rest.index("\n\n") + 1 :]


def test_the_manual_lists_every_section_that_says_anything_of_a_player():
    manual = MANUAL.read_text(encoding="utf-8")
    assert manual == with_current_table(manual), "run: python -m tests.server.accounts.test_stored"


def test_each_section_is_declared_once_and_one_that_is_keyed_by_account_says_what_it_holds():
    assert len({each.name for each in SECTIONS}) == len(SECTIONS)
    assert [each.name for each in SECTIONS if each.keyed_by != "other" and not each.holds] == []


if __name__ == "__main__":
    MANUAL.write_text(with_current_table(MANUAL.read_text(encoding="utf-8")), encoding="utf-8")
