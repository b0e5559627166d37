"""`/onrecord audit` and `/onrecord release`."""

from datetime import timedelta

import pytest
from inline_snapshot import snapshot

from bot.audit import waivers
from bot.audit.waivers import waived_hashes
from bot.context.repo import RepoContext
from bot.contract.fingerprints import Fingerprint, Seen
from bot.contract.memory_file import read_memory_text
from bot.guard.poll import exposed_now
from tests.support.publication import (
    PRIVATE,
    ask_for_audit,
    audit_issue,
    fingerprint_in,
    on_github,
    posts,
    release,
    steady,
    verdict,
)
from tests.support.samples import CONFIG, MEMORY, findings_in, handoff, record


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files=PRIVATE)


def released(bot, repo):
    return waived_hashes(RepoContext(bot.core, bot.core.forge.find(repo.full_name).key))


def test_a_release_clears_exactly_those_items(bot, repo):
    release(repo)
    assert "**no other private record or handoff was found**" in posts(repo)[-1]
    assert "safe" not in posts(repo)[-1]
    assert verdict(bot, repo) == "clear"
    assert released(bot, repo) == {read_memory_text("", PRIVATE[MEMORY]).records[0].hash}

    repo.push({MEMORY: PRIVATE[MEMORY] + record("D-2")})
    assert verdict(bot, repo) == "blocked"
    assert "**The audit is no longer clear" in posts(repo)[-1]
    repo.make_public()
    assert repo.visibility == "private"
    assert "`D-2`" in posts(repo)[-1] and "`D-1`" not in posts(repo)[-1]


def test_a_release_lets_the_settings_file_publish_and_its_items_stay(bot, repo):
    flipping = repo.open_pull({".github/settings.yml": "repository: {private: false}\n"})
    assert flipping.check.conclusion == "failure"
    release(repo)
    bot.sweep()
    assert flipping.check.conclusion == "success"
    assert findings_in(flipping.bot_comment) == []

    repo.make_public()
    assert repo.visibility == "public"
    repo.push({MEMORY: None})
    restoring = repo.open_pull({MEMORY: PRIVATE[MEMORY] + record("D-2")})
    found = [(each["rule"], each["record"]) for each in findings_in(restoring.bot_comment)]
    assert found == [("private-in-public", "D-2")]


def test_a_released_handoff_draws_no_complaint_in_public(bot, repo):
    issue = repo.open_issue("Handoff: invoices", handoff())
    release(repo)
    repo.make_public()
    issue.comment("/onrecord recheck")
    assert (repo.visibility, issue.bot_comment) == ("public", None)


def test_a_digest_between_the_release_and_the_flip(bot, repo):
    repo.open_issue("Handoff: invoices", handoff())
    release(repo)
    bot.set_clock(bot.now().replace(day=1) + timedelta(days=33))
    bot.sweep()
    [digest] = [issue for issue in repo.issues() if issue.title.startswith("Handoff digest")]
    assert "private-items[#1]" in digest.body
    assert verdict(bot, repo) == "clear"
    repo.make_public()
    assert repo.visibility == "public"


@on_github
def test_a_digest_still_blocks_when_the_handoff_that_it_quotes_is_deleted(world, bot):
    repo = world.create_repo()
    issue = repo.open_issue("Handoff: invoices", handoff())
    bot.set_clock(bot.now().replace(day=1) + timedelta(days=33))
    bot.sweep()
    world.delete_issue(issue)
    assert "Only a digest or a generated view still quotes it" in ask_for_audit(repo)


def test_a_writer_or_an_edited_comment_releases_nothing(world, bot, repo):
    command = f"/onrecord release {fingerprint_in(ask_for_audit(repo))} all fine"
    issue = audit_issue(repo)
    issue.comment(command, by=world.writer)
    with world.paused():
        issue.comment("/onrecord release soon, I hope").edit(command, by=world.writer)
    assert verdict(bot, repo) == "blocked"
    repo.make_public()
    assert repo.visibility == "private"
    _, refusal, edited, report = posts(repo)
    assert "only a person who is an admin" in refusal
    assert "its comment was edited" in edited
    assert "**private again**" in report


def test_a_release_that_is_waiting_at_the_flip_counts(world, repo):
    fingerprint = fingerprint_in(ask_for_audit(repo))
    with world.paused():
        audit_issue(repo).comment(f"/onrecord release {fingerprint} I read them")
        repo.make_public()
    assert repo.visibility == "public"
    assert ["has [released]" in text for text in posts(repo)] == [False, True]


@on_github
def test_a_writer_s_release_that_is_waiting_at_the_flip_does_not(world, repo):
    fingerprint = fingerprint_in(ask_for_audit(repo))
    with world.paused():
        audit_issue(repo).comment(f"/onrecord release {fingerprint} fine", by=world.writer)
        repo.make_public()
    assert repo.visibility == "private"
    _, report, refusal = posts(repo)
    assert "**private again**" in report
    assert "only a person who is an admin" in refusal


@on_github
def test_a_fingerprint_that_is_out_of_date_or_out_of_place(bot, repo):
    command = f"/onrecord release {fingerprint_in(ask_for_audit(repo))} I read them"
    elsewhere = repo.open_issue("Another issue")
    elsewhere.comment(command)
    assert steady(elsewhere.bot_comment) == snapshot(
        "[That command](…) released nothing: it belongs in the `Publication audit` issue, which `/onrecord audit` opens."
    )

    repo.push({MEMORY: PRIVATE[MEMORY] + record("D-2")})
    audit_issue(repo).comment(command)
    assert "`D-2`" in posts(repo)[-2]
    assert steady(posts(repo)[-1]) == snapshot(
        "[That command](…) released nothing: that is not the audit's current fingerprint. Read the report above, and release `36406f7b8a44ac318b9e98f1216a6142` if all of it may be published."
    )
    assert verdict(bot, repo) == "blocked"


def test_releases_are_rebuilt_from_the_forge_and_nothing_is_said_twice(bot, repo, monkeypatch):
    monkeypatch.setattr(waivers, "_HASHES_A_COMMENT", 2)
    repo.push({MEMORY: "".join(record(f"D-{number}") for number in range(2, 6))})
    release(repo)
    said, hashes = posts(repo), released(bot, repo)
    assert (len(said), len(hashes)) == (4, 5)

    bot.restart(lose_data=True)
    bot.sweep()
    assert verdict(bot, repo) == "clear"
    with bot.counting() as calls:
        assert released(bot, repo) == hashes
    assert len(calls) <= 2  # Finding the repository by its name.
    assert posts(repo) == said


@on_github
def test_a_receipt_that_was_tampered_with_proves_nothing(world, bot, repo):
    release(repo)
    repo.push({MEMORY: record("D-2")})
    assert "no longer clear" in posts(repo)[-1]
    receipt = audit_issue(repo).comments[-2]
    extra = read_memory_text("", record("D-2")).records[0].hash
    receipt.edit(f"{receipt.body}\n{extra}\n", by=world.writer)
    bot.restart(lose_data=True)
    assert released(bot, repo) == frozenset()


@on_github
def test_a_receipt_whose_answer_was_lost_is_posted_once(world, bot, repo):
    fingerprint = fingerprint_in(ask_for_audit(repo))
    world.faults.fail("error_after", "POST ~/issues/.*/comments")
    audit_issue(repo).comment(f"/onrecord release {fingerprint} I read them")
    assert len(posts(repo)) == 2
    assert verdict(bot, repo) == "clear"


def test_an_audit_in_a_public_repository_gives_no_detail(world, bot):
    repo = world.create_repo("public", PRIVATE)
    report = ask_for_audit(repo)
    assert "`blocked`" in report
    assert "D-1" not in report and "billing.md" not in report


@on_github
def test_a_release_ends_an_alert(world, bot):
    repo = world.create_repo(files=PRIVATE | {CONFIG: "guard: {mode: alert}"})
    repo.make_public()
    audit_issue(repo).comment(f"/onrecord release {fingerprint_in(posts(repo)[0])} it is meant")
    assert exposed_now(bot.core.store) == 0
    assert "the audit has been clear" in posts(repo)[0]


@on_github
def test_a_long_report_fits_and_what_it_echoes_is_inert(world, bot):
    path = f".oss-oo/memory/@everyone <img src=x> `{'記録' * 30}/{'長' * 60}.md"
    repo = world.create_repo(files={path: "".join(record(f"D-{n}") for n in range(1, 301))})
    report = ask_for_audit(repo)
    assert len(report.encode()) < 65_000
    assert "more items do not fit here" in report and "/onrecord release" in report
    assert report.count("@everyone") == report.count("`` .oss-oo/memory/@everyone")


@on_github
@pytest.mark.parametrize("is_switched_off", [False, True])
def test_a_release_or_the_mode_ends_the_retries_of_a_failing_revert(world, repo, is_switched_off):
    world.faults.fail("error", "PATCH ~$", times=None)
    repo.make_public()
    if is_switched_off:
        repo.push({CONFIG: "guard: {mode: off}"})
    else:
        audit_issue(repo).comment(f"/onrecord release {fingerprint_in(posts(repo)[0])} it is meant")
    world.faults.clear()
    world.settle()
    assert repo.visibility == "public"
    assert ("no longer guards it" if is_switched_off else "the audit has been clear") in posts(
        repo
    )[0]


def test_a_command_pasted_with_its_fence_is_explained(bot, repo):
    command = f"/onrecord release {fingerprint_in(ask_for_audit(repo))} I read them"
    audit_issue(repo).comment(f"```\n{command}\n```")
    assert "formatted as code" in posts(repo)[-1]
    assert verdict(bot, repo) == "blocked"


CODE = {"src/retry.py": "def retry():\n    return 3\n"}
CITING = {"sources": "src/retry.py", "scope": "path src/retry.py"}
SEEN = Fingerprint({"src/retry.py": Seen(file="g" * 8)})
MARKS = {
    "verified": {"verified": "2024-05-01", "verified_by": "kim (human)", "fingerprint": SEEN},
    "reinforced": {"reinforced": "2024-05-01, 2024-06-01"},
    "moved": {"sources": "lib/retry.py", "scope": "path lib/retry.py"},
}


@on_github
@pytest.mark.parametrize("was_marked", [False, True])
@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("is_public", [False, True])
def test_a_mark_on_a_released_record_adds_nothing_private(world, bot, mark, was_marked, is_public):
    fields = CITING | ({"verified": "2024-04-01"} if was_marked else {})
    repo = world.create_repo(files=CODE | {MEMORY: record("D-1", **fields)})
    release(repo)
    if is_public:
        repo.make_public()
    moved = {"src/retry.py": None, "lib/retry.py": CODE["src/retry.py"]} if mark == "moved" else {}
    pull = repo.open_pull(moved | {MEMORY: record("D-1", **fields | MARKS[mark])})
    assert pull.check.conclusion != "failure"
    assert "private-in-public" not in (pull.bot_comment or "")
    assert pull.merge("merge")
    assert "**The audit is clear:**" in ask_for_audit(repo)


@on_github
@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (PRIVATE[MEMORY].rstrip() + "<br>", "clear"),
        (PRIVATE[MEMORY].replace("\n", "<br>\n"), "clear"),
        (f"<details>\n\n{PRIVATE[MEMORY]}</details>", "clear"),
        (PRIVATE[MEMORY].replace("· current", "· disputed"), "clear"),
        (PRIVATE[MEMORY].rstrip() + "<br>So does the wombat's.", "blocked"),
        (PRIVATE[MEMORY].replace("- vis", "- verified: with the wombat\n- vis"), "blocked"),
        (PRIVATE[MEMORY].replace("- vis", "- reason: the wombat left\n- vis"), "blocked"),
    ],
    ids=["br", "br on each line", "details", "status", "more text", "prose as a mark", "reason"],
)
def test_a_copy_of_a_released_record_blocks_only_if_it_says_more(bot, repo, copy, expected):
    release(repo)
    repo.open_issue("A question").comment(copy)
    assert verdict(bot, repo) == expected
    assert ("no longer clear" in posts(repo)[-1]) == (expected == "blocked")


@on_github
def test_a_release_from_an_earlier_version_covers_marks_too(bot, repo, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("bot.audit.cache.GRAMMAR", 2)
        earlier.setattr("bot.audit.records.prose_hash", lambda _: "", raising=False)
        bot.restart(lose_data=True)
        release(repo)
    repo.push({MEMORY: PRIVATE[MEMORY].replace("- vis", "- verified: 2024-05-01\n- vis")})
    assert verdict(bot, repo) == "clear"


def test_the_last_comment_takes_a_lapsed_release_back_while_it_has_lapsed(repo):
    release(repo)
    said = posts(repo)[1:]
    comment = repo.open_issue("A question").comment(record("D-2"))
    repo.push({"a.txt": "a"})
    *earlier, last = posts(repo)[1:]
    assert earlier == said and "**The audit is no longer clear, so do not publish yet.**" in last

    comment.delete()
    repo.push({"b.txt": "b"})
    assert posts(repo)[1:] == said


def test_the_report_names_what_a_revert_does_not_undo(world, repo):
    repo.make_public()
    [report] = posts(repo)
    damage = "switched off its push rulesets, detached its private forks"
    assert (damage in report) == (world.forge == "github")
