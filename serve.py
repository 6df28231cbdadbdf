"""The same as `mud serve`."""

import sys

from mud.cli.main import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
