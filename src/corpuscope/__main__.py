"""Run the command line as ``python -m corpuscope``."""

import sys

from corpuscope.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
