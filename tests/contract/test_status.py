from tests.support.checking import memory_of, rules
from tests.support.samples import record

SIDES = record("D-1") + record("D-2")
MARKED_SIDES = record("D-1", status="disputed") + record("D-2", status="disputed")


def question(**changes):
    return record("Q-1", kind="open-question", disputes="D-1, D-2", **changes)


def statuses(text):
    memory = memory_of(text)
    return [memory.status(each) for each in memory.records]


def test_a_record_is_superseded_though_its_heading_was_never_marked():
    assert statuses(record("D-1") + record("D-2", supersedes="d01")) == ["superseded", "current"]


def test_a_proposal_supersedes_only_proposals():
    older = record("D-1") + record("P-1", kind="proposal")
    newer = record("P-2", kind="proposal", supersedes="D-1, P-1")
    assert statuses(older + newer) == ["current", "superseded", "current"]


def test_sides_are_disputed_while_the_question_is_open():
    assert statuses(SIDES + question()) == ["disputed", "disputed", "current"]
    assert statuses(SIDES + question(status="withdrawn")) == ["current", "current", "withdrawn"]


def test_a_written_status_never_moves_back():
    text = MARKED_SIDES + question(status="withdrawn", reason="asked in error")
    assert statuses(text) == ["disputed", "disputed", "withdrawn"]
    assert rules(text) == ["incomplete-dispute"] * 2


def test_a_decision_settles_a_dispute():
    text = SIDES + question() + record("D-3", supersedes="D-1, D-2, Q-1")
    assert statuses(text) == ["superseded"] * 3 + ["current"]
    assert set(rules(text)) == {"missing-mark"}


def test_a_resolution_is_a_decision_and_leaves_no_side_standing():
    for resolution in (
        record("F-1", kind="fact", supersedes="D-1, D-2, Q-1"),
        record("D-3", supersedes="D-1"),
    ):
        assert rules(MARKED_SIDES + question() + resolution).count("incomplete-dispute") == 1


def test_a_long_chain_and_a_long_circle():
    chain = "".join(record(f"D-{n}", supersedes=f"D-{n - 1}") for n in range(2, 3001))
    assert statuses(record("D-1") + chain).count("current") == 1
    assert rules(record("D-1", supersedes="D-3000") + chain).count("supersession-cycle") == 1
