import pytest

from tests.support.gateway import gateway
from tests.support.samples import CONFIG, MEMORY, handoff, record
from tests.support.tls import private_authority
from tests.support.waiting import eventually

FORBIDS_PUBLIC = {
    "type": "repository_visibility",
    "parameters": {"public": False, "internal": True, "private": True},
}
on_github = pytest.mark.parametrize("world", ["github"], indirect=True)
on_gitea = pytest.mark.parametrize("world", ["gitea"], indirect=True)


class Report:
    def __init__(self, outcome):
        self.code = outcome.code
        self.checks = {each["check"]: each for each in outcome.json["checks"]}
        assert all(each["remedy"] for each in self.checks.values() if each["state"] != "ok")
        self.states = {name: each["state"] for name, each in self.checks.items()}

    def __getitem__(self, name):
        return f"{self.checks[name]['state']}: {self.checks[name]['message']}"


@pytest.fixture
def doctor(world, onrecord, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, text=False, **settings):
        given = {f"ONRECORD_{name.upper()}": value for name, value in settings.items()}
        with monkeypatch.context() as patch:
            for name, value in (world.environment | given).items():
                patch.setenv(name, value)
            if text:
                return onrecord("doctor", *arguments)
            return Report(onrecord("doctor", *arguments, "--format", "json"))

    return run


@pytest.fixture
def repo(world):
    return world.create_repo(files={MEMORY: record()})


def test_it_sees_what_an_owner_mends(world, repo, doctor):
    before = doctor(repo.full_name)
    assert before.states.items() >= {"labels": "warning", "required-check": "warning"}.items()
    repo.require_check()
    repo.open_issue("Handoff", handoff(), labels=["handoff"])
    after = doctor(repo.full_name)
    for name in ("credentials", "repository", "permissions", "config", "labels", "required-check"):
        assert after.states[name] == "ok", after[name]
    assert after["config"] == "ok: The defaults find 1 memory file."


def test_the_config_decides_what_the_guard_does(world, doctor):
    repo = world.create_repo()
    assert "not guarded" in doctor(repo.full_name)["guard-revert"]
    repo.push({CONFIG: "guard: {mode: off}"})
    assert {doctor(repo.full_name).states[n] for n in ("guard-revert", "guard-report")} == {
        "warning"
    }
    repo.push({CONFIG: "gaurd: {}"})
    report = doctor(repo.full_name)
    assert (report.code, report.states["config"]) == (1, "error")


def test_alerts_need_a_private_repository(world, repo, doctor):
    public = world.create_repo("public")
    for name, state in ((repo.full_name, "ok"), (public.full_name, "error"), ("no/such", "error")):
        assert doctor(repo.full_name, report_repo=name).states["guard-report"] == state
    report = doctor(public.full_name)
    assert "guard-revert" not in report.states
    assert "`public: true`" in report.checks["repository"]["remedy"]
    public.push({CONFIG: "public: true"})
    assert doctor(public.full_name).states["repository"] == "ok"


def test_without_working_credentials_nothing_else_is_said(doctor, dead_url):
    no_app = {"app_id": "", "private_key": ""}
    for settings, state, code in (
        (no_app | {"token": ""}, "error", 1),
        (no_app | {"token": "wrong"}, "error", 1),
        ({"forge_url": dead_url}, "unknown", 2),
    ):
        report = doctor(**settings)
        assert (report.states, report.code) == ({"credentials": state}, code)


def test_with_no_repository_it_speaks_of_the_bot(world, doctor):
    assert doctor()["repositories"] == "error: It serves no repository."
    world.create_repo()
    assert "It serves 1 repository." in doctor(text=True).out
    outcome = doctor("no/such", text=True)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)


@on_github
def test_an_app_that_is_set_up_well(world, repo, doctor):
    world.deliveries()
    world.hooks.url = "https://bot.example.com/hook/s3cret"  # Only shown: nothing is sent after.
    checks = {"required_status_checks": [{"context": "onrecord"}]}
    world.state(repo).rules += [
        {"type": "required_status_checks", "parameters": checks},
        FORBIDS_PUBLIC,
    ]
    with world.counting() as calls:
        report = doctor(repo.full_name)
    assert {name: state for name, state in report.states.items() if state != "ok"} == {
        "labels": "warning",
        "guard-revert": "manual",
    }
    assert (report.code, report["webhook"]) == (0, "ok: bot.example.com took the latest delivery.")
    assert not any(call.is_write for call in calls)
    for status, said in ((401, "signature"), (0, "no answer"), (404, "the answer 404")):
        world.hooks.attempts[-1].status_code = status
        assert said in doctor()["webhook"]
    assert "is not set" in doctor(webhook_secret="")["webhook"]
    world.hooks.attempts.clear()
    assert doctor().states["webhook"] == "unknown"


@on_github
def test_an_installation_that_lacks_things(world, repo, doctor):
    repo.push({CONFIG: "guard: {property: onrecord}"})
    world.withdraw("checks", "administration", "organization_custom_properties")
    world.fake.subscribed.remove("public")
    report = doctor(repo.full_name)
    assert report["permissions"] == "error: The App lacks Checks (write)."
    assert report["events"].endswith("not sent: public.")
    assert "no webhook" in report["webhook"]
    assert "only alerts" in report["guard-revert"]
    assert "Custom properties" in report["guard-prevent"]


@on_github
def test_only_a_policy_that_is_seen_to_forbid_is_ok(world, repo, doctor):
    repo.push({CONFIG: "guard: {property: onrecord}"})
    state = world.state(repo)
    for state.rules, state.properties["onrecord"], expected in (
        (None, "blocked", "warning"),
        ([], "clear", "manual"),
        ([{"type": "repository_visibility"}], "blocked", "unknown"),
        ([FORBIDS_PUBLIC | {"parameters": {"public": True}}], "blocked", "warning"),
        ([FORBIDS_PUBLIC], "blocked", "ok"),
    ):
        assert doctor(repo.full_name).states["guard-prevent"] == expected


@on_github
def test_what_it_may_not_read_is_unknown(world, repo, doctor):
    world.withdraw("contents")
    report = doctor(repo.full_name)
    assert {report.states[n] for n in ("config", "required-check", "guard-revert")} == {"unknown"}


@on_github
def test_a_token_on_github(world, repo, doctor):
    world.use_token()
    report = doctor(repo.full_name)
    assert [report.states[n] for n in ("permissions", "webhook", "guard-revert")] == [
        "manual",
        "unknown",
        "manual",
    ]
    assert report.code == 2
    config = {"url": "https://bot.example.com/webhook", "secret": "********"}
    hook = {"active": True, "events": ["*"], "config": config, "last_response": {"code": 202}}
    world.state(repo).webhooks.append(hook)
    assert doctor(repo.full_name).states.items() >= {"webhook": "ok", "events": "ok"}.items()
    assert (
        "is for Gitea" in doctor(repo.full_name, "--create-webhook", config["url"], text=True).err
    )


@on_gitea
def test_it_creates_one_webhook_that_delivers_signed_events(world, repo, doctor, unconnected):
    assert doctor(repo.full_name).states["webhook"] == "unknown"
    server = unconnected(world.forge_url)
    server.stop()
    server.environment |= world.environment
    server.start()
    doctor(repo.full_name, "--create-webhook", server.url, webhook_secret="an old one")
    report = doctor(repo.full_name, "--create-webhook", f"{server.url}/webhook")
    assert (report.code, report.states["events"], report.states["guard-revert"]) == (0, "ok", "ok")
    assert len(world.api("GET", f"{repo.path}/hooks")) == 1
    repo.open_issue("A question")
    eventually(lambda: server.metric("deliveries_total", outcome="queued"))
    assert doctor(repo.full_name, "--create-webhook", "bot:8000", text=True).code == 2


@on_gitea
def test_too_few_rights_on_gitea(world, repo, doctor):
    world.grant(repo.full_name, world.bot, "write")
    report = doctor(repo.full_name)
    assert (report.states["permissions"], report.states["guard-revert"]) == ("warning", "warning")
    scopes = ("read:issue", "read:repository", "read:user", "read:organization")
    reader = world.server.new_person(f"{world.bot.login}-reads", scopes)
    world.grant(repo.full_name, reader, "admin")
    report = doctor(repo.full_name, token=reader.token)
    assert report["permissions"] == "error: The token lacks write:issue and write:repository."
    assert report.states["guard-revert"] == "warning"
    world.open_to_anonymous(repo, "code")
    assert "anyone can read its code" in doctor(repo.full_name)["repository"]


def test_one_setting_makes_the_api_and_git_trust_a_private_authority(
    world, repo, doctor, monkeypatch, tmp_path
):
    authority, tls = private_authority(tmp_path)
    for name in ("SSL_CERT_FILE", "GIT_SSL_CAINFO", "GIT_SSL_NO_VERIFY"):
        monkeypatch.delenv(name, raising=False)
    with gateway(world.forge_url, tls=tls) as url:
        untrusted = doctor(repo.full_name, forge_url=url).checks["credentials"]
        assert (untrusted["state"], "SSL_CERT_FILE" in untrusted["remedy"]) == ("error", True)

        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        trusted = doctor(repo.full_name, forge_url=url).states
        assert (trusted["credentials"], trusted["git"]) == ("ok", "ok")

        monkeypatch.setattr("bot.git.mirror.git_trust", dict)
        monkeypatch.setenv("GIT_SSL_CAINFO", str(private_authority(world.folder)[0]))
        assert "certificate" in doctor(repo.full_name, forge_url=url)["git"]

        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert "names no readable file" in doctor(forge_url=url)["credentials"]


@on_github
def test_an_app_gives_its_install_address_also_where_it_is_not_installed(world, repo, doctor):
    url = f"{world.fake.url}/apps/onrecord/installations/new"
    assert url in doctor()["install"]
    assert url in doctor(repo.full_name)["install"]
    world.remove_bot(repo)
    refused = doctor(repo.full_name, text=True)
    assert (refused.code, url in refused.err) == (2, True)


def test_it_tells_where_each_key_came_from(world, doctor):
    owners = "strict: true\nids: random\nguard: {mode: alert}\nlocked: [guard.mode]"
    defaults = world.create_repo(name=".github", files={CONFIG: owners})
    repo = world.create_repo(files={CONFIG: "strict: false\nguard: {mode: off}"})
    outcome = doctor(repo.full_name, text=True)
    rows = [line.split() for line in outcome.out.splitlines()]
    for row in ("strict repository false", "ids owner random", "guard.mode locked alert"):
        assert row.split() in rows
    assert ["layout", "default", "shared-file"] in rows
    assert "locks `guard.mode`, so the value here does not count" in outcome.out

    defaults.push({CONFIG: "strikt: true"})
    report = doctor(repo.full_name)
    assert (report.code, "unknown key `strikt`" in report["owner-config"]) == (1, True)
    defaults.remove_bot()
    assert f"serves no {defaults.full_name}" in doctor(repo.full_name)["owner-config"]


def test_it_gives_a_row_for_each_of_an_owners_repositories(world, repo, doctor):
    repo.require_check()
    world.create_repo("public", {CONFIG: "public: true"}, name="site")
    world.create_repo(name="idle")
    world.create_repo(name="quiet", files={CONFIG: "guard: {mode: alert}"})
    outcome = doctor(world.organisation.upper(), text=True)
    rows = [line.split("/", 1)[1].split()[:6] for line in outcome.out.splitlines()[-4:]]
    assert (outcome.code, list(map(" ".join, rows))) == (0, [
        "idle private no - - -",
        "quiet private yes clear no alert",
        "repo1 private yes blocked yes revert",
        "site public yes - no -",
    ])  # fmt: skip
    assert "serves no repository of nobody" in doctor("nobody", text=True).err


@on_github
def test_the_rows_take_what_the_running_bot_knows_and_pass_no_failure(world, bot, repo, doctor):
    world.create_repo(name="idle")
    bot.sweep()
    with world.counting() as calls:
        _, row = doctor(world.organisation, "--format=json", text=True).json["repositories"]
    assert (row["verdict"], row["check_required"], row["guard"]) == ("blocked", False, "revert")
    assert [call for call in calls if "idle" in call.path or "graphql" in call.path] == []

    world.faults.fail("error", "/branches/", times=None)
    outcome = doctor(world.organisation, text=True)
    assert (outcome.code, outcome.out.splitlines()[-1].split()[3:6]) == (2, ["?"] * 3)


@on_github
def test_one_owners_config_and_failures_are_not_anothers(world, repo, doctor):
    ours, world.organisation = world.organisation, "other"
    world.new_organisation("other")
    theirs = world.create_repo(name=".github", files={CONFIG: "strict: true"})
    assert "gives no defaults" in doctor(repo.full_name)["owner-config"]

    installation = world.fake.installation_of(world.state(theirs))
    world.faults.fail("error", f"/installations/{installation.id}/", times=None)
    assert doctor(ours, text=True).out.splitlines()[-1].startswith(repo.full_name)
    failed = doctor("other", text=True)
    assert (failed.code, "could not be listed" in failed.err) == (2, True)


@on_github
def test_a_row_says_alert_where_the_bot_may_not_revert(world, repo, doctor):
    world.withdraw("administration")
    [row] = doctor(world.organisation, "--format=json", text=True).json["repositories"]
    assert (row["guard"], row["state"]) == ("alert", "warning")


@on_gitea
def test_it_creates_one_webhook_for_an_organisation(world, doctor, dead_url):
    url, hooks = f"{dead_url}/webhook", f"/orgs/{world.organisation}/hooks"
    arguments = (world.organisation, "--create-webhook", url)
    assert "write:organization" in doctor(*arguments, text=True).err
    for _ in range(2):
        assert doctor(*arguments, token=world.owner.token).code == 0
    [made] = [hook for hook in world.api("GET", hooks) if hook["config"]["url"] == url]
    assert {"push", "pull_request_sync", "repository"} <= set(made["events"])
    repo = world.create_repo().full_name
    assert "an owner's token shows" in doctor(repo).checks["webhook"]["remedy"]
    assert doctor(repo, token=world.owner.token).states["webhook"] == "manual"
    person = doctor(world.owner.login, *arguments[1:], text=True, token=world.owner.token)
    assert "is no organisation" in person.err


def test_a_webhook_that_cannot_be_created_names_the_cause(tmp_path, monkeypatch, onrecord):
    def said(url):
        return onrecord("doctor", "acme/notes", "--create-webhook", url).err

    monkeypatch.chdir(tmp_path)
    assert "set ONRECORD_DATA_DIR" in said("https://bot.example.com")
    for name, value in {"FORGE": "gitea", "TOKEN": "t", "WEBHOOK_SECRET": "s"}.items():
        monkeypatch.setenv(f"ONRECORD_{name}", value)
    assert "should look like" in said("https://bot..example.com")
    assert "only at /webhook" in said("https://bot.example.com/hooks")
