"""The names of keys, and the map from keys to actions. The actions themselves are in `screen/actions.py`."""
