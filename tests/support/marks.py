"""Marks the tests that `make test` leaves out. A test's fixtures tell what it costs."""

import pytest

# These start a server, a browser, a coding agent or a CI job.
SLOW_FIXTURES = {
    "browser",
    "cold_home",
    "emulator",
    "fault_runs",
    "gitea_server",
    "mcp_servers",
    "postgres",
    "runner",
    "server",
    "servers",
    "sessions",
    "unconnected",
}
# `world` and `database_url` ask for one of those only when they have this parameter.
SLOW_PARAMETERS = {"world": "gitea", "database_url": "postgres"}
# These cost about a second a test, so the first test of each file stands for the others.
SAMPLED_FIXTURES = {"bench", "bot"}


def mark_slow_tests(items):
    sampled_files = set()
    for item in items:
        if _starts_a_program(item):
            item.add_marker(pytest.mark.slow)
        elif not SAMPLED_FIXTURES.isdisjoint(item.fixturenames):
            if item.path in sampled_files:
                item.add_marker(pytest.mark.slow)
            sampled_files.add(item.path)


def _starts_a_program(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return not SLOW_FIXTURES.isdisjoint(item.fixturenames) or any(
        parameters.get(name) == value for name, value in SLOW_PARAMETERS.items()
    )
