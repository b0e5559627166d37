"""An import keeps the source's ids, takes nothing else for one, and can add links later."""

import pytest

from tests.support.samples import MEMORY, record


def agdr(number, front="", status="executed"):
    text = (
        f"---\nid: AgDR-{number:04}\nstatus: {status}\ndate: 2024-01-{number:02}\n{front}---\n"
        f"# AgDR-{number:04} — Choice {number}\n\n## Context\n\nWhy {number}.\n\n## Decision\n\nSo.\n"
    )
    return {f"docs/agdr/AgDR-{number:04}-choice.md": text}


@pytest.mark.parametrize(
    "named", ["AgDR-0007", "[agdr-7]", "7", "ADR-7", "AgDR-0007-choice", "AgDR-0007-choice.md"]
)
def test_the_sources_ids_are_kept_and_a_link_to_one_is_clear(preview, named):
    old, new = preview(agdr(7) | agdr(9, f"supersedes: {named}\n"))["records"]
    assert (old["id"], old["status"], old["descriptor"]) == ("AgDR-0007", "superseded", "Choice 7")
    assert (new["id"], new["status"], new["supersedes"]) == ("AgDR-0009", "current", ["AgDR-0007"])


def test_a_link_that_a_later_import_makes_clear_is_added(folder, onrecord, records):
    folder.commit(agdr(9, "supersedes: AgDR-0007\n"))
    onrecord("import", "docs/agdr", "--apply")
    folder.commit(agdr(7))
    assert onrecord("import", *agdr(7), "--apply").code == 0
    assert records()["AgDR-0009"]["supersedes"] == ["AgDR-0007"]
    assert onrecord("check", "--base=HEAD").code == 0
    assert "Nothing to add." in onrecord("import", "docs/agdr", "--apply").out


def test_records_with_the_ids_of_an_earlier_version_gain_the_link_and_no_twin(
    folder, onrecord, records
):
    def earlier(number):
        statement = f"AgDR-{number:04} — Choice {number}\n\n**Context**\n\nWhy {number}.\n\nSo."
        return record(f"ADR-{number}", statement, source_file=next(iter(agdr(number))))

    folder.commit(agdr(7) | agdr(9, "supersedes: AgDR-0007\n") | {MEMORY: earlier(7) + earlier(9)})
    assert "ADR-9 now replaces ADR-7" in onrecord("import", "docs/agdr", "--apply").out
    assert {name: r["status"] for name, r in records().items()} == {
        "ADR-7": "superseded",
        "ADR-9": "current",
    }
    assert onrecord("check", "--base=HEAD").code == 0


def test_a_record_that_was_not_imported_gains_no_link_and_is_given_none(folder, onrecord):
    for old, new in (({}, {"source_file": "a.md"}), ({"source_file": "a.md"}, {})):
        folder.commit({MEMORY: record("D-1", **old) + record("D-2", **new)})
        folder.write({MEMORY: record("D-1", **old) + record("D-2", supersedes="D-1", **new)})
        assert "record-rewritten" in onrecord("check", "--base=HEAD").out


@pytest.mark.parametrize(
    "line",
    [
        "Decided: use a queue.",
        "**Decided:** Postgres 16, from 2024-05-01 on.",
        "**Decided:**\nWe use a queue.",
        "- Created: a table for jobs",
        "Recorded: 3 retries",
    ],
)
def test_what_was_decided_is_no_date(preview, line):
    (new,) = preview({"log.md": f"## 2024-01-02: Jobs\nStatus: Done\n\n{line}\n"})["records"]
    assert (new["recorded_at"], line in new["statement"]) == ("2024-01-02", True)


@pytest.mark.parametrize("day", ["2024-03-05", "on 5 March 2024", "March 5th, 2024, by Mira"])
def test_when_it_was_decided_is(preview, day):
    (new,) = preview({"log.md": f"## D1: Jobs\nStatus: Done\nDecided: {day}\n"})["records"]
    assert new["recorded_at"] == "2024-03-05"


@pytest.mark.parametrize("title", ["RFC-7807 error bodies", "ISO-8601: dates", "SHA256 - hashes"])
def test_a_standards_number_is_no_id(preview, title):
    (new,) = preview({"log.md": f"## 2024-01-02: {title}\nStatus: Done\n\nYes.\n"})["records"]
    assert (new["id"], new["descriptor"]) == ("D-1", title)


@pytest.mark.parametrize(
    "heading", ["### ADR-1: what changes", "### ADR-9", "## ADR-1 still holds"]
)
def test_a_heading_that_mentions_another_adr_takes_no_entry(preview, heading):
    first, second = (
        f"## ADR-{n}: Choice\nStatus: Done\nDate: 2024-01-0{n}\n\nSo {n}.\n\n" for n in (1, 2)
    )
    plan = preview({"decisions.md": f"# Decisions\n\n{first}{second}{heading}\n\nMore.\n"})
    assert ([r["id"] for r in plan["records"]], plan["undecided"]) == (["ADR-1", "ADR-2"], [])


def test_the_preview_names_the_word_and_asks_for_no_flag_that_was_given(folder, onrecord):
    folder.commit(agdr(7, status="parked"))
    folder.write({"docs/agdr/0008-new.md": "# New\n\nStatus: Done\n\nSo.\n"} | agdr(9))
    out = onrecord("import", "docs/agdr", "--from-git", "--author-kind=human").out
    assert "waits, as its status `parked` is not clear" in out
    assert (
        "Waiting for a date: 1 entry. Write it in the source, or commit it or give --date." in out
    )
    assert "--from-git" not in out and "--author-kind" not in out


def test_named_files_can_drift_and_the_gaps_of_old_files_are_one_finding(folder, onrecord):
    files = {
        name: f"{text}\nSee `src/a.py` in `src/`.\n" for name, text in (agdr(7) | agdr(9)).items()
    }
    folder.commit(files | {"src/a.py": "a = 1\n"})
    flags = ("--author", "mira (human)", "--scope-from-text")
    assert onrecord("import", "docs/agdr", "--apply", *flags).code == 0
    (finding,) = onrecord("check", "--format=json").json["findings"]
    assert finding["message"].startswith(
        "2 imported records lack `evidence_date` and `uncertainty`"
    )
    folder.commit({})
    folder.write({"src/a.py": None})
    report = onrecord("drift", "--format=json").json
    assert [[pin["pin"] for pin in r["pins"]] for r in report["records"]] == [["src/a.py"]] * 2
    assert report["documents"] == []


@pytest.mark.parametrize(
    ("heading", "title"),
    {
        "S3: buckets are private": "S3: buckets are private",
        "P-256 keys sign the tokens": "P-256 keys sign the tokens",
        "ADR-0008: A copied heading": "A copied heading",
    }.items(),
)
def test_a_title_keeps_a_first_word_that_is_not_its_id(preview, heading, title):
    text = f"# {heading}\n\nDate: 2024-01-02\n\nStatus: Accepted\n\nSo.\n"
    (entry,) = preview({"docs/adr/0007-x.md": text})["records"]
    assert (entry["id"], entry["descriptor"]) == ("ADR-7", title)


def test_an_undated_decision_that_was_moved_and_rewritten_gains_no_twin(folder, onrecord):
    text = "# 7. Use an ORM\n\nStatus: Accepted\n\n{}\n"
    folder.commit({"adr/0007-orm.md": text.format("Queries by hand are slow to write.")})
    assert "Wrote 1 record" in onrecord("import", "adr", "--apply", "--date=2024-01-02").out
    folder.commit({"adr/0007-orm.md": None, "docs/0007-orm.md": text.format("It saves us time.")})
    assert "Nothing to add" in onrecord("import", "docs", "--apply", "--date=2024-01-02").out
