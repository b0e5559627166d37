"""Keep the bot's own bare clone of a repository up to date."""

import os
import re
import shutil
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.git.objects import LARGEST_HELD, GitFolder
from bot.git.run import GitFailed
from bot.tls import git_trust

_FORGE = "refs/forge/"
# Commits that are on no ref of the forge's any more, and that it still serves.
_DROPPED = "refs/dropped/"
# After these failures the clone is not worth checking: the forge, the network or the disk failed.
_NOT_ABOUT_THE_CLONE = re.compile(r"unable to access|remote|Authentication|Username|No space|RPC")


class Mirror:
    def __init__(
        self, folder: Path, url: str, authorization: str, borrows_from: Path | None = None
    ) -> None:
        self.git = GitFolder(folder)
        self.is_new = not self.exists
        self._url = url
        self._lender = borrows_from if borrows_from and (borrows_from / "HEAD").exists() else None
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
            **git_trust(),
        }
        for index, (key, value) in enumerate(config.items()):
            self._settings |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    @property
    def exists(self) -> bool:
        return (self.git.path / "HEAD").exists()

    def update(self, *, is_sha256: bool = False, under: str = "") -> dict[str, str]:
        """Fetch every ref, or those under a prefix, and return them by the forge's names."""
        with self.discarded_if_damaged():
            if not self.exists:
                self._create("sha256" if is_sha256 else "sha1")
            self._fetch([f"+refs/{under}*:{_FORGE}{under}*"], "--prune")
            return {f"refs/{name}": target for name, target in self._under(_FORGE).items()}

    def remote_refs(self) -> dict[str, str]:
        """List the forge's refs without fetching, which needs no room on the disk."""
        rows = self.git.lines("ls-remote", "--refs", "--", self._url, settings=self._settings)
        return {name: target for target, _, name in (row.partition("\t") for row in rows)}

    @property
    def has_history(self) -> bool:
        """Tell whether the commits that earlier audits fetched are at hand."""
        return not self.is_new or self._lender is not None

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
    def discarded_if_damaged(self) -> Iterator[None]:
        """Delete the clone if git fails because of it, since it would fail for ever."""
        try:
            yield
        except GitFailed as error:
            if self._lender and not _NOT_ABOUT_THE_CLONE.search(str(error)):
                # It may be the borrowed objects that are damaged, so the next try does without.
                Mirror(self._lender, self._url, "").discard_unless_sound(error)
            self.discard_unless_sound(error)
            raise

    def discard_unless_sound(self, error: GitFailed) -> None:
        if self.is_new or not self._is_sound(error):
            shutil.rmtree(self.git.path, ignore_errors=True)

    def _is_sound(self, error: GitFailed) -> bool:
        # A lock file that a crash has left is damage, though every object is whole.
        if ".lock" in str(error):
            return False
        if _NOT_ABOUT_THE_CLONE.search(str(error)):
            return True
        try:
            self.git.lines("fsck", "--no-dangling", "--no-progress", "--connectivity-only")
            small = []
            for name, kind, size in self.git.inventory():
                if size <= LARGEST_HELD:
                    small.append(name)
                else:
                    deque(self.git.chunks(name, kind), maxlen=0)
            deque(self.git.contents(small), maxlen=0)
        except GitFailed:
            return False
        return True

    def _create(self, algorithm: str) -> None:
        folder = self.git.path
        try:
            for each in (folder.parent.parent, folder.parent, folder):
                each.mkdir(mode=0o700, exist_ok=True)
            options = ("--quiet", "--bare", "--template=", f"--object-format={algorithm}")
            self.git.lines("init", *options, settings=self._settings)
            if self._lender:
                lent = os.fsencode(self._lender.absolute() / "objects")
                (folder / "objects/info/alternates").write_bytes(lent + b"\n")
        except OSError as error:
            raise GitFailed(f"the clone cannot be written: {error.strerror}") from None

    def _fetch(self, refspecs: Iterable[str], *options: str) -> None:
        quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        arguments = ("fetch", *quietly, *options, "--stdin", "--", self._url)
        self.git.lines(*arguments, given=refspecs, settings=self._settings)

    def _of_kind(self, wanted: str, names: Collection[str]) -> list[str]:
        return [name for name, kind, _ in self.git.inventory(names) if kind == wanted]

    def _under(self, prefix: str) -> dict[str, str]:
        refs = self.git.refs().items()
        return {name.removeprefix(prefix): it for name, it in refs if name.startswith(prefix)}
