from dataclasses import replace

import pytest

from tests.support.checking import FACTS, change_report, change_rules
from tests.support.samples import record

HASH = "9c41d7a0" * 5
LEGACY = "".join(f"## Note {n}\n\nText {n}.\n\n" for n in range(200))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"status": "withdrawn", "reason": "no longer billed"}),
        ({"uncertainty": None}, {}),
        ({"uncertainty": "TBD"}, {}),
        ({"author": "mira"}, {}),
        ({"sources": "agreed in a call"}, {}),
        ({"evidence_date": "2024-04-01"}, {}),
        ({"verified": "2024-03-04"}, {"verified": "2024-03-05"}),
        ({"reinforced": "2024-03-04"}, {"reinforced": "2024-03-04, 5 March 2024"}),
        (
            {"descriptor": "old", "review_by": "2030-01-01"},
            {"descriptor": "new", "review_by": "2029-01-01"},
        ),
        ({"sources": f"commit {HASH}"}, {"sources": f"commit {HASH[:7]}"}),
        (
            {"statement": f"Since {HASH}, it holds."},
            {"statement": f"Since {HASH[:12]},\nit holds."},
        ),
        ({"statement": "請求書番号は連番です。"}, {"statement": "請求書番号は\n連番です。"}),
        ({"see": HASH}, {"see": HASH[:12]}),
        ({"supersedes": "D-99"}, {}),
        ({"verified": "yesterday"}, {"verified": "2024-03-05"}),
        ({"statement": "Do:\n* this\n* that"}, {"statement": "Do:\n\n- this\n- that"}),
        ({"visibility": "public"}, {}),
        ({"uncertainty": None, "uncertanty": "refunds"}, {"uncertainty": "refunds"}),
    ],
    ids=str,
)
def test_what_a_change_may_do(before, after):
    assert change_rules(record(**before), record(**after)) == []


@pytest.mark.parametrize(
    ("before", "after", "field"),
    [
        ({}, {"uncertainty": None}, "uncertainty"),
        ({}, {"statement": "Another claim."}, "statement"),
        ({}, {"kind": "fact"}, "kind"),
        ({}, {"on": "2024-03-05", "evidence_date": "2024-03-04"}, "recorded_at"),
        ({}, {"author": "mira (agent)"}, "author"),
        ({}, {"visibility": None}, "visibility"),
        ({}, {"supersedes": "D-1"}, "supersedes"),
        ({"supersedes": "D-1"}, {}, "supersedes"),
        ({"sources": "none"}, {}, "sources"),
        ({"status": "withdrawn", "reason": "x"}, {"reason": "x"}, "status"),
        ({"status": "disputed"}, {}, "status"),
        ({"verified": "2024-03-05"}, {"verified": "2024-03-04"}, "verified"),
        ({"reinforced": "2024-03-04"}, {"reinforced": "2024-03-05"}, "reinforced"),
        ({"sources": f"commit {HASH}"}, {"sources": "commit 9c41d7a1"}, "sources"),
        ({"caveat": "only in the EU"}, {}, "caveat"),
        ({"caveat": "only in the EU"}, {"caveat": "not only in the EU"}, "caveat"),
        ({}, {"correction": "the opposite holds"}, "correction"),
        ({"author": "mira"}, {"author": None}, "author"),
        ({"verified": "on staging only"}, {}, "verified"),
        ({"verified": "on staging only"}, {"verified": "in production"}, "verified"),
        ({"statement": "X.\n\n- Status: live"}, {"statement": "X.\n\n- Status: off"}, "status"),
        ({"sources": "agreed in a call"}, {"sources": "TBD"}, "sources"),
    ],
    ids=str,
)
def test_what_rewrites_a_record(before, after, field):
    report = change_report(record("D-1") + record(**before), record("D-1") + record(**after))
    assert [(f.rule, f.field) for f in report.at("error")] == [("record-rewritten", field)]


@pytest.mark.parametrize("was", ["private", None, "internal"])
def test_whatever_did_not_say_public_is_published_by_saying_so(was):
    assert change_rules(record(visibility=was), record(visibility="public")) == ["record-published"]


def test_a_record_may_move_and_takes_its_findings_along():
    text = record(uncertainty=None)
    report = change_report({"a.md": text}, {"b.md": record("D-1") + text})
    assert (report.findings, report.already_there) == ([], 1)


def test_legacy_entries_may_be_changed_or_removed_but_not_added():
    assert change_rules(LEGACY, record() + LEGACY) == []
    assert (
        change_rules(LEGACY, LEGACY.replace("Text 7.", "Other.").replace("Note 8\n", "N\n")) == []
    )
    assert change_rules(LEGACY, "") == []
    assert change_rules(LEGACY, "## New\n\nMore.\n") == ["legacy-entry"]


def test_the_branch_is_not_blamed_for_what_main_gained():
    base, gained = record("D-1"), record("D-2", uncertainty=None)
    assert change_rules(base, base + record("D-3", sources="D-2"), tip=base + gained) == []


def test_an_id_that_main_gained_meanwhile_is_a_duplicate():
    report = change_report("", record("D-2", "Mine."), tip=record("D-1") + record("D-2", "Theirs."))
    assert [(f.rule, f.line) for f in report.findings] == [("duplicate-id", 1)]


def test_the_same_record_on_both_sides_is_no_duplicate():
    assert change_rules("", record() + record("D-32"), tip=record()) == []


def test_a_duplicate_id_and_a_fused_record_can_be_mended():
    one, other = record("D-1", "One."), record("D-1", "Other.")
    assert change_rules(one + other, one + record("D-2", "Other.")) == []
    assert change_rules(one + other, record("D-2", "One.") + other) == []
    assert change_rules(one + other, one) == ["record-rewritten"]
    assert change_rules(one + other.partition("\n")[2], one + record("D-2", "Other.")) == []


def test_twins_that_differ_only_in_a_field_are_each_compared_with_themselves():
    twins = record(uncertainty="one") + record(uncertainty="other")
    assert change_rules(twins, twins + record("D-1")) == []


def test_a_record_whose_date_cannot_be_read_can_still_be_marked():
    old = {"on": "2024-82-03", "evidence_date": "2024-03-04"}
    assert change_rules(record(**old), record(**old, status="withdrawn", reason="wrong")) == []


def test_a_file_that_stays_unreadable_is_reported_when_it_changes():
    assert change_rules(b"\xff one", b"\xff one") == []
    assert change_rules(b"\xff one", b"\xff two") == ["unreadable-file"]


def test_a_private_record_in_a_comment_is_still_published():
    report = change_report("", f"<!--\n{record()}-->\n", facts=replace(FACTS, is_public=True))
    assert [(f.rule, f.line) for f in report.findings] == [("private-in-public", 2)]


def test_the_acceptance_code_follows_the_text_and_not_its_place():
    def code(statement, above=""):
        return change_report(above + record(), above + record(statement=statement)).acceptance_code

    assert code("New.") == code("New.", above=record("D-1")) != code("Newer.")


def test_a_copy_that_the_merge_would_leave_beside_mains_is_a_duplicate():
    assert change_rules("", {"b.md": record()}, tip={"a.md": record()}) == ["duplicate-id"]
    assert change_rules("", record(visibility="public"), tip=record()) == ["duplicate-id"]


def test_a_mistyped_key_that_is_added_is_only_pointed_out():
    assert change_rules(record(), record(verifed="2024-03-05")) == ["unknown-field"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [(f"<!--\n{record()}-->\n", "private-in-public"), (f"```\n{record()}", "malformed-record")],
    ids=["in a comment", "in an open fence"],
)
def test_the_generated_mark_hides_no_private_record(text, rule):
    marked = f"<!-- onrecord:generated -->\n\n{text}"
    report = change_report("", marked, facts=replace(FACTS, is_public=True))
    assert rule in [f.rule for f in report.at("error")]
