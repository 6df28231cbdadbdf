"""What `mud` offers to other programs: the test kit, which starts at `game`, and the standalone `grid`."""
