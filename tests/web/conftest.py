import pytest
from playwright.sync_api import expect

from tests.support.chromium import chromium, missing
from tests.web.visitor import AXE, DESKTOP, PATIENCE_MS, Visitor


# Not for the session: while Playwright runs, its event loop stops other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as running:
        yield running


@pytest.fixture
def axe():
    """Asked for by each test that calls `Visitor.check_access`."""
    if not AXE.exists():
        missing("No axe-core: run `npm install` in clients/web.")


@pytest.fixture
def visit(browser, server):
    """Opens a browser of its own at a route. The test fails on a console error or a request to another host."""
    visitors = []

    def open_at(route="#/", *, size=DESKTOP, at=server, **settings):
        visitors.append(Visitor(browser, at, size, **settings))
        return visitors[-1].go(route)

    yield open_at
    errors = [error for visitor in visitors for error in visitor.unexpected_errors()]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []
