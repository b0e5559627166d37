"""Quoting a record exposes nothing new, and blocks nothing that a release has cleared."""

import pytest

from bot.contract.file_tags import tagged_private
from tests.support.publication import ask_for_audit, fingerprint_in, posts, release, verdict
from tests.support.samples import CONFIG, MEMORY, record

CLAIM = "The quokka contract allows five tries."
ADDED = "The wombat contract allows nine."


def files(**changes):
    cites = record("D-1", CLAIM, sources="src/a.py#cap", scope="path src/", **changes)
    return {MEMORY: cites, "src/a.py": "cap = 5\n", CONFIG: "dashboard: {enabled: true}\n"}


def quoting(repo, cap):
    """Has the bot quote the record in a comment and on the dashboard, and returns both."""
    comment = repo.open_pull({"src/a.py": f"cap = {cap}\n"}).bot_comment
    repo.push({"src/a.py": f"cap = {cap}1\n"})
    [dashboard] = repo.issues("Memory dashboard")
    return comment, dashboard.body


def test_a_quote_is_tagged_and_is_no_new_item(world, bot):
    repo = world.create_repo(files=files())
    before = fingerprint_in(ask_for_audit(repo))
    for text in quoting(repo, 6):
        assert CLAIM in text and set(tagged_private(text)) == {"D-1"}
    assert fingerprint_in(ask_for_audit(repo)) == before
    repo.make_public()
    assert repo.visibility == "private"
    assert "1 item stands in the way" in posts(repo)[-1]


@pytest.mark.parametrize("is_quoted_first", [True, False])
def test_a_release_clears_the_quotes_before_it_and_after_it(world, bot, is_quoted_first):
    repo = world.create_repo(files=files())
    if is_quoted_first:
        quoting(repo, 6)
    release(repo)
    assert all(CLAIM in text for text in quoting(repo, 7))
    assert verdict(bot, repo) == "clear"
    repo.make_public()
    assert repo.visibility == "public"


def test_a_public_record_is_quoted_and_blocks_nothing(world, bot):
    repo = world.create_repo(files=files(visibility="public"))
    assert all(CLAIM in text and not tagged_private(text) for text in quoting(repo, 6))
    repo.make_public()
    assert repo.visibility == "public"


def test_in_a_public_repository_a_private_record_is_not_quoted(world, bot):
    repo = world.create_repo(files={CONFIG: "guard: {mode: 'off'}\n"})
    repo.make_public()
    repo.push(files() | {CONFIG: "guard: {mode: 'off'}\ndashboard: {enabled: true}\n"})
    added = files()[MEMORY] + record("D-2", ADDED, scope="path src/")
    pull = repo.open_pull({"src/a.py": "cap = 4\n", MEMORY: added})
    comment, dashboard = quoting(repo, 6)
    assert "evidence-changed" in comment and "D-1" not in dashboard
    said = f"{comment} {dashboard} {pull.bot_comment} {pull.check}"
    assert "quokka" not in said and "wombat" not in said


def test_publishing_the_record_clears_its_earlier_quotes(world, bot):
    repo = world.create_repo(files=files())
    quoting(repo, 6)
    repo.push({MEMORY: files(visibility="public")[MEMORY]})
    assert verdict(bot, repo) == "clear"
