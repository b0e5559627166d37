"""Any accepted spelling reads as the clean form does, and no text crashes a reader."""

from contextlib import suppress

import pyromark
from hypothesis import given
from hypothesis import strategies as st

from bot.contract.commands import read_commands
from bot.contract.config import read_config
from bot.contract.pins import read_pins
from bot.contract.text import Unreadable, code
from tests.support.checking import change_rules, findings, handoff_findings, memory_of, rules
from tests.support.samples import handoff, record
from tests.support.spellings import CLEAN, OLD, seeded, spellings


@seeded
@given(spellings())
def test_any_spelling_reads_as_the_clean_form(text):
    assert [r.hash for r in memory_of(text).records] == [
        r.hash for r in memory_of(CLEAN + OLD).records
    ]
    assert rules(text) == []
    assert change_rules(CLEAN + OLD, text) == []


PIECES = [
    *record().splitlines(keepends=True),
    *handoff().splitlines(keepends=True),
    *("```\n", "~~~", "<!--", "-->", "---\n", "===\n", "> ", "  ", "\t", "\r", "\ufeff", "**", "`"),
    *("- supersedes: D-31\n", "- disputes: D-31, ", "- verified: ", "- reinforced: ", "PR ", "#"),
    *("/onrecord accept ", "<<<<<<< a\n", "9" * 50, "0000-00-00", "\\n", "[a](", "path ", "@", ":"),
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=30).map("".join)


@seeded
@given(noise)
def test_no_text_crashes_a_reader(text):
    lines = len(text.encode().splitlines()) + 1
    assert all(1 <= finding.line <= lines for finding in findings(text))
    assert "record-rewritten" not in change_rules(text, text)
    assert all(finding.message for finding in handoff_findings(text, memory=record()))
    assert all(str(pin) for pin in read_pins(text))
    assert len(read_commands(text)) <= 5
    with suppress(Unreadable):
        assert read_config(text.encode()).memory


@seeded
@given(noise)
def test_an_echo_is_one_code_span(text):

    events = pyromark.events(f"a {code(text)} b")
    assert [next(iter(event)) for event in events] == ["Start", "Text", "Code", "Text", "End"]
    assert "<!--" not in code(text)
