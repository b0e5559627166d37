import csv
import io
import subprocess
import sys

import pyromark
import pytest

from bot.contract.file_tags import tagged_private
from tests.support.samples import MEMORY, record

TODAY = "--today=2024-07-01"


@pytest.fixture
def commit(folder):
    records = (
        record("D-1", "Numbers are random.", on="2024-01-05"),
        record("D-2", "Numbers come from the sequence.", on="2024-06-01", supersedes="D-1"),
        record("F-1", kind="fact", author="scout (agent)", scope="src/**/*.py", on="2024-02-01"),
        record("F-2", kind="fact", uncertainty=None, visibility="public", on="2024-06-02"),
        record("Q-1", kind="open-question", review_by="2024-06-20", scope="x", on="2024-06-03"),
    )
    return folder.commit({MEMORY: "".join(records)})


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ((), "F-1 D-2 F-2 Q-1"),
        (("--all",), "D-1 F-1 D-2 F-2 Q-1"),
        (("--status=superseded",), "D-1"),
        (("--kind=fact", "--kind=open question"), "F-1 F-2 Q-1"),
        (("--author=SCOUT",), "F-1"),
        (("--author=human", "--kind=fact"), "F-2"),
        (("--path=services/invoices/pdf.py",), "D-2 F-2"),
        (("--path=./services/",), "D-2 F-2"),
        (("--path=services/inv",), ""),
        (("--path=src/a/b.py",), "F-1"),
        (("--path=src",), "F-1"),
        (("--since=2024-06-01", "--until=2 June 2024"), "D-2 F-2"),
        (("SEQUENCE", "numbers"), "D-2"),
        (("--incomplete",), "F-2"),
        (("--unexamined",), "F-1"),
        (("--due",), "Q-1"),
        (("--public",), "F-2"),
    ],
)
def test_filters(commit, onrecord, flags, expected):
    found = onrecord("list", *flags, TODAY, "--format=json").json
    assert " ".join(r["id"] for r in found["records"]) == expected
    assert (found["version"], found["commit"], found["uncommitted"]) == (1, commit, False)


def test_json_gives_the_computed_status(commit, onrecord):
    old = onrecord("list", "--all", TODAY, "--format=json").json["records"][0]
    assert (old["status"], old["superseded_by"]) == ("superseded", ["D-2"])
    assert (old["complete"], old["unexamined"], old["path"], old["line"]) == (
        True,
        False,
        MEMORY,
        1,
    )


def test_pages_join_up_even_if_the_last_one_shown_is_withdrawn(commit, onrecord):
    first = onrecord("list", "--limit=2", "--format=json").json
    onrecord("withdraw", first["next"], "--reason=gone")
    second = onrecord("list", "--limit=2", "--after", first["next"], "--format=json").json
    assert [r["id"] for r in first["records"] + second["records"]] == ["F-1", "D-2", "F-2", "Q-1"]
    assert (second["next"], second["uncommitted"]) == (None, True)


def test_counts(commit, onrecord):
    counts = onrecord("list", "--count-by=author-kind", "--format=json").json["counts"]
    assert counts == [{"value": "agent", "count": 1}, {"value": "human", "count": 3}]
    assert onrecord("list", "--count-by=colour").code == 2


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown"])
@pytest.mark.parametrize("flags", [(), ("--count-by=author",)])
def test_every_format_names_its_commit_and_its_private_items(commit, onrecord, format, flags):
    out = onrecord("list", *flags, "--format", format).out
    assert commit[:12] in out
    assert sorted(tagged_private(out)) == ["D-2", "F-1", "Q-1"]
    assert tagged_private(onrecord("list", *flags, "--public", "--format", format).out) == []


def test_a_spreadsheet_sees_only_text(folder, onrecord):
    folder.write({MEMORY: record(statement='=SUM(A1), "x"\nmore', runtime="@cmd", reason="-1+2")})
    (row,) = csv.DictReader(io.StringIO(onrecord("list", "--format=csv").out))
    assert (row["statement"], row["runtime"]) == ('\'=SUM(A1), "x"\nmore', "'@cmd")
    assert (row["reason"], row["mark"]) == ("'-1+2", "onrecord:private-items[D-31]")


def test_a_statement_cannot_break_a_table_or_steer_a_terminal(folder, onrecord):
    text = "a | b \\| <img src=x> `c` \x1b[2J onrecord:private-items[Z-1]"
    folder.write({MEMORY: record(statement=text)})
    markdown = onrecord("list", "--format=markdown").out
    html = pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)
    assert (html.count("<td>"), "<img" in html, "[2J" in html) == (6, False, True)
    for out in (markdown, onrecord("list").out, onrecord("show", "D-31").out):
        assert ("\x1b" in out, tagged_private(out)) == (False, ["D-31"])


def test_damage_and_an_empty_memory_are_said(folder, onrecord):
    assert "No memory file was found" in onrecord("list").err
    folder.write({MEMORY: record() + record("D-2", status="accepted")})
    assert "malformed-record" in onrecord("list").err


def test_show_gives_the_whole_line_of_succession(folder, onrecord):
    chain = record("D-1") + record("D-2", supersedes="D-1") + record("D-3", supersedes="D-2")
    folder.write({MEMORY: chain + record("D-4", supersedes="D-3", visibility="public")})
    shown = onrecord("show", "d2", "--format=json")
    assert [r["id"] for r in shown.json["replaces"]] == ["D-1"]
    assert [r["id"] for r in shown.json["replaced_by"]] == ["D-3", "D-4"]
    assert tagged_private(shown.out) == ["D-2", "D-1", "D-3"]
    assert onrecord("show", "D-9").code == 2


def test_show_gives_the_history_across_a_move(folder, onrecord):
    other = ".oss-oo/memory/other.md"
    added = folder.commit({MEMORY: record("D-1") + record("D-10")})
    folder.commit({MEMORY: record("D-1") + record("D-10", verified="2024-04-01")})
    moved = folder.commit({MEMORY: record("D-10"), other: record("D-1")})
    verified = folder.commit({other: record("D-1", verified="2024-04-01")})
    onrecord("withdraw", "D-1", "--reason=gone")
    history = onrecord("show", "D-1", "--format=json").json["history"]
    assert [(event["commit"], event["change"]) for event in history] == [
        (added, "added"),
        (moved, "moved to another file"),
        (verified, "changed verified"),
        (None, "marked withdrawn, changed reason"),
    ]


@pytest.mark.parametrize("command", ["list", "index", "coverage", "show D-1", "verify D-2"])
def test_local_commands_load_no_forge_or_server(commit, command):
    run = [sys.executable, "-X", "importtime", "-m", "bot", *command.split()]
    loaded = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in loaded.splitlines()}
    assert "bot.repository.checkout" in modules
    assert modules.isdisjoint({"httpx", "githubkit", "starlette", "dbos", "sqlalchemy", "mcp"})


def test_output_is_utf_8_whatever_the_code_page(folder, monkeypatch):
    folder.write({MEMORY: record(statement="請求書")})
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "請求書".encode() in subprocess.check_output([sys.executable, "-m", "bot", "list"])


def test_history_follows_a_long_record_and_not_a_quoted_one(folder, onrecord):
    others, long = "".join(record(f"F-{n}") for n in range(30)), "A claim. " * 400
    folder.commit({MEMORY: f"{others}```\n{record('D-1', 'Quoted.')}```\n"})
    folder.commit({MEMORY: record("D-1", long) + others})
    folder.commit({MEMORY: others + record("d01", f"{long}More.") + record("D-2")})
    history = onrecord("show", "D-1", "--format=json").json["history"]
    assert [event["change"] for event in history] == ["added", "changed statement"]
