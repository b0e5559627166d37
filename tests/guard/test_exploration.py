"""`python -m tests.guard.mutants` shows that this test fails without any one branch of `decide`."""

from bot.guard.decision import decide
from tests.guard.model import Model


def test_the_invariants_hold_in_every_ordering_of_up_to_eight_events():
    assert Model(decide).explore(8) > 50_000
