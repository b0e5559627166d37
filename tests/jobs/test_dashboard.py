import re
from datetime import UTC, datetime

import pytest
from inline_snapshot import snapshot

from bot.contract.file_tags import tagged_private
from bot.contract.pickups import pickup_comment
from bot.forge.values import MAX_BODY_BYTES
from tests.support.publication import on_github
from tests.support.samples import CONFIG, MEMORY, fake_token, handoff, record, visible

pytestmark = pytest.mark.usefixtures("bot")
ENABLED = {CONFIG: "dashboard: {enabled: true}\n"}
QUESTION = record("Q-1", "Are refunds numbered?", "open-question")
CITING = {MEMORY: record(sources="src/a.py#cap"), "src/a.py": "cap = 5\n"}


def dashboard_of(repo):
    [issue] = repo.issues("Memory dashboard")
    return issue


@on_github
def test_each_line_says_what_would_clear_it(world):
    memory = [
        QUESTION,
        record("Q-2", "Which holds, @mira?", "open-question", disputes="D-1"),
        record("D-1", sources="src/a.py#cap, src/b.py#floor"),
        record("D-2", sources="src/c.py", review_by="2024-06-01"),
        record("D-3", sources="see the chat", uncertainty=None),
    ]
    code = {"src/a.py": "cap = 5\n", "src/b.py": "floor = 1\n", "src/c.py": "pass\n"}
    repo = world.create_repo(files={**ENABLED, **code, MEMORY: "".join(memory)})
    commit = repo.push({"src/a.py": "cap = 6\n", "src/c.py": None, "lib/c.py": "pass\n"})
    repo.open_issue("Handoff: refunds", handoff())
    undated = re.sub(r"(?<=verified: )[0-9-]+", "TODAY", visible(dashboard_of(repo).body))
    assert undated.replace(commit[:10], "COMMIT") == snapshot("""\
These records and handoffs need attention. Each line says what to do.

### Open questions

- [`Q-1`](…) “Are refunds numbered?”<br>Answer it with `onrecord supersede Q-1`.

### Disputes

- [`Q-2`](…) “Which holds, `@mira`?”
  - [`D-1`](…) “The claim of `D-1`.”
  - Settle it with `onrecord supersede Q-2`, approved by an admin.

### Open handoffs

- [#2](…) “Handoff: refunds”<br>Nobody holds it. Take it with `onrecord handoff pickup 2 --session-id ID`, or close it.

### Drifted records

- [`D-1`](…) “The claim of `D-1`.”
  - `src/a.py#cap` changed ([COMMIT](…)).
  - If it still holds, write `- verified: TODAY`, `- verified_by: … (human)` and `- fingerprint: v1 src/a.py#cap (mnnzgyqn-jrxzxgqn-nw), src/b.py#floor (pjwzvrgp-mymgsykt-zt)` under `D-1`, in place of any line of the same name.
  - To supersede it, change its heading to `## 2024-03-04 · decision · D-1 · superseded` and write `- superseded_by: D-4` under it. Then add `## YYYY-MM-DD · decision · D-4 · current` with today's date, the lines `- supersedes: D-1`, `- author: …`, `- sources: …`, `- scope: …`, `- evidence_date: …`, `- visibility: …` and `- uncertainty: …`, and the new statement.
  - Or use a terminal. If the record still holds, run `onrecord verify D-1`. If not, run `onrecord supersede D-1` or `onrecord withdraw D-1`.

### Moved evidence

- [`D-2`](…) “The claim of `D-2`.”
  - `src/c.py` moved ([COMMIT](…)), and is now `lib/c.py`.
  - To correct the path, write `- sources: lib/c.py` under `D-2`, in place of any line of the same name.

In a terminal, `onrecord check --fix` corrects them all.

### Reviews due

- [`D-2`](…) “The claim of `D-2`.”<br>Due since 2024-06-01. If it still holds, run `onrecord verify D-2 --review-by DATE`.

### Incomplete records

- Fill in `uncertainty`: [`D-3`](…)
- Fill in `sources`: [`D-3`](…)

`onrecord check` says what each one lacks.

---

_The bot edits this issue when there is news. If you close it, it stays closed._\
""")
    assert set(tagged_private(dashboard_of(repo).body)) == {"Q-1", "Q-2", "D-1", "D-2", "D-3", "#2"}


def test_it_follows_a_handoff_from_filing_to_closing(world):
    repo = world.create_repo(files=ENABLED)
    issue = repo.open_issue("Handoff: refunds", handoff())
    assert "Nobody holds it" in dashboard_of(repo).body
    issue.comment(pickup_comment("s-7"), by=world.writer)
    assert f"Held by `{world.writer.login}`, session `s-7`" in dashboard_of(repo).body
    issue.close()
    assert "Nothing is open." in dashboard_of(repo).body


def test_closed_it_stays_closed_and_reopened_it_catches_up(world, bot):
    repo = world.create_repo(files=ENABLED)
    dashboard_of(repo).close()
    repo.push({MEMORY: QUESTION})
    bot.restart(lose_data=True)
    bot.sweep()
    assert not dashboard_of(repo).is_open and "Q-1" not in dashboard_of(repo).body
    dashboard_of(repo).reopen()
    assert "Q-1" in dashboard_of(repo).body


@on_github
def test_it_is_edited_only_with_news_and_a_sweep_pays_nothing_for_it(world, bot):
    def swept():
        bot.sweep()
        with world.counting() as calls:
            bot.sweep()
        return sorted(map(str, calls))

    repo = world.create_repo(files=CITING)
    repo.open_issue("Handoff: refunds", handoff()).comment(pickup_comment("s-7"))
    without = swept()
    assert repo.issues("Memory dashboard") == []
    repo.push({**ENABLED, "src/a.py": "cap = 6\n"})
    with world.counting() as calls:
        repo.push({"src/b.py": "pass\n"})
    assert [str(call) for call in calls if call.is_write] == []
    assert swept() == without


@on_github
def test_a_sweep_makes_up_for_a_lost_push(world, bot):
    repo = world.create_repo(files=ENABLED | CITING)
    with bot.down():
        repo.push({"src/a.py": ""})
    bot.sweep()
    assert "`src/a.py#cap` is gone" in dashboard_of(repo).body


@on_github
def test_it_quotes_no_secret_and_fits_a_large_memory(world):
    world.allow_unread_comments()
    many = (
        record(f"Q-{n}", "語" * 300, "open-question", review_by="2024-06-01") for n in range(2, 300)
    )
    secret = record("Q-1", f"Is {fake_token()} live?", "open-question")
    repo = world.create_repo(files={**ENABLED, MEMORY: secret + "".join(many)})
    repo.open_issue(f"Handoff: {fake_token(2)}", handoff())
    body = dashboard_of(repo).body
    assert body.count("(hidden)") == 2 and "ghp_" not in body
    assert "269 more" in body and len(body.encode()) < MAX_BODY_BYTES


@on_github
def test_the_digest_links_to_it_and_gives_a_person_one_row(world, bot):
    login = world.writer.login
    config = (
        f"{ENABLED[CONFIG]}identities: {{{login}: {{kind: human, names: [Mira Voss, mira]}}}}\n"
    )
    memory = record("D-1") + record("D-2", author="Mira Voss (human)")
    memory += record("D-3", author="builder (agent)")
    repo = world.create_repo(files={CONFIG: config, MEMORY: memory})
    issue = repo.open_issue("Handoff: refunds", handoff(), by=world.writer)
    issue.backdate(datetime(2024, 3, 9, tzinfo=UTC))
    bot.set_clock(datetime(2024, 4, 2, tzinfo=UTC))
    bot.sweep()
    [digest] = repo.issues("Handoff digest 2024-03")
    assert f"[dashboard]({dashboard_of(repo).url})" in digest.body
    assert f"| `{login}` | human | 1 | 2 |\n\n" in visible(digest.body)


@on_github
def test_it_offers_verify_only_where_that_would_be_enough(world):
    sources = {"D-1": "src/a.py:9", "D-2": "src/a.py#cap", "D-3": "src/b.py#floor"}
    memory = "".join(record(id, sources=pin) for id, pin in sources.items())
    kept = "a = 1\nb = 2\n"
    files = {MEMORY: memory, "src/a.py": "cap = 5\n", "src/b.py": f"{kept}floor = 1\n"}
    repo = world.create_repo(files=ENABLED | files)
    repo.push({"src/a.py": "cap = (\n", "src/b.py": None, "src/c.py": f"{kept}floor = 2\n"})
    body = dashboard_of(repo).body
    assert "2 records could not be compared" in body
    assert "D-1" not in body and "D-2" not in body
    assert "run `onrecord check --fix` and `onrecord verify D-3`" in body


@on_github
def test_it_corrects_a_scope_with_its_source_and_offers_no_verify_for_a_deleted_line(world):
    memory = record("D-1", sources="lib/x/", scope="path lib/x/") + record("D-2", sources="a.sql:2")
    files = {MEMORY: memory, "lib/x/a.py": "cap = 5\n", "a.sql": "one;\ntwo;\nthree;\n"}
    repo = world.create_repo(files=ENABLED | files)
    repo.push({"lib/x/a.py": None, "lib/y/a.py": "cap = 5\n", "a.sql": "one;\nthree;\n"})
    body = dashboard_of(repo).body
    assert "`- sources: lib/y/`" in body and "`- scope: path lib/y/`" in body
    assert "`onrecord supersede D-2`" in body and "verif" not in body
