"""Any accepted spelling reads as the clean form does, and no text crashes a reader."""

from contextlib import suppress

import pyromark
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.contract.commands import read_commands
from bot.contract.config import read_config
from bot.contract.pins import read_pins
from bot.contract.text import Unreadable, code
from tests.support.checking import change_rules, findings, handoff_findings, memory_of, rules
from tests.support.samples import handoff, record

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)

STATEMENT = "Should invoice numbers come from the database sequence?"
FIELDS = {
    "author": ["mira (human)"],
    "sources": ["PR 88 (merge 9c41d7a)", "issue 70"],
    "scope": ["project billing", "path services/invoices/"],
    "evidence_date": ["2024-03-04"],
    "visibility": ["private"],
    "rights_assumed": ["member"],
    "uncertainty": ["not tried with more than one currency"],
    "supersedes": ["Q-1"],
}
OLD = record("Q-1", kind="open-question", status="superseded", superseded_by="Q-2")
CLEAN = record("Q-2", STATEMENT, "open-question", **{k: ", ".join(v) for k, v in FIELDS.items()})
DATES = [
    "2024-03-04",
    "2024/03/04",
    "2024-03-04 14:05",
    "2024-03-04T14:05:00Z",
    "4 Mar 2024",
    "March 4, 2024",
]


@st.composite
def spellings(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    def dressed(word):
        return pick("{}", "`{}`", "**{}**").format(pick(word, word.upper(), word.title()))

    def field(name, parts):
        key = "source" if name == "sources" and pick(0, 1) else name.replace("_", pick(*"_ -"))
        key = pick("{}:", "**{}:**", "**{}**:", "`{}`:").format(pick(key, key.capitalize()))
        if name == "evidence_date":
            value = " " + dressed(pick(*DATES))
        elif name in ("visibility", "rights_assumed", "supersedes"):
            value = " " + dressed(parts[0])
        else:
            line = ", ".join(parts)
            nested = "".join(f"\n  {pick(*'-*')} {part}" for part in parts)
            value = pick(f" {line}", " " + line.replace(" ", "\n  ", 1), nested)
        return f"{pick(*'-*+')} {key}{value}"

    separator = pick(" · ", "·", " • ", " | ", " - ", " – ", " — ")
    words = (pick(*DATES), pick("open-question", "open question"), "Q-2", "current")
    level = pick(2, 3, 4)
    heading = f"{'#' * level} {separator.join(map(dressed, words))}"
    fields = pick("\n", "\n\n").join(
        field(*item) for item in draw(st.permutations(list(FIELDS.items())))
    )
    statement = pick(STATEMENT, STATEMENT.replace(" from ", "\nfrom "))
    body = pick(f"{fields}\n\n{statement}", f"{statement}\n\n{fields}", f"{fields}\n{statement}")
    top = pick("", "# Billing\n\n", "---\ntitle: x\n---\n", "<!-- keep sorted -->\n")
    text = f"{top}{heading}{pick(chr(10), chr(10) * 2)}{body}{pick('', chr(10), chr(10) + '---', chr(10) * 2 + '---')}\n{OLD}"
    lines = text.rstrip("\n").split("\n")
    text = "".join(line + pick("", "", " ", "\u00a0") + pick("\n", "\r\n") for line in lines)
    text = text.replace(": ", pick(": ", ":\u00a0"))
    return pick("", "\ufeff") + pick(text, text.rstrip())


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
