"""A real Gitea on loopback, set up for speed."""

import getpass
import os
import secrets
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import httpx

from tests.support import tools
from tests.support.driver_values import Person
from tests.support.waiting import eventually

ADMIN = "site-admin"
# These sign in with a password: Gitea hashes a token 10,000 times on each request.
ROLES = ("olive", "wren", "reed", "stan", "other-bot")

CONFIG = """\
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
; Each new connection parses the whole schema.
MAX_IDLE_CONNS = 50
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[picture]
DISABLE_GRAVATAR = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[migrations]
ALLOW_LOCALNETWORKS = true
[attachment]
ALLOWED_TYPES = */*
[git.config]
core.fsync = none
core.hooksPath = {folder}/hooks
receive.autogc = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
logger.router.MODE =
; With batches of one, a queue does not wait for more to come.
[queue]
TYPE = channel
BATCH_LENGTH = 1
[queue.webhook_sender]
MAX_WORKERS = 1
; This leaves no trace to wait for, so it runs within the push. Others would deadlock there.
[queue.push_update]
TYPE = immediate
"""


# Gitea's own hook scripts start a dozen processes to reach this command. They also run it for
# pushes that Gitea makes itself, and as the `update` hook, which only protects `refs/pull/`.
HOOK = """\
#!/bin/sh
[ "$GITEA_INTERNAL_PUSH" = true ] && exit
GOGC=off exec "{program}" hook --config "{config}" {name}
"""


class GiteaServer:
    def __init__(self, folder, port):
        self.folder = folder
        self.url = f"http://127.0.0.1:{port}"
        self.password = secrets.token_hex(12)
        self.people = ()
        self._http = httpx.Client(base_url=f"{self.url}/api/v1", timeout=60, trust_env=False)

    def is_up(self):
        try:
            return self._http.get("/version").is_success
        except httpx.TransportError:
            return False

    def new_person(self, login, scopes=("all",)):
        account = {
            "username": login,
            "email": f"{login}@example.com",
            "password": self.password,
            "must_change_password": False,
        }
        user = self.as_admin("POST", "/admin/users", json=account).json()
        token = self._http.post(
            f"/users/{login}/tokens",
            auth=(login, self.password),
            json={"name": "tests", "scopes": list(scopes)},
        )
        return Person(user["id"], login, token.raise_for_status().json()["sha1"])

    def as_admin(self, method, path, **options):
        return self._http.request(
            method, path, auth=(ADMIN, self.password), **options
        ).raise_for_status()

    def sql(self, statement, *parameters):
        """For what no API tells or sets: undelivered webhooks, dates, Public Access."""
        with self._database as database:
            return database.execute(statement, parameters).fetchall()

    @cached_property
    def _database(self):
        return sqlite3.connect(self.folder / "gitea.db", timeout=20, check_same_thread=False)

    def close(self):
        self._http.close()


@contextmanager
def running_gitea():
    program = tools.gitea()
    identity = tools.unprivileged()
    # Not pytest's folder, which only its owner can enter.
    with tempfile.TemporaryDirectory(
        prefix="onrecord-gitea-", dir=tools.memory_folder(), ignore_cleanup_errors=True
    ) as name:
        folder, port = Path(name), tools.free_port()
        user = "nobody" if identity else getpass.getuser()
        config = folder / "app.ini"
        config.write_text(CONFIG.format(user=user, folder=folder, port=port))
        (folder / "hooks").mkdir()
        for hook in (folder / "hooks/pre-receive", folder / "hooks/post-receive"):
            hook.write_text(HOOK.format(program=program, config=config, name=hook.name))
            hook.chmod(0o755)
        if identity:
            for path in (folder, config):
                os.chown(path, identity["user"], identity["group"])
        command = [program, "--config", config]
        path = os.pathsep.join([str(program.parent), os.defpath, os.environ["PATH"]])
        log = folder / "output.log"
        with closing(GiteaServer(folder, port)) as server, log.open("wb") as output:
            options = {
                "cwd": folder,
                "env": {"HOME": name, "USER": user, "PATH": path, "GOGC": "400"},
                "stdin": subprocess.DEVNULL,
                "stdout": output,
                "stderr": output,
                **identity,
            }
            admin = [
                "--username",
                ADMIN,
                "--password",
                server.password,
                "--email",
                "admin@example.com",
            ]
            for step in (
                ["migrate"],
                ["admin", "user", "create", "--admin", "--must-change-password=false", *admin],
            ):
                assert subprocess.run([*command, *step], **options).returncode == 0, log.read_text()
            with subprocess.Popen([*command, "web"], **options) as process:
                try:
                    eventually(
                        log.read_text,
                        "Gitea to start",
                        until=lambda _: process.poll() is not None or server.is_up(),
                    )
                    assert process.poll() is None, log.read_text()
                    server.people = tuple(
                        replace(server.new_person(login), password=server.password)
                        for login in ROLES
                    )
                    yield server
                finally:
                    process.kill()
