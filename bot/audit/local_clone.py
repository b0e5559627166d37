"""Audit a clone on this machine."""

from pathlib import Path

from bot.audit.detections import unread
from bot.audit.history import HistoryAudit, HistoryProgress, Progress
from bot.audit.memory_paths import records_at
from bot.audit.verdict import NEVER_JUDGED, Audit, judge, record_keys, skipped_files
from bot.contract.paths import DEFAULT_MEMORY, fixed_folder
from bot.contract.records import Record
from bot.errors import CannotRun
from bot.git.objects import GitFolder
from bot.git.run import GitFailed
from bot.scanner import load_meanwhile

INSPECTED = (
    "every git object in this clone, on a ref or not: files, commit messages and tag messages",
)
NOT_INSPECTED = (
    "all that is only on the forge: issues, comments, releases, the wiki, and commits that this "
    "clone lacks, such as those of pull requests (`onrecord audit --repo` reads them)",
    "files that are not committed",
    *NEVER_JUDGED,
)
_ORIGIN = "refs/remotes/origin/"


def audit_clone(folder: Path, progress: Progress | None = None) -> Audit:
    git = _git_folder(folder)
    history = HistoryProgress([DEFAULT_MEMORY])
    detections, public = [], list[Record]()
    refs: dict[str, str] = {}
    default = None
    try:
        refs = git.refs()
        name = _default_branch(git, refs)
        if default := git.commit_of(name):
            refs = {name: default} | refs
        if git.lines("rev-parse", "--is-shallow-repository") == ["true"]:
            detections.append(unread("the older history", "this clone is shallow"))
    except GitFailed as error:
        detections.append(unread("the refs", str(error)))
    if default and _has_memory(git, default):
        load_meanwhile()
    detections += HistoryAudit(git, history, refs, progress).of_every_object()
    if default and (keys := record_keys(detections)):
        try:
            public = list(records_at(git, default, history.patterns, keys))
        except GitFailed as error:
            detections.append(unread("the default branch", str(error)))
    items, _ = judge(detections, public)
    return Audit(items, INSPECTED, NOT_INSPECTED, skipped=skipped_files(detections))


def _has_memory(git: GitFolder, commit: str) -> bool:
    try:
        return bool(git.lines("ls-tree", "--full-tree", commit, fixed_folder(DEFAULT_MEMORY)))
    except GitFailed:
        return False


def _git_folder(folder: Path) -> GitFolder:
    if not folder.is_dir():
        raise CannotRun(f"{folder} is not a folder. For a repository on the forge, use --repo.")
    try:
        return GitFolder.of_checkout(folder)
    except GitFailed as error:
        raise CannotRun(f"{folder} cannot be read as a git clone ({error}).") from None


def _default_branch(git: GitFolder, refs: dict[str, str]) -> str:
    """Name the default branch. A record that is public only on another has had no review."""
    names = ["refs/heads/main", "refs/heads/master"]
    if f"{_ORIGIN}HEAD" in refs:
        [remote] = git.lines("rev-parse", "--symbolic-full-name", f"{_ORIGIN}HEAD")
        names = [remote.replace(_ORIGIN, "refs/heads/"), remote]
    elif refs and git.lines("rev-parse", "--is-bare-repository") == ["true"]:
        names = git.lines("rev-parse", "--symbolic-full-name", "--revs-only", "HEAD") + names
    return next((name for name in names if name in refs), "HEAD")
