"""The errors that the test kit raises, besides a plain MudError for a mistake in its own use."""

from mud.core.errors import MudError


class CommandError(MudError):
    """A command was refused or mistyped in a strict game, or did not finish in time."""
