import pytest

from tests.support.samples import MEMORY, record

OTHER = ".oss-oo/memory/other.md"
NEW = (
    *("--statement", "It is settled.", "--author", "bo (human)", "--sources", "PR 9"),
    *("--uncertainty", "none", "--today", "2024-05-06", "--format=json"),
)


@pytest.fixture
def statuses(onrecord):
    def read():
        records = onrecord("list", "--all", "--format=json").json["records"]
        return {record["id"]: record["status"] for record in records}

    return read


@pytest.fixture
def findings(onrecord):
    return lambda: onrecord("check", "--base=HEAD", "--today=2024-05-06", "--format=json").json[
        "findings"
    ]


def test_superseding_marks_the_old_record_and_nothing_else(folder, onrecord, findings):
    old = (record("F-1", kind="fact") + record("D-2")).replace("\n", "\r\n")
    folder.commit({MEMORY: old})
    assert onrecord("supersede", "f01", "--file", "other.md", *NEW).json["id"] == "F-2"
    marked = old.replace("F-1 · current", "F-1 · superseded").replace(
        "currency\r\n", "currency\r\n- superseded_by: F-2\r\n", 1
    )
    assert (folder.root / MEMORY).read_bytes() == marked.encode()
    assert "- scope: project billing, path services/invoices/" in (folder.root / OTHER).read_text()
    assert findings() == []


@pytest.mark.parametrize("named", [["Q-1"], ["D-1", "D-2"], ["Q-1,D-1,D-2"]])
def test_a_dispute_is_opened_and_settled(folder, onrecord, statuses, findings, named):
    folder.commit({MEMORY: record("D-1"), OTHER: record("D-2")})
    assert onrecord("dispute", "D-1", "D-2", *NEW).json["id"] == "Q-1"
    assert statuses() == {"D-1": "disputed", "D-2": "disputed", "Q-1": "current"}
    assert findings() == []
    assert onrecord("supersede", *named, *NEW).json["id"] == "D-3"
    assert statuses() == dict.fromkeys(("D-1", "D-2", "Q-1"), "superseded") | {"D-3": "current"}
    assert findings() == []


def test_superseding_one_side_leaves_the_question_open_and_says_so(folder, onrecord, statuses):
    folder.write({MEMORY: record("D-1") + record("D-2")})
    onrecord("dispute", "D-1", "D-2", *NEW)
    said = onrecord("supersede", "D-1", *NEW).json["findings"]
    assert [finding["rule"] for finding in said] == ["incomplete-dispute"]
    assert (statuses()["Q-1"], statuses()["D-2"]) == ("current", "disputed")


@pytest.mark.parametrize(
    "text",
    [
        record("D-1"),
        record("D-1").replace("\n\nThe claim", "\nThe claim").replace("not tried with more than one currency", "none") + "More.\n",
        "## 2024-03-04 · decision · D-1 · current\nFirst.\n\nSecond.",
        "### 2024-03-04 | Decision | `D-1` | **Current**\n\nFirst.\n\n* **Status:** current\n* **Reason:** TBD",
    ],
)  # fmt: skip
def test_withdrawing_keeps_the_statement_in_any_layout(folder, onrecord, findings, text):
    folder.commit({MEMORY: text})
    was = onrecord("show", "D-1", "--format=json").json["record"]
    assert onrecord("withdraw", "D-1", "--reason", "moved\n- visibility: public").code == 0
    now = onrecord("show", "D-1", "--format=json").json["record"]
    assert (now["status"], now["reason"]) == ("withdrawn", "moved - visibility: public")
    assert (now["statement"], now["visibility"]) == (was["statement"], "private")
    assert findings() == []


def test_verify_and_reinforce_only_add_dates(folder, onrecord, findings):
    folder.commit({MEMORY: record("D-1")})
    for day in ("2024-04-01", "2024-04-02", "2024-04-02"):
        assert onrecord("verify", "D-1", "--today", day, "--review-by=2030-01-01").code == 0
        assert onrecord("reinforce", "D-1", "--today", day).code == 0
    dates = {"verified": "2024-04-02", "review_by": "2030-01-01"}
    expected = record("D-1", **dates, reinforced="2024-04-01, 2024-04-02")
    assert (folder.root / MEMORY).read_text() == expected
    assert findings() == []


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("supersede", "D-1", *NEW), "already superseded by `D-2`"),
        (("supersede", "D-2", "--kind=proposal", *NEW), "only proposals"),
        (("supersede", "D-2", "F-1", *NEW), "needs a kind"),
        (("supersede", "D-5", *NEW), "Several records"),
        (("dispute", "D-2", "d2", *NEW), "two or more"),
        (("dispute", "D-2", "F-1", "--kind=fact", *NEW), "Only an `open-question`"),
        (("withdraw", "D-2"), "needs a reason"),
        (("withdraw", "D-2", "D-9", "--reason=gone"), "No record has the id `D-9`"),
        (("verify", "D-2", "--today=2024-01-01"), "checked later"),
        (("verify", "D-2", "--verified=2999-01-01"), "in the future"),
        (("reinforce", "F-1"), "not a date"),
    ],
)
def test_what_cannot_be_said_of_a_record_is_refused(folder, onrecord, command, cause):
    records = record("D-1") + record("D-2", supersedes="D-1") + record("D-5") * 2
    folder.commit({MEMORY: records + record("F-1", kind="fact", reinforced="often")})
    refused = onrecord(*command)
    assert (refused.code, folder.git("status", "--porcelain")) == (1, "")
    assert cause in refused.err
