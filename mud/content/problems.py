"""Problems in files that people edit, each reported as `FILE:LINE: message`."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

from mud.core.errors import MudError, suggest
from mud.core.text import clean

MAX_MESSAGE = 600  # A message quotes the file, which may hold anything.
MAX_PROBLEMS = 500
MAX_REPEATS = 2000  # A fault in a parent is found again in each heir.
MAX_FAULTS_IN_TABLE = 50
MAX_SUGGESTIONS, MAX_NAMES_SEARCHED = 100, 100_000  # In one run. After that, an unknown id gets no "Did you mean".


class Problem(NamedTuple):
    """One thing that is wrong in a file, and its line."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        message = self.message if len(self.message) <= MAX_MESSAGE else self.message[:MAX_MESSAGE] + "..."
        return clean(f"{self.file}:{self.line}: {message}")


class Problems(MudError):
    """The error that carries every problem that was found. Its message has one to a line, in file order."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        found = list(islice(problems, MAX_PROBLEMS + 1))
        self.problems = sorted(set(found[:MAX_PROBLEMS]))
        if len(found) > MAX_PROBLEMS:
            self.problems.append(self.problems[-1]._replace(message=f"the check stopped at {MAX_PROBLEMS} problems"))
        super().__init__("\n".join(map(str, self.problems)))


class ProblemCollector:
    """A set of problems that raises them all once there are more than anyone would read."""

    def __init__(self) -> None:
        self.problems: set[Problem] = set()
        self._repeats = self._names_searched = 0
        self._suggestions: dict[tuple[str, object], str] = {}

    def add(self, problem: Problem) -> None:
        if problem in self.problems:
            self._repeats += 1
        if self._repeats > MAX_REPEATS:
            message = f"the check stopped, as it had found the same problems again {MAX_REPEATS} times"
            raise Problems([*self.problems, problem._replace(message=message)])
        self.problems.add(problem)
        if len(self.problems) > MAX_PROBLEMS:
            raise Problems(sorted(self.problems))

    def suggest(self, word: str, choices: Collection[str], among: object) -> str:
        """Suggest the nearest choice, until the run's allowance is spent. `among` tells sets of choices apart."""
        affordable = len(self._suggestions) < MAX_SUGGESTIONS and self._names_searched < MAX_NAMES_SEARCHED
        if affordable and (word, among) not in self._suggestions:
            self._names_searched += len(choices)
            self._suggestions[word, among] = suggest(word, (choice for choice in choices if choice != word))
        return self._suggestions.get((word, among), "")

    def extend(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.add(problem)
