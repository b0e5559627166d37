import random
import re
from itertools import count

import pytest

from bot.freeform import shapes
from bot.freeform.entries import Entry
from tests.support.samples import MEMORY, record

FLAGS = ("--apply", "--status=current", "--date=2026-01-01")
BLOCKS = (
    *("{} {}.", "> {} {}", "- {}\n  - {}", "1. {}", "**Why:** {}", "- Scope: {}", "By: {}"),
    *("```\n## {}\n```", "    {}", "| {} | b |\n|---|---|\n| {} | d |", "<b>{}</b>", "---"),
    *("# {}", "## {}", "### {}", "{}\n===", "## 2026-01-02: {}", "## D7: {}", "- 2026-01-03: {}"),
    *("## Decision", "## Context", "## Rationale", "## Status\n\nAccepted ({})", "## Template"),
    *("Status: Accepted, {}", "Date: 2026-01-02 ({})", "- Supersedes: {}", "[{}](a/b.md)"),
    *("<!-- {} -->", "| Decision | Why |\n|-|-|\n| {} | {} |", "Title: {}", "- Visibility: {}"),
)
STARTS = (
    "",
    "# Log\n\n",
    "---\nname: {}\ndescription: {}\n---\n",
    "---\nstatus: draft\nx: {}\n---\n",
)
LOG = (
    "# Log\n\nNewest last.\n\n## 2026-01-02: Cache pages\n\nWe do not cache carts.\nThey change.\n"
)


def markers(text):
    return set(re.findall(r"zq[a-j]+x", text))


@pytest.mark.parametrize("seed", range(3))
def test_each_line_is_in_a_record_as_written_or_is_listed(folder, onrecord, seed):
    rng = random.Random(seed)
    unique = ("zq" + "".join("abcdefghij"[int(d)] for d in str(n)) + "x" for n in count())
    files = {}
    for number in range(60):
        form = rng.choice(STARTS) + "\n\n".join(rng.choices(BLOCKS, k=rng.randint(1, 12))) + "\n"
        files[f"old/n{number}.md"] = re.sub("{}", lambda _: next(unique), form)
    folder.write(files)
    result = onrecord("import", "old", *FLAGS, "--file", MEMORY, "--format=json").json
    written = (folder.root / MEMORY).read_text()
    kept, waiting = markers(written), {entry["source_file"] for entry in result["undecided"]}
    cleared = {f["path"] for f in onrecord("coverage", "--format=json").json["files"] if f["can_be_retired"]}  # fmt: skip
    assert len(waiting) < 10 and len(cleared) > 25 and not waiting & cleared
    for file in (file for file in result["files"] if file["path"] not in waiting):
        listed = {n for it in file["left_out"] for n in range(it["line"], it["last_line"] + 1)}
        for number, line in enumerate(files[file["path"]].split("\n"), 1):
            if number not in listed:
                assert markers(line) <= kept, (files[file["path"]], line)
                assert not re.fullmatch(r"(> )?zq\w+ zq\w+\.?", line) or line in written


def file_coverage(onrecord):
    (file,) = onrecord("coverage", "--format=json").json["files"]
    return file["can_be_retired"], file["missing_lines"]


def test_coverage_finds_a_line_that_the_reader_dropped(folder, onrecord, monkeypatch):
    add_text = Entry.add_text
    monkeypatch.setattr(Entry, "add_text", lambda e, ns: add_text(e, (n for n in ns if n != 8)))
    folder.write({"log.md": LOG})
    onrecord("import", "log.md", *FLAGS)
    assert file_coverage(onrecord) == (False, [8])


def test_coverage_does_not_take_the_readers_word_for_a_template(folder, onrecord, monkeypatch):
    monkeypatch.setattr(shapes.log, "_is_template", lambda section: "Carts" in section.heading)
    folder.write({"log.md": LOG + "\n## 2026-01-03: Carts\n\nKeep them a week.\n"})
    onrecord("import", "log.md", *FLAGS)
    assert file_coverage(onrecord) == (False, [12])


@pytest.mark.parametrize(
    ("old", "new", "can_be_retired"),
    [
        ("carts.\nThey", "carts. They", True),
        ("do not cache", "do cache", False),
        ("We do not cache carts.", "cache carts.", False),
        ("They change.\n", "", False),
        ("They change.", "They change.\n\nExcept at night.", False),
        ("01-02", "01-05", False),
        ("They change.", "They change.\n\n## Never deploy on Fridays", False),
        ("Newest last.", "Newest last.\n\nWe never deploy on Fridays.", False),
    ],
)
def test_a_file_is_cleared_only_while_it_says_the_same(folder, onrecord, old, new, can_be_retired):
    folder.write({"log.md": LOG})
    onrecord("import", "log.md", *FLAGS)
    folder.write({"log.md": LOG.replace(old, new)})
    assert file_coverage(onrecord)[0] is can_be_retired


def test_relative_links_still_lead_to_their_files(preview):
    text = '![a](img/a.png "A") [b](../b.md#x) [c](https://c.example/d) `[e](f)` <img src="g.png">'
    (found,) = preview({"docs/log.md": f"## 2026-01-02: A\n\n{text}\n\n[h]: h.md\n"}, FLAGS[1])["records"]  # fmt: skip
    assert found["statement"] == (
        'A\n\n![a](../../../docs/img/a.png "A") [b](../../../b.md#x) [c](https://c.example/d) '
        '`[e](f)` <img src="../../../docs/g.png">\n\n[h]: ../../../docs/h.md'
    )


TABLE = "| ID | Date | Decision |\n|-|-|-|\n| D-5 | 2026-01-02 | Cache pages |\n| D-6 | 2026-01-03 | Drop IE |\n"
BANK = "## Decision\n\n* [2026-01-02 09:00] Cache pages.\n\n## Rationale\n\n* Quick.\n\n## Decision\n\n* [2026-01-03 09:00] Drop IE.\n"


@pytest.mark.parametrize(
    ("source", "statements", "is_whole", "addition"),
    [
        (f"# Decisions\n\n{TABLE}", [f"Decisions\n\n{TABLE}"], True, "| D-7 | 2026-01-04 | Use h2 |\n"),
        (BANK, ["Decision\n\n* [2026-01-02 09:00] Cache pages.", "Rationale\n\n* Quick.\n\n* [2026-01-03 09:00] Drop IE."], True, "\n## Decision\n\n* [2026-01-04 09:00] Use h2.\n"),
        ("---\nname: Cache\ndescription: Slow\n---\nAlways cache.\n\n## When\n\nAt night.\n", ["When\n\nAt night."], False, ""),
    ],
    ids=["table", "groups", "topic"],
)  # fmt: skip
def test_records_that_divide_a_source_differently_get_no_twins(
    folder, onrecord, source, statements, is_whole, addition
):
    earlier = (record(f"D-{n}", statement=it, source_file="log.md") for n, it in enumerate(statements, 1))  # fmt: skip
    folder.commit({"log.md": source, MEMORY: "\n".join(earlier)})
    assert "Nothing to add" in onrecord("import", "log.md", *FLAGS).out
    assert folder.git("status", "--porcelain") == ""
    assert file_coverage(onrecord)[0] is is_whole
    folder.write({"log.md": source + addition})
    added = onrecord("import", "log.md", *FLAGS, "--format=json").json["records"]
    assert [r["recorded_at"] for r in added] == ["2026-01-04"] * bool(addition)
