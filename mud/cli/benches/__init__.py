"""One module for each benchmark. A module whose name starts with an underscore only serves the others."""
