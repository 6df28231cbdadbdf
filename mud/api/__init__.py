"""The public API that `mud` exports: the test kit, which starts at `game`, and the standalone `grid`."""
