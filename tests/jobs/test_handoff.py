import pytest
from inline_snapshot import snapshot

from bot.context.job import Job
from tests.support.samples import (
    CONFIG,
    MEMORY,
    fake_token,
    findings_in,
    handoff,
    record,
    rules_in,
    visible,
)

pytestmark = pytest.mark.usefixtures("bot")
TITLE = "Handoff: invoices"


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files={MEMORY: record(), "src/invoices.py": "pass\n"})


def test_comment_clears_once_uncertainty_is_written(repo):
    issue = repo.open_issue(TITLE, handoff(uncertainty=None))
    assert visible(issue.bot_comment) == snapshot("""\
A later reader could not rely on this handoff yet:

- **Open uncertainty** is missing. Add a section of that name with what you did not check.

Edit the issue, and this comment clears itself.\
""")
    assert issue.labels == {"handoff", "handoff:incomplete"}
    [finding] = findings_in(issue.bot_comment)
    assert (finding["rule"], finding["field"]) == ("missing-uncertainty", "Open uncertainty")

    issue.edit(handoff(uncertainty="Refunds were not tried."))
    assert visible(issue.bot_comment) == "This handoff is now complete."
    assert (issue.labels, issue.is_open) == ({"handoff"}, True)


def test_a_complete_handoff_gets_the_label_and_no_comment(repo):
    issue = repo.open_issue(
        "Invoices", handoff(evidence="src/invoices.py and D-31", decisions="D-31")
    )
    assert (issue.bot_comment, issue.labels) == (None, {"handoff"})


def test_a_null_body_lacks_every_section(repo):
    assert visible(repo.open_issue(TITLE, None).bot_comment) == snapshot("""\
A later reader could not rely on this handoff yet:

- **State** is missing. Add a section of that name with where the work stands.
- **Evidence** is missing. Add a section of that name with the pull request, issue, commit, run, file, record or URL that shows it.
- **Next steps** is missing. Add a section of that name with what you propose to do next.
- **Session id** is missing. Add a section of that name with the id or the name of your session.
- **Decisions recorded or superseded** is missing. Add a section of that name with the ids of the records that were added or superseded, or `none`.
- **Open uncertainty** is missing. Add a section of that name with what you did not check.
- **Visibility** is missing. Add a section of that name with `private` or `public`. Until then it counts as private.

Edit the issue, and this comment clears itself. If it is not a handoff, label it `not-handoff`.\
""")


def test_the_older_form_gets_one_short_comment(repo):
    issue = repo.open_issue("Invoices", handoff(decisions=None, uncertainty=None, visibility=None))
    assert visible(issue.bot_comment) == snapshot("""\
A later reader could not rely on this handoff yet:

- **Decisions recorded or superseded** is missing. Add a section of that name with the ids of the records that were added or superseded, or `none`.
- **Open uncertainty** is missing. Add a section of that name with what you did not check.
- **Visibility** is missing. Add a section of that name with `private` or `public`. Until then it counts as private.

Edit the issue, and this comment clears itself.\
""")


def test_a_heading_inside_evidence_is_still_evidence(repo):
    body = handoff(evidence="It ran.\n\n### Logs\n\nSee src/invoices.py.")
    assert repo.open_issue(TITLE, body).bot_comment is None


def test_typed_out_line_breaks_are_one_finding(repo):
    [finding] = findings_in(repo.open_issue("Invoices", handoff().replace("\n", "\\n")).bot_comment)
    assert "typed out" in finding["message"]


def test_another_bots_handoff_is_checked(world, repo):
    issue = repo.open_issue("Invoices", handoff(evidence="I looked."), by=world.other_bot)
    assert rules_in(issue.bot_comment) == ["missing-sources"]


def test_opened_and_labelled_together_give_one_comment_and_a_repeat_writes_nothing(
    world, repo, bot
):
    with world.paused():
        issue = repo.open_issue(TITLE, handoff(session=None))
        issue.label("handoff")
    with bot.counting() as calls:
        bot.run(Job("handoff", bot.core.forge.find(repo.full_name).key, issue.number))
    assert (len(issue.bot_comments), set(calls)) == (1, {"GET"})


def test_a_persons_comment_with_the_marker_is_left_alone(world, repo):
    text = "<!-- onrecord:v1 handoff -->\nMine."
    with world.paused():
        issue = repo.open_issue(TITLE, handoff(session=None))
        theirs = issue.comment(text, by=world.writer)
    assert (theirs.body, rules_in(issue.bot_comment)) == (text, ["missing-field"])


def test_an_unrelated_repository_hears_nothing(world):
    repo = world.create_repo()
    issue = repo.open_issue("Handoff: checkout designs", "The mock-ups are attached.")
    assert (issue.bot_comment, issue.labels) == (None, set())


def test_one_handoff_of_the_form_makes_the_repository_use_the_contract(world, bot):
    repo = world.create_repo()
    with bot.down():
        repo.open_issue("Invoices", handoff()).close()
    assert len(rules_in(repo.open_issue(TITLE, "").bot_comment)) == 7


def test_the_exempting_label_clears_the_complaint(repo):
    issue = repo.open_issue("Handoff: checkout designs", "The mock-ups are attached.")
    issue.label("not-handoff")
    assert visible(issue.bot_comment) == "This is no longer checked as a handoff."
    assert "handoff:incomplete" not in issue.labels


def test_evidence_is_looked_up(repo):
    other = repo.open_issue("A bug")
    evidence = (
        f"PR {other.number}, issue 999, commit 9c41d7a, src/nothing.py, D-77, #{other.number}"
    )
    issue = repo.open_issue(TITLE, handoff(evidence=f"{evidence}, commit {repo.tip()}"))
    assert visible(issue.bot_comment) == snapshot("""\
A later reader could not rely on this handoff yet:

- **Evidence** cites `issue 999`, `commit 9c41d7a`, `src/nothing.py` and `D-77`, which this repository does not have. Correct or remove them.
- **Evidence** cites `PR 1`, but that number is an issue, not a pull request. Correct the source.

Edit the issue, and this comment clears itself.\
""")


def test_a_file_that_only_the_cited_pull_request_has_is_found(repo):
    pull = repo.open_pull({"src/refunds.py": "pass\n"})
    issue = repo.open_issue(TITLE, handoff(evidence=f"PR {pull.number}, src/refunds.py"))
    assert issue.bot_comment is None


def test_sources_that_arrive_later_clear_the_comment_and_the_label(repo):
    issue = repo.open_issue(TITLE, handoff(evidence="src/refunds.py and PR 2"))
    assert "`src/refunds.py` and `PR 2`" in issue.bot_comment
    repo.push({"src/refunds.py": "pass\n"})
    assert "cites `PR 2`, which" in issue.bot_comment
    repo.open_pull({"notes.txt": "text\n"})
    assert (rules_in(issue.bot_comment), issue.labels) == ([], {"handoff"})


def test_a_sweep_notices_them_too_and_until_then_writes_nothing(repo, bot):
    issue = repo.open_issue(TITLE, handoff(evidence="src/refunds.py and issue 2"))
    before = issue.comments[0].json
    bot.sweep()
    assert issue.comments[0].json == before
    with bot.down():
        repo.push({"src/refunds.py": "pass\n"})
        repo.open_issue("A bug")
    bot.sweep()
    assert (rules_in(issue.bot_comment), issue.labels) == ([], {"handoff"})


@pytest.mark.parametrize("written", ["n/a", "There were none."])
def test_it_says_that_none_is_an_answer(repo, written):
    issue = repo.open_issue(TITLE, handoff(decisions=written))
    assert "`none`" in visible(issue.bot_comment)
    issue.edit(handoff(decisions="none"))
    assert rules_in(issue.bot_comment) == []


def test_an_unknown_decision_clears_when_its_record_lands(repo):
    issue = repo.open_issue(TITLE, handoff(decisions="D-32"))
    assert rules_in(issue.bot_comment) == ["unknown-reference"]
    repo.push({MEMORY: record() + record("D-32")})
    assert rules_in(issue.bot_comment) == []


def test_decisions_in_a_cited_open_pull_request_are_complete_until_it_is_closed(repo, bot):
    pull = repo.open_pull({MEMORY: record() + record("D-k7m3q", scope="project billing")})
    uncited = repo.open_issue(TITLE, handoff(decisions="D-k7m3q"))
    assert rules_in(uncited.bot_comment) == ["unknown-reference"]
    issue = repo.open_issue(TITLE, handoff(evidence=f"PR {pull.number}", decisions="D-k7m3q"))
    assert (issue.bot_comment, issue.labels) == (None, {"handoff"})

    pull.close()
    bot.sweep()
    assert rules_in(issue.bot_comment) == ["unknown-reference"]


def test_a_secret_is_an_error_that_is_not_repeated(repo):
    issue = repo.open_issue(TITLE, handoff(evidence=f"`{fake_token()}`"))
    assert rules_in(issue.bot_comment)[0] == "secret"
    assert fake_token()[4:16] not in issue.bot_comment


def test_a_private_handoff_in_a_public_repository(world):
    issue = world.create_repo("public").open_issue(TITLE, handoff())
    assert visible(issue.bot_comment) == snapshot("""\
A later reader could not rely on this handoff yet:

- **Error:** **Visibility** is not `public`, and this repository is public, so anyone can read it already. If that is fine, write `public` there. If not, ask an admin to delete the issue, because an edit leaves the text in its history.

Edit the issue, and this comment clears itself.\
""")


def test_no_comment_points_at_a_handoff_that_a_flip_exposed(world, bot):
    repo = world.create_repo(files={CONFIG: "guard: {mode: alert}\n"})
    issue = repo.open_issue(TITLE, handoff())
    repo.make_public()
    bot.sweep()
    assert (repo.visibility, issue.bot_comment, issue.labels) == ("public", None, {"handoff"})


def test_the_config_names_the_label_and_a_broken_one_is_named(world):
    repo = world.create_repo(files={CONFIG: "handoff: {label: relay}\n"})
    assert repo.open_issue(TITLE, handoff()).labels == {"relay"}
    repo.push({CONFIG: "handof: {}\n"})
    issue = repo.open_issue(TITLE, handoff(session=None))
    assert "has the unknown key `handof`" in issue.bot_comment


def test_a_sweep_repairs_lost_webhooks_and_leaves_closed_handoffs_alone(repo, bot):
    with bot.down():
        open_one, closed = (repo.open_issue(TITLE, handoff(session=None)) for _ in range(2))
        closed.close()
    bot.sweep()
    assert (rules_in(open_one.bot_comment), closed.bot_comment) == (["missing-field"], None)

    with bot.down():
        open_one.edit(handoff())
    bot.restart(lose_data=True)
    bot.sweep()
    assert rules_in(open_one.bot_comment) == []


def test_a_secret_in_the_title_is_found_too(repo):
    issue = repo.open_issue(f"Handoff: rotate {fake_token()}", handoff(state=fake_token(2)))
    found = [(each["rule"], each["line"]) for each in findings_in(issue.bot_comment)]
    assert found == [("secret", 3), ("secret", None)]
    assert fake_token()[4:] not in issue.bot_comment


def test_a_sound_handoff_as_an_agent_writes_it_gets_no_comment(repo):
    body = handoff(
        evidence=(
            "- **Changed:** `src/invoices.py:1`, per D-31\n"
            "- Run 1: `pytest -q` passed on Python 3.12.1 w/ issues: 0\n"
            "- `git diff origin/main...HEAD`, then the happy path against api.example.com:443\n\n"
            "```\n#7 [2/4] RUN make\n ---> 4f2a9c1b7d4e\n  at lib/pool.js:12\n```"
        ),
        decisions="None — only a refactoring.",
        visibility="Private (names a customer)\n\n---\n🤖 Generated with [a tool](https://example.com)",
    )
    assert repo.open_issue(TITLE, body).bot_comment is None


def test_a_file_that_was_there_when_it_was_written_stays_a_source(repo):
    issue = repo.open_issue(TITLE, handoff(evidence="src/invoices.py"))
    repo.push({"src/invoices.py": None})
    issue.edit(body=handoff(evidence="src/invoices.py", state="It is all merged."))
    assert (issue.bot_comment, issue.labels) == (None, {"handoff"})
    later = repo.open_issue(TITLE, handoff(evidence="src/invoices.py"))
    assert rules_in(later.bot_comment) == ["source-not-found"]
