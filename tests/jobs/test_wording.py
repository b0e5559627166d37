"""What the bot posts says the right thing, to someone who knows nothing of it."""

from datetime import UTC, datetime

import pytest

from tests.jobs.test_digest import file_handoff
from tests.support.publication import ask_for_audit, on_gitea, on_github, posts, release
from tests.support.remedies import follow_steps, steps_in
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in, visible

pytestmark = pytest.mark.usefixtures("bot")
DASHBOARD = {CONFIG: "dashboard: {enabled: true}\n"}
QUESTION = record("Q-1", "Are refunds numbered?", "open-question")


def dashboard(repo):
    [issue] = repo.issues("Memory dashboard")
    return visible(issue.body)


@on_github
def test_the_steps_answer_a_question_and_do_not_ask_another(world):
    repo = world.create_repo(files={MEMORY: QUESTION})
    pull = repo.open_pull({MEMORY: QUESTION.replace("Are refunds numbered?", "They are.")})
    assert "· decision · D-1 · current` (or as a fact)" in pull.bot_comment
    pull.push({MEMORY: follow_steps(QUESTION, steps_in(pull.bot_comment))})
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", [])


@on_github
def test_a_dispute_stays_listed_while_both_sides_stand(world):
    asked = {"kind": "open-question", "disputes": "D-1, D-2", "superseded_by": "D-3"}
    memory = record("D-1") + record("D-2") + record("Q-1", status="superseded", **asked)
    repo = world.create_repo(files=DASHBOARD)
    repo.push({MEMORY: memory + record("D-3", supersedes="Q-1")})
    disputes = dashboard(repo).partition("### Disputes")[2]
    assert ("`D-1`" in disputes, "`D-2`" in disputes, "`D-3`" in disputes) == (True, True, False)


@on_github
def test_what_was_released_stays_on_the_dashboard_in_public(world, bot):
    repo = world.create_repo(files=DASHBOARD | {MEMORY: QUESTION})
    issue = repo.open_issue("Handoff: refunds", handoff())
    release(repo)
    repo.make_public()
    bot.sweep()
    assert repo.visibility == "public"
    assert "`Q-1`" in dashboard(repo) and f"[#{issue.number}]" in dashboard(repo)
    repo.push({MEMORY: QUESTION + record("Q-2", "Is this private?", "open-question")})
    assert "Q-2" not in dashboard(repo)


@on_github
def test_the_audit_says_when_an_issue_is_the_bots_own(world):
    repo = world.create_repo(files=DASHBOARD)
    issue = repo.open_issue("Handoff: refunds", handoff())
    issue.close()
    world.delete_issue(issue)
    said = "(onrecord's own dashboard: only deleting that issue removes its edit history)"
    assert said in ask_for_audit(repo)


@on_github
def test_a_flips_report_says_what_was_private(world):
    repo = world.create_repo(files={MEMORY: record("D-1")})
    repo.make_public()
    [why] = [line for line in posts(repo)[0].split("\n") if line.startswith("- Why:")]
    assert "audit" not in why and "private record `D-1`" in why


@on_github
def test_a_record_is_not_verified_by_a_comment_and_the_answer_says_how(world):
    issue = world.create_repo(files={MEMORY: record("D-1")}).open_issue("A question")
    issue.comment("/onrecord verify D-1")
    assert "`- verified: YYYY-MM-DD`" in issue.bot_comment


@on_github
def test_a_placeholder_is_not_called_empty_and_two_sources_are_not_it(world):
    body = handoff(uncertainty="TBD", next_steps="_No response_", evidence="PR 88, PR 89")
    comment = world.create_repo().open_issue("Handoff: refunds", body).bot_comment
    assert "**Open uncertainty** holds only a placeholder." in comment
    assert "**Next steps** is empty." in comment and "Correct or remove them." in comment


def test_the_digest_marks_a_closed_handoff_whose_source_is_missing(world, bot):
    bot.set_clock(datetime(2024, 11, 2, tzinfo=UTC))
    with bot.down():
        repo = world.create_repo()
        file_handoff(repo, "Handoff: sound")
        file_handoff(repo, "Handoff: unsound", evidence="PR 88")
    bot.sweep()
    [digest] = repo.issues("Handoff digest 2024-10")
    [marked] = [line for line in digest.body.split("\n") if "**incomplete**" in line]
    assert "unsound" in marked


@on_gitea
def test_a_repositorys_first_event_starts_its_dashboard_and_its_digest(world, bot):
    bot.set_clock(datetime(2024, 4, 2, tzinfo=UTC))
    with bot.down():
        repo = world.create_repo(files=DASHBOARD | {MEMORY: record()})
    repo.open_issue("Anything at all")
    titles = {issue.title for issue in repo.issues()}
    assert {"Memory dashboard", "Handoff digest 2024-03"} <= titles


@on_github
def test_a_proposal_may_be_about_a_folder_that_is_yet_to_be_made(world):
    repo = world.create_repo(files={"src/a.py": ""})
    pull = repo.open_pull({MEMORY: record("P-1", kind="proposal", scope="path src/new/")})
    assert pull.bot_comment is None
