"""What the adapter does when GitHub finds a request too large, or its times are a second apart."""

from datetime import timedelta

import pytest

from bot.forge.errors import Unavailable
from tests.support.fake_github.bot_side import forge, opened, world  # noqa: F401


@pytest.mark.parametrize("status", [422, 500, 503])
def test_a_comparison_does_not_depend_on_its_diff(world, repo, opened, status):
    first = repo.push({"a.py": "1"}, "topic")
    merged = repo.push({"b.py": "1"})
    repo.push_merge(first, merged, {"b.py": "1"}, "topic")
    head, tip = repo.push({"a.py": "2"}, "topic"), repo.push({"b.py": "2"})
    pairs = [(tip, head), (tip, first), (tip, merged), (merged, tip)]
    expected = [opened.compare(*pair) for pair in pairs]
    assert (expected[0].merge_base, len(expected[0].commits)) == (merged, 3)
    world.fake.limits.large_diff_status, world.fake.limits.page = status, 2
    assert [opened.compare(*pair) for pair in pairs] == expected


def test_a_page_that_is_too_costly_is_asked_for_smaller(world, repo, opened):
    for n in range(7):
        repo.open_issue(f"Issue {n}", "First").edit("Second")
    expected = list(opened.exposure.texts(None))
    assert sum(len(text.earlier_bodies) for text in expected) == 7
    world.fake.limits.graph_nodes = 2
    assert list(opened.exposure.texts(None)) == expected
    world.fake.limits.graph_nodes = 0
    with pytest.raises(Unavailable, match="RESOURCE_LIMITS_EXCEEDED"):
        list(opened.exposure.texts(None))


def test_times_that_differ_are_no_edit(world, repo, opened):
    issue = repo.open_issue("A title")
    world.state(repo).texts[issue.comment("/onrecord recheck").id].updated_at += timedelta(
        seconds=1
    )
    (comment,) = opened.comments(issue.number)
    assert comment.updated_at > comment.created_at
    assert not opened.was_edited(comment)
