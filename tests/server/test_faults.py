"""The short form of benchmarks/faults.py."""

import pytest

from tests.server import fault_run

SEED, EVENTS = 1, 80


@pytest.fixture
def fault_runs(tmp_path):
    return fault_run.clean_and_faulty(tmp_path, SEED, EVENTS, kills=3)


def test_faults_and_kills_end_in_the_state_of_a_clean_run(fault_runs):
    clean, faulty = fault_runs

    assert clean.breaches == faulty.breaches == []
    assert faulty.differences(clean) == []
    # Two runs in which the bot did nothing would be alike too.
    seen = str(clean.state)
    for sign in ("missing-uncertainty", "record-rewritten", "Publication audit", "Handoff digest"):
        assert sign in seen
    assert clean.figures["jobs given up"] == 0
    assert faulty.figures["calls that failed"] > 20
    assert faulty.figures["deliveries that failed"] > 5
