import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bot.contract.file_tags import tagged_private
from bot.contract.handoff import DECISIONS, EVIDENCE, NEXT_STEPS, STATE, UNCERTAINTY, read_handoff
from bot.contract.pickups import holder_of, pickup_comment
from bot.handoffs import pickup
from tests.support.publication import on_gitea
from tests.support.samples import CONFIG, MEMORY, fake_token, handoff, record


@pytest.fixture
def file(onrecord, pipe):
    def new(body, *flags, title="Handoff: invoices"):
        pipe(body)
        return onrecord("handoff", "new", "--title", title, "--body", "-", *flags)

    return new


def kept_copy(failed):
    assert failed.err.count("onrecord: ") == 1
    return Path(re.search(r"The body is kept in (.*)\.\n", failed.err)[1]).read_text()


def test_a_handoff_is_filed_once_and_continues_another(bare_repo, work_on, file):
    repo = work_on(bare_repo)
    assert file(handoff(), "--dry-run", "--format=json").json["number"] is None
    assert repo.issues() == []
    filed = file(handoff(uncertainty=None), "--format=json").json
    assert [finding["rule"] for finding in filed["findings"]] == ["missing-uncertainty"]
    for _ in range(2):
        assert file(handoff().replace("\n", "\r\n"), "--continues", filed["number"]).code == 0
    first, second = repo.issues()
    assert (first.url, first.is_open, first.labels) == (filed["url"], False, {"handoff"})
    assert [comment.body for comment in first.comments] == [f"Continued in #{second.number}."]
    assert second.body.startswith(f"Continues #{first.number}.\n")

    bug = repo.open_issue("A bug", "It breaks.")
    assert "is not a handoff" in file(handoff(), "--continues", bug.number).err
    assert bug.is_open and len(repo.issues()) == 3


def test_a_lost_answer_keeps_the_body_and_files_no_twin(github, work_on, file, folder):
    github.use_token()
    repo = work_on(github.create_repo(files={}), github.bot.token)
    github.faults.fail("timeout_after", "POST ~/issues$")
    failed = file(handoff())
    assert (failed.code, kept_copy(failed)) == (2, handoff())
    assert file(handoff()).out.startswith("Already filed as #1")
    assert len(repo.issues()) == 1 and not list(folder.root.glob(".git/onrecord-unfiled*"))


def test_each_cause_of_a_failure_is_one_line_and_loses_nothing(folder, file, dead_url, monkeypatch):
    def cause():
        failed = file(handoff())
        assert (failed.code, failed.err.count("\n"), kept_copy(failed)) == (2, 1, handoff())
        return failed.err

    assert "no git remote named `origin`" in cause()
    folder.git("remote", "add", "origin", f"{dead_url}/acme/app.git")
    assert "No token" in cause()
    monkeypatch.setenv("ONRECORD_TOKEN", "unused")
    assert "The forge is out of reach" in cause()
    assert folder.git("status", "--porcelain") == ""
    assert "is not UTF-8" in file(handoff().encode("utf-16")).err
    first, second = (file(handoff(state=state)) for state in ("One.", "Two."))
    assert [kept_copy(first), kept_copy(second)] == [handoff(state="One."), handoff(state="Two.")]
    assert "is empty" in file("\n").err
    assert "over 65,000 bytes" in file(handoff(state="word " * 14_000)).err


def test_a_secret_or_a_private_body_is_refused_before_the_forge_is_looked_for(folder, file):
    folder.write({CONFIG: "rules: {secret: off}\npublic: true\n"})
    refused = file(handoff(state=f"Use {fake_token()} for it.", visibility="public"))
    assert refused.code == 1 and "Line 3 of the body looks like a credential" in refused.err
    assert kept_copy(refused) == handoff(state="Use (hidden) for it.", visibility="public")
    assert "of the title" in file(handoff(visibility="public"), title=fake_token()).err
    assert "The repository is public" in file(handoff()).err


@on_gitea
def test_no_private_handoff_is_filed_where_public_access_opens_the_issues(world, work_on, file):
    repo = work_on(world.create_repo(files={}))
    world.open_to_anonymous(repo, "code")
    assert file(handoff()).code == 0
    world.open_to_anonymous(repo, "issues")
    assert (file(handoff(), title="Handoff: refunds").code, len(repo.issues())) == (1, 1)


def test_in_a_public_repository_private_text_and_strangers_stay_out(world, work_on, file, onrecord):
    repo = work_on(world.create_repo("public", files={}))
    assert (file(handoff()).code, repo.issues()) == (1, [])
    assert file(handoff(visibility="public")).code == 0
    [issue] = repo.issues()
    issue.comment("A member's word.")
    issue.comment("Planted text.", by=world.stranger)
    issue.comment(pickup_comment("planted"), by=world.stranger)
    planted = repo.open_issue("Handoff: planted", handoff(state="Planted text."), by=world.stranger)
    for command in (["prime"], ["handoff", "list"], ["handoff", "show", issue.number]):
        out = onrecord(*command).out
        assert "A member's word." in out and "planted" not in out.lower()
        assert "2 comments by strangers" in out
        assert ("1 handoff by strangers" in out) == ("show" not in command)
    assert onrecord("handoff", "show", planted.number).code == 2
    assert onrecord("handoff", "pickup", issue.number, "--session-id=s-1").code == 0


def test_a_reader_learns_of_corrections_and_of_what_happened_since(repo, work_on, onrecord):
    work_on(repo)
    merged, closed, still_open = (repo.open_pull({f"src/{n}.py": "pass\n"}) for n in range(3))
    cited = f"PR {merged.number}, #{closed.number}, PR {still_open.number}, src/0.py, src/2.py"
    issue = repo.open_issue("Handoff", handoff(evidence=cited))
    issue.backdate(datetime.now(UTC) - timedelta(days=2))
    issue.comment(f"Refunds do work.\x1b[2J\nUse {fake_token()}")
    assert merged.merge()
    closed.close()
    [listed] = onrecord("handoff", "list", "--format=json").json["handoffs"]
    assert (listed["author"], listed["age_days"]) == (repo.world.owner.login, 2)
    assert listed["since"] == [
        f"PR {merged.number} was merged.",
        f"PR {closed.number} was closed unmerged.",
        "`src/0.py` changed on `main`.",
    ]
    for command in (["list"], ["show", issue.number]):
        out = onrecord("handoff", *command).out
        assert "Refunds do work." in out and "was merged" in out and "2 days old" in out
        assert "\x1b" not in out and fake_token() not in out
        assert tagged_private(out) == [f"#{issue.number}"]


def test_one_session_holds_a_handoff_until_another_forces_it(bare_repo, work_on, onrecord):
    issue = work_on(bare_repo).open_issue("Handoff", handoff())

    def take(session, *flags):
        return onrecord("handoff", "pickup", issue.number, "--session-id", session, *flags)

    assert [take("a --> @b").code, take("a --> @b").code] == [0, 0]
    refused = take("c")
    assert refused.code == 1 and f"`{bare_repo.world.writer.login}`, session `a" in refused.err
    assert len(issue.comments) == 1
    assert (take("c", "--force").code, take("a --> @b").code) == (0, 1)
    shown = onrecord("handoff", "show", issue.number, "--format=json").json
    assert (shown["picked_up_by"]["session_id"], shown["comments"]) == ("c", [])
    issue.close()
    assert "is closed" in take("d", "--force").err


def test_of_two_that_both_saw_it_free_the_later_is_refused(
    bare_repo, work_on, onrecord, monkeypatch
):
    issue = work_on(bare_repo).open_issue("Handoff", handoff())

    def just_too_late(session, replaces):
        issue.comment(pickup_comment("rival"))
        return pickup_comment(session, replaces)

    monkeypatch.setattr(pickup, "pickup_comment", just_too_late)
    refused = onrecord("handoff", "pickup", issue.number, "--session-id=mine")
    assert refused.code == 1 and "session `rival`" in refused.err
    assert [comment.body for comment in issue.comments] == [pickup_comment("rival")]


def test_of_two_forced_pickups_the_first_counts():
    first = (1, "ana", pickup_comment("a"))
    forced = [(n, "bo", pickup_comment(f"s-{n}", holder_of([first]))) for n in (3, 2)]
    assert holder_of([*forced, first, (4, "cy", f"> {first[2]}")]).session == "s-2"


def test_a_draft_has_the_facts_and_leaves_the_judgements(folder, onrecord):
    folder.git("update-ref", "refs/remotes/origin/main", folder.commit({MEMORY: record("D-1")}))
    folder.git("switch", "--quiet", "--create", "retries")
    pushed = folder.commit({MEMORY: record("D-1") + record("D-k7m3q", supersedes="D-1")})
    folder.git("update-ref", "refs/remotes/origin/retries", pushed)
    folder.commit({"a.py": "pass\n"})
    drafted = onrecord("handoff", "draft")
    assert drafted.code == 0 and "was not looked up" in drafted.err
    assert drafted.out.startswith("Branch `retries`, with 1 commit that no remote has.")
    read = read_handoff(drafted.out)
    assert read.text(EVIDENCE) == f"- commit {pushed[:12]}"
    assert read.text(DECISIONS) == "- Recorded: D-k7m3q\n- Superseded: D-1"
    assert [read.sections[name].text for name in (STATE, NEXT_STEPS, UNCERTAINTY)] == [""] * 3


def test_the_login_of_gh_is_enough(github, work_on, onrecord, gh_login, monkeypatch):
    work_on(github.create_repo(files={}))
    monkeypatch.delenv("ONRECORD_TOKEN")
    gh_login(github.forge_url.split("/")[2], github.writer.token)
    assert onrecord("handoff", "list").out == "No handoff is open.\n"


def test_a_handoff_with_no_state_is_refused(github, work_on, onrecord, pipe):
    repo = work_on(github.create_repo(files={}))
    for body in (onrecord("handoff", "draft").out, handoff(state=None), handoff(state="TODO")):
        pipe(body)
        done = onrecord("handoff", "new", "--title=Invoices", "--body=-")
        assert done.code == 1 and "It has no state" in done.err
    assert github.listing(f"{repo.path}/issues") == []
