"""Marks the tests that `make test` leaves out. A test's fixtures tell what it costs."""

import pytest

# These start a server, a browser or a CI job.
SLOW_FIXTURES = {
    "browser",
    "cold_home",
    "emulator",
    "fault_runs",
    "gitea_server",
    "postgres",
    "runner",
    "server",
    "servers",
    "unconnected",
}
# `world` and `database_url` ask for one of those only when they have this parameter.
SLOW_PARAMETERS = {"world": "gitea", "database_url": "postgres"}


def mark_slow_tests(items):
    """A conversation, which is a test that takes `bot`, is slow unless it is its file's first."""
    files_with_conversation = set()
    for item in items:
        if _starts_a_program(item):
            item.add_marker(pytest.mark.slow)
        elif "bot" in item.fixturenames:
            if item.path in files_with_conversation:
                item.add_marker(pytest.mark.slow)
            files_with_conversation.add(item.path)


def _starts_a_program(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return not SLOW_FIXTURES.isdisjoint(item.fixturenames) or any(
        parameters.get(name) == value for name, value in SLOW_PARAMETERS.items()
    )
