"""`python -m tests.support.with_plugin serve`: the service with the package in plugin/ installed."""

import sys
from pathlib import Path

from api.cli import main

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).with_name("plugin")))
    main()
