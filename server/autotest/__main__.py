"""`python -m autotest` is the `autotest` command."""

import sys

from autotest.cli import main

if __name__ == "__main__":
    sys.exit(main())
