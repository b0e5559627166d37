"""What only GitHub has, and what only its fake can be made to do: fail on request."""

import re

import pytest
from inline_snapshot import snapshot

from bot.forge.errors import Refused, Unavailable
from tests.support.samples import MEMORY, findings_in, handoff, record, rules_in, visible

pytestmark = pytest.mark.usefixtures("bot")
OTHER = ".oss-oo/memory/other.md"


@pytest.fixture
def world(github):
    return github


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files={MEMORY: record("D-17")})


@pytest.mark.parametrize(
    "fault", ["error", "error_after", "timeout_after", "garbled_after", "secondary_limit"]
)
@pytest.mark.parametrize("write", ["POST ~/issues/1/comments", "POST ~/issues/1/labels"])
def test_a_failed_write_ends_in_one_comment(world, repo, write, fault):
    world.faults.fail(fault, write)
    issue = repo.open_issue("Handoff", handoff(session=None))
    assert (rules_in(issue.bot_comment), issue.labels) == (
        ["missing-field"],
        {"handoff", "handoff:incomplete"},
    )


def test_the_summary_gives_something_back(world):
    old = record("D-1", status="superseded", superseded_by="D-17") + record("F-1", kind="fact")
    sides = record("D-2", status="disputed") + record("D-3", status="disputed")
    rest = sides + record("Q-1", kind="open-question", disputes="D-2, D-3", scope="project billing")
    before = old + record("D-17", supersedes="D-1") + record("O-1", kind="observation") + rest
    after = old + record("D-17", status="superseded", supersedes="D-1", superseded_by="D-31")
    after += record("O-1", kind="observation", status="withdrawn", reason="a fluke") + rest
    repo = world.create_repo(files={MEMORY: before})
    pull = repo.open_pull({MEMORY: after + record(supersedes="D-17"), "services/invoices/a.py": ""})
    assert visible(pull.check.summary) == snapshot("""\
- **Note:** `D-31` was last checked on 2024-03-04. Check it again, and if it still holds, run `onrecord verify ID` with its id.\\
  [`.oss-oo/memory/billing.md`, line 80](…) · _unexamined_

Not listed: 2 findings from before this change.

### What this change does to the memory

- **Adds** [`D-31`](…) “The claim of `D-31`.”
- **Supersedes** [`D-17`](…) “The claim of `D-17`.”
- **Withdraws** [`O-1`](…) “The claim of `O-1`.”
- **Touches code governed by**
  - [`D-3`](…) (disputed) “The claim of `D-3`.”
  - [`Q-1`](…) “The claim of `Q-1`.”
  - [`D-2`](…) (disputed) “The claim of `D-2`.”
  - [`F-1`](…) “The claim of `F-1`.”

```mermaid
flowchart LR
    n0["D-1"] -->|superseded by| n1["D-17"]
    n1["D-17"] -->|superseded by| n2["D-31"]
```\
""")
    assert f"[`F-1`]({repo.url}/blob/{pull.head}/{MEMORY}?plain=1#L12)" in pull.check.summary


def test_the_summary_has_the_five_closest_records_and_a_new_ones_neighbours(world):
    wide = "".join(record(f"F-{n}", scope="path pay/") for n in range(9))
    own = record("D-1", "Retry at most 3 times.", scope="path pay/retry.py", on="2020-01-01")
    repo = world.create_repo(files={MEMORY: own + wide})
    new = record("D-2", "Retry at most 5 times.", scope="path pay/retry.py")
    summary = visible(
        repo.open_pull({".oss-oo/memory/new.md": new, "pay/retry.py": "pass\n"}).check.summary
    )
    adds, _, governed = summary.partition("governed by")
    assert "“Retry at most 5 times.” · is close to [`D-1`](…) “Retry at most 3 times.”" in adds
    assert re.findall(r"\[`(.-\d)`", governed) == ["D-1", "F-8", "F-7", "F-6", "F-5"]


def test_300_faulty_records_in_japanese(world, repo):
    path = f".oss-oo/memory/{'請求書' * 25}/{'番号' * 35}.md"
    records = [
        record(f"F-{n}", f"請求書番号は{n}からの連番です。", uncertainty=None) for n in range(300)
    ]
    world.faults.fail("error_after", "PATCH ~/check-runs")
    pull = repo.open_pull({path: "".join(records) + record("D-17")})
    check, comment = pull.check, pull.bot_comment
    assert max(len(check.summary.encode()), len(comment.encode())) < 65_000
    shown = findings_in(comment)
    assert shown[0]["level"] == "error" and f'"omitted": {301 - len(shown)}' in comment
    assert "`F-99` and 200 more" in comment
    assert len(check.annotations) == len(set(check.annotations)) == 200
    assert check.annotations[0].level == "error"


def test_a_head_that_is_not_readable_yet_is_retried_and_never_passed(world, repo, bot):
    with world.paused():
        pull = repo.open_pull({MEMORY: ""})
        world.state(repo).unreadable.add(pull.head)
        seen = []

        def while_waiting(seconds):
            seen.append(pull.check)
            if len(seen) == 2:
                world.state(repo).unreadable.clear()

        bot.while_waiting = while_waiting
    assert (seen, rules_in(pull.bot_comment)) == ([None, None], ["record-deleted"])


@pytest.mark.parametrize(("fault", "error"), [("error", Unavailable), ("forbidden", Refused)])
def test_what_could_not_be_looked_at_fails_until_a_sweep_can(world, repo, bot, fault, error):
    world.faults.fail(fault, "GET ~/compare", times=None)
    pull = repo.open_pull({"a.py": "pass\n"})
    assert [type(failure.error) for failure in bot.given_up()] == [error]
    assert (pull.check.conclusion, pull.check.title[:28]) == (
        "failure",
        "The change could not be read",
    )
    world.faults.clear()
    bot.sweep()
    assert pull.check.conclusion == "success"


def test_a_failed_lookup_is_unchecked_and_hides_no_finding_for_long(world, repo, bot):
    world.faults.fail("error", "POST /graphql", times=None)
    with bot.down():
        pull = repo.open_pull({OTHER: record(sources="PR 999")})
    pull.push({"services/invoices/a.py": ""})
    bot.given_up()
    assert (pull.check.conclusion, "source-unchecked" in pull.check.summary) == ("success", True)
    world.faults.clear()
    bot.sweep()
    assert rules_in(pull.bot_comment) == ["source-not-found"]


def test_runs_are_looked_up_and_lookups_are_capped(world, repo):
    runs = record("F-1", sources=f"run {world.add_run(repo)}") + record("F-2", sources="run 123456")
    pull = repo.open_pull({OTHER: runs})
    assert [each["record"] for each in findings_in(pull.bot_comment)] == ["F-2"]
    pull.push({OTHER: record(sources=", ".join(f"#{n}" for n in range(100, 160)))})
    assert "and 45 more, which this repository" in pull.check.summary
    assert "and 5 more, which were not looked up" in pull.check.summary


def test_with_a_token_the_check_is_a_status_and_the_comment_carries_the_summary(world, bot):
    world.use_token()
    bot.restart()
    pull = world.create_repo().open_pull({MEMORY: record(uncertainty=None)})
    assert (pull.check.conclusion, pull.check.summary) == ("success", None)
    assert visible(pull.bot_comment) == snapshot("""\
This change has **1 warning**. The check still passes.

- **Warning:** `D-31` does not say what is unverified. Among its fields, add the line `- uncertainty: …` with what you did not check.\\
  [`.oss-oo/memory/billing.md`, line 1](…) · _missing-uncertainty_

#### What it does to the memory

- **Adds** [`D-31`](…) “The claim of `D-31`.”\
""")
