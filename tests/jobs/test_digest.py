import re
from datetime import UTC, datetime, timedelta

import pytest
from inline_snapshot import snapshot

from bot.contract.file_tags import tagged_private
from tests.support.samples import CONFIG, MEMORY, fake_token, handoff, record, visible

TITLE = "Handoff digest 2024-10"
MID_OCTOBER = datetime(2024, 10, 15, 12, tzinfo=UTC)
on_github = pytest.mark.parametrize("world", ["github"], indirect=True)


@pytest.fixture(autouse=True)
def _early_november(bot):
    """The bot sees only what its sweeps find, since the handoffs are dated after the fact."""
    bot.set_clock(datetime(2024, 11, 2, tzinfo=UTC))
    with bot.down():
        yield


def file_handoff(repo, title="Handoff: invoices", when=MID_OCTOBER, by=None, **sections):
    with repo.world.paused():
        issue = repo.open_issue(title, handoff(**sections), by=by)
        issue.close()
        issue.backdate(when)
    return issue


def digests(repo):
    return [issue for issue in repo.issues() if issue.title.startswith("Handoff digest")]


@on_github
def test_a_months_digest(world, bot):
    october = {"on": "2024-10-07"}
    standing = (
        record("D-1", "Numbers are random.", status="superseded", superseded_by="D-2")
        + record("D-2", "Numbers are serial.", status="disputed", supersedes="D-1", **october)
        + record("D-3", "Numbers restart each year.", status="disputed", uncertainty=None)
        + record(
            "Q-1",
            "Do numbers restart?",
            "open-question",
            disputes="D-2, D-3",
            author="builder (agent)",
            **october,
        )
        + "## Notes\n\nLoose text.\n\n"
    )
    repo = world.create_repo(files={})
    world.clock.set(datetime(2024, 9, 1, tzinfo=UTC))
    world.commit(repo, {MEMORY: standing + record("F-1", "Refunds take a day.")})
    world.clock.set(MID_OCTOBER)
    world.commit(
        repo,
        {MEMORY: standing + record("F-1", "Refunds take a day.", status="withdrawn", reason="x")},
    )
    file_handoff(repo, by=world.writer)
    file_handoff(
        repo, "Handoff: refunds", datetime(2024, 10, 31, tzinfo=UTC), world.other_bot, session=None
    )
    world.clock.set(bot.now())
    bot.sweep()
    [digest] = digests(repo)
    assert (digest.title, digest.labels) == (TITLE, {"digest"})
    assert visible(digest.body) == snapshot("""\
**October 2024** (UTC): 2 handoffs and 2 new records.

### Open questions and disputes, as of 2024-11-02

- [`Q-1`](…) “Do numbers restart?” · disputes [`D-2`](…), [`D-3`](…) · asked 2024-10-07
- [`D-2`](…) “Numbers are serial.” · **disputed**, recorded 2024-10-07
- [`D-3`](…) “Numbers restart each year.” · **disputed**, recorded 2024-03-04

To answer a question or settle a dispute, run `onrecord supersede ID` with the question's id.

### Handoffs

- #1 “Handoff: invoices” · `wim`, 15 Oct · closed
- #2 “Handoff: refunds” · `helper[bot]`, 31 Oct · closed, **incomplete**

Open, closed and incomplete are as of 2024-11-02.

### By identity

| Name | Kind | Handoffs | New records |
| --- | --- | ---: | ---: |
| `builder` | agent | 0 | 1 |
| `helper` | agent | 1 | 0 |
| `mira` | human | 0 | 1 |
| `wim` | human | 1 | 0 |

The names are in alphabetical order. An account counts as an agent if `identities`, the forge or a record says so.

### Records added

- [`D-2`](…) “Numbers are serial.” · disputed as of 2024-11-02
- [`Q-1`](…) “Do numbers restart?”

### Records superseded

- [`D-1`](…) “Numbers are random.” · by [`D-2`](…)

### Records withdrawn

- [`F-1`](…) “Refunds take a day.”

### The memory as of 2024-11-02

3 records are current or disputed.

- **Incomplete** (1): [`D-3`](…). `onrecord check` says what each one lacks.
- **Free-form entries** (1): `onrecord import FILE` turns them into records.\
""")
    assert set(tagged_private(digest.body)) == {"D-1", "D-2", "D-3", "Q-1", "F-1", "#1", "#2"}


def test_a_handoff_has_the_verdict_of_its_label(world, repo, bot):
    with world.paused():
        issues = [repo.open_issue("Handoff", handoff(evidence=it)) for it in ("PR 99", "README.md")]
    bot.sweep()
    assert [bool(issue.bot_comment) for issue in issues] == [True, False]
    for issue in issues:
        issue.backdate(MID_OCTOBER)
    bot.restart(lose_data=True)
    bot.sweep()
    rows = re.findall(r"^- #\d.*", digests(repo)[0].body, re.MULTILINE)
    labelled = ["handoff:incomplete" in issue.labels for issue in issues]
    assert ["**incomplete**" in row for row in rows] == labelled == [True, False]


def test_a_late_digest_dates_what_is_not_its_months_and_says_what_to_do(world, bot):
    memory = (
        record("D-1", "Numbers are serial.", on="2024-10-07", status="superseded")
        + record("D-2", "Numbers are random.", on="2024-12-01", supersedes="D-1", scope=None)
        + record("Q-1", "Do numbers restart?", "open-question", on="2024-12-02")
    )
    repo = world.create_repo(files={MEMORY: memory})
    bot.set_clock(datetime(2024, 12, 3, tzinfo=UTC))
    bot.sweep()
    assert visible(digests(repo)[0].body) == snapshot("""\
**October 2024** (UTC): 0 handoffs and 1 new record.

### Records added

- [`D-1`](…) “Numbers are serial.” · superseded as of 2024-12-03

### The memory as of 2024-12-03

2 records are current or disputed.

- **Open questions and disputes from after October** (1): [`Q-1`](…). `onrecord index` shows them.
- **Incomplete** (1): [`D-2`](…). `onrecord check` says what each one lacks.\
""")


@on_github
def test_the_chart_and_the_verdict_appear_where_they_tell_something(world, bot):
    repo = world.create_repo(files={CONFIG: "public: true\n"})
    for day in (1, 2, 15, 16, 31):
        file_handoff(repo, when=MID_OCTOBER.replace(day=day))
    bot.sweep()
    [digest] = digests(repo)
    assert '"1–6 Oct: 2", "7–13 Oct: 0"' in digest.body and "bar [2, 0, 2, 0, 1]" in digest.body
    assert "**Publication: blocked.**" in digest.body


def test_it_is_posted_once_though_it_was_closed_and_the_database_lost(world, repo, bot):
    file_handoff(repo)
    impostor = repo.open_issue(TITLE, "<!-- onrecord:v1 digest:2024-10 -->\nMine.", by=world.writer)
    bot.sweep()
    [digest] = [each for each in digests(repo) if each.number != impostor.number]
    body = digest.body
    digest.close()
    file_handoff(repo, "Handoff: late")
    bot.restart(lose_data=True)
    bot.sweep()
    assert (len(digests(repo)), digest.body, digest.is_open) == (2, body, False)


def test_it_catches_up_three_months_and_skips_an_empty_one(repo, bot):
    for month in (7, 8, 10, 11):
        file_handoff(repo, when=datetime(2024, month, 1, 12, tzinfo=UTC))
    bot.sweep()
    assert [each.title for each in digests(repo)] == ["Handoff digest 2024-08", TITLE]


def test_months_follow_the_configured_zone(world, bot):
    repo = world.create_repo(files={CONFIG: "digest: {timezone: America/Los_Angeles}\n"})
    file_handoff(repo, when=datetime(2024, 11, 1, 6, 30, tzinfo=UTC))
    bot.set_clock(datetime(2024, 11, 1, 6, 45, tzinfo=UTC))
    bot.sweep()
    assert digests(repo) == []
    bot.advance(minutes=30)
    bot.sweep()
    [digest] = digests(repo)
    assert (digest.title, ", 31 Oct" in digest.body) == (TITLE, True)


def test_a_withdrawal_is_told_in_the_month_of_its_commit_alone(world, bot):
    today = datetime.now(UTC)
    next_month = today.replace(day=1) + timedelta(days=33)
    repo = world.create_repo(files={MEMORY: record("F-1")})
    repo.push({MEMORY: record("F-1", status="withdrawn", reason="a fluke")})
    for when in (today, next_month):
        file_handoff(repo, when=when)
    bot.set_clock(next_month + timedelta(days=33))
    bot.sweep()
    told = ["### Records withdrawn\n\n- [`F-1`]" in digest.body for digest in digests(repo)]
    assert told == [True, False]


@pytest.mark.parametrize("config", ["digest: {enabled: false}\n", "digest: {timezone: Mars}\n"])
def test_switched_off_or_with_a_broken_config_nothing_is_posted(world, bot, config):
    repo = world.create_repo(files={CONFIG: config})
    file_handoff(repo)
    bot.sweep()
    assert digests(repo) == []


def test_a_title_stays_inert_and_a_secret_stays_out(repo, bot):
    file_handoff(repo, "@org/everyone <img src=x> \\| #1 ` -->")
    file_handoff(repo, f"Handoff: {fake_token()}")
    bot.sweep()
    [digest] = digests(repo)
    assert "- #1 `` @org/everyone <img src=x> \\| #1 ` ‐‐> `` · " in digest.body
    assert "- #2 `(hidden)`" in digest.body


def test_in_a_public_repository_private_items_are_not_even_counted(world, bot):
    memory = record("D-1", on="2024-10-01", visibility="public") + record("D-2", on="2024-10-02")
    repo = world.create_repo("public", files={MEMORY: memory + "## Notes\n\nLoose.\n"})
    file_handoff(repo, "Handoff: open", visibility="public")
    file_handoff(repo, "Handoff: hushed", by=world.writer)
    bot.sweep()
    [digest] = digests(repo)
    assert "1 handoff and 1 new record" in digest.body
    assert not re.search(
        f"D-2|Free-form|hushed|{world.writer.login}|Publication|private-items", digest.body
    )


@on_github
def test_400_handoffs_are_all_listed_though_each_write_fails_once(world, bot):
    repo = world.create_repo()
    for n in range(400):
        file_handoff(repo, f"Handoff {n}: {'請求書' * 45}")
    world.faults.fail("error_after", "POST ~/issues$")
    world.faults.fail("error_after", "POST ~/issues/401/comments")
    world.faults.fail("error", "POST ~/issues/401/comments")
    bot.sweep()
    [digest] = digests(repo)
    pages = [digest.body, *digest.bot_comments]
    assert len(pages) > 2
    assert all(len(page.encode()) < 65_000 and page.count("```") % 2 == 0 for page in pages)
    assert re.findall(r"^- #(\d+) ", "\n".join(pages), re.MULTILINE) == [
        str(n) for n in range(1, 401)
    ]
