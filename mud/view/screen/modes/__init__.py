"""Menus, cursors and prompts, which take over the keyboard while they are open. Start at `mode.py`."""
