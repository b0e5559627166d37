"""Doing just what a message says leaves no error or warning, and does not bring the note back."""

import re
import shlex
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.audit.records import in_text
from bot.contract.checker import Report
from bot.contract.config import Config
from bot.contract.memory_file import read_memory_text
from bot.contract.rules import RULES
from bot.contract.rules.rule import OLD, REPLACED, Example, record, records
from bot.contract.rules.steps import IF_MERGED, verifying
from bot.views.findings import Links, pull_comment
from tests.contract.test_rule_examples import findings_of
from tests.support.checking import handoff_findings
from tests.support.remedies import follow_steps, spans, with_line
from tests.support.samples import MEMORY, handoff

# These notes only inform.
WITHOUT_A_REMEDY = {"evidence-verified", "opinion", "similar-record", "source-unchecked"}
# An admin accepts, releases or approves, which `jobs/` and `guard/` test on each forge.
ON_THE_FORGE = {"record-published", "publishes-repository", "needs-owner"}


def swap(*pairs, **circumstances):
    """An edit in which each even text gives way to the next."""

    def edit(example, finding):
        text = example.text
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new.format(*spans(finding.message)), 1)
        return replace(example, text=text, **circumstances)

    return edit


def write_line(value="", to="D-31"):
    """Copy the line that the message shows, with a value in place of its dots."""

    def edit(example, finding):
        line = next(span for span in spans(finding.message) if span.startswith("- "))
        return replace(example, text=with_line(example.text, to, line.replace("…", value)))

    return edit


def becomes(text, **circumstances):
    return lambda example, finding: replace(example, text=text, **circumstances)


def steps(example, finding):
    return replace(example, text=follow_steps(example.text, finding.steps))


def mark(old, new):
    def edit(example, finding):
        text = re.sub(rf"(· {old} · )\w+", r"\1superseded", example.text)
        return replace(example, text=with_line(text, old, f"- superseded_by: {new}"))

    return edit


def question(status="current", **changes):
    return record(f"open-question · Q-1 · {status}", "Which?", **changes)


def side(name, status="disputed", **changes):
    return record(f"decision · {name} · {status}", **changes)


def settled_by(kind, *standing):
    sides = [side(name) for name in ("D-17", "D-31") if name in standing]
    gone = [name for name in ("D-17", "D-31") if name not in standing]
    return records(
        *sides,
        *(side(name, "superseded", superseded_by="D-40") for name in gone),
        question("superseded", disputes="D-17, D-31", superseded_by="D-40"),
        record(f"{kind} · D-40 · current", supersedes=", ".join(["Q-1", *gone])),
    )


def case(rule, told, *edits, bad=None):
    return pytest.param(rule, told, edits, bad or RULES[rule].bad, id=f"{rule}: {told}")


def lacking(name, value):
    rule = f"missing-{name}" if name in ("sources", "uncertainty") else "missing-field"
    return case(rule, f"`- {name}: …`", write_line(value), bad=Example(record(**{name: None})))


ONE_SIDE = records(side("D-17"), side("D-31", "current"), question(disputes="D-17"))
# The record may be merged already, so these must not be rewrites either.
AT_ANY_TIME = [
    lacking("sources", "PR 88"),
    lacking("uncertainty", "refunds"),
    lacking("author", "mira (human)"),
    lacking("scope", "project billing"),
    lacking("evidence_date", "2026-11-02"),
    lacking("visibility", "private"),
    case("missing-sources", "Name the pull request", swap("agreed in a call", "PR 88")),
    case("missing-uncertainty", "Replace the placeholder", swap("TBD", "refunds")),
    case("missing-field", "Write the claim", becomes(record()), bad=Example(record(statement=""))),
    case("missing-reason", "add the line", write_line("billing moved")),
    case("invalid-field", "YYYY-MM-DD", swap("02/11/2026", "2026-11-02")),
    case("legacy-entry", "Write it as a record", becomes(record())),
    case("review-due", "a later date", swap("2027-01-31", "2027-12-31")),
    case("missing-mark", "It needs", steps),
    case("missing-mark", "It needs `superseded`", mark("D-17", "D-31")),
    case(
        "missing-mark",
        "in a new record",
        becomes(f"{side('D-17', 'superseded')}\n{record()}"),
        write_line(),
        mark("D-17", "D-31"),
        bad=Example(side("D-17", "superseded")),
    ),
    case(
        "missing-mark",
        "End its heading",
        swap("D-31 · current", "D-31 · disputed"),
        bad=records(side("D-17"), side("D-31", "current"), question(disputes="D-17, D-31")),
    ),
    case(
        "incomplete-dispute",
        "Add a record of the kind",
        becomes("\n".join([side("D-17"), side("D-31"), question()])),
        write_line("D-17, D-31", to="Q-1"),
        bad=records(side("D-17"), side("D-31", "current")),
    ),
    case("unknown-reference", "remove the id", swap("supersedes: D-17", "supersedes:")),
    case("unknown-field", "Did you mean", swap("runtme", "{2}"), bad=Example(record(runtme="x"))),
    case(
        "unknown-field",
        "Move it into the statement",
        becomes(record(statement="Invoice numbers come from the database sequence. Colour: red")),
        bad=Example(record(colour="red")),
    ),
    case("long-hash", "If it is a commit, write", swap("9c41d7a0" * 5, "{0}")),
    case("malformed-record", "is not a status (current", swap("accepted", "current")),
    case("duplicate-field", "keep one line", swap("\n- author: reviewer (human)\n", "")),
    case("conflict-marker", "remove the markers", becomes(record())),
    case("unreadable-file", "Save it as UTF-8", swap(encoding="utf-8")),
]
BEFORE_THE_MERGE = [
    case("duplicate-record", "Remove it", lambda example, _: replace(example, text=example.before)),
    case("duplicate-record", "add `- supersedes: D-17`", write_line(), mark("D-17", "D-31")),
    case("record-rewritten", "Undo that edit", becomes(OLD)),
    case("record-rewritten", "supersede it", becomes(OLD), steps),
    case("record-deleted", "Put it back", becomes(OLD)),
    case(
        "record-deleted",
        "end its heading in `withdrawn`",
        becomes(OLD.replace("current", "withdrawn")),
        write_line("billing moved", to="D-17"),
    ),
    case("source-edited", "undo the edit", swap(facts={})),
    case("unlinked-supersession", "Among its fields, write", write_line(), steps),
    case("unlinked-supersession", "reword", swap("This supersedes D-17.", "See D-17.")),
    case("proposal-supersedes", "Remove that id", swap("supersedes: D-17", "supersedes:")),
    case(
        "competing-successors",
        "add the other's id",
        swap("D-17\n\nUse", "D-17, D-31\n\nUse"),
        mark("D-31", "D-32"),
        bad=Example(RULES["competing-successors"].bad.text.replace("by: D-31", "by: D-31, D-32")),
    ),
    case(
        "incomplete-dispute",
        "Add the id",
        swap("disputes: D-17", "disputes: D-17, D-31", "D-31 · current", "D-31 · disputed"),
        bad=ONE_SIDE,
    ),
    case(
        "incomplete-dispute",
        "Change the kind",
        swap("fact ·", "decision ·"),
        bad=settled_by("fact"),
    ),
    case(
        "incomplete-dispute",
        "Add each side's id",
        swap("supersedes: Q-1", "supersedes: D-17, Q-1"),
        mark("D-17", "D-40"),
        bad=settled_by("decision", "D-17"),
    ),
    case("supersession-cycle", "Remove the wrong id", swap("supersedes: D-31", "supersedes:")),
    case("duplicate-id", "an unused id", swap("d31", "F-1")),
    case("id-taken", "is free", swap("D-31", "{1}")),
    case("oversized-record", "Keep it to one claim", becomes(record())),
    case("private-in-public", "publish it with", write_line()),
    case("public-cites-private", "Cite what a public", swap("sources: D-17", "sources: PR 88")),
    case("secret", "Then remove it", becomes(record())),
    case("invalid-config", "the nearest is", swap("stict", "{1}")),
    case("author-mismatch", "Name the real author", swap("maintainer (human)", "builder (agent)")),
    case("source-not-found", "Correct or remove", swap("PR 88", "PR 89", status="found")),
    case("source-mismatch", "Correct the source", swap("PR 88", "issue 88", status="found")),
    case("source-on-branch", "Cite the pull request", becomes(record(), status="found")),
    case("scope-not-found", "Correct the path", swap("path service/", "path services/")),
    case("document-outdated", "Correct the document", swap("models.py", "tables.py", facts={})),
    case("path-moved", "Correct the path", swap("numbers.py", "sequence.py")),
]


def the_finding(rule, told, example):
    found = findings_of(example, Config())
    return next(f for f in found if f.rule == rule and told in f.message)


def assert_cleared(rule, example):
    left = findings_of(example, Config())
    assert [f.message for f in left if f.level != "note" or f.rule == rule] == []


def edited(rule, told, edits, bad):
    finding, example = the_finding(rule, told, bad), bad
    for edit in edits:
        example = edit(example, finding)
    return example


@pytest.mark.parametrize(("rule", "told", "edits", "bad"), AT_ANY_TIME + BEFORE_THE_MERGE)
def test_the_edit_that_a_message_asks_for(rule, told, edits, bad):
    assert_cleared(rule, edited(rule, told, edits, bad))


@pytest.mark.parametrize(("rule", "told", "edits", "bad"), AT_ANY_TIME)
def test_and_it_is_no_rewrite_of_a_merged_record(rule, told, edits, bad):
    assert_cleared(rule, replace(edited(rule, told, edits, bad), before=bad.text))


DRIFT = ("evidence-changed", "evidence-gone", "cited-file-changed", "source-superseded", "governed")
NEW_RECORD = [
    *("--statement", "Numbers are serial.", "--sources", "none"),
    *("--uncertainty", "refunds", "--author", "mira (human)"),
]
FLAGS = {"verify": [], "withdraw": ["--reason", "moved"]}
BY_COMMAND = [
    *(case(rule, "`onrecord supersede") for rule in (*DRIFT, "competing-successors")),
    *(case(rule, "`onrecord withdraw") for rule in DRIFT),
    *(case(rule, "`onrecord verify") for rule in (*DRIFT, "unexamined") if "gone" not in rule),
    case("competing-successors", "`onrecord dispute"),
    *(case(rule, IF_MERGED) for rule in ("proposal-supersedes", "oversized-record")),
    *(case(rule, IF_MERGED) for rule in ("source-not-found", "source-mismatch")),
]


@pytest.mark.parametrize(("rule", "told", "edits", "bad"), BY_COMMAND)
def test_the_command_that_a_message_names(tmp_path, monkeypatch, onrecord, rule, told, edits, bad):
    finding, file = the_finding(rule, told, bad), tmp_path / MEMORY
    file.parent.mkdir(parents=True)
    file.write_text(bad.text, "utf-8")
    monkeypatch.chdir(tmp_path)
    named = (span for span in spans(finding.message) if span.startswith(told[1:]))
    _, verb, *ids = shlex.split("onrecord supersede" if told == IF_MERGED else next(named))
    today = bad.facts.get("today", "2026-11-04")
    ids = [finding.record] if ids in ([], ["ID"]) else ids
    done = onrecord(verb, *ids, *FLAGS.get(verb, NEW_RECORD), "--today", today)
    assert done.code == 0, done.err

    after = replace(bad, text=file.read_text("utf-8"))
    others = {f.message for f in findings_of(bad, Config()) if f.rule != rule}
    left = findings_of(after, Config()) + findings_of(replace(after, before=bad.text), Config())
    assert {f.message for f in left if f.level != "note" or f.rule == rule} <= others


@pytest.mark.parametrize("added", ["Colour: blue", "Colour: red, and no longer.", "Not so."])
def test_moving_a_field_into_the_statement_lets_no_other_words_in(added):
    after = Example(
        record(statement=f"It holds. {added}"), record(statement="It holds.", colour="red")
    )
    assert "record-rewritten" in [finding.rule for finding in findings_of(after, Config())]


def test_no_remedy_in_a_comment_looks_like_a_private_record_to_the_audit():
    examples = [each.values[3] for each in AT_ANY_TIME + BEFORE_THE_MERGE]
    found = [f for bad in examples for f in findings_of(bad, Config()) if not f.quotes]
    with_steps = [finding for finding in found if finding.steps]
    for finding in found:
        report = Report([*with_steps[:1], finding])
        comment = pull_comment(report, None, Links(lambda *_: None, str), 65_000)
        assert list(in_text(comment, fences_count=True)) == [], comment


def test_every_rule_is_covered():
    covered = {each.values[0] for each in AT_ANY_TIME + BEFORE_THE_MERGE + BY_COMMAND}
    assert covered | WITHOUT_A_REMEDY | ON_THE_FORGE == RULES.keys()


@pytest.mark.parametrize(
    ("section", "written", "told", "answer"),
    [
        *(("decisions", it, "`none`", "none") for it in (None, "", "n/a", "It was too early.")),
        ("decisions", "D-99", "Correct the id", "D-17"),
        ("evidence", None, "the pull request", "PR 88"),
        ("evidence", "I looked.", "Name the pull request", "PR 88"),
        ("uncertainty", "TBD", "what you did not check", "Refunds."),
        ("visibility", "None", "`private`", "private"),
        ("visibility", "secret", "`private`", "private"),
    ],
)
def test_the_answer_that_a_handoff_is_asked_for(section, written, told, answer):
    [finding] = handoff_findings(handoff(**{section: written}), REPLACED)
    assert told in finding.message
    assert handoff_findings(handoff(**{section: answer}), REPLACED) == []


@pytest.mark.parametrize(
    ("statement", "is_reported"),
    [
        ("This supersedes D-17.", True),
        ("Use the sequence (replaces `d17`).", True),
        ("Use the sequence.\n\n**Supersedes:** [D-17](billing.md)", True),
        ("This does not supersede D-17.", False),
        ("Nothing supersedes D-17.", False),
        ("It replaces D-17's table.", False),
        ("This supersedes D-17 in part.", False),
        ("This replaces UTF-8.", False),
    ],
)
def test_only_a_plain_claim_to_supersede_is_reported(statement, is_reported):
    found = findings_of(Example(f"{OLD}\n{record(statement=statement)}", OLD), Config())
    assert ("unlinked-supersession" in [finding.rule for finding in found]) == is_reported


def test_a_second_look_in_the_same_second_gets_another_time():
    [checked] = read_memory_text(MEMORY, record(verified="2024-04-01 10:00:00")).records
    step = verifying(checked, None, datetime(2024, 4, 1, 10, tzinfo=UTC))
    assert "`- verified: 2024-04-01 10:00:01`" in step
