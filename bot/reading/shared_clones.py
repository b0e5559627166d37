"""Keep a clone of each shared memory in the user's cache, fetched with their git credentials.

The cache is outside the checkout, since it may hold the private records of a public project.
"""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from bot import user_cache
from bot.contract.config import Config
from bot.contract.memory import Memory
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import Unreadable, content_hash
from bot.errors import CannotRun
from bot.git.remotes import name_in, origin_url, with_name
from bot.git.run import GitFailed, git, git_line, git_unattended
from bot.repository.checkout import Checkout

FRESH_SECONDS = 300
_FIRST_FETCH_SECONDS, _FETCH_SECONDS = 120, 10
_BRANCH = "shared"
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
        env = self._environment()
        steps = [["fetch", "--quiet", "--no-tags", "--", self.url, f"+HEAD:refs/heads/{_BRANCH}"]]
        if not self.fetched_file.exists():
            steps.insert(0, ["init", "--quiet", "--bare", f"--initial-branch={_BRANCH}"])
        for step in steps:
            seconds = max(deadline - time.monotonic(), 0)
            git_unattended([f"--git-dir={self.root / '.git'}", *step], env, seconds)

    def _environment(self) -> dict[str, str]:
        """Pass on how the checkout reaches its forge, and nothing else of the user's config."""
        rows = []
        # Git fails when no key matches.
        with suppress(GitFailed):
            found = git(self.credentials_of, "config", "--null", "--get-regexp", _ACCESS_KEYS)
            rows = os.fsdecode(found).split("\0")[:-1]
        local = git_line(self.credentials_of, "rev-parse", "--local-env-vars").split()
        env = {name: value for name, value in os.environ.items() if name not in local}
        for number, (key, has_value, value) in enumerate(row.partition("\n") for row in rows):
            env[f"GIT_CONFIG_KEY_{number}"] = key
            env[f"GIT_CONFIG_VALUE_{number}"] = value if has_value else "true"
        only_these = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return env | only_these | {"GIT_CONFIG_COUNT": str(len(rows))}
