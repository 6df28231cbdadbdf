"""Problems in files that people edit, each reported as `FILE:LINE: message`."""

from collections.abc import Iterable
from typing import NamedTuple

from mud.core.errors import MudError
from mud.core.text import clean

MAX_MESSAGE = 600  # A message quotes the file, which may hold anything.
MAX_PROBLEMS = 500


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
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))


class ProblemCollector:
    """A set of problems that raises them all once there are more than anyone would read."""

    def __init__(self) -> None:
        self.problems: set[Problem] = set()

    def add(self, problem: Problem) -> None:
        if len(self.problems) == MAX_PROBLEMS:
            last = max(self.problems)
            raise Problems([*self.problems, last._replace(message=f"the check stopped at {MAX_PROBLEMS} problems")])
        self.problems.add(problem)

    def extend(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.add(problem)
