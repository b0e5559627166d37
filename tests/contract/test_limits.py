import pytest

from bot.contract import limits
from bot.contract.commands import read_commands
from bot.contract.handoff import read_handoff
from bot.contract.tree import TreeEntry, load_memory
from tests.support.checking import findings, handoff_faults, memory_of, rules
from tests.support.samples import handoff, record

DENSE = "> " * (limits.MAX_BLOCK_MARKUP + 1)


@pytest.mark.parametrize(
    "entries",
    [
        {"a.md": TreeEntry("a", limits.MAX_MEMORY_FILE_BYTES + 1)},
        {f"{n}.md": TreeEntry("a", 1) for n in range(limits.MAX_MEMORY_FILES + 1)},
        {f"{n}.md": TreeEntry("a", limits.MAX_MEMORY_FILE_BYTES) for n in range(3)},
    ],
    ids=["one file's size", "the number of files", "their total size"],
)
def test_what_is_past_a_limit_is_refused_without_being_read(entries):
    asked = []
    memory = load_memory(entries, lambda wanted: asked.extend(wanted) or {})
    assert (asked, all(file.unreadable for file in memory.files)) == ([], True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(DENSE, "Markdown signs"), ("\n" * (limits.MAX_MEMORY_FILE_LINES + 1), "2,000,000 lines")],
    ids=["markup", "lines"],
)
def test_a_file_that_would_exhaust_the_parser_is_refused(text, cause):
    [finding] = findings(record(statement=text))
    assert (finding.rule, cause in finding.message) == ("unreadable-file", True)


@pytest.mark.parametrize(
    "statement", ["word " * 200_000, "> " * 20_000 + "a", "- " * 20_000 + "a"], ids=range(3)
)
def test_a_line_of_a_megabyte_and_deep_nesting_lose_no_record(statement):
    assert rules(record("D-1", statement) + record(uncertainty=None)) == [
        "oversized-record",
        "missing-uncertainty",
    ]


def test_a_long_log_with_no_heading_is_no_dense_block():
    assert len(memory_of("- `a` *b*\n" * 60_000).legacy_entries) == 1


@pytest.mark.parametrize("tail", [DENSE, "x" * limits.MAX_HANDOFF_BYTES], ids=range(2))
def test_a_handoff_that_was_not_read_whole_is_an_error_and_not_public(tail):
    body = handoff(visibility="public") + f"### Status\n\n{tail}"
    assert ("unreadable-file", None) in handoff_faults(body)
    assert not read_handoff(body).is_public


def test_a_comment_that_was_not_read_whole_gives_no_command():
    assert read_commands(f"{DENSE}\n```\n/onrecord audit\n```") == []
