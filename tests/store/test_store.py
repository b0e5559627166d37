import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import inspect

from bot.errors import CannotRun
from bot.settings import Settings
from bot.store import key_value
from bot.store.engine import open_engine
from bot.store.key_value import Store

# What the first release created. Never change it: databases out there hold it.
FIRST_RELEASE = (
    "CREATE TABLE onrecord_schema (version INTEGER NOT NULL PRIMARY KEY)",
    "INSERT INTO onrecord_schema VALUES (1)",
    """CREATE TABLE onrecord_notes (forge VARCHAR NOT NULL, repository BIGINT NOT NULL,
       name VARCHAR NOT NULL, value JSON NOT NULL, PRIMARY KEY (forge, repository, name))""",
    "INSERT INTO onrecord_notes VALUES ('github http://127.0.0.1:1', 7, 'uses_contract', 'true')",
)
HOLD_LOCK = """
from bot.settings import Settings
from bot.store.key_value import Store
with Store(Settings(_env_file=None)).lock(7, "audit"):
    print(flush=True)
    input()
"""


@pytest.fixture
def settings(tmp_path, database_url):
    named = {"data_dir": tmp_path, "database_url": database_url, "forge_url": "http://127.0.0.1:1"}
    return Settings(_env_file=None, **named)


@pytest.fixture
def store(settings):
    with closing(Store(settings)) as store:
        yield store


def columns(store):
    found = inspect(store.engine).get_columns("onrecord_notes")
    return [(column["name"], str(column["type"]), column["nullable"]) for column in found]


@pytest.mark.parametrize("value", [0, 1.5, False, "", "12", "合併", [], {"a": [1, None]}, 2**62])
def test_a_value_comes_back_as_it_was_put(store, value):
    notes = store.of(2**40)
    notes.put("name", "older")
    notes.put("name", value)
    assert repr(notes.get("name", "absent")) == repr(value)
    assert store.for_every_repo("name") == {2**40: value}


def test_a_prefix_is_taken_literally(store):
    notes = store.of(7)
    for name in ("a_%/1", "A_%/2", "ab%/3", "a_b/4"):
        notes.put(name, 1)
    assert notes.all("a_%/") == {"1": 1}
    notes.delete_all("a_%/")
    assert len(notes.all("")) == 3


def test_repositories_and_forges_are_kept_apart(store, settings):
    store.of(7).put("verdict", "blocked")
    store.of(8).put("verdict", "clear")
    with closing(Store(settings.model_copy(update={"forge": "gitea"}))) as other:
        assert other.of(7).get("verdict") is None
        other.forget(7)
    store.forget(8)
    assert store.for_every_repo("verdict") == {7: "blocked"}


def test_a_lock_waits_for_another_process_until_it_is_killed(store, settings):
    environment = {
        "ONRECORD_DATA_DIR": str(settings.data_dir),
        "ONRECORD_FORGE_URL": settings.forge_url,
    }
    if settings.database_url:
        environment["ONRECORD_DATABASE_URL"] = settings.database_url.get_secret_value()
    has_it = threading.Event()

    def take():
        with store.lock(7, "audit"):
            has_it.set()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK], env=environment, **pipes) as holder:
        assert holder.stdout.readline()
        threading.Thread(target=take).start()
        with store.lock(7, "flip"), store.lock(8, "audit"):
            assert not has_it.wait(0.3)
        holder.kill()
    assert has_it.wait(30)


def test_replicas_that_start_together_migrate_once(settings):
    with ThreadPoolExecutor(4) as threads:
        stores = list(threads.map(Store, [settings] * 4))
    with stores[0].engine.connect() as connection:
        assert len(connection.execute(key_value.versions.select()).all()) == len(
            key_value.MIGRATIONS
        )
    for store in stores:
        store.close()


def test_the_first_releases_database_migrates_to_what_a_new_one_is(store, settings):
    as_new = columns(store)
    engine = open_engine(settings)
    with engine.begin() as connection:
        key_value.stored_values.metadata.drop_all(connection)
        for statement in FIRST_RELEASE:
            connection.exec_driver_sql(statement)
    engine.dispose()
    with closing(Store(settings)) as migrated:
        assert migrated.of(7).get("uses_contract") is True
        assert columns(migrated) == as_new


def test_a_migration_is_all_or_nothing_and_an_older_release_then_refuses(
    store, settings, monkeypatch
):
    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE onrecord_notes ADD COLUMN age INTEGER")

    def fail(connection):
        connection.exec_driver_sql("SELECT nothing_of_the_kind")

    store.of(7).put("verdict", "blocked")
    released, before = key_value.MIGRATIONS, columns(store)

    monkeypatch.setattr(key_value, "MIGRATIONS", [*released, add_column, fail])
    with pytest.raises(CannotRun, match="cannot be opened"):
        Store(settings)
    assert columns(store) == before

    monkeypatch.setattr(key_value, "MIGRATIONS", [*released, add_column])
    for _ in range(2):
        with closing(Store(settings)) as later:
            assert columns(later) == [*before, ("age", "INTEGER", True)]
            assert later.of(7).get("verdict") == "blocked"

    monkeypatch.setattr(key_value, "MIGRATIONS", released)
    with pytest.raises(CannotRun, match="from a newer onrecord"):
        Store(settings)
