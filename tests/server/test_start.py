"""What an operator meets first."""

import shutil
import socket
import stat
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from bot.errors import CannotRun
from bot.server.process import build_app
from bot.server.runtime import AppState
from bot.settings import Settings
from tests.support.process import signed
from tests.support.samples import MEMORY, record
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture
def unconnected(servers, dead_url):
    return servers({"ONRECORD_FORGE_URL": dead_url})


def last_words(server):
    assert server.spawn().process.wait(PATIENCE) == 2
    (line,) = server.log.splitlines()
    return line


def test_with_no_credentials_it_says_how_to_connect_and_takes_no_webhook(unconnected):
    http = unconnected.start().http
    assert "ONRECORD_APP_ID" in http.get("/", follow_redirects=True).text
    assert http.get("/readyz").status_code == 503
    assert unconnected.metric("up") == 0
    # With no secret, not even the empty one signs.
    refusal = http.post("/webhook", content=b"{}", headers=signed("", "ping", b"{}"))
    assert (refusal.status_code, "ONRECORD_WEBHOOK_SECRET" in refusal.text) == (401, True)
    assert unconnected.stop() == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sweep_minutes": "hourly"}, "ONRECORD_SWEEP_MINUTES"),
        ({"app_id": "1"}, "ONRECORD_PRIVATE_KEY"),
        ({"app_id": "1", "private_key_path": "absent.pem"}, "No such file"),
        ({"database_url": "mysql://bot:hunter2@127.0.0.1/x"}, "postgresql://"),
        ({"database_url": "postgresql://bot:hunter2@{dead}/x"}, "The database cannot be opened"),
        ({"data_dir": "a-file/data"}, "a-file"),
        ({"data_dir": "damaged"}, "file is not a database"),
    ],
)
def test_a_bad_setting_is_one_line(unconnected, dead_url, settings, cause):
    (unconnected.folder / "a-file").touch()
    (unconnected.folder / "damaged").mkdir()
    (unconnected.folder / "damaged" / "onrecord.db").write_text("not SQLite " * 99)
    dead = dead_url.removeprefix("http://")
    unconnected.configure(**{name: value.format(dead=dead) for name, value in settings.items()})
    line = last_words(unconnected)
    assert line.startswith("onrecord: ")
    assert cause in line
    assert "hunter2" not in line


def test_a_port_in_use_is_one_line(unconnected):
    with socket.create_server(("127.0.0.1", unconnected.port)):
        assert "Address already in use. Choose another" in last_words(unconnected)


def test_two_servers_cannot_share_sqlite(servers, dead_url):
    environment = {"ONRECORD_FORGE_URL": dead_url, "ONRECORD_TOKEN": "a-token"}
    servers(environment).start()
    assert "Another onrecord serves from" in last_words(servers(environment))


def test_new_settings_put_it_to_work_with_no_restart(github):
    repo = github.create_repo()
    service = AppState(Settings(_env_file=None, data_dir=github.settings.data_dir))
    service.start()
    http = TestClient(build_app(service))
    assert http.get("/readyz").status_code == 503
    try:
        for _ in range(2):
            service.apply(github.settings)
            with pytest.raises(CannotRun):
                service.apply(github.settings.model_copy(update={"private_key": None}))
            assert http.get("/readyz").status_code == 200
            pull = repo.open_pull({"notes.txt": "text\n"})
            for delivery in github.deliveries():
                assert http.post(
                    "/webhook", content=delivery.body, headers=delivery.headers
                ).is_success
            assert eventually(lambda pull=pull: pull.check).conclusion == "success"
    finally:
        service.stop()


def test_a_deleted_data_folder_makes_it_unready_and_comes_back_private(github, serve):
    repo, server = github.create_repo(), serve(github)
    folder = Path(server.environment["ONRECORD_DATA_DIR"])
    assert server.http.get("/readyz").status_code == 200
    shutil.rmtree(folder)
    refusal = server.http.get("/readyz")
    assert (refusal.status_code, "start the bot again" in refusal.text) == (503, True)
    repo.push({MEMORY: record()})
    eventually((folder / ".gitignore").exists, "a job to create the folder again")
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert server.http.get("/readyz").status_code == 503
