import pytest

from tests.support.samples import CONFIG, MEMORY, fake_token, record

LOG = """\
# Decisions

Newest first.

## D3: Bill by the week
- Date: 2026-03-01
- Status: Accepted
- Supersedes: D1
- Sources:
  - PR 12
  - issue 9

Months were too coarse.

## 2026-02-19: Use one queue
**By:** Ana
**Status:** Accepted

Two were hard to drain.

### Consequences

- Risk: it backs up.

# Queue design

## Goals

```sh
## not a heading
```

## D2: Buy a fax
**Date:** 5 Feb 2026 | **Status:** Rejected

Nobody has one.

## D1: Bill by the month
- Date: 2026-01-10
- Status: Accepted

As the contract says.
"""
IMPORTED = ".oss-oo/memory/imported/log.md"


def entry(status="Accepted", day="2026-01-10", name="D1", more=""):
    return f"## {name}: Use {name}\n- Date: {day}\n- Status: {status}\n{more}\nBecause.\n\n"


def test_a_preview_writes_nothing(folder, onrecord):
    folder.commit({"log.md": LOG})
    assert "Would write 4 records" in onrecord("import", "log.md").out
    assert folder.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    "saved",
    [
        LOG,
        LOG.replace("## D3: Bill by the week", "\x1b[32m## D3: Bill by the week\x1b[0m"),
        "\ufeff" + LOG.replace("\n", "\r\n").rstrip(),
        LOG.replace("\n\n## D", "\n---\n## D"),
        LOG.replace("\n- ", "\n* ").replace(": ", ":\u00a0").replace("\n", "  \n"),
    ],
)
def test_only_what_the_log_says_is_carried_over(folder, onrecord, records, saved):
    folder.commit({"log.md": saved})
    assert onrecord("import", "log.md", "--apply").code == 0
    found = records()
    assert [(id, r["status"], r["recorded_at"], r["descriptor"]) for id, r in found.items()] == [
        ("D1", "superseded", "2026-01-10", "Bill by the month"),
        ("D2", "withdrawn", "2026-02-05", "Buy a fax"),
        ("D-4", "current", "2026-02-19", "Use one queue"),
        ("D3", "current", "2026-03-01", "Bill by the week"),
    ]
    assert (found["D3"]["supersedes"], found["D3"]["sources"]) == (["D1"], "PR 12, issue 9")
    queue = found["D-4"]
    assert (queue["author"], queue["source_file"], queue["complete"]) == ("Ana", "log.md", False)
    assert not any(queue[name] for name in ("sources", "uncertainty", "evidence_date", "scope"))
    assert queue["statement"].endswith("**Goals**\n\n```sh\n## not a heading\n```")
    assert onrecord("check", "--base=HEAD").code == 0
    assert folder.git("status", "--porcelain", "-uall") == f"?? {IMPORTED}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.md", LOG),
        ("0003-weekly.md", "# Weekly\n\nDate: 2026-03-01\nStatus: Final\n\ntoo coarse\n"),
    ],
    ids=["log", "adr"],
)
def test_an_entry_that_was_moved_and_edited_is_not_imported_again(folder, onrecord, name, text):
    folder.write({name: text})
    assert "Wrote" in onrecord("import", name, "--apply").out
    folder.write({name: None, f"old/{name}": text.replace("too coarse", "far too coarse")})
    again = onrecord("import", "old", "--apply").out
    assert "edited since it became" in again and "Nothing to add" in again


def test_a_second_run_adds_only_what_is_new(folder, onrecord, records):
    folder.write({"log.md": LOG + "\n## Twins\n\nSame.\n" * 2})
    onrecord("import", "log.md", "--apply", "--date=2026-01-01", "--status=current")
    assert len(records()) == 6
    folder.commit({})
    assert "Nothing to add" in onrecord("import", "log.md", "--apply").out
    folder.git("mv", "log.md", "moved.md")
    assert "Nothing to add" in onrecord("import", "moved.md", "--apply").out
    newest = entry(name="D9", day="2026-04-01", more="- Supersedes: Use one queue\n")
    edited = LOG.replace("## D3", newest + "## D3").replace("too coarse", "far too coarse")
    folder.write({"log.md": edited})
    again = onrecord("import", "log.md", "--apply").out
    assert "edited since it became D3" in again and "Wrote 1 record " in again
    assert records()["D9"]["supersedes"] == [next(i for i, r in records().items() if r["author"])]
    assert onrecord("check", "--base=HEAD").code == 0


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("✅ **Approved** (2026-01-11)", ("decision", "current")),
        ("Proposed", ("proposal", "current")),
        ("Deprecated", ("decision", "withdrawn")),
        ("Accepted, superseded by the new plan", ("decision", "superseded")),
        *((said, None) for said in ("Not accepted", "Accepted?", "Accepted, then reverted", "")),
        *((said, None) for said in ("Partially superseded by D4", "~~Accepted~~", "In review")),
        ("Accepted\n- Superseded by: D4, in part", None),
    ],
)
def test_a_status_is_mapped_only_where_it_is_plain(folder, onrecord, said, expected):
    folder.write({"log.md": entry(said)})
    result = onrecord("import", "log.md", "--format=json").json
    assert [(r["kind"], r["status"]) for r in result["records"]] == [expected] * bool(expected)
    assert [list(e["needs"]) for e in result["undecided"]] == [["status"]] * (not expected)


@pytest.mark.parametrize(
    "text",
    [
        entry().replace("Use D1", "Use D1 [SUPERSEDED]"),
        entry().replace("Use D1", "~~Use D1~~"),
        "# Use one\n\nDate: 2026-01-10\n\n## Status\n\nAccepted\n\nDeprecated on 2026-02-01\n",
    ],
)
def test_an_entry_that_gives_two_statuses_waits(folder, onrecord, text):
    folder.write({"log.md": text})
    assert "waits, as its status `Accepted; " in onrecord("import", "log.md").out


@pytest.mark.parametrize("title", ["주간 단위로 청구", "週ごとに請求する", "Счёт раз в неделю"])
def test_a_title_in_any_script_is_kept(folder, onrecord, title):
    folder.write({"log.md": entry().replace("Use D1", title)})
    assert onrecord("import", "log.md", "--format=json").json["records"][0]["descriptor"] == title


def test_prose_about_replacing_is_no_link(folder, onrecord):
    folder.write({"log.md": entry(more="\nReplaces S3 with a disk.\nReplaced by v2 next year.\n")})
    (found,) = onrecord("import", "log.md", "--format=json").json["records"]
    assert (found["status"], found["has_loose_link"]) == ("current", False)


def test_flags_answer_only_for_entries_that_do_not_say(folder, onrecord, records):
    waiting = entry(day="03/04/2026") + entry(name="D2", more="- Supersedes: D1\n")
    folder.write({"log.md": waiting + entry("Rejected", name="D3") + entry("Hm", name="D4")})
    first = onrecord("import", "log.md", "--apply").out
    assert "its date is ambiguous" in first and "linked to log.md:1" in first
    assert list(records()) == ["D3"]
    onrecord("import", "log.md", "--apply", "--date=2026-01-02", "--status=current")
    assert list(records()) == ["D3"]
    onrecord("import", "log.md", "--apply", "--date=2026-03-04", "--map=hm=current")
    assert {id: (r["status"], r["recorded_at"]) for id, r in records().items()} == {
        "D1": ("superseded", "2026-03-04"),
        "D2": ("current", "2026-01-10"),
        "D3": ("withdrawn", "2026-01-10"),
        "D4": ("current", "2026-01-10"),
    }
    assert records()["D4"]["statement"].endswith("Status: Hm")


@pytest.mark.parametrize(
    "link",
    ["part of D1", "D1 (partly)", "D7", "the old way", "D2", "D-1 for refunds", "D1 (EU only)"],
)
def test_a_link_that_is_not_plain_stays_as_text(folder, onrecord, records, link):
    folder.write({"log.md": entry() + entry(name="D2", more=f"- Supersedes: {link}\n")})
    assert "stays as text" in onrecord("import", "log.md", "--apply").out
    assert records()["D1"]["status"] == "current"
    assert records()["D2"]["statement"].endswith(f"Supersedes: {link}")


def test_an_id_that_is_taken_is_replaced_in_links_too(folder, onrecord, records):
    log = entry() + entry(name="D2", more="- Supersedes: D1\n")
    folder.write({MEMORY: record("D-1"), "log.md": log})
    onrecord("import", "log.md", "--apply")
    assert (records()["D-1"]["status"], records()["D2"]["supersedes"]) == ("current", ["D-3"])


@pytest.mark.parametrize(
    "log",
    [
        "## 2026-01-10: Use one\n\n## 2026-01-11: Use two\n\n## 2026-01-12: TBD\n",
        "# Log\n\n- 2026-01-10: Use one\n  since it is simple\n- **2026-01-11** Use two\n",
        "## 2026-01-10\n\n### Use one\n\nSimple.\n\n## 2026-01-11\n\n### Use two\n\nFaster.\n",
        "# Use one (2026-01-10)\n\n## Context\n\nA.\n\n# Use two — 11 Jan 2026\n\nB.\n",
        "### 2026-01-10T09:30:00Z: Use one\nA.\n\n# Archive\n\n## [2026/01/11] Use two\nB.\n",
    ],
)
def test_other_shapes_of_log(folder, onrecord, log):
    folder.write({"log.md": log})
    result = onrecord("import", "log.md", "--status=current", "--format=json").json
    found = [(r["recorded_at"], r["descriptor"]) for r in result["records"]]
    assert found == [("2026-01-10", "Use one"), ("2026-01-11", "Use two")]
    assert result["undecided"] == []


def test_adr_tools_and_madr_folders(folder, onrecord, records):
    def nygard(number, status):
        return f"# {number}. Choice {number}\n\nDate: 2026-01-0{number}\n\n## Status\n\n{status}\n\n## Context\n\nWhy.\n"

    folder.write(
        {
            "adr/README.md": "# ADRs\n\nA list.\n",
            "adr/template.md": "# Title\n\n## Status\n\nAccepted\n",
            "adr/0001-a.md": nygard(1, "Superceded by [2. Do not wait](0002-b.md)"),
            "adr/0002-b.md": nygard(2, "Accepted\n\nSupercedes [1. Choice 1](0001-a.md)"),
            "adr/0003-c.md": '---\nstatus: "superseded by ADR-0004"\ndate: 2026-01-03\ndecision-makers:\n  - Ana\n  - Bo\n---\n# Choice 3\n\n## Decision Outcome\n\nThis.\n',
            "adr/0004-d.md": "# Choice 4\n\n* Status: accepted\n* Deciders: Bo\n* Date: 2026-01-04\n\n## Links\n\n* Refines [ADR-0002](0002-b.md)\n",
        }
    )
    onrecord("import", "adr", "--apply")
    folder.write({"adr/0005-e.md": nygard(5, "Accepted\n\nSupersedes [2. Choice 2](0002-b.md)")})
    onrecord("import", "adr/0005-e.md", "--apply")
    assert [(id, r["descriptor"], r["superseded_by"], r["author"]) for id, r in records().items()] == [
        ("ADR-1", "Choice 1", ["ADR-2"], None),
        ("ADR-2", "Choice 2", ["ADR-5"], None),
        ("ADR-3", "Choice 3", ["ADR-4"], "Ana, Bo"),
        ("ADR-4", "Choice 4", [], "Bo"),
        ("ADR-5", "Choice 5", [], None),
    ]  # fmt: skip
    assert "missing-mark" not in onrecord("check").out
    assert onrecord("coverage").out.count("It can be retired.") == 5


@pytest.mark.parametrize(
    ("files", "code", "cause"),
    [
        ({"log.md": entry() + entry(name=f"D2: {fake_token()}")}, 1, "log.md:7: error[secret]"),
        ({"log.md": entry(), CONFIG: "strict: true"}, 1, "missing-sources"),
        ({"log.md": entry().encode("utf-16")}, 2, "Save it as UTF-8"),
        ({"log.md": '{"a": 1}\n{"a": 2}\n'}, 2, "log.md is JSON Lines"),
        ({"log.md": ""}, 2, "No free-form entry was found in log.md"),
        ({"other.md": ""}, 2, "No Markdown file was found at log.md"),
    ],
)
def test_a_refused_import_writes_nothing(folder, onrecord, files, code, cause):
    folder.commit(files)
    refused = onrecord("import", "log.md", "--apply")
    assert (refused.code, folder.git("status", "--porcelain")) == (code, "")
    assert cause in refused.err
    assert fake_token() not in refused.out + refused.err


def test_coverage_follows_a_memory_file_to_its_retirement(folder, onrecord):
    def states():
        (file,) = onrecord("coverage", "--format=json").json["files"]
        return [entry["state"] for entry in file["entries"]], file["can_be_retired"]

    log = entry(more=f"\nSee commit {'9c41d7a0' * 5}.\n") + entry("Hm", name="D2")
    folder.write({MEMORY: log})
    assert "stays as it is" in onrecord("import", MEMORY, "--apply", "--file", MEMORY).err
    onrecord("import", MEMORY, "--apply")
    assert states() == (["covered", "uncovered"], False)
    onrecord("import", MEMORY, "--apply", "--map=Hm=current")
    assert states() == (["covered", "covered"], True)
    folder.write({MEMORY: log.replace("Accepted", "Reverted")})
    assert states() == (["differs", "covered"], False)
    folder.write({MEMORY: log + record("F-1", kind="fact")})
    assert states() == (["covered", "covered"], False)


@pytest.mark.parametrize(
    ("config", "flags", "place"),
    [
        ("", [], ".oss-oo/memory/imported/log"),
        ("", ["--file", "billing"], ".oss-oo/memory/billing"),
        ("memory: [notes/*.md]", [], "notes"),
    ],
)
def test_with_a_file_per_record_each_entry_gets_one(folder, onrecord, config, flags, place):
    log = "# Log\n\n## D1: Bill weekly\n\nSee [it](docs/a.md).\n\n## D2: Use one queue\n\nOne.\n"
    folder.write({CONFIG: f"layout: file-per-record\n{config}", "log.md": log})
    arguments = ("import", "log.md", "--status=current", "--date=2026-03-01", "--apply", *flags)
    assert onrecord(*arguments).code == 0

    written = {path.name: path.read_text() for path in (folder.root / place).iterdir()}
    assert sorted(written) == ["D1-bill-weekly.md", "D2-use-one-queue.md"]
    assert f"[it]({'../' * len(place.split('/'))}docs/a.md)" in written["D1-bill-weekly.md"]
    assert "Nothing to add." in onrecord(*arguments).out
    assert "It can be retired." in onrecord("coverage").out
