"""`warehouse` runs a test on each engine in --engines. Tests marked `integration` run with --integration."""

import signal

import pytest
from hypothesis import HealthCheck, settings

from support import servers
from support.warehouse import ALL, EMBEDDED, open_warehouse

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    # A run that was started in the background ignores Ctrl-C, which some tests send themselves.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--engines", default=",".join(EMBEDDED), help=f"comma-separated, from {', '.join(ALL)}")
    parser.addoption("--integration", action="store_true", help="also run the tests that need other programs")
    parser.addoption("--update-golden", action="store_true", help="write the golden renderings again")


def pytest_generate_tests(metafunc):
    """`@pytest.mark.engines(...)` limits a test to some of them."""
    if "warehouse" in metafunc.fixturenames:
        metafunc.parametrize(
            "warehouse", metafunc.config.getoption("engines").split(","), indirect=True, scope="session"
        )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "warehouse" in item.fixturenames:
            item.add_marker("warehouse")

    def is_wanted(item):
        only = item.get_closest_marker("engines")
        if only and "warehouse" in item.fixturenames and item.callspec.params["warehouse"] not in only.args:
            return False
        return config.getoption("integration") or not item.get_closest_marker("integration")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def warehouse(request):
    with open_warehouse(request.param) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres_url():
    """A server of its own, for tests marked `integration`."""
    with servers.postgres() as url:
        yield url
