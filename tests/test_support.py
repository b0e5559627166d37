"""The helpers that decide which tests run, and what a failed wait says."""

from itertools import count
from types import SimpleNamespace

import pytest

from tests.support.marks import mark_slow_tests
from tests.support.waiting import at_least, equals, eventually


def test_a_wait_returns_the_first_value_that_it_accepts():
    assert eventually(count().__next__, until=at_least(2)) == 2


def test_a_wait_that_times_out_says_what_it_last_saw():
    with pytest.raises(AssertionError, match=r"for the revert\. Last saw: 'public'"):
        eventually(lambda: "public", "the revert", until=equals("private"), timeout=0)


def test_slow_tests_are_told_by_their_fixtures():
    def item(path, fixtures, **parameters):
        marks = []
        callspec = SimpleNamespace(params=parameters)
        return SimpleNamespace(
            path=path,
            fixturenames=fixtures,
            callspec=callspec,
            marks=marks,
            add_marker=marks.append,
        )

    cases = [
        (item("a", ["bot"], world="gitea"), "slow"),
        (item("a", ["bot"], world="github"), "quick"),
        (item("a", ["bot"], world="github"), "slow"),
        (item("a", ["adapter"], world="github"), "quick"),
        (item("b", ["bot"]), "quick"),
        (item("c", ["servers"]), "slow"),
        (item("c", ["store"], database_url="postgres"), "slow"),
        (item("c", ["store"], database_url="sqlite"), "quick"),
    ]
    mark_slow_tests([each for each, _ in cases])
    assert ["slow" if each.marks else "quick" for each, _ in cases] == [kind for _, kind in cases]
