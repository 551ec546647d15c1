"""Fixtures that all tests share, and the rule that CI allows no skipped test."""

import functools
import os
import sys
from pathlib import Path

import pytest

MAIN = sys.modules["__main__"]


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("MFD_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real datasets: set MFD_DATA_DIR (see docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def dataset(data_dir):
    """`dataset("AIDS")` is that TU collection, read once."""
    import mfd_core as mfd

    return functools.cache(lambda name: mfd.read_graphs(data_dir / "tu" / f"{name}.zip"))


@pytest.fixture(scope="session", autouse=True)
def _nothing_in_the_real_data_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MFD_KEEP_DIR", str(tmp_path_factory.mktemp("data")))
        patch.delenv("MFD_KEEP_MB", raising=False)
        yield


@pytest.fixture(autouse=True)
def _main_module_put_back():
    """Streamlit leaves its last script as `__main__`, which a spawned process would run again."""
    yield
    sys.modules["__main__"] = MAIN


@pytest.fixture
def page():
    """A session of the app in a new browser, without the browser."""
    from tests.driver import Page

    return Page()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.browser)
        elif "data_dir" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MFD_FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("MFD_FAIL_ON_SKIP is set, and tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
