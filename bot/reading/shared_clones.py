"""Keep a clone of each shared memory in the user's cache, fetched with their git credentials.

The cache is outside the checkout, since it may hold the private records of a public project.
"""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from bot import user_cache
from bot.contract.config import Config
from bot.contract.evidence import path_pins
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import Unreadable, content_hash
from bot.errors import CannotRun
from bot.git.objects import SUBMODULE
from bot.git.remotes import name_in, origin_url, with_name
from bot.git.run import GitFailed, git, git_line, git_unattended
from bot.repository.checkout import Checkout

FRESH_SECONDS = 300
_FIRST_FETCH_SECONDS, _FETCH_SECONDS = 120, 10
_BRANCH, _INCOMING = "shared", "refs/incoming"
# They are named on the command line, which Windows limits to 32,000 characters.
_BLOBS_IN_A_FETCH = 450
# These decide how git reaches a server. The checkout's own config may hold some of them.
_ACCESS_KEYS = r"^(credential|http|protocol|ssh|url|safe)\.|^core\.(askpass|gitproxy|sshcommand)$"


@dataclass(frozen=True)
class OriginRemote:
    """This is a checkout's `origin`, beside which its shared memories are looked for."""

    root: Path

    @cached_property
    def _url(self) -> str:
        return origin_url(self.root)

    @property
    def full_name(self) -> str:
        return name_in(self._url).lower()

    def clone_of(self, full_name: str) -> "SharedClone":
        if not self.full_name:
            raise CannotRun("there is no git remote named `origin` to tell which forge has it")
        url = with_name(self._url, full_name)
        place = str((self.root / url).resolve()) if url.startswith(".") else url
        # A password in the address may change, and the clone stays the same.
        name = content_hash(re.sub(r"(?<=://)[^/]*@", "", place).lower())
        try:
            return SharedClone(user_cache() / "shared" / name, url=place, credentials_of=self.root)
        except RuntimeError:
            raise CannotRun("there is no home folder to keep it in. Set XDG_CACHE_HOME") from None


@dataclass(frozen=True, repr=False)
class SharedClone(Checkout):
    """This is a shared memory's clone.

    It is read at one commit and has no files checked out, so a fetch disturbs no reader.
    """

    url: str = ""
    credentials_of: Path = Path()
    has_work_tree: ClassVar[bool] = False

    @property
    def changing_files(self) -> list[Path]:
        """Name the files of which one changes whenever reading the clone gives another result."""
        git_files = (f"refs/heads/{_BRANCH}", "packed-refs")
        return [*(self.root / ".git" / name for name in git_files), self._failure_file]

    @property
    def fetched_file(self) -> Path:
        """Name the file whose time is that of the last fetch that worked."""
        return self.root / "fetched"

    @property
    def _failure_file(self) -> Path:
        return self.root / "failure"

    @property
    def failure(self) -> str:
        """Say why the last fetch failed, if it did."""
        with suppress(FileNotFoundError):
            return self._failure_file.read_text("utf-8")
        return ""

    @cached_property
    def _tip(self) -> str:
        return self.commit("HEAD")

    def read_config(self) -> Config:
        config = self.reader().config_at(self._tip)
        if isinstance(config, str):
            raise Unreadable(config)
        return config

    def memory(self, scan: Scan = no_scan) -> Memory:
        memory = self.reader().memory_at(self._tip, self.config.memory, scan)
        return memory.sharing(self.config.shared)

    def refresh(self, *, older_than: float = FRESH_SECONDS, deadline: float | None = None) -> None:
        """Fetch unless that was tried lately. `deadline` is by the monotonic clock."""
        has_copy = self.fetched_file.exists()
        if has_copy and self._was_tried_within(older_than):
            return
        from filelock import FileLock, Timeout  # It is slow to load.

        is_hurried = deadline is not None
        if deadline is None:
            deadline = time.monotonic() + (_FETCH_SECONDS if has_copy else _FIRST_FETCH_SECONDS)
        self.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.mkdir(exist_ok=True)
        with suppress(Timeout), FileLock(self.root / "lock", max(deadline - time.monotonic(), 0)):
            try:
                self._fetch(deadline)
            except GitFailed as error:
                self._failure_file.write_text(str(error), "utf-8")
                if is_hurried:
                    # The next command has more time, and must not take this for a recent try.
                    os.utime(self._failure_file, (0, 0))
            else:
                self.fetched_file.touch()
                self._failure_file.unlink(missing_ok=True)

    def _was_tried_within(self, seconds: float) -> bool:
        for file in (self.fetched_file, self._failure_file):
            with suppress(FileNotFoundError):
                if 0 <= time.time() - file.stat().st_mtime < seconds:
                    return True
        return False

    def _fetch(self, deadline: float) -> None:
        """Fetch the commits, and of all the files only the config, the memory and what it cites."""
        env, folder = self._environment(), self.root / ".git"

        def run(*step: str) -> None:
            git_unattended([f"--git-dir={folder}", *step], env, max(deadline - time.monotonic(), 0))

        # We hold the clone's lock, so these are what a killed fetch has left.
        for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*"):
            for file in folder.glob(pattern):
                file.unlink(missing_ok=True)
        if not self.fetched_file.exists():
            run("init", "--quiet", "--bare", f"--initial-branch={_BRANCH}")
        fetch = ("fetch", "--quiet", "--no-tags", "--filter=blob:none", "origin")
        run(*fetch, f"+HEAD:{_INCOMING}")
        tip = self.commit(_INCOMING)
        if tip == self.git.commit_of("HEAD"):
            return
        for patterns in self._needed_at(tip):
            missing = self._missing_blobs(tip, patterns)
            for start in range(0, len(missing), _BLOBS_IN_A_FETCH):
                blobs = missing[start : start + _BLOBS_IN_A_FETCH]
                run("-c", "fetch.negotiationAlgorithm=noop", *fetch, *blobs)
        # Until now, readers have had the old commit, all of whose files are here.
        run("update-ref", f"refs/heads/{_BRANCH}", tip)

    def _missing_blobs(self, tip: str, patterns: Sequence[str]) -> list[str]:
        """List the versions of these files, in all of the history, that the clone lacks."""
        options = ("--full-history", "-m", "--root", "--raw", "--no-renames", "--no-abbrev")
        given = [tip, "--", *(f":(glob){pattern}" for pattern in patterns)]
        rows = map(str.split, self.git.lines("log", *options, "--format=", "--stdin", given=given))
        # A row has the old mode, the new mode, the old blob and the new blob.
        blobs = {row[3] for row in rows if row and row[1] not in ("000000", SUBMODULE)}
        return sorted(blobs - {name for name, _, _ in self.git.inventory()})

    def _needed_at(self, tip: str) -> Iterator[Sequence[str]]:
        """Yield patterns of files to fetch. Those of each step say which the next step needs."""
        yield [CONFIG_PATH]
        config = self.reader().config_at(tip)
        if isinstance(config, str):
            return
        yield config.memory
        records = self.reader().memory_at(tip, config.memory).records
        names = {pin.name.strip("/") for record in records for pin in path_pins(record)}
        if cited := [name for name in names if ".." not in name]:
            yield [f"**/{name}" for name in cited]

    def _environment(self) -> dict[str, str]:
        """Pass on how the checkout reaches its forge, and nothing else of the user's config."""
        rows = []
        # Git fails when no key matches.
        with suppress(GitFailed):
            found = git(self.credentials_of, "config", "--null", "--get-regexp", _ACCESS_KEYS)
            rows = os.fsdecode(found).split("\0")[:-1]
        # The address may hold a password, which git would store if it were an argument.
        rows.append(f"remote.origin.url\n{self.url}")
        local = git_line(self.credentials_of, "rev-parse", "--local-env-vars").split()
        env = {name: value for name, value in os.environ.items() if name not in local}
        for number, (key, has_value, value) in enumerate(row.partition("\n") for row in rows):
            env[f"GIT_CONFIG_KEY_{number}"] = key
            env[f"GIT_CONFIG_VALUE_{number}"] = value if has_value else "true"
        only_these = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return env | only_these | {"GIT_CONFIG_COUNT": str(len(rows))}
