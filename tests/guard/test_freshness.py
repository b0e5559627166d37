"""What keeping the verdict fresh costs, and what it leaves on disk."""

import stat
from datetime import timedelta

import pytest

from bot.audit import markdown_versions
from bot.context.job import Job
from bot.guard import poll as polling
from bot.guard.poll import poll
from tests.support.publication import PRIVATE, PUBLIC, on_github, posts, verdict, zipped
from tests.support.samples import CONFIG, MEMORY, fake_token, handoff, record


def clones(bot):
    return list(bot.core.settings.data_dir.glob("clones/*"))


def audit_job(bot, repo):
    return Job("audit", bot.core.forge.find(repo.full_name).key)


def test_no_clone_for_a_public_or_an_unrelated_repository(world, bot):
    public, unrelated = world.create_repo("public", PRIVATE), world.create_repo()
    for repo, most in ((public, 1), (unrelated, 3)):
        job = audit_job(bot, repo)
        with bot.counting() as calls:
            bot.run(job)
        assert len(calls) <= most
    assert clones(bot) == []


@on_github
def test_only_what_is_new_is_read(world, bot, monkeypatch):
    records = [record(f"D-{number}") for number in range(1, 51)]
    repo = world.create_repo(files={MEMORY: "".join(records[:-1])})
    with bot.down():
        repo.release(assets={"a.zip": zipped({"a.txt": "a"})})
        repo.push({"a.txt": "a"})
    with world.counting() as calls:
        bot.sweep()
    assert [call for call in calls if "assets/" in call.path and call.method == "GET"]
    parsed, parse = [], markdown_versions.in_memory
    monkeypatch.setattr(
        markdown_versions, "in_memory", lambda text: parsed.append(text) or parse(text)
    )
    with bot.down():
        repo.push({MEMORY: "".join(records)})
    with world.counting() as calls:
        bot.sweep()
    assert "GET ~/releases" in map(str, calls)
    assert parsed == records[-1:]
    assert not [call for call in calls if "assets" in call.path or call.is_write]


@on_github
def test_an_event_that_cannot_clear_a_repository_costs_no_audit(world, bot):
    repo = world.create_repo(files=PRIVATE)
    job = audit_job(bot, repo)
    with world.counting() as calls:
        bot.run(job)
    assert list(map(str, calls)) == ["GET ~", "GET ~/git/ref/heads/main"]

    bot.advance(days=1)
    with world.counting() as calls:
        bot.run(job)
    assert "GET ~/releases" in map(str, calls)

    repo.push({MEMORY: PRIVATE[MEMORY].replace("visibility: private", "visibility: public")})
    assert verdict(bot, repo) == "clear"


@on_github
def test_a_deleted_handoff_is_noticed_however_old_it_is(world, bot):
    repo = world.create_repo()
    issue = repo.open_issue("Handoff: invoices", handoff())
    bot.set_clock(bot.now() + timedelta(hours=1))
    repo.push({"a.txt": "a"})
    assert verdict(bot, repo) == "blocked"
    world.delete_issue(issue)
    assert verdict(bot, repo) == "clear"


@on_github
def test_the_property_follows_the_verdict(world, bot):
    world.define_property("publication")
    repo = world.create_repo(files=PUBLIC | {CONFIG: "guard: {property: publication}"})
    assert world.state(repo).properties == {"publication": "clear"}
    repo.push(PRIVATE)
    assert world.state(repo).properties == {"publication": "blocked"}
    with world.counting() as calls:
        bot.sweep()
    assert not [call for call in calls if call.is_write]


def test_clones_are_the_bot_s_alone_and_go_with_the_repository(world, bot):
    repo = world.create_repo(files=PRIVATE)
    [clone] = clones(bot)
    assert stat.S_IMODE(clone.stat().st_mode) == 0o700
    assert "extraheader" not in (clone / "code.git/config").read_text().lower()
    repo.remove_bot()
    bot.sweep()
    assert clones(bot) == []


@on_github
@pytest.mark.parametrize("damage", ["objects", "HEAD"])
def test_a_damaged_clone_is_made_again(world, bot, damage):
    repo = world.create_repo(files=PUBLIC)
    [clone] = clones(bot)
    for path in (clone / "code.git").glob("objects/*/*" if damage == "objects" else "HEAD"):
        path.unlink()
        path.write_bytes(b"damaged")
    repo.push({".oss-oo/memory/other.md": record("D-1")})
    assert verdict(bot, repo) == "blocked"


@on_github
@pytest.mark.parametrize("fault", ["forbidden", "not_found", "expired_token", "error", "timeout"])
def test_a_clone_is_kept_while_the_forge_refuses_git(world, bot, fault):
    repo = world.create_repo(files=PUBLIC)
    [clone] = clones(bot)
    (witness := clone / "code.git/witness").touch()
    world.faults.fail(fault, r"\.git/", times=None)
    repo.push({".oss-oo/memory/other.md": record("D-1")})
    assert verdict(bot, repo) != "clear"
    bot.given_up()
    world.faults.clear()
    bot.sweep()
    assert (verdict(bot, repo), witness.exists()) == ("blocked", True)


@on_github
def test_the_database_holds_no_text(world, bot):
    repo = world.create_repo(files={MEMORY: PRIVATE[MEMORY] + record(fake_token(), fake_token(2))})
    issue = repo.open_issue("Handoff: quokka", handoff(state="The quokka is leaving."))
    issue.attach("quokka.zip", zipped({"quokka.md": record("D-5", "A quokka.")}))
    repo.make_public()
    stored = b"".join(path.read_bytes() for path in bot.core.settings.data_dir.glob("*.db*"))
    assert b"D-5" in stored
    for text in ("quokka", "mira", fake_token(), fake_token(2)):
        assert text.encode() not in stored and text not in posts(repo)[0]


@on_github
def test_among_many_repositories_the_poll_finds_flips_and_newcomers(world, bot, monkeypatch):
    monkeypatch.setattr(polling, "_ONE_PAGE", 0)
    known = world.create_repo(files=PRIVATE)
    with bot.down():
        newcomer = world.create_repo(files=PRIVATE)
    for repo, seconds in ((known, 0), (newcomer, 61)):
        bot.set_clock(bot.now() + timedelta(seconds=seconds))
        poll(bot.core)
        with bot.down():
            repo.make_public()
        poll(bot.core)
        bot.drain()
        assert repo.visibility == "private"


def test_the_command_audits_through_the_forge(world, as_the_bot, onrecord):
    repo = world.create_repo(files=PUBLIC)
    assert onrecord("audit", "--repo", repo.full_name).code == 0
    issue = repo.open_issue("Handoff: invoices", handoff())
    done = onrecord("audit", "--repo", repo.full_name, "--format", "json")
    assert (done.code, done.json["verdict"]) == (1, "blocked")
    [item] = done.json["items"]
    assert (item["kind"], item["id"], item["places"][0]["url"]) == ("handoff", "#1", issue.url)
    assert not world.settings.data_dir.exists()
