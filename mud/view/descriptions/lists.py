"""Lists of things on one line, as in "Foes: rat, 2 north; 2.rat, 5 west (asleep)"."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mud.rules.reports import Tone
from mud.view.messages import Message
from mud.view.seen import SeenCreature

MAX_LISTED = 10  # On one line. The rest are only counted.


def listing(title: str, entries: Sequence[str], tone: Tone = "plain", total: int | None = None) -> list[Message]:
    """Return one line that lists the entries, or no line if there are none. Give `total` if some were left out."""
    if not entries:
        return []
    unlisted = (len(entries) if total is None else total) - MAX_LISTED
    more = f"; and {unlisted} more" if unlisted > 0 else ""
    return [Message(f"{title}: {'; '.join(entries[:MAX_LISTED])}{more}.", tone)]


def joined(words: Sequence[str]) -> str:
    """Join words into a phrase, such as "north, east and south"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def numbered_names(names: Iterable[str]) -> list[str]:
    """Return each name as a player can type it: the second rat is `2.rat`. A stack gets no number beside its count."""
    counts: Counter[str] = Counter()
    labels = []
    for name in names:
        counts[name] += 1
        labels.append(name if counts[name] == 1 or name[:1].isdigit() else f"{counts[name]}.{name}")
    return labels


def condition_note(creature: SeenCreature) -> str:
    """Return what a creature is doing and how it fares, in brackets, or nothing if there is nothing to say."""
    health = creature.health
    facts = [creature.doing, *(each.status.name for each in creature.statuses)]
    if health and health.current < health.maximum:
        facts.append(f"{health.current}/{health.maximum}")
    note = ", ".join(dict.fromkeys(fact for fact in facts if fact))
    return f" ({note})" if note else ""
