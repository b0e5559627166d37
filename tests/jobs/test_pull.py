import pytest
from inline_snapshot import snapshot

from tests.support.driver import Symlink
from tests.support.publication import on_gitea
from tests.support.remedies import follow_steps, spans, steps_in, with_line
from tests.support.samples import CONFIG, MEMORY, findings_in, handoff, record, rules_in, visible

pytestmark = pytest.mark.usefixtures("bot")
OLD = record("D-17", "Invoice numbers are random.")
MARKED = record("D-17", "Invoice numbers are random.", status="superseded", superseded_by="D-31")
NEW = record("D-31", supersedes="D-17")
OTHER = ".oss-oo/memory/other.md"


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files={MEMORY: OLD, "services/invoices/a.py": "pass\n"})


def test_a_rewrite_cannot_be_merged_and_a_supersession_can(world, repo):
    repo.require_check()
    pull = repo.open_pull({MEMORY: record("D-17", "Invoice numbers are serial.")})
    assert (pull.check.conclusion, pull.check.title) == (
        "failure",
        "1 error: record-rewritten in D-17",
    )
    assert visible(pull.bot_comment) == snapshot("""\
This change has **1 error**, so the check fails.

- **Error:** `D-17` has had its `statement` changed. Undo that edit. To say something else, supersede it by hand or with `onrecord supersede D-17`.\\
  [`.oss-oo/memory/billing.md`, line 9](…) · _record-rewritten_
  - Change the heading of `D-17` to `## 2024-03-04 · decision · D-17 · superseded`
  - Under it, write `- superseded_by: D-18`
  - Start the new record with today's date: `## YYYY-MM-DD · decision · D-18 · current`
  - Under it, write `- supersedes: D-17`, and fill in `- author: …`, `- sources: …`, `- scope: …`, `- evidence_date: …`, `- visibility: …` and `- uncertainty: …`
  - After a blank line, write the new statement.

If this is deliberate, a repository admin can comment `/onrecord accept 12f692cd8333e836 REASON`.\
""")
    assert not pull.merge()

    pull.push({MEMORY: MARKED + NEW})
    assert (pull.check.conclusion, pull.check.title) == ("success", "Adds D-31. Supersedes D-17.")
    assert visible(pull.bot_comment) == "This change now meets the record contract."
    assert pull.merge()


def test_the_steps_in_a_comment_are_a_whole_supersession_and_block_no_publication(world, bot):
    old = record("D-17", "Numbers are random.\nThey have nine digits.", visibility="public")
    repo = world.create_repo(files={MEMORY: old})
    pull = repo.open_pull({MEMORY: old.replace("nine", "ten")})
    assert findings_in(pull.bot_comment)[0]["line"] == 10
    steps = steps_in(pull.bot_comment)
    repo.make_public()
    assert repo.visibility == "public"
    pull.push({MEMORY: follow_steps(old, steps).replace(": private", ": public")})
    assert (pull.check.title, rules_in(pull.bot_comment)) == ("Adds D-18. Supersedes D-17.", [])


def test_a_supersession_in_words_is_shown_its_field(repo):
    text = OLD + record("D-31", "Numbers are serial. This supersedes D-17.")
    pull = repo.open_pull({MEMORY: text})
    assert rules_in(pull.bot_comment) == ["unlinked-supersession"]
    assert "`- supersedes: D-17`" in pull.bot_comment
    text = follow_steps(with_line(text, "D-31", "- supersedes: D-17"), steps_in(pull.bot_comment))
    pull.push({MEMORY: text})
    assert (pull.check.title, rules_in(pull.bot_comment)) == ("Adds D-31. Supersedes D-17.", [])


def test_a_line_that_is_asked_for_can_be_copied(repo):
    text = OLD + record(uncertainty=None)
    pull = repo.open_pull({MEMORY: text})
    [line] = [span for span in spans(visible(pull.bot_comment)) if "uncertainty" in span]
    pull.push({MEMORY: with_line(text, "D-31", line)})
    assert "Replace the placeholder" in pull.bot_comment
    pull.push({MEMORY: with_line(text, "D-31", line.replace("…", "refunds"))})
    assert rules_in(pull.bot_comment) == []


def test_a_warning_is_commented_on_and_can_be_merged(repo):
    repo.require_check()
    pull = repo.open_pull({MEMORY: OLD + NEW})
    assert pull.check.conclusion == repo.world.warned
    assert pull.check.title.startswith("1 warning: ")
    assert "`## 2024-03-04 · decision · D-17 · superseded`" in pull.bot_comment
    assert "`- superseded_by: D-31`" in pull.bot_comment
    assert pull.merge()


def test_a_fix_that_the_bot_offers_does_not_block_publication(world):
    old, new = record("D-17", visibility="public"), record(supersedes="D-17", visibility="public")
    repo = world.create_repo(files={MEMORY: old})
    assert rules_in(repo.open_pull({MEMORY: old + new}).bot_comment) == ["missing-mark"]
    repo.make_public()
    assert repo.visibility == "public"


def test_a_change_to_code_is_told_which_records_govern_it(repo):
    governed = repo.open_pull({"services/invoices/b.py": "pass\n"})
    free = repo.open_pull({"services/invoices.txt": "text\n"})
    assert (governed.check.title, free.check.title) == ("Governed by D-17.", "No problems.")
    assert (governed.bot_comment, free.check.conclusion) == (None, "success")


def test_a_repository_that_does_not_use_the_contract_still_gets_its_check(world):
    pull = world.create_repo().open_pull({"a.py": "pass\n"})
    assert (pull.check.conclusion, pull.bot_comment) == ("success", None)


@pytest.mark.parametrize(
    ("files", "errors"),
    [
        (
            {MEMORY: record("D-17", "Invoice numbers are random.", uncertainty=None)},
            ["record-rewritten"],
        ),
        ({MEMORY: "", OTHER: "# Archive\n"}, ["record-deleted"]),
        ({MEMORY: None, "docs/billing.md": OLD}, ["record-deleted"]),
        ({MEMORY: None, OTHER: OLD}, []),
        ({OTHER: record().encode("utf-16")}, ["unreadable-file"]),
        ({OTHER: Symlink("billing.md")}, ["unreadable-file"]),
        ({CONFIG: "rules: {record-deleted: off}\n", MEMORY: None}, ["record-deleted"]),
        ({CONFIG: "stict: true\n"}, ["invalid-config"]),
        ({".github/settings.yml": "repository: {private: false}\n"}, ["publishes-repository"]),
        ({".github/settings.yml": "repository: {private: true}\n"}, []),
    ],
    ids=[
        "line deleted",
        "archived",
        "moved out",
        "renamed",
        "utf-16",
        "link",
        "rule off",
        "config",
        "flip",
        "no flip",
    ],
)
def test_what_fails_the_check(repo, files, errors):
    pull = repo.open_pull(files)
    found = findings_in(pull.bot_comment) if errors else []
    assert [each["rule"] for each in found if each["level"] == "error"] == errors
    assert pull.check.conclusion == ("failure" if errors else "success")


def test_one_good_record_among_200_legacy_entries(world):
    legacy = "".join(f"## 2023-01-01: Note {n}\n\nText {n}.\n\n" for n in range(200))
    pull = world.create_repo(files={MEMORY: legacy}).open_pull({MEMORY: record() + legacy})
    assert (pull.check.conclusion, pull.bot_comment) == ("success", None)


def test_two_pull_requests_add_one_id_and_then_one_merges(repo):
    first = repo.open_pull({MEMORY: OLD + record("D-13", "Mine.")})
    second = repo.open_pull({OTHER: record("d013", "Theirs.")})
    assert rules_in(first.bot_comment) == rules_in(second.bot_comment) == ["id-taken"]
    assert findings_in(first.bot_comment)[0]["message"] == snapshot(
        "`D-13` is also added by #2. Give one of them another id: `D-18` is free."
    )

    assert first.merge()
    assert (rules_in(second.bot_comment), second.check.conclusion) == (["duplicate-id"], "failure")


def test_an_id_is_free_again_when_its_rival_closes(repo):
    first, second = (repo.open_pull({OTHER: record("D-13", claim)}) for claim in ("One.", "Two."))
    second.close()
    assert (rules_in(first.bot_comment), rules_in(second.bot_comment)) == ([], ["id-taken"])


def test_a_stacked_branch_is_no_rival(repo):
    first = repo.open_pull({OTHER: record("D-13")})
    second = repo.open_pull({OTHER: record("D-13") + record("D-14")})
    assert (first.bot_comment, second.bot_comment) == (None, None)


def test_the_branch_is_not_blamed_for_what_main_gained(repo):
    pull = repo.open_pull({OTHER: record("D-20")})
    repo.push({MEMORY: OLD + record("D-18", uncertainty=None)})
    pull.push({OTHER: record("D-20", sources="D-18")})
    assert (pull.check.conclusion, pull.bot_comment) == ("success", None)


def test_the_memory_file_is_the_3001st_changed_file(repo):
    pull = repo.open_pull({f".a/{n}.txt": "x" for n in range(3000)} | {MEMORY: ""})
    assert rules_in(pull.bot_comment) == ["record-deleted"]


def test_a_changed_base_is_checked(repo):
    repo.push({OTHER: record("D-13", "On the release branch.")}, branch="release")
    pull = repo.open_pull({MEMORY: OLD + record("D-13")})
    assert pull.check.conclusion == "success"
    pull.change_base("release")
    assert rules_in(pull.bot_comment) == ["duplicate-id"]


def test_a_forks_pull_request_is_checked_and_checked_again_on_request(repo):
    pull = repo.open_pull({MEMORY: ""}, fork=True)
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("failure", ["record-deleted"])

    pull.push({MEMORY: OLD + record(sources="issue 2")})
    repo.open_issue("The second issue")
    assert rules_in(pull.bot_comment) == ["source-not-found"]
    pull.comment("/onrecord recheck", by=repo.world.reader)
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", [])


def test_one_open_before_the_install_is_checked_and_not_commented_on(repo, bot):
    with bot.down():
        pull = repo.open_pull({MEMORY: ""})
    bot.restart(lose_data=True)
    bot.advance(minutes=1)
    bot.sweep()
    assert (pull.check.conclusion, pull.bot_comment) == ("failure", None)

    pull.push({"a.py": "pass\n"})
    assert rules_in(pull.bot_comment) == ["record-deleted"]


def test_a_push_that_changes_no_finding_edits_nothing(repo):
    pull = repo.open_pull({MEMORY: OLD + record(uncertainty=None)})
    said = pull.bot_comment
    pull.push({"a.py": "pass\n"})
    assert (pull.bot_comment, pull.check.conclusion) == (said, pull.repo.world.warned)


def test_pins_are_verified(world, repo):
    merged, unmerged = repo.open_pull({"a.py": "1\n"}), repo.open_pull({"b.py": "2\n"})
    assert merged.merge()
    merge, issue = repo.tip()[:12], repo.open_issue("Notes", handoff())
    pull = repo.open_pull({"c.py": "3\n"})
    sources = {
        f"PR {merged.number} (merge {merge}), issue {issue.number}, commit {merge}, c.py:1": None,
        f"./a.py@{merge}, other/repo#999, https://example.com/404": None,
        f"PR {merged.number} (merge {unmerged.head[:12]})": "source-mismatch",
        f"PR {unmerged.number} (merge {merge})": "source-mismatch",
        f"PR {issue.number}": "source-mismatch",
        f"issue {merged.number}": "source-mismatch",
        "PR 999": "source-not-found",
        f"{repo.url}/issues/999": "source-not-found",
        "commit 9c41d7a": "source-not-found",
        f"c.py@{merge}": "source-not-found",
        "services/nothing.py": "source-not-found",
        f"commit {pull.head[:12]}": "source-on-branch",
    }
    records = [record(f"F-{n}", sources=text) for n, text in enumerate(sources)]
    pull.push(
        {OTHER: "".join(records) + record("P-1", sources=f"#{issue.number}", visibility="public")}
    )
    expected = {f"F-{n}": rule for n, rule in enumerate(sources.values()) if rule}
    found = {each["record"]: each["rule"] for each in findings_in(pull.bot_comment)}
    assert found == expected | {"P-1": "public-cites-private"}


def test_a_private_record_cannot_be_added_to_a_public_repository(world):
    pull = world.create_repo("public").open_pull({MEMORY: record(statement="A hidden claim.")})
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("failure", ["private-in-public"])
    assert "hidden" not in pull.bot_comment + str(pull.check)


def test_a_broken_config_on_main_is_no_pass_until_it_is_mended(world):
    repo = world.create_repo(files={CONFIG: "memory: [\n"})
    bystander, mending = (
        repo.open_pull({"a.py": "pass\n"}),
        repo.open_pull({CONFIG: "strict: true\n"}),
    )
    assert (bystander.check.conclusion, mending.check.conclusion) == ("failure", "success")
    assert "on the default branch is not valid YAML" in bystander.bot_comment
    assert mending.merge()
    assert bystander.check.conclusion == "success"


def test_a_misnamed_config_is_not_ignored(world):
    repo = world.create_repo(files={MEMORY: record()})
    pull = repo.open_pull({".github/onrecord.yaml": "strict: true\n"})
    assert pull.check.conclusion == "failure"
    assert "The config is misnamed" in pull.bot_comment
    pull.push({".github/onrecord.yaml": None, CONFIG: "strict: true\n"})
    assert pull.check.conclusion == "success"


def test_a_direct_push_that_breaks_the_contract_fails_its_commit(repo, bot):
    assert repo.check(repo.push({OTHER: record(uncertainty=None)})) is None
    assert repo.check(repo.push({MEMORY: ""})).conclusion == "failure"
    with bot.down():
        unseen = repo.push({OTHER: None})
    bot.sweep()
    assert repo.check(unseen).title == "1 error: record-deleted in D-31"


def test_what_is_echoed_stays_inert(repo):
    path = ".oss-oo/memory/`@everyone <img src=x> --> #1.md"
    pull = repo.open_pull({path: record("www.example.com", uncertainty=None)})
    text, _, data = pull.bot_comment.partition("<!-- onrecord:findings")
    assert "`` .oss-oo/memory/`@everyone <img src=x> ‐‐> #1.md ``" in text
    assert (data.count("-->"), "@" in data, findings_in(pull.bot_comment)[0]["path"]) == (
        1,
        False,
        path,
    )


@on_gitea
def test_300_faulty_records_in_japanese_fit_a_status_and_a_comment(repo):
    path = f".oss-oo/memory/{'請求書' * 25}/{'番号' * 35}.md"
    records = [
        record(f"F-{n}", f"請求書番号は{n}からの連番です。", uncertainty=None) for n in range(300)
    ]
    pull = repo.open_pull({path: "".join(records) + record("D-17")})
    comment = pull.bot_comment
    shown = findings_in(comment)
    assert (pull.check.conclusion, shown[0]["level"]) == ("failure", "error")
    assert len(comment.encode()) < 65_000 and f'"omitted": {301 - len(shown)}' in comment
    assert "`F-99` and 200 more does not say" in visible(comment)


def test_one_rule_on_many_records_is_one_line_of_the_comment(repo):
    added = "".join(record(f"D-{number}", uncertainty=None) for number in range(40, 46))
    comment = repo.open_pull({MEMORY: OLD + added}).bot_comment
    (item,) = (item for item in visible(comment).split("\n- ") if "missing-uncertainty" in item)
    assert "Each of `D-40`, `D-41`, `D-42`, `D-43`, `D-44` and `D-45` does not say" in item
    assert rules_in(comment) == ["missing-uncertainty"] * 6


def test_a_change_to_an_imported_source_hears_that_its_record_differs(world):
    imported = record("D-17", "Numbers\n\nThey are random.", source_file="log.md")
    source = "## D-17: Numbers (2024-03-04)\n\nThey are random.\n"
    repo = world.create_repo(files={MEMORY: imported, "log.md": source})
    pull = repo.open_pull({"log.md": source.replace("random", "serial")})
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == (
        pull.repo.world.warned,
        ["source-edited"],
    )
    pull.push({"log.md": source + "\n## D-18: Tax\n\nIt is added last.\n"})
    assert pull.check.conclusion == "success"
