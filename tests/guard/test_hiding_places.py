"""Wherever a private item is, the verdict is `blocked` before the flip."""

import pytest

from bot.audit import limits
from bot.audit.cache import Cursor
from tests.support.publication import (
    PRIVATE,
    PUBLIC,
    ask_for_audit,
    on_gitea,
    on_github,
    posts,
    release,
    rules_by_issue,
    tarred,
    verdict,
    zipped,
)
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in
from tests.support.wrappings import as_html

RECORD = PRIVATE[MEMORY]
OTHER_FILE = {".oss-oo/memory/other.md": RECORD}


@pytest.fixture
def repo(world, bot):
    repo = world.create_repo(files=PUBLIC)
    assert verdict(bot, repo) == "clear"
    return repo


def deleted_file(repo):
    repo.push(OTHER_FILE)
    repo.push(dict.fromkeys(OTHER_FILE))


def merge_commit(repo):
    first, second = repo.tip(), repo.push({"a.txt": "a"}, branch="side")
    repo.push_merge(first, second, OTHER_FILE)
    repo.push(dict.fromkeys(OTHER_FILE))


def closed_pull_request(repo):
    repo.open_pull(OTHER_FILE, fork=True).close()


def force_pushed_commit(repo):
    repo.push(OTHER_FILE)
    repo.push({"a.txt": "a"}, force=True)


def force_pushed_pull_request(repo):
    repo.open_pull(OTHER_FILE, fork=True).push({"a.txt": "a"}, force=True)


def deleted_branch(repo):
    repo.push(OTHER_FILE, branch="side")
    repo.delete_branch("side")


def wiki_history(repo):
    repo.write_wiki("Home", RECORD)
    repo.write_wiki("Home", "Nothing here.")


def release_zip(repo):
    repo.release(assets={"notes.zip": zipped({"notes.md": RECORD})})


def release_notes(repo):
    repo.release(notes=RECORD)


def attachment(repo):
    repo.open_issue("Logs").attach("logs.tar.gz", tarred({"notes.md": RECORD}))


def earlier_revision(repo):
    repo.open_issue("A question").comment(RECORD).edit("Never mind.")


def review(repo):
    repo.open_pull({"a.txt": "a\n"}).review("See", [("a.txt", 1, f"```\n{RECORD}```")])


def commit_message(repo):
    repo.push({"a.txt": "a"}, message=f"Decide\n\n{RECORD}")


def milestone(repo):
    repo.world.api("POST", f"{repo.path}/milestones", json={"title": "v1", "description": RECORD})


def description(repo):
    repo.world.api("PATCH", repo.path, json={"description": RECORD})


@pytest.mark.parametrize(
    "hide",
    [
        deleted_file,
        merge_commit,
        closed_pull_request,
        force_pushed_commit,
        force_pushed_pull_request,
        deleted_branch,
        wiki_history,
        release_zip,
        release_notes,
        attachment,
        earlier_revision,
        review,
        commit_message,
    ],
)
def test_a_private_record_that_is_only_there_blocks(world, bot, repo, hide):
    # The bot never sees it in the open.
    with world.paused():
        hide(repo)
    assert verdict(bot, repo) == "blocked"

    repo.make_public()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "Private record `D-1`" in report
    assert "quokka" not in report


def label(repo):
    # GitHub takes one line of 100 characters.
    text = "## 2024-03-04 · decision · D-1 · current - visibility: private The quokka leaves."
    made = {"name": "notes", "color": "ededed", "description": text}
    repo.world.api("POST", f"{repo.path}/labels", json=made)


@pytest.mark.parametrize("hide", [milestone, label, description])
def test_a_private_record_in_a_description_blocks(world, bot, repo, hide):
    hide(repo)
    repo.make_public()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert hide.__name__ in report.partition("Ways forward")[0]
    assert "quokka" not in report


def test_each_version_of_an_item_is_linked(repo):
    commits = [repo.push({MEMORY: record("D-1", f"Claim {number}.")}) for number in range(5)]
    report = ask_for_audit(repo)
    assert "(5 versions)" in report
    assert all(f"/{commit}/" in report for commit in commits)


def test_a_history_that_an_earlier_grammar_cleared_is_read_again(bot, repo, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("bot.audit.wrappings.Wrappings.rendered", lambda *_: ())
        repo.push({"site.html": as_html(RECORD)})
    store = bot.core.store.of(repo.id)
    cursor = Cursor.load(store)
    assert cursor.code.tips and "D-1" not in ask_for_audit(repo)

    cursor.grammar = 1
    cursor.save(store)
    repo.make_public()
    assert repo.visibility == "private"
    assert "`site.html`" in posts(repo)[-1]


@on_github
@pytest.mark.parametrize("where", ["discussion", "commit comment"])
def test_texts_that_only_github_has(world, bot, repo, where):
    if where == "discussion":
        world.reply(world.discuss(repo, "Ideas", "Any?"), RECORD)
    else:
        world.comment_on_commit(repo, repo.tip(), RECORD)
    assert verdict(bot, repo) == "blocked"


def test_a_path_that_the_config_names_later_is_judged_back_to_the_start(bot, repo):
    repo.push({"log/old.md": "## Why\n\nBecause of the quokka.\n"})
    repo.push({"log/old.md": None})
    assert verdict(bot, repo) == "clear"

    repo.push({CONFIG: "memory: [log]"})
    repo.push({CONFIG: None})
    assert "Legacy entry" in ask_for_audit(repo)


def test_the_source_of_an_import_is_found_in_commits_that_were_read_before(repo):
    repo.push({"NOTES.md": "Free text."})
    repo.push({"NOTES.md": None, ".oss-oo/memory/new.md": record("D-2", source_file="NOTES.md")})
    assert "; imported from [`NOTES.md`]" in ask_for_audit(repo)


def test_an_imported_adr_is_listed_once_and_a_log_of_several_records_by_itself(repo):
    sources = {"D-1": "adr/1.md", "D-2": "LOG.md", "D-3": "LOG.md"}
    records = "".join(record(id, source_file=path) for id, path in sources.items())
    repo.push({"adr/1.md": "One.", "LOG.md": "Two.", MEMORY: records})
    report = ask_for_audit(repo)
    assert "4 items stand" in report and report.count("[`adr/1.md`]") == 1
    assert report.count("Source of a private record") == report.count("[`LOG.md`]") == 1


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_a_merged_record_is_on_the_default_branch(repo, method):
    pull = repo.open_pull({".oss-oo/memory/new.md": record("D-2")})
    assert "on `main`" not in ask_for_audit(repo)
    assert pull.merge(method) and pull.bot_comment is None
    [line] = [line for line in ask_for_audit(repo).splitlines() if "`D-2`" in line]
    assert line.endswith("on `main`") and line.count("new.md`") == 1


def test_the_source_of_a_record_in_the_wiki(repo):
    repo.push({"NOTES.md": "Free text."})
    repo.write_wiki("Home", record("D-2", source_file="NOTES.md"))
    assert "; imported from [`NOTES.md`]" in ask_for_audit(repo)


def test_an_asset_that_is_too_large_is_unknown_until_released(bot, repo, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**12)
    repo.release(assets={"build.bin": b"x" * 2**13})
    assert verdict(bot, repo) == "unknown"
    repo.make_public()
    assert repo.visibility == "private"
    assert "it is larger than 4 KiB" in posts(repo)[0]

    release(repo)
    repo.make_public()
    assert repo.visibility == "public"


def test_a_failing_git_is_unknown(bot, repo, failing_fetch):
    with failing_fetch():
        repo.push({"a.txt": "a"})
        assert verdict(bot, repo) == "unknown"
        repo.make_public()
        assert repo.visibility == "private"
    assert {failure.job.kind for failure in bot.given_up()} == {"audit"}
    assert "Not read: `the git history`" in posts(repo)[0]

    bot.sweep()
    assert verdict(bot, repo) == "clear"


@on_github
def test_a_released_failure_hides_nothing_that_comes_later(bot, repo, failing_fetch):
    with failing_fetch():
        release(repo)
        assert verdict(bot, repo) == "clear"
        repo.push({"a.txt": "a"})
        assert verdict(bot, repo) == "unknown"
        repo.push(OTHER_FILE)
        assert verdict(bot, repo) == "blocked"
    assert bot.given_up()


@on_github
def test_a_refused_listing_is_unknown(world, bot, repo):
    world.faults.fail("forbidden", "GET ~/releases", times=None)
    repo.release()
    assert verdict(bot, repo) == "unknown"
    # An audit of the push alone would not meet the refusal.
    repo.push({"a.txt": "a"})
    assert verdict(bot, repo) == "unknown"


def test_a_handoff_is_cleared_only_by_publishing_all_of_it(bot, repo):
    issue = repo.open_issue("Handoff: invoices", handoff(uncertainty="TBD"))
    assert verdict(bot, repo) == "blocked"
    issue.edit(handoff(visibility="public"))
    assert verdict(bot, repo) == "clear"
    assert rules_in(issue.bot_comment) == []

    other = repo.open_issue("Handoff: refunds", handoff(state="The quokka is leaving."))
    other.edit(handoff(visibility="public"))
    other.close()
    assert verdict(bot, repo) == "blocked"
    assert f"an earlier version of [issue {other.number}]" in ask_for_audit(repo)


def test_an_earlier_title_is_part_of_a_private_handoff(bot, repo):
    issue = repo.open_issue("Handoff: the quokka deal", handoff())
    issue.edit(handoff(visibility="public"), title="Handoff: a deal")
    assert verdict(bot, repo) == "blocked"


@pytest.mark.parametrize("body", [handoff(), ""], ids=["renamed", "only a title"])
def test_a_release_does_not_cover_a_title_that_came_later(bot, repo, body):
    issue = repo.open_issue("Handoff: invoices", body)
    release(repo)
    assert verdict(bot, repo) == "clear"
    if body:
        issue.edit(title="Handoff: the quokka deal")
    else:
        issue = repo.open_issue("Handoff: the quokka deal", body)
    assert verdict(bot, repo) == "blocked"

    issue.edit(handoff(visibility="public"))
    assert verdict(bot, repo) == "clear"
    faulty = [title for title, rules in rules_by_issue(repo).items() if rules]
    assert faulty == ([] if body else ["Handoff: invoices"])


@on_github
def test_a_web_page_in_place_of_an_attachment_is_unknown(bot, repo):
    page = "\n<!DOCTYPE html>\n<title>Sign in</title>"
    repo.open_issue("Coverage").attach("coverage.html", page)
    assert verdict(bot, repo) == "clear"
    repo.open_issue("Logs").attach("logs.zip", page)
    assert verdict(bot, repo) == "unknown"


@on_github
def test_a_file_that_was_attached_under_an_earlier_name_of_the_repository(world, bot, repo):
    repo.open_issue("Logs", f"[logs]({world.fake.url}/acme/old-name/files/77/logs.zip)")
    # The fake serves no such address, so being sought shows as being unread.
    assert "Not read: `attachment 77`" in ask_for_audit(repo)


def test_the_report_names_what_stays_hidden_for_now(repo):
    assert "- draft releases, and " in ask_for_audit(repo).partition("Not inspected")[2]


def test_an_issue_that_is_no_handoff_after_all_can_be_exempted(bot, repo):
    issue = repo.open_issue("Handoff: checkout designs", "The mock-ups are done.")
    assert verdict(bot, repo) == "blocked"
    issue.label("not-handoff")
    assert verdict(bot, repo) == "clear"
    assert rules_in(issue.bot_comment) == []


def test_what_the_forge_no_longer_has_does_not_block(world, bot, repo):
    comment = repo.open_issue("A question").comment(RECORD)
    published = repo.release(notes=record("D-2"))
    comment.delete()
    assert verdict(bot, repo) == "blocked"

    world.api("DELETE", f"{repo.path}/releases/{published['id']}")
    world.settle()
    assert verdict(bot, repo) == "clear"


@on_gitea
def test_the_report_names_the_edit_history_that_gitea_hides(repo):
    assert "- the edit history of issues" in ask_for_audit(repo).partition("Not inspected")[2]
