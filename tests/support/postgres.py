"""A real PostgreSQL on loopback, in a folder of its own."""

import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support import tools
from tests.support.waiting import eventually, is_empty


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder, self._port = programs, folder, tools.free_port()
        self._process = None
        self._as_user = {"cwd": folder, **tools.unprivileged()}
        if "user" in self._as_user:
            shutil.chown(folder, self._as_user["user"])
        subprocess.run(
            [programs / "initdb", "-D", "data", "-U", "bot", "-A", "trust", "-E", "UTF8", "-N"],
            check=True,
            capture_output=True,
            env={"LC_ALL": "C"},
            **self._as_user,
        )

    def url(self, database="postgres"):
        return f"postgresql://bot@127.0.0.1:{self._port}/{database}"

    def new_database(self):
        """Returns its URL."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self._port), "-k", "", "-F"]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [self._programs / "postgres", "-D", "data", *options],
                stdout=log,
                stderr=log,
                env={"LC_ALL": "C"},
                **self._as_user,
            )
        eventually(self._connection_error, "PostgreSQL to start", until=is_empty)

    def stop(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)  # Its "fast" shutdown.
            self._process.wait()

    def _connection_error(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError as error:
            return error
        return None


@contextmanager
def running_postgres():
    programs = tools.postgres_bin()
    # Not pytest's folder, which the user that it runs as may be unable to reach.
    with tempfile.TemporaryDirectory(prefix="onrecord-postgres-") as folder:
        server = Postgres(programs, Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
