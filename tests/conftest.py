"""Ends the run with one line of totals."""

import pytest

pytest.register_assert_rewrite("support")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed = len(reporter.stats.get("passed", []))
    failed = sum(len(reporter.stats.get(outcome, [])) for outcome in ("failed", "error"))
    reporter.write_line(f"{passed} passed, {failed} failed")
