"""Define `onrecord pre-commit`, which `.pre-commit-hooks.yaml` runs."""

import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import today_or
from bot.cli.problems import print_text, warn_if_unknown
from bot.contract.checker import Report, check_memory
from bot.contract.config import Config
from bot.contract.findings import Finding, finding_on
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_file
from bot.contract.paths import hides_memory, is_memory_path
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed
from bot.git.objects import Addition, GitFolder
from bot.git.run import git, git_line
from bot.reading.shared import shared_snapshots
from bot.repository.checkout import Checkout
from bot.scanner import scan
from bot.views.snapshot import Snapshot
from bot.writing.quotations import PrivateWords, text_of
from bot.writing.remote_visibility import Visibility, visibility_of

_ALWAYS = {"secret", "unreadable-file"}
# A record that cannot be read cannot be seen to be public.
_IN_PUBLIC = {"private-in-public", "malformed-record"}


def pre_commit(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="The memory files among these, instead of all that are staged."),
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Also stop whatever is not marked public.")
    ] = False,
) -> None:
    """Stop a secret or a private record in memory files, before a commit or a push."""
    checkout = Checkout.around(Path.cwd())
    # A push may name another remote than the branch's own.
    urls = [url] if (url := os.environ.get("PRE_COMMIT_REMOTE_URL")) else None
    visibility = Visibility(True) if public else visibility_of(checkout, urls=urls)
    public = bool(visibility.is_public)
    facts = Facts(today_or(None), is_public=public)
    wanted = _ALWAYS | _IN_PUBLIC if public else _ALWAYS
    found: dict[tuple[str | None, str, str], Finding] = {}
    for suffix, memory in _versions(checkout, files or []):
        warn_if_unknown(visibility, memory)
        # The defaults: no config switches this off.
        findings = check_memory(memory, Config(), facts).findings
        # By the time of a push, it may be the private record that quotes the public one.
        is_new = public and not _being_pushed()
        for each in (*findings, *(_quotations(checkout, memory, facts.today) if is_new else ())):
            if each.rule in wanted:
                key = (each.path, each.rule, each.about or each.message)
                found.setdefault(key, replace(each, message=each.message + suffix))
    print_text(Report(list(found.values())), "Memory files")
    raise typer.Exit(1 if found else 0)


def _quotations(checkout: Checkout, memory: Memory, today: date) -> Iterator[Finding]:
    """Find the records that quote a shared memory's private one, and did not before."""
    if not (memory.records and (shared := shared_snapshots(checkout, today, older_than=None))):
        return
    before = checkout.reader().memory_at(checkout.head, checkout.config.memory)
    private = PrivateWords([*shared, Snapshot(before, checkout.config, today)])
    for record in memory.records:
        known = private.quoted_in(text_of(old)) if (old := before.get(record.id)) else []
        if new := [code(it) for it in private.quoted_in(text_of(record)) if it not in known]:
            says = f"quotes {listed(new)}, which is private. Remove the quotation."
            yield replace(finding_on(record, says), rule="private-in-public", level="error")


def _versions(checkout: Checkout, files: list[Path]) -> Iterator[tuple[str, Memory]]:
    """Yield each memory to check, with the words that tell a finding's commit."""
    patterns = checkout.config.memory
    if not (pushed := _being_pushed()):
        yield "", _staged(checkout, {checkout.name_of(file) for file in files})
        return
    for commit, path, blob, *_ in _written_in(checkout.root, pushed):
        if is_memory_path(path, patterns):
            file = read_memory_file(path, dict(checkout.git.contents([blob]))[blob], scan)
            yield f" It is in commit {commit[:12]}, which must be rewritten.", Memory([file])


def _staged(checkout: Checkout, named: set[str]) -> Memory:
    """Read these memory files as git would commit them. One that git lacks is read from disk."""
    patterns, root = checkout.config.memory, checkout.root
    files = {}
    if checkout.is_git:
        changed = git(root, "diff", "--cached", "--name-only", "--diff-filter=d", "-z")
        named = named or set(os.fsdecode(changed).split("\0")[:-1])
        if any(hides_memory(name, patterns) for name in named):
            staged = checkout.reader().memory_at(git_line(root, "write-tree"), patterns, scan)
            files = {file.path: file for file in staged.files if file.path in named}
    entries = checkout.memory_entries(patterns)
    unstaged = {path: entries[path] for path in sorted(entries.keys() & named - files.keys())}
    return Memory([*files.values(), *checkout.load(unstaged, scan).files])


def _being_pushed() -> list[str]:
    """Give the commits being pushed as `git rev-list` takes them, or nothing at a commit.

    pre-commit names no range for a history that is all new.
    """
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    start = os.environ.get("PRE_COMMIT_FROM_REF")
    return [tip, *([f"^{start}"] if start else [])] if tip else []


def _written_in(root: Path, revisions: list[str]) -> list[Addition]:
    """List the files that differ from every parent's in these commits, oldest first."""
    commits = git_line(root, "rev-list", "--reverse", "--end-of-options", *revisions, "--")
    return list(GitFolder.of_checkout(root).additions(commits.split()))
