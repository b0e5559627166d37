"""Vercel's GitHub emulator: someone else's reading of GitHub, to hold ours against.

A test module imports the `emulator` fixture. The emulator has no git, GraphQL or
`/installation/repositories`, and knows a repository by id only at `/repositories/ID` itself,
so a job must `describe()` its repository before anything else.
"""

import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
import yaml

from bot.settings import Settings
from tests.support import tools
from tests.support.fake_github.auth import APP_ID, APP_PERMISSIONS, app_pem
from tests.support.waiting import eventually

INSTALLATION = 100
OWNER_TOKEN = "owner-token"


class Emulator:
    full_name = "acme/notes"
    path = f"/repos/{full_name}"
    bot_login = "onrecord[bot]"
    webhook_secret = "a secret for tests"

    def __init__(self, folder, url):
        self.url = url
        self.environment = {
            "ONRECORD_FORGE_URL": url,
            "ONRECORD_APP_ID": str(APP_ID),
            "ONRECORD_PRIVATE_KEY": app_pem(),
            "ONRECORD_WEBHOOK_SECRET": self.webhook_secret,
            "ONRECORD_DATA_DIR": str(folder / "data"),
        }
        headers = {"Authorization": f"token {OWNER_TOKEN}"}
        self.http = httpx.Client(base_url=url, headers=headers, trust_env=False)

    @property
    def settings(self):
        named = {k.removeprefix("ONRECORD_").lower(): v for k, v in self.environment.items()}
        return Settings(_env_file=None, **named)

    def api(self, method, path, **body):
        """As the repository's owner. `path` follows the repository's own."""
        response = self.http.request(method, self.path + path, json=body or None)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json()

    def open_issue(self, title, body):
        return self.api("POST", "/issues", title=title, body=body)["number"]

    def bot_comments(self, number):
        comments = self.api("GET", f"/issues/{number}/comments")
        return [each["body"] for each in comments if each["user"]["login"] == self.bot_login]

    def commit(self, files, branch="main"):
        """On top of the branch, or of `main` if it is new. Returns the commit's id."""
        is_new = self.http.get(f"{self.path}/git/ref/heads/{branch}").status_code == 404
        parent = self.api("GET", f"/git/ref/heads/{'main' if is_new else branch}")["object"]["sha"]
        entries = [
            {
                "path": path,
                "mode": "100644",
                "type": "blob",
                "sha": self.api("POST", "/git/blobs", content=text)["sha"],
            }
            for path, text in files.items()
        ]
        base = self.api("GET", f"/git/commits/{parent}")["tree"]["sha"]
        tree = self.api("POST", "/git/trees", base_tree=base, tree=entries)["sha"]
        commit = self.api("POST", "/git/commits", message="A change", tree=tree, parents=[parent])[
            "sha"
        ]
        if is_new:
            self.api("POST", "/git/refs", ref=f"refs/heads/{branch}", sha=commit)
        else:
            self.api("PATCH", f"/git/refs/heads/{branch}", sha=commit)
        return commit

    def open_pull(self, files, branch="change"):
        """Its JSON."""
        self.commit(files, branch)
        return self.api("POST", "/pulls", title="A change", head=branch, base="main")

    def check_runs(self, commit):
        """Newest first."""
        return self.api("GET", f"/commits/{commit}/check-runs?filter=all")["check_runs"]


@contextmanager
def running_emulator(folder, webhook_url=None):
    """With `webhook_url`, the App's signed webhooks go there."""
    port = tools.free_port()
    started = Emulator(folder, f"http://127.0.0.1:{port}")
    (folder / "seed.yaml").write_text(yaml.safe_dump(_seed(webhook_url)))
    command = [*tools.npm_command("emulate"), "start", "--service", "github", "--seed", "seed.yaml"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--base-url", started.url]
    log = folder / "emulator.log"
    with log.open("w") as output, started.http:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        try:
            eventually(
                log.read_text,
                "the emulator to start",
                until=lambda _: process.poll() is not None or _answers(started),
            )
            assert process.poll() is None, log.read_text()
            yield started
        finally:
            process.kill()
            process.wait()


@pytest.fixture
def emulator(tmp_path):
    with running_emulator(tmp_path) as started:
        yield started


def _answers(started):
    with suppress(httpx.TransportError):
        return started.http.get(started.path).is_success
    return False


def _seed(webhook_url):
    app = {
        "app_id": APP_ID,
        "slug": "onrecord",
        "name": "onrecord",
        "private_key": app_pem(),
        "permissions": APP_PERMISSIONS,
        "events": ["issues", "issue_comment", "pull_request", "push"],
        "installations": [
            {"installation_id": INSTALLATION, "account": "acme", "repository_selection": "all"}
        ],
    }
    if webhook_url:
        app |= {"webhook_url": webhook_url, "webhook_secret": Emulator.webhook_secret}
    return {
        "tokens": {OWNER_TOKEN: {"login": "olga", "scopes": ["repo", "user", "admin:org"]}},
        "github": {
            "users": [{"login": "olga"}],
            "orgs": [{"login": "acme", "members": [{"login": "olga", "role": "admin"}]}],
            "repos": [{"owner": "acme", "name": "notes", "private": True, "auto_init": True}],
            "apps": [app],
        },
    }
