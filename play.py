"""The same as `mud play`."""

import sys

from mud.cli.main import main

if __name__ == "__main__":
    main(["play", *sys.argv[1:]])
