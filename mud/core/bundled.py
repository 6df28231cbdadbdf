"""Finds the folders that ship with the game."""

from pathlib import Path


def bundled_folder(name: str) -> Path:
    """Return the folder `world` or `migrations`. It is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
