"""Define `onrecord action`, which `action.yml` runs."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import typer

from bot.cli.problems import print_annotations
from bot.contract.findings import Finding, Level
from bot.errors import CannotRun
from bot.forge.values import CheckResult
from bot.forge.write_log import CheckLog
from bot.jobs.action import PULL_EVENTS, ActionRun
from bot.jobs.session import open_session

_LEVELS: dict[str, Level] = {"failure": "error", "neutral": "warning", "success": "note"}
# The log is public by now too, so this points at nothing.
_EXPOSED = (
    "The repository has gone public, and its audit is not clear. A workflow cannot make it "
    "private again: do that now, then comment /onrecord audit in the Publication audit issue."
)


def action() -> None:
    """Run the jobs for a GitHub Actions event, with no server."""
    name, checks = _variable("GITHUB_EVENT_NAME"), CheckLog()
    repository = _variable("GITHUB_REPOSITORY")
    try:
        payload = json.loads(Path(_variable("GITHUB_EVENT_PATH")).read_bytes())
        subject, is_from_fork = _subject(name, payload), _is_from_fork(name, payload, repository)
    except (ValueError, LookupError, TypeError):
        raise CannotRun(f"GITHUB_EVENT_PATH holds no {name} event.") from None
    with open_session(repository, keeps_data=False, wrap=checks.recording) as session:
        run = ActionRun(session.context, session.queue)
        try:
            run.answer(name, payload)
        except ValueError:
            raise CannotRun(f"GITHUB_EVENT_PATH holds no {name} event.") from None
        if name in PULL_EVENTS and not checks.refused:
            run.recheck_colliding(payload["pull_request"]["number"])
        has_check_runs = session.context.api.has_check_runs
        is_exposed = name == "public" and not run.failures and run.is_exposed
    problems = [f"Gave up on {failure.job.kind}: {failure.error}." for failure in run.failures]
    result = checks.results.get(subject or "")
    is_written = subject not in checks.refused
    if result:
        _give_verdict(result, is_written=is_written, has_check_runs=has_check_runs)
    elif subject and not problems:
        problems.append("This commit got no verdict: its pull request has closed or moved on.")
    if checks.refused - {subject}:
        permission = "checks" if has_check_runs else "statuses"
        problems.append(f"The check was refused. Give the workflow `{permission}: write`.")
    _annotate("error", *problems, *[_EXPOSED] * is_exposed)
    # A job that has failed stays red after an acceptance, so it fails only where it is the check.
    is_the_check = is_from_fork or not is_written
    has_failed = is_the_check and result is not None and result.conclusion == "failure"
    raise typer.Exit(2 if problems else 1 if has_failed or is_exposed else 0)


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise CannotRun(f"{name} is not set. Outside a workflow, use onrecord sync OWNER/NAME.")
    return os.environ[name]


def _subject(name: str, payload: Any) -> str | None:
    """Name the commit on which this run's own result is shown."""
    if name in PULL_EVENTS:
        return str(payload["pull_request"]["head"]["sha"])
    return str(payload["merge_group"]["head_sha"]) if name == "merge_group" else None


def _is_from_fork(name: str, payload: Any, repository: str) -> bool:
    if name not in PULL_EVENTS:
        return False
    # A fork that has been deleted is null.
    return bool((payload["pull_request"]["head"]["repo"] or {}).get("full_name") != repository)


def _give_verdict(result: CheckResult, *, is_written: bool, has_check_runs: bool) -> None:
    _annotate(_LEVELS[result.conclusion], result.title)
    if not is_written:
        print("This token may not write the check, so this job has the result.", file=sys.stderr)
    if not (is_written and has_check_runs):
        print_annotations(
            [
                Finding(each.message, each.path, each.line, rule=each.title, level=each.level)
                for each in result.annotations
            ]
        )
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(f"{result.summary}\n")


def _annotate(level: Level, *messages: str) -> None:
    print_annotations([Finding(message, rule="onrecord", level=level) for message in messages])
