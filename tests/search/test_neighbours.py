from tests.support.samples import MEMORY, record

RETRIES = "".join(
    (
        record("D-1", "A failed payment is retried at most 3 times.", sources="PR 1"),
        record("D-2", "Retries stop at night.", sources="pay/retry.py"),
        record("D-3", "Invoices are numbered in order.", sources="pay/retry.py"),
        record("D-4", "A failed payment is retried twice.", status="withdrawn", reason="wrong"),
        record("D-5", "Logs are kept for a year.", sources="PR 2"),
    )
)


def findings_on(new, folder, onrecord, *flags):
    folder.commit({MEMORY: RETRIES, "pay/retry.py": ""})
    folder.write({MEMORY: RETRIES + new})
    findings = onrecord("check", "--base=main", "--format=json", *flags).json["findings"]
    return {f["rule"]: f["message"] for f in findings if f["rule"].endswith("-record")}


def test_a_new_record_is_shown_its_neighbours_and_those_with_its_pin_first(folder, onrecord):
    new = record("D-9", "A failed payment is retried at most 5 times.", sources="pay/retry.py:4")
    [(rule, message)] = findings_on(new, folder, onrecord).items()
    assert rule == "similar-record" and "is close to `D-2` and `D-1`." in message


def test_an_unrelated_or_a_replaced_record_is_not_named(folder, onrecord):
    new = record("D-8", "Backups are kept offsite.", sources="PR 2")
    new += record("D-9", "A failed payment is tried 5 times.", supersedes="D-1")
    assert findings_on(new, folder, onrecord) == {}


def test_the_same_statement_and_scope_is_a_duplicate(folder, onrecord):
    new = record("D-9", "logs are kept\nfor a year") + record(
        "D-10", "Retries stop at night.", scope="web/"
    )
    message = findings_on(new, folder, onrecord)["duplicate-record"]
    assert message.startswith("`D-9` has the statement and the scope of `D-5`")


def test_in_public_no_private_neighbour_is_named(folder, onrecord):
    new = record("D-9", "Logs are kept for a year.", visibility="public")
    assert findings_on(new, folder, onrecord, "--public") == {}


def test_list_points_to_search_when_it_finds_nothing(folder, onrecord):
    folder.write({MEMORY: RETRIES})
    assert "`onrecord search`" in onrecord("list", "retrying").err
    assert onrecord("list", "retried").err == ""


def test_a_write_answers_with_its_neighbours(folder, onrecord):
    def add(statement, *flags):
        folder.write({MEMORY: RETRIES})
        return onrecord(
            "add", "--kind=fact", "--author=mira (human)", f"--statement={statement}", *flags
        )

    done = add("Retry a failed payment at most 5 times.")
    assert "Similar: D-1 “A failed payment is retried at most 3 times.”" in done.out
    assert "`supersede`, `dispute` or `reinforce` may be meant" in done.err
    similar = add("Retry a failed payment at most 5 times.", "--format=json").json["similar"]
    assert [each["id"] for each in similar] == ["D-1"]
    assert add("Backups go offsite.", "--format=json").json["similar"] == []
