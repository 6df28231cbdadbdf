"""The parts of the screen that are always shown. Start at `map_pane.py` or `side_panel.py`."""
