import pytest

from bot.freeform.statuses import StatusReader


def adr(number, status, front=""):
    text = f"# {number}. Choice {number}\n\nDate: 2026-01-0{number}\n\n## Status\n\n{status}\n"
    return {f"adr/000{number}-c.md": f"---\n{front}\n---\n{text}" if front else text}


@pytest.mark.parametrize(
    ("said", "meaning"),
    [
        ("Accepted (implementation pending)", "current"),
        ("Accepted, but not yet rolled out", "current"),
        ("Accepted. Option B was rejected.", "current"),
        ("Proposed, 2026-01-01; Approved 2026-01-05", "current"),
        ("~~Proposed~~ Accepted", "current"),
        ("- [ ] Proposed\n- [x] Accepted", "current"),
        ("Accepted. The TTL is superseded by ADR-3.", "current"),
        ("Accepted, partially superseded by ADR-3", "current"),
        ("Accepted (superseded in part by ADR-3)", "current"),
        ("Accepted; may be superseded by ADR-3", "current"),
        ("Accepted, superseded by ADR-3 for refunds", "current"),
        ("Accepted. Superseded by: none", "current"),
        ("Accepted. Rejected options are below.", "current"),
        ("Accepted. Deprecated because it is slow.", None),
        ("Pending", "proposed"),
        ("Rejetée", "rejected"),
        ("Ersetzt durch ADR-3", "superseded"),
        ("Remplacé par ADR-3", "superseded"),
        ("已被 ADR-3 取代", "superseded"),
        ("ADR-3 により置き換え", "superseded"),
        ("Accepted, if legal agrees", None),
        ("Accepted. This was later reverted.", None),
        ("Proposed | Accepted | Rejected", None),
        ("Nicht angenommen", None),
        ("未承認", None),
        ("Parked", None),
    ],
)
def test_what_a_status_means(said, meaning):
    assert StatusReader().read([said]).meaning == meaning


@pytest.mark.parametrize("empty", ["null", "~", "[]", '""', "none", "N/A", "-", "", "TBD", "false"])
def test_an_empty_link_supersedes_nothing(preview, empty):
    (found,) = preview(adr(1, "Accepted", f"superseded-by: {empty}\nsupersedes: {empty}"))[
        "records"
    ]
    assert (found["status"], found["has_loose_link"]) == ("current", False)


def test_links_in_a_status_count_only_when_they_are_whole(folder, onrecord, records):
    status = "Accepted. Supersedes [ADR-1](0001-c.md). The TTL is superseded by ADR-0003."
    folder.write(adr(1, "Accepted") | adr(2, status) | adr(3, "Accepted"))
    assert "only a part" in onrecord("import", "adr", "--apply").out
    assert [(r["status"], r["supersedes"]) for r in records().values()] == [
        ("superseded", []),
        ("current", ["ADR-1"]),
        ("current", []),
    ]


def test_a_word_that_is_not_understood_waits_until_it_is_mapped(preview, onrecord):
    files = adr(1, "On ice") | adr(2, "🚫")
    assert preview(files, "--status=current")["records"] == []
    found = preview(files, "--map=on ice=proposed", "--map=🚫=withdrawn")["records"]
    assert [(r["kind"], r["status"]) for r in found] == [
        ("proposal", "current"),
        ("decision", "withdrawn"),
    ]
    assert "Status: On ice" in found[0]["statement"]
    assert onrecord("import", "adr", "--map=parked=later").code == 2
