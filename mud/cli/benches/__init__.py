"""The benchmarks of `mud bench`, one to a module. Modules whose names start with an underscore are shared parts."""
