"""What `mud` offers to other programs."""
