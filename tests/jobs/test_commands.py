import re

import pytest

from tests.support.samples import MEMORY, fake_token, handoff, record, rules_in, visible

pytestmark = pytest.mark.usefixtures("bot")
PUBLISHED = record(visibility="public")


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files={MEMORY: record()})


@pytest.fixture
def pull(repo):
    return repo.open_pull({MEMORY: PUBLISHED})


def offered(pull):
    return re.search(r"`(/onrecord accept \w+) REASON`", pull.bot_comments[0])[1]


def test_an_admin_accepts_and_it_survives_a_rebase_a_lost_database_and_the_merge(repo, pull, bot):
    assert rules_in(pull.bot_comment) == ["record-published"]
    pull.comment(f"{offered(pull)} legal has read it")
    assert (pull.check.conclusion, pull.check.title) == ("success", "1 error accepted by an admin.")

    bot.restart(lose_data=True)
    repo.push({"a.py": "pass\n"})
    pull.push({MEMORY: "# Billing\n\n" + PUBLISHED}, force=True, start="main")
    assert pull.check.conclusion == "success"
    assert pull.merge()
    assert repo.check(repo.tip()) is None


def test_acceptance_ends_when_the_text_changes(pull):
    pull.comment(f"{offered(pull)} fine")
    pull.push({MEMORY: record(visibility="public", descriptor="Something else")})
    assert pull.check.conclusion == "failure"


def test_a_writer_is_told_and_a_reader_is_not(world, pull):
    pull.comment(f"{offered(pull)} please", by=world.reader)
    pull.comment(f"{offered(pull)} please", by=world.writer)
    assert [visible(each) for each in pull.bot_comments[1:]] == [
        "[That command](…) had no effect: only a person who is an admin of this repository can give it."
    ]
    pull.comment("/onrecord recheck", by=world.writer)
    assert pull.check.conclusion == "failure"


def test_an_edited_comment_counts_for_nothing(world, pull):
    pull.comment("Looks good.").edit(f"{offered(pull)} sneaked in")
    pull.comment("/onrecord recheck", by=world.writer)
    _, refusal = pull.bot_comments
    assert (pull.check.conclusion, "its comment was edited" in refusal) == ("failure", True)


def test_a_readers_edited_command_gets_no_answer(world, pull):
    pull.comment("Hello.", by=world.reader).edit("/onrecord recheck", by=world.reader)
    pull.comment("/onrecord recheck", by=world.writer)
    assert len(pull.bot_comments) == 1


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("{} REASON", "and then your reason"),
        ("/onrecord accept 0123456789abcdef why not", "not the code that the check shows"),
        ("/onrecord frobnicate", "the commands are"),
    ],
)
def test_a_command_that_does_nothing_says_why_once(pull, bot, command, answer):
    pull.comment(command.format(offered(pull)))
    bot.restart(lose_data=True)
    bot.sweep()
    [refusal] = pull.bot_comments[1:]
    assert (answer in refusal, pull.check.conclusion) == (True, "failure")


@pytest.mark.parametrize("pasted", ["```\n{} it is fine\n```", "`{} it is fine`"])
def test_a_writer_is_told_that_a_command_in_code_does_not_run(world, pull, pasted):
    for person in (world.reader, world.owner):
        pull.comment(pasted.format(offered(pull)), by=person)
    pull.comment("An admin can write this:\n\n```\n/onrecord accept CODE REASON\n```")
    [refusal] = pull.bot_comments[1:]
    assert ("formatted as code" in refusal, pull.check.conclusion) == (True, "failure")
    pull.comment(f"{offered(pull)} it is fine")
    assert pull.check.conclusion == "success"


def test_a_secret_cannot_be_accepted(repo):
    pull = repo.open_pull({MEMORY: record(statement=f"It is {fake_token()}.")})
    pull.comment(f"{offered(pull)} it is only a test")
    assert (rules_in(pull.bot_comment), pull.check.conclusion) == (["secret"], "failure")
    assert "/onrecord accept" not in pull.bot_comment


def test_the_author_can_ask_for_a_recheck_even_while_the_bot_is_down(world, repo, bot):
    issue = repo.open_issue("Handoff", handoff(evidence="issue 2"), by=world.reader)
    issue.close()
    repo.open_issue("The second issue")
    bot.sweep()
    assert rules_in(issue.bot_comment) == ["source-not-found"]
    with bot.down():
        issue.comment("/onrecord recheck", by=world.reader)
    bot.sweep()
    assert rules_in(issue.bot_comment) == []


def test_the_bots_own_comment_runs_nothing_but_its_tokens_owner_can(world, repo, bot):
    if world.forge == "github":
        world.use_token()
        bot.restart()
    issue = repo.open_issue("A bug")
    issue.comment("<!-- onrecord:v1 handoff -->\n/onrecord frobnicate", by=world.bot)
    assert len(issue.bot_comments) == 1
    issue.comment("/onrecord frobnicate", by=world.bot)
    assert "had no effect" in issue.bot_comments[-1]
