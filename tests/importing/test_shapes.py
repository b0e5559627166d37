import pytest

from bot.freeform.shapes import read_source

DAY, NEXT = "2026-02-03", "2026-02-04"
PARTS = "\n## Context\n\nPages are slow.\n\n## Decision\n\nCache them.\n"
ONE = [("Cache pages", "current", DAY)]
TWO = [("Cache pages", "rejected", DAY), ("Drop IE", "current", NEXT)]
UNSTATED = [("Cache pages", None, DAY), ("Drop IE", None, NEXT)]
UNDATED = [("Cache pages", None, None), ("Drop IE", None, None)]
NOTE = [("Cache pages", None, None)]

# fmt: off
SOURCES = [
    ("WEB-ADR-0004-x.md", f"---\nstatus: accepted\ndate: {DAY}\n---\n# Cache pages\n\n> Why.\n\n## Rollout\n\nSlowly.\n", "decision", ONE),
    ("x.md", f"---\n# Optional.\ntitle: Cache pages\nstatus: 'accepted'\ncreated: {DAY}\ntags:\n  - web\n---\n{PARTS}", "decision", ONE),
    ("x.md", f"# Cache pages\n\nStatus: Accepted, {DAY}\n\n## {NEXT}: Trial\n\nGood.\n\n## D1: Redis\n\nStatus: Rejected\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\n| Field | Value |\n|---|---|\n| **Date** | {DAY} |\n| **Status** | Accepted |\n| Team | Web |\n{PARTS}", "decision", ONE),
    ("x.md", f"# Cache pages\n\n| Status | Accepted |\n|---|---|\n| Date | {DAY} |\n{PARTS}", "decision", ONE),
    ("x.md", f"# Cache pages\n\n| Date | Status | Team |\n|---|---|---|\n| {DAY} | Accepted | Web |\n{PARTS}", "decision", ONE),
    ("x.md", f"# Cache pages\n\n**Date:** {DAY} | **Status:** Accepted | **Risk:** low\n{PARTS}", "decision", ONE),
    ("x.md", f"# Cache pages\n\n## Status: Accepted\n{PARTS}\n---\n\n**Date**: {DAY}\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\n## Metadata\n\n- Date: {DAY}\n- Status: Accepted\n{PARTS}\n### Redis\n\nStatus: rejected\n", "decision", ONE),
    ("20260203-x.md", f"# Cache pages\n\n**Status**\nAccepted\n{PARTS}", "decision", ONE),
    ("x.md", "# Cache pages\n\nDatum: 3. Februar 2026\n\n## Status\n\nAngenommen\n", "decision", ONE),
    ("x.md", "# Cache pages\n\n- **Statut :** Acceptée\n- **Date :** 3 février 2026\n", "decision", ONE),
    ("x.md", "# Cache pages\n\nFecha: 3 de febrero de 2026\nEstado: Aceptada\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\nData: {DAY}\n\n## Situação\n\nAceito\n", "decision", ONE),
    ("x.md", "# Cache pages\n\n日付：2026年2月3日\n\n## ステータス\n\n承認済み\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\n- 状态：已接受\n- 日期：{DAY}\n", "decision", ONE),
    ("x.md", f"# Cache pages\n{PARTS}\n## Rollback\n\nFlush.\n", "decision", NOTE),
    ("x.md", "---\nname: Cache pages\ndescription: Slow\n---\nAlways.\n\n## 2026-01-01: Seen\n\nOnce.\n", "topic", NOTE),
    ("x.md", "# Cache pages\n\nAlways.\n\n## Keys\n\nBy URL.\n\n## Expiry\n\nA day.\n", "topic", NOTE),
    ("x.md", f"| ID | Date | Decision | Why | Status |\n|-|-|-|-|-|\n| D-1 | {DAY} | Cache pages | a \\| b | Rejected |\n| D-2 | {NEXT} | Drop IE | | Accepted |\n| D-3 | | | | |\n", "table", TWO),
    ("x.md", f"# Entscheidungen\n\nDatum | Entscheidung | Status\n--|--|--\n{DAY} | Cache pages | Abgelehnt\n{NEXT} | Drop IE | Beschlossen\n", "table", TWO),
    ("x.md", f"# Decision Log\n\nStatus: Active\n\n## Cache pages\nDate: {DAY}\nStatus: Rejected\n\n### Option A\nStatus: chosen\n\n## Drop IE\nDate: {NEXT}\nStatus: Done\n", "log", TWO),
    ("x.md", f"# Log\n\n## Rejected decisions\n\n### {DAY}: Cache pages\n\nNo.\n\n## Accepted\n\n### {NEXT}: Drop IE\n\nYes.\n", "log", TWO),
    ("x.md", f"# Log\n\n## Format\n\nOne each.\n\n## Contents\n\n- [A](#a)\n\n## {DAY}: Cache pages\n\nA.\n\n## {NEXT}: Drop IE\n\nB.\n\n## ADR-XXX: Title\n\nStatus: Accepted\n\n### Context\n\nWhy.\n", "log", UNSTATED),
    ("x.md", f"# Decision Log\n\n[{DAY} 09:00:00] - Cache pages\nIt is quick.\n\n[{NEXT} 09:00:00] - Drop IE\n", "log", UNSTATED),
    ("x.md", "# Decisions\n\n- Cache pages\n  for a day\n- Drop IE\n", "log", UNDATED),
    ("x.md", f"# Decision Log\n\n{DAY} 08:00:00 - Log of updates made.\n\n## Decision\n\n*\n\n## Rationale\n\n*\n\n## Decision\n\n* [{DAY} 09:00] Cache pages\n\n## Rationale\n\n* Quick.\n\n---\n\n## Decision\n\n[{NEXT} 09:00] - Drop IE\n\n## Rationale\n\n* Old.\n", "groups", UNSTATED),
    ("x.md", f"# Decision Log\n\n## Decision\n\n* [{DAY} 09:00] Cache pages\n* [{NEXT} 09:00] Drop IE\n\n## Rationale\n\n* [{DAY} 09:00] Quick.\n* [{NEXT} 09:00] Old.\n", "groups", UNSTATED),
    ("x.md", "## Decision\n\n**Cache pages**\n\n## Why\n\nQuick.\n\n## Decision\n\nDrop IE\n\n## Why\n\nOld.\n", "groups", UNDATED),
    ("x.md", f"## Decision\n\n* [{DAY} 09:00] Cache pages\n\n## Why\n\n* [{DAY} 09:01] Quick.\n\n[{NEXT} 09:00] - Drop IE\n\n## Decision\n\nAll of it.\n", "groups", UNSTATED),
    ("x.md", f'+++\ntitle="Cache pages"\nstatus="accepted"\ndate={DAY}\n+++\n{PARTS}', "decision", ONE),
    ("x.md", f"---\nstatus: accepted # or rejected\nsuperseded_by: null # not yet\ndate: {DAY}\n---\n# Cache pages\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\nStatus: Accepted\nDate: {DAY}\n\nIt answers:\n\n- status: 304\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\n## Status\n\n| Status | Date |\n|-|-|\n| Proposed | 2026-01-01 |\n| Accepted | {DAY} |\n", "decision", ONE),
    ("x.md", "Always cache.\n\n## Why\n\nQuick.\n\n## Examples\n\nPages.\n", "topic", [("", None, None)]),
    ("x.md", f"# Cache pages\n\n**Status: Accepted** | **Date: {DAY}**\n", "decision", ONE),
    ("x.md", f"# Cache pages\n\nDate – {DAY}\n\nStatus - Accepted\n", "decision", ONE),
    ("0001-x.md", f"# Cache pages\n\n## At a glance\n\nStatus: Accepted\nDate: {DAY}\n", "decision", ONE),
]
# fmt: on


@pytest.mark.parametrize(("name", "text", "shape", "expected"), SOURCES)
def test_each_shape_gives_its_entries(name, text, shape, expected):
    source = read_source(name, text)
    found = [
        (e.title.text, e.status() and e.status().meaning, e.date() and str(e.date()))
        for e in source.entries
    ]
    assert (source.shape, found) == (shape, expected)
    assert "part of no entry" not in [passage.reason for passage in source.left_out]


def test_every_shape_can_be_retired_once_imported(folder, onrecord):
    folder.write({f"old/{n}/{name}": text for n, (name, text, *_) in enumerate(SOURCES)})
    flags = ("old", "--apply", "--status=current", "--date=2026-01-01")
    assert onrecord("import", *flags).code == 0
    files = onrecord("coverage", "--format=json").json["files"]
    assert len(files) == len(SOURCES)
    assert [file for file in files if not file["can_be_retired"]] == []
    assert "Nothing to add" in onrecord("import", *flags).out


@pytest.mark.parametrize("title", ["--force is gone", "Use C#", "Pass `**kwargs` on", "-O2 always"])
def test_a_title_is_kept_whole(title):
    assert read_source("log.md", f"## {DAY} - {title}\n\nWhy.\n").entries[0].title.text == title


def test_the_preview_names_the_shape_and_what_is_left_out(folder, onrecord):
    folder.write({"log.md": f"# Log\n\n## {DAY}: A\n\nOne. <!-- hm -->\n\n## {NEXT}: B\n\nTwo.\n"})
    lines = onrecord("import", "log.md").out.splitlines()
    assert "log.md: read as a log (--shape log)." in lines
    assert "log.md:5: left out, as it is a comment." in lines
    forced = onrecord("import", "log.md", "--shape=topic", "--format=json").json
    assert (forced["files"][0]["shape"], len(forced["undecided"])) == ("topic", 1)


@pytest.mark.parametrize(("name", "said"), [("d.jsonl", "JSON Lines"), ("d.CSV", "CSV")])
def test_other_formats_are_refused_by_name(folder, onrecord, name, said):
    folder.write({f"old/{name}": "a,b\n", "old/log.md": f"## {DAY}: A\n"})
    refused = onrecord("import", f"old/{name}")
    assert refused.code == 2 and f"is {said}, and import reads only Markdown" in refused.err
    assert f"old/{name}: not read, as it is {said}." in onrecord("import", "old").out
