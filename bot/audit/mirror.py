"""Keep the bot's own bare clone of a repository up to date."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.audit.git_objects import GitFolder
from bot.git import GitFailed

_FORGE = "refs/forge/"
# Commits that are on no ref of the forge's any more, and that it still serves.
_DROPPED = "refs/dropped/"


class Mirror:
    def __init__(self, folder: Path, url: str, authorization: str) -> None:
        self.git = GitFolder(folder)
        self.is_new = not (folder / "HEAD").exists()
        self._url = url
        config = {
            f"http.{url}.extraHeader": f"Authorization: {authorization}",
            # Git would send the header on to wherever it is redirected.
            "http.followRedirects": "false",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "60",
            "protocol.version": "2",
            "core.sharedRepository": "0600",
            "gc.autoDetach": "false",
        }
        # In the environment, the token is in no process list and on no disk.
        self._settings = {
            "GIT_ALLOW_PROTOCOL": "http:https",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_ASKPASS": "",
            "GIT_CONFIG_COUNT": str(len(config)),
        }
        for index, (key, value) in enumerate(config.items()):
            self._settings |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    def update(self, *, is_sha256: bool = False) -> dict[str, str]:
        """Fetch every ref, and return them under the forge's names."""
        folder = self.git.path
        if self.is_new:
            for each in (folder.parent.parent, folder.parent, folder):
                each.mkdir(mode=0o700, exist_ok=True)
            algorithm = f"--object-format={'sha256' if is_sha256 else 'sha1'}"
            options = ("--quiet", "--bare", "--template=", algorithm)
            self.git.lines("init", *options, settings=self._settings)
        with self.discarded_on_failure():
            self._fetch([f"+refs/*:{_FORGE}*"], "--prune")
            return {f"refs/{name}": target for name, target in self._under(_FORGE).items()}

    def keep(self, commits: Collection[str]) -> list[str]:
        """Fetch these commits and give them a ref. Return those that the forge would not send."""
        if not commits:
            return []
        if absent := self._of_kind("missing", commits):
            try:
                self._fetch(absent)
            except GitFailed:
                # One that is gone fails the whole request.
                for commit in absent if len(absent) > 1 else ():
                    with suppress(GitFailed):
                        self._fetch([commit])
        here = self._of_kind("commit", commits)
        loose = self.git.lines("rev-list", "--stdin", "--not", "--all", given=here)
        if orders := [f"update {_DROPPED}{name} {name}" for name in set(here) & set(loose)]:
            self.git.lines("update-ref", "--stdin", given=orders, settings=self._settings)
        return self._of_kind("missing", absent) if absent else []

    def dropped(self) -> list[str]:
        return list(self._under(_DROPPED))

    @contextmanager
    def discarded_on_failure(self) -> Iterator[None]:
        """Delete the clone if git fails in it, since a damaged one would fail for ever."""
        try:
            yield
        except GitFailed as error:
            if self.is_new or "unable to access" not in str(error):
                shutil.rmtree(self.git.path, ignore_errors=True)
            raise

    def _fetch(self, refspecs: Iterable[str], *options: str) -> None:
        quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        arguments = ("fetch", *quietly, *options, "--stdin", "--", self._url)
        self.git.lines(*arguments, given=refspecs, settings=self._settings)

    def _of_kind(self, wanted: str, names: Collection[str]) -> list[str]:
        return [name for name, kind, _ in self.git.inventory(names) if kind == wanted]

    def _under(self, prefix: str) -> dict[str, str]:
        refs = self.git.refs().items()
        return {name.removeprefix(prefix): it for name, it in refs if name.startswith(prefix)}
