"""`python -m tests.faults.forgets_keys serve`: a server that never looks an Idempotency-Key up."""

from api.cli import main
from services.log.open_log import OpenLog

if __name__ == "__main__":
    assert callable(OpenLog.version_made_by)
    OpenLog.version_made_by = lambda log, key: None
    main()
