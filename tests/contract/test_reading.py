from datetime import date

import pytest

from bot.contract.ids import id_key, next_free_id
from bot.contract.limits import MAX_MEMORY_FILE_BYTES
from bot.contract.values import Author, Scope
from tests.support.checking import findings, memory_of, only_record, rules
from tests.support.samples import fake_token, record


def test_a_clean_record():
    read = only_record(record(statement="One claim. And more.", supersedes="none", runtime="TBD"))
    assert (read.id, read.kind, read.recorded_at) == ("D-31", "decision", date(2024, 3, 4))
    assert read.author == Author("mira", "human")
    assert read.scope == (Scope("project", "billing"), Scope("path", "services/invoices/"))
    assert (read.supersedes, read.runtime, read.summary) == ((), None, "One claim.")
    assert rules(record()) == []


def test_a_value_that_only_starts_with_none_is_a_value():
    text = record(uncertainty="none of the replicas were restarted")
    assert only_record(text).uncertainty == "none of the replicas were restarted"
    assert rules(text) == []


@pytest.mark.parametrize(
    "value",
    [
        "",
        "TBD",
        "todo",
        "N/A",
        "?",
        "-",
        "—",
        "...",
        "…",
        "<what was not checked>",
        "<!-- hint -->",
        "_No response_",
        "**TBD**",
    ],
)
def test_a_placeholder_is_no_value(value):
    assert rules(record(uncertainty=value)) == ["missing-uncertainty"]


def test_a_statement_cannot_change_the_status():
    memory = memory_of(record(statement="superseded by the new flow\n\nStatus: withdrawn"))
    assert memory.status(memory.records[0]) == "current"
    assert memory.records[0].invalid == {}


@pytest.mark.parametrize("fence", ["```", "~~~", "````markdown"])
def test_a_record_in_a_fence_is_a_sample(fence):
    text = record(
        statement=f"Write it so:\n\n{fence}\n{record('D-1')}{fence.removesuffix('markdown')}"
    )
    assert only_record(text).id == "D-31"
    assert rules(text) == []


@pytest.mark.parametrize(
    "later",
    ["Plain.", "```\ncode\n```", "```python\ncode\n```"],
    ids=["never closed", "closed by another's opening", "closed by another's end"],
)
def test_a_fence_that_is_not_closed_swallows_records(later):
    text = record("D-1", "```\nlog") + record("D-2") + record("D-3", later)
    assert [(f.rule, f.line) for f in findings(text)] == [("malformed-record", 9)]


def test_a_comment_that_is_not_closed_swallows_records():
    assert rules(record("D-1") + "<!-- later\n\n" + record("D-2")) == ["malformed-record"]


def test_a_fence_across_the_parsers_pieces_is_still_a_fence():
    sample = "".join(record(f"X-{n}") for n in range(400))
    text = f"# Samples\n\n```\n{sample}```\n\n{record()}"
    assert only_record(text).line == text.count("\n", 0, text.rindex("## ")) + 1


def test_a_list_in_a_statement_is_no_field():
    read = only_record(record(statement="- Option A: keep it\n- Option B: drop it"))
    assert (read.unknown_fields, read.statement) == ((), "- Option A: keep it\n- Option B: drop it")


@pytest.mark.parametrize("key", ["Source", "Status", "Reason", "Scope", "Author"])
def test_a_list_in_a_statement_may_use_an_everyday_word_that_is_also_a_key(key):
    statement = f"The export copies orders.\n\n- {key}: the orders table\n- Target: the warehouse"
    assert only_record(record(statement=statement)).statement == statement
    assert rules(record(statement=statement)) == []


def test_a_second_visibility_counts_in_any_company():
    text = record(statement="A claim.\n\n- Visibility: private\n- Team: ops", visibility="public")
    assert not only_record(text).is_public
    assert "duplicate-field" in rules(text)


def test_a_mistyped_key_gets_the_nearest():
    unknown = findings(record(uncertainty=None, uncertanty="refunds"))[-1]
    assert (unknown.rule, unknown.line) == ("unknown-field", 7)
    assert "Did you mean `uncertainty`?" in unknown.message


def test_records_fused_by_a_merge_hint_at_it():
    first, second = record("D-1"), record("D-2")
    headings_together = first.split("\n")[0] + "\n" + second
    assert "merge" in " ".join(finding.message for finding in findings(headings_together))
    [lost_heading] = findings(first + second.partition("\n")[2])
    assert (lost_heading.rule, "merge" in lost_heading.message) == ("duplicate-field", True)


def test_a_second_visibility_never_makes_a_record_public():
    assert not only_record(record(visibility="public") + "- visibility: private\n").is_public
    assert not only_record(record() + "- visibility: public\n").is_public


@pytest.mark.parametrize(
    "entry",
    [
        "## 2026-02-19: Use the sequence\n**By:** mira\n**Status:** Accepted\n\nText.\n",
        "## D1: Use the sequence\n- Date: 2026-02-19\n- Supersedes: D0\n- Status: current\n",
        "### 2026-02-19 - Current state of billing\n\nText.\n",
        "Loose text before any heading.\n",
    ],
)
def test_real_logs_are_legacy_entries(entry):
    assert rules(entry) == ["legacy-entry"]


def test_a_log_with_the_newest_first_and_a_whole_document_pasted_in():
    pasted = (
        "---\nstatus: proposed\ndate: 2026-02-18\n---\n\n# Design: billing\n\n"
        "**Author:** mira\n**Scope:** billing\n\n## Decision\n\nUse the sequence.\n\n"
        "| Option | Status |\n| --- | --- |\n| Random | superseded |\n\n"
        "## Sources\n\n- Source: the minutes\n\n```sql\n# nextval\n```\n\n"
    )
    log = (
        f"## 2026-02-19: Billing\n**By:** mira\n\n{pasted}"
        "## 2026-01-05: Numbers\n**By:** wim\n**Status:** Accepted\n\nText.\n"
    )
    assert (set(rules(log)), len(memory_of(log).records)) == ({"legacy-entry"}, 0)


def test_what_is_no_legacy_entry():
    top = (
        "---\ntitle: Billing\n---\n<!-- a note -->\n# Billing\n\nWhat this file is.\n\n## 2024\n\n"
    )
    assert rules(top + record().replace("## ", "### ")) == []
    assert rules("# Billing\n\nWhat this file is.\n\nAnd more.\n\n" + record()) == ["legacy-entry"]
    assert rules("# Billing\n\nWith no record, this counts.\n") == ["legacy-entry"]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("## 2024-03-04 · decision · D-31", "3 parts"),
        ("## 2024-03-04 · decison · D-31 · current", "not a kind"),
        ("## 2024-03-04 · decision · 31 · current", "not an id"),
        ("## 2024-03-04 · decision · D-31 · accepted", "not a status"),
        ("## 2024-03-04 · note · N-1 · active", "), and its last part is not a status"),
        ("## March · note · N-1 · current", "not a date, and its second part is not a kind"),
        ("## 2024-03-04 decision D-31 current", "` - ` can stand for `·`"),
        ("# 2024-03-04 · decision · D-31 · current", "level 2 to 4"),
        ("## Use the sequence", "no record's heading"),
    ],
)
def test_a_malformed_record_says_what_is_wrong(heading, cause):
    [finding] = findings(heading + "\n" + record().partition("\n")[2])
    assert finding.rule == "malformed-record"
    assert cause in finding.message


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"evidence_date": "03/02/2024"}, "ambiguous"),
        ({"evidence_date": "2024-02-30"}, "does not exist"),
        ({"evidence_date": "2024-03-05"}, "later than the record"),
        ({"on": "04/03/2024", "evidence_date": "2024-01-01"}, "ambiguous"),
        ({"recorded_at": "2024-03-03"}, "differs from the heading"),
        ({"author": "mira"}, "(human)"),
        ({"visibility": "public after launch"}, "`private` or `public`"),
    ],
)
def test_an_invalid_value_names_its_cause(changes, cause):
    [finding] = findings(record(**changes))
    assert (finding.rule, cause in finding.message) == ("invalid-field", True)


@pytest.mark.parametrize("link", ["part of D-17", "D-17 (in part)", "D-17, partially"])
def test_superseding_a_part_is_invalid_and_still_counts(link):
    text = record("D-17", status="superseded", superseded_by="D-31") + record(supersedes=link)
    assert rules(text) == ["invalid-field"]


def test_ids_that_are_one_and_ids_that_are_not():
    assert id_key("D-13") == id_key("d13") == id_key("D-013")
    assert len({id_key(each) for each in ("D-13", "D-130", "D-1-3", "D_13", "DD-13")}) == 5
    assert next_free_id("D-007", ["d9", "F-40", "D-3"]) == "D-010"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (record().encode("utf-16"), "UTF-16"),
        (record().encode("utf-16-le"), "UTF-16"),
        (record().encode("cp1252"), "not UTF-8, from line 1"),
        (b"x" * (MAX_MEMORY_FILE_BYTES + 1), "larger than 48 MiB"),
    ],
    ids=["utf-16", "utf-16 with no BOM", "windows", "too large"],
)
def test_an_unreadable_file_names_the_cause(data, cause):
    [finding] = findings(data)
    assert (finding.rule, cause in finding.message) == ("unreadable-file", True)


def test_a_large_file_is_read_whole():
    text = "".join(record(f"D-{n}") for n in range(1, 6501))
    assert len(text) > 1_600_000
    memory = memory_of(text)
    assert (len(memory.records), memory.records[-1].line) == (6500, 6499 * 10 + 1)


def test_the_generated_mark_hides_an_index_and_no_record():
    mark = "<!-- onrecord:generated -->\n"
    assert rules(mark + "# Index\n\n- one line\n") == []
    assert rules(mark + record(uncertainty=None)) == ["missing-uncertainty"]


@pytest.mark.parametrize("place", ["statement", "sources", "supersedes", "key"])
def test_no_finding_repeats_a_secret(place):
    token = fake_token()
    found = findings(record(**({token: "x"} if place == "key" else {place: f"`{token}`"})))
    assert "secret" in [finding.rule for finding in found]
    assert token[8:20].lower() not in str([finding.as_json() for finding in found]).lower()


@pytest.mark.parametrize(
    ("statement", "is_secret"),
    [
        ("The key id is " + "AKIA" + "Q3XZ7TLM2NB5RW6C.", True),
        ("It was ghs" + "_" + fake_token()[4:] * 3, True),
        ("Log in with pass" + "word = " + "hunter" + "2hunter2", True),
        ("Password: rotated monthly.", False),
        ("Set password = ${DB_PASSWORD} or password=os.environ['X'].", False),
        ("The password: <ask the owner>", False),
        ("Hash of the password: argon2id. Each password: 12-character minimum.", False),
        ("Call login(password=hashed_password), as in reset_password::test_v2.", False),
    ],
    ids=range(8),
)
def test_credentials_that_the_scanner_alone_would_miss(statement, is_secret):
    assert rules(record(statement=statement)) == ["secret"] * is_secret


def test_a_second_secret_on_a_line_is_found_too():
    key = "AKIA" + "Q3XZ7TLM2NB5RW6C"
    secrets = memory_of(record(statement=f"{fake_token()} and {key}")).secrets
    assert {secret.value for secret in secrets} == {fake_token(), key}
    assert rules(record(statement=f"pass{'word'} = {fake_token()}.")) == ["secret"]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("We went with the sequence.", "starts with `## YYYY-MM-DD · kind · id · status`"),
        ("```sh\n# Number them\nmake\n```", "Write it as a record"),
        (f"```markdown\n{record()}```", "inside a code fence"),
        (f"Here it is:\n\n~~~\n{record()}~~~", "inside a code fence"),
    ],
)
def test_free_form_text_is_told_how_to_become_a_record(text, remedy):
    [finding] = findings(text)
    assert (finding.rule, remedy in finding.message) == ("legacy-entry", True)
