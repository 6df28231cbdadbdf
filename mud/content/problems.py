"""What is wrong with a file, and where."""

from collections.abc import Iterable
from typing import NamedTuple

from mud.core.errors import MudError
from mud.core.text import clean

MAX_MESSAGE = 600  # A message quotes the file, which may hold anything.


class Problem(NamedTuple):
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        message = self.message if len(self.message) <= MAX_MESSAGE else self.message[:MAX_MESSAGE] + "..."
        return clean(f"{self.file}:{self.line}: {message}")


class Problems(MudError):
    """Every problem that was found, one to a line, in file order."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))
