"""Which item or thing a player's words name: `c`, `3`, `healing`, `2.potion` or `5 darts`.

A verb says what it fits by giving an `objection` to all else. Names are sought among what fits, so `drink hea` finds
a potion of healing and never a ring of heart.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from mud.core.errors import Refusal
from mud.view.knowledge.items import KnownItem, inventory_of
from mud.view.parsing.targets import listed_row, pick_by_name
from mud.view.seen import KnownThing
from mud.view.view import View

T = TypeVar("T")
Found = TypeVar("Found", bound=KnownItem | KnownThing)


def split_count(words: str) -> tuple[int | None, str]:
    """Split "3 darts" into 3 and "darts". The count is 0 for "all darts", and None if there is none."""
    if match := re.fullmatch(r"(?i)([1-9]\d{0,8}|all)\s+(\S.*)", words):
        return int(match[1]) if match[1].isdigit() else 0, match[2]
    return None, words


def split_at(words: str, *prepositions: str) -> tuple[str, str]:
    """Return what comes before and after the first of the prepositions. With none there, all of it comes before."""
    before, *after = re.split(rf"(?i)(?:^|\s+)(?:{'|'.join(prepositions)})\s+", words, maxsplit=1)
    return before, "".join(after)


def pick_item(words: str, among: Sequence[T], name: Callable[[T], str], missing: str) -> T:
    """Do as `pick_by_name` does, but also let a plural such as "darts" name a single dart."""
    try:
        return pick_by_name(words, among, name, missing)
    except Refusal as refusal:
        try:
            return pick_by_name(re.sub(r"(?i)(?<=\w\w)s\b", "", words), among, name)
        except Refusal:
            raise refusal from None


def find_fitting(
    view: View, words: str, among: Sequence[Found], objection: Callable[[Found], str | None], missing: str
) -> Found:
    """Return the candidate that has this number, letter or name, and to which there is no objection.

    If the words name only something that does not fit, the Refusal is the objection to that. If they name nothing,
    it begins with `missing`.
    """
    found = _by_number_or_letter(view, words, among)
    if found is None:
        try:
            return pick_item(words, [each for each in among if not objection(each)], _name, missing)
        except Refusal as refusal:
            try:
                found = pick_item(words, [each for each in among if objection(each)], _name, missing)
            except Refusal:
                raise refusal from None
    if reason := objection(found):
        raise Refusal(reason)
    return found


def find_carried(view: View, words: str, objection: Callable[[KnownItem], str | None] = lambda item: None) -> KnownItem:
    """Return the item in the pack that the words name, as `find_fitting` does. Spares come before what is worn."""
    items = sorted(inventory_of(view).items, key=lambda item: item.worn)
    return find_fitting(view, words, items, objection, "You are carrying no")


def why_not_spare(item: KnownItem) -> str | None:
    """Return the objection to parting with something that is worn."""
    return f"Your {item.look.name} is in use. Put it away first." if item.worn else None


def _by_number_or_letter(view: View, words: str, among: Sequence[Found]) -> Found | None:
    """Return the candidate with this number in the last list, or this letter in the pack. Return None for a name."""
    typed = words.casefold()
    if typed in ("", "all"):
        raise Refusal("All of what? Name the item too, as in: all ITEM" if typed else "Name the item first.")
    if row := listed_row(view, typed):
        if found := next((each for each in among if each.id == row.subject), None):
            return found
        raise Refusal(f"Number {typed} in the last list was {row.label}, and you have no such thing at hand.")
    if re.fullmatch("[a-z]", typed):
        if found := next((each for each in among if isinstance(each, KnownItem) and each.letter == typed), None):
            return found
        # Read as the start of a name, the letter of something just used up would pick something else.
        raise Refusal(f'Nothing in your pack has the letter "{typed}".')
    return None


def _name(found: KnownItem | KnownThing) -> str:
    return found.look.name
