"""The hook's command. tests/shipping/installs.py runs it through pre-commit itself."""

import pytest

from bot.git.run import git_line
from tests.support.samples import CONFIG, MEMORY, fake_token, record

PUBLIC = record(visibility="public")


@pytest.fixture
def commit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.setenv(f"GIT_{name}", "mira@example.com")
    git_line(tmp_path, "init", "--initial-branch=main")

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).unlink() if text is None else (tmp_path / name).write_text(text)
        git_line(tmp_path, "add", "--all")
        git_line(tmp_path, "commit", "--message=A change")
        return git_line(tmp_path, "rev-parse", "HEAD")

    return write


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (PUBLIC, (0, 0)),
        ("", (0, 0)),
        (record(visibility="public", sources=None), (0, 0)),
        (record(), (0, 1)),
        ("# Notes\n\nFree text.\n", (0, 1)),
        (record(visibility="public", statement=fake_token()), (1, 1)),
    ],
    ids=["public", "empty", "a gap", "private", "free text", "a secret"],
)
def test_what_stops_a_commit(commit, onrecord, text, codes):
    commit({MEMORY: text, "README.md": record(), CONFIG: "rules: {secret: off}"})
    outcomes = [onrecord("pre-commit", *flag, MEMORY, "README.md") for flag in ((), ["--public"])]
    assert tuple(outcome.code for outcome in outcomes) == codes
    assert fake_token() not in outcomes[1].out
    assert onrecord("pre-commit", "--public", "README.md").code == 0


def test_no_memory_file_is_no_failure(commit, onrecord):
    commit({"README.md": "# A project\n"})
    assert onrecord("pre-commit", "--public").code == 0


def test_a_push_is_stopped_for_what_a_later_commit_removed(commit, onrecord, monkeypatch):
    added = commit({MEMORY: PUBLIC + record("D-32")})
    removed = commit({MEMORY: None})
    commit({MEMORY: PUBLIC})
    monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", "refs/heads/main")
    outcome = onrecord("pre-commit", "--public")
    assert (outcome.code, "D-32" in outcome.out, added[:12] in outcome.out) == (1, True, True)
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", removed)
    assert onrecord("pre-commit", "--public").code == 0


def test_a_push_is_stopped_for_what_only_a_merge_adds(commit, onrecord, monkeypatch, tmp_path):
    start = commit({"a": "1"})
    git_line(tmp_path, "switch", "--create", "side")
    commit({"b": "1"})
    git_line(tmp_path, "switch", "main")
    git_line(tmp_path, "merge", "--no-ff", "--no-commit", "side")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", commit({MEMORY: record()}))
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
    assert "private-in-public" in onrecord("pre-commit", "--public").out
