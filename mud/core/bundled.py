"""Finds the folders that ship with the game."""

from pathlib import Path


def bundled_folder(name: str) -> Path:
    """`world` or `migrations`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
