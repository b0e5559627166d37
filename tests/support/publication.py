"""What the guard's and the audit's tests share."""

import io
import re
import tarfile
import zipfile

import pytest

from bot.audit.cached_verdict import CachedVerdict
from tests.support.driver_git import as_bytes
from tests.support.samples import MEMORY, record, rules_in, visible

PRIVATE = {MEMORY: record("D-1", "The quokka contract ends in May.")}
PUBLIC = {MEMORY: record("D-9", visibility="public")}

on_github = pytest.mark.parametrize("world", ["github"], indirect=True)
on_gitea = pytest.mark.parametrize("world", ["gitea"], indirect=True)


def posts(repo, title="Publication audit"):
    """All that the guard has said there, oldest first."""
    issues = repo.issues(title)
    assert len(issues) <= 1, "The guard opened its issue twice."
    return [text for issue in issues for text in (issue.body, *issue.bot_comments)]


def audit_issue(repo):
    [issue] = repo.issues("Publication audit")
    return issue


def ask_for_audit(repo):
    repo.open_issue("Going public").comment("/onrecord audit", by=repo.world.writer)
    return posts(repo)[-1]


def fingerprint_in(report):
    return re.search(r"\b[0-9a-f]{32}\b", report)[0]


def release(repo, by=None):
    fingerprint = fingerprint_in(ask_for_audit(repo))
    command = audit_issue(repo).comment(f"/onrecord release {fingerprint} I read them", by=by)
    assert any(f"has [released]({command.url})" in text for text in posts(repo))
    return command


def rules_by_issue(repo):
    """What the checks say beside the guard: the rules in each issue that has their comment."""
    return {
        issue.title: rules_in(issue.bot_comment)
        for issue in repo.issues()
        if issue.title != "Publication audit" and issue.bot_comment
    }


def verdict(bot, repo):
    """The one that a flip would be judged by."""
    return CachedVerdict.load(bot.core.store.of(repo.id)).verdict


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return data.getvalue()


def steady(report):
    """Without what differs from run to run."""
    text = visible(report).partition("<details>")[0].strip()
    text = re.sub(r"\d{4}-\d\d-\d\d [\d:]+ UTC", "TIME", text)
    return re.sub(r"\d+ seconds?", "N seconds", re.sub(r"`[0-9a-f]{10}`", "`COMMIT`", text))
