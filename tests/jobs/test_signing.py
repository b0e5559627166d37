"""Who may speak for a person."""

import pytest

from tests.support.publication import on_github
from tests.support.samples import CONFIG, MEMORY, record, rules_in

pytestmark = pytest.mark.usefixtures("bot")
OLD = record("D-17", author="Mira Voss (human)")
WITHDRAWN = record("D-17", author="Mira Voss (human)", status="withdrawn", reason="It never held.")


def with_identities(world, memory=OLD, writer="agent"):
    config = (
        f"identities:\n  {world.owner.login}: {{kind: human, names: [Mira Voss]}}\n"
        f"  {world.writer.login.upper()}: {{kind: {writer}}}\n"
    )
    return world.create_repo(files={MEMORY: memory, CONFIG: config})


def test_a_record_in_a_persons_name_needs_their_approval_of_that_commit(world, bot):
    pull = with_identities(world).open_pull({MEMORY: OLD + record(author="mira voss (human)")})
    assert rules_in(pull.bot_comment) == ["author-mismatch"]
    warning = (world.warned, "1 warning: author-mismatch in D-31")
    pull.approve(by=world.reader)
    assert (pull.check.conclusion, pull.check.title) == warning
    pull.approve(by=world.owner)
    pull.review("One more remark.", by=world.owner)
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", [])

    pull.push({"notes.md": "More.\n"})
    assert (pull.check.conclusion, pull.check.title) == warning
    pull.approve(by=world.owner)
    pull.request_changes(by=world.owner)
    assert (pull.check.conclusion, pull.check.title) == warning
    approval = pull.approve(by=world.owner)
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", [])
    pull.dismiss(approval)
    # Gitea sends no webhook for a dismissal.
    bot.sweep()
    assert rules_in(pull.bot_comment) == ["author-mismatch"]


@on_github
@pytest.mark.parametrize(
    ("writer", "author", "expected"),
    [
        ("agent", "builder (agent)", "success"),
        ("agent", "Somebody Unlisted (human)", "neutral"),
        ("human", "Mira Voss (human)", "neutral"),
        ("human", "Somebody Unlisted (human)", "success"),
    ],
)
def test_whose_name_a_pull_request_may_use(world, writer, author, expected):
    world.allow_unread_comments()
    pull = with_identities(world, writer=writer).open_pull({MEMORY: OLD + record(author=author)})
    assert pull.check.conclusion == expected


def test_withdrawing_anothers_record_needs_an_admin(world):
    repo = with_identities(world)
    assert repo.open_pull({MEMORY: WITHDRAWN}, by=world.owner).bot_comment is None
    pull = repo.open_pull({MEMORY: WITHDRAWN})
    pull.approve(by=world.reader)
    assert rules_in(pull.bot_comment) == ["needs-owner"]
    pull.approve(by=world.owner)
    assert rules_in(pull.bot_comment) == []


@on_github
def test_without_identities_only_a_dispute_needs_an_admin(world):
    assert world.create_repo(files={MEMORY: OLD}).open_pull({MEMORY: WITHDRAWN}).bot_comment is None
    question = record("Q-1", kind="open-question", disputes="D-17")
    repo = world.create_repo(files={MEMORY: OLD + question})
    assert rules_in(repo.open_pull({MEMORY: WITHDRAWN + question}).bot_comment) == ["needs-owner"]
