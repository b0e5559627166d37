"""The flags that fill gaps, `fill`, and what the check says of imported records."""

import pytest

from tests.support.samples import MEMORY, record

LOG = "## D1: Cache pages\nStatus: Accepted\n\nIn `src/web/cache.py`, not lib/gone.py.\n\n"
LATER = "## D2: Drop IE\nStatus: Accepted\nDate: 2024-01-05\nBy: Bo\nScope: project shop\n\nOld.\n"


def adr(number):
    context = "The same long context. " * 200
    return f"# {number}. Choice {number}\n\n## Status\n\nAccepted\n\n## Context\n\n{context}\n"


def commit_as(folder, files, author, day):
    folder.write(files)
    folder.git("add", "--all")
    folder.git("commit", "-m", "Edit", f"--author={author} <a@example.com>", f"--date={day}T12:00Z")
    return folder.git("rev-parse", "--short=12", "HEAD")


def test_git_gives_each_entry_the_commit_that_added_it(folder, onrecord, records):
    first = commit_as(folder, {"old.md": LOG}, "Ana", "2024-01-02")
    second = commit_as(folder, {"old.md": LOG + LATER}, "Cy", "2024-01-09")
    edited = LOG.replace("pages", "all pages") + LATER
    commit_as(folder, {"old.md": None, "log.md": edited}, "Di", "2024-02-01")
    folder.write({"log.md": edited + "\n## D3: New\nStatus: Accepted\n\nNot committed.\n"})
    done = onrecord("import", "log.md", "--from-git", "--author-kind=human", "--apply")
    assert [(r["recorded_at"], r["author"], r["sources"]) for r in records().values()] == [
        ("2024-01-02", "Ana (human)", f"commit {first}"),
        ("2024-01-05", "Bo (human)", f"commit {second}"),
    ]
    assert "waits, as its date is not given: New" in done.out


def test_an_adr_that_began_as_a_copy_has_its_own_commit(folder, onrecord, records):
    commit_as(folder, {"adr/0001-a.md": adr(1)}, "Ana", "2024-01-02")
    commit_as(folder, {"adr/0002-b.md": adr(2)}, "Cy", "2024-01-09")
    onrecord("import", "adr", "--from-git", "--apply")
    assert [r["recorded_at"] for r in records().values()] == ["2024-01-02", "2024-01-09"]


def test_a_shallow_clone_is_not_asked_who_added_an_entry(folder, onrecord):
    commit_as(folder, {"log.md": LOG}, "Ana", "2024-01-02")
    folder.write({".git/shallow": folder.git("rev-parse", "HEAD") + "\n"})
    refused = onrecord("import", "log.md", "--from-git")
    assert refused.code == 2 and "--unshallow" in refused.err


def test_flags_fill_only_absent_fields(folder, onrecord, records):
    folder.write({"log.md": LOG + LATER + "Visibility: private\n", "src/web/cache.py": ""})
    flags = ("import", "log.md", "--date=2024-01-01")
    assert "names src/web/cache.py)" in onrecord(*flags).out
    more = ("--author=Ana (agent)", "--scope=project x", "--scope-from-text", "--visibility=public")
    onrecord(*flags, *more, "--apply")
    assert [(r["author"], r["scope"], r["visibility"]) for r in records().values()] == [
        ("Ana (agent)", ["path src/web/cache.py"], "public"),
        ("Bo", ["project shop"], "private"),
    ]
    assert "D1" in onrecord("list", "--path=src/web").out


def test_nine_clean_adrs_leave_one_finding(folder, onrecord):
    commit_as(folder, {f"adr/000{n}-c.md": adr(n) for n in range(1, 10)}, "Ana", "2024-01-02")
    hints = onrecord("import", "adr", "--date=2024-01-02").out.partition("fewer gaps:\n")[2]
    assert [line.split()[0] for line in hints.splitlines()] == [
        "--from-git:",
        "--author-kind",
        "--scope",
    ]
    onrecord("import", "adr", "--from-git", "--author-kind=human", "--scope=project x", "--apply")
    line, summary = onrecord("check").out.splitlines()
    assert "9 imported records lack" in line and "1 warning" in summary
    ids = [f"ADR-{number}" for number in range(1, 10)]
    assert onrecord("fill", *ids, "--uncertainty=none", "--evidence-date=2024-01-02").code == 0
    assert "warning" not in onrecord("check").out


def test_fill_adds_what_is_absent_and_is_no_rewrite(folder, onrecord, records):
    folder.commit({MEMORY: record("D-1", status="superseded", author="Bo", scope="TBD")})
    for _ in range(2):
        assert onrecord("fill", "D-1", "--scope=src/", "--author-kind=agent").code == 0
    assert (records()["D-1"]["author"], records()["D-1"]["scope"]) == ("Bo (agent)", ["path src/"])
    assert onrecord("check", "--base=HEAD").code == 0


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--scope=project x", "`D-2` has a value for `scope` already"),
        ("--author-kind=agent", "`D-1` has a value for `author` already"),
        ("--visibility=public", "has a value for `visibility` already"),
        ("--evidence-date=2024-03-05", "Give an earlier date"),
        ("--runtime=TBD", "is a placeholder"),
        ("--format=text", "Give a field to fill"),
    ],
)
def test_a_refused_fill_changes_no_record(folder, onrecord, flag, cause):
    folder.commit({MEMORY: record("D-1", scope=None, evidence_date=None) + record("D-2")})
    refused = onrecord("fill", "D-1", "D-2", flag)
    assert (refused.code, folder.git("status", "--porcelain")) == (1, "")
    assert cause in refused.err


@pytest.mark.parametrize("has_own_file", [False, True])
def test_add_does_not_go_to_the_imported_file(folder, onrecord, has_own_file):
    folder.write({"log.md": LATER} | ({MEMORY: record("D-1")} if has_own_file else {}))
    onrecord("import", "log.md", "--apply")
    onrecord("supersede", "D2", "--statement=Keep IE.")
    added = onrecord("add", "--kind=fact", "--statement=It rains.", "--format=json").json
    assert added["path"] == (MEMORY if has_own_file else ".oss-oo/memory/records.md")


def test_a_change_that_edits_an_imported_entry_is_told_once(folder, onrecord):
    def told(text):
        folder.write({"log.md": text})
        findings = onrecord("check", "--base=HEAD", "--format=json").json["findings"]
        return [
            (f["path"], f["line"], f["record"]) for f in findings if f["rule"] == "source-edited"
        ]

    folder.write({"log.md": LOG + LATER})
    onrecord("import", "log.md", "--date=2024-01-01", "--apply")
    folder.commit({})
    edited = LOG + LATER.replace("Old.", "Very old.")
    assert told(LOG + LATER + "\n## D3: New\n\nText.\n") == told(None) == []
    assert (
        told(edited) == told(LOG + LATER.replace("Accepted", "Rejected")) == [("log.md", 6, "D2")]
    )
    onrecord("withdraw", "D2", "--reason=We keep it")
    assert told(edited) == []
    folder.git("checkout", ".oss-oo")
    folder.commit({})
    assert told(edited + "\n## D3: New\n\nText.\n") == []
