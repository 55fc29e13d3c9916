"""The HTTP API."""

import os

# prometheus_client reads these when it is imported, and fails on a folder that it cannot write to. Turnbook needs
# neither: with several workers, `turnbook serve` makes a folder of its own.
for _name in ("PROMETHEUS_MULTIPROC_DIR", "prometheus_multiproc_dir"):
    if not os.access(os.path.join(os.environ.get(_name) or os.devnull, ""), os.W_OK):
        os.environ.pop(_name, None)
