"""Read and write the `onrecord` check: a check run, or a commit status."""

import hashlib
import json
import re
from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qsl, quote

import httpx

from bot.forge import http
from bot.forge.errors import NotFound
from bot.forge.github.auth import App
from bot.forge.github.client import error_mentions
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Identified
from bot.forge.http import body_of
from bot.forge.shapes import Shape, Text
from bot.forge.values import CHECK_NAME, Annotation, CheckResult

ANNOTATIONS_A_REQUEST = 50
MAX_TEXT_BYTES = 65_535
MAX_TITLE_BYTES = 255
MAX_DESCRIPTION = 140
LEVELS = {"error": "failure", "warning": "warning", "note": "notice"}

# A run's `external_id`: the result's hash, and how many of its annotations the run has. It is
# written with them, so it is right whether or not the answer to that write came back.
STAMP = re.compile(rf"{CHECK_NAME}:(?P<digest>\w+):(?P<sent>\d+)")


class _Run(Shape):
    id: int
    external_id: Text = ""
    conclusion: str | None = None


class _Runs(Shape):
    check_runs: list[_Run]


class _Status(Shape):
    context: str
    state: str
    description: Text = ""
    target_url: str | None = None


def set_check_run(repo: RepoClient, commit: str, result: CheckResult, again: bool) -> None:
    """Write the result as a check run. A new result is a new run: annotations only append."""
    shown = {name: value for name, value in asdict(result).items() if name != "stamp"}
    hashed = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:32]
    hashed += f"_{result.stamp}" if result.stamp else ""
    total = len(result.annotations)
    runs = f"{repo.path}/check-runs"

    def batch(start: int) -> dict[str, Any]:
        annotations = result.annotations[start : start + ANNOTATIONS_A_REQUEST]
        return {
            "external_id": f"{CHECK_NAME}:{hashed}:{start + len(annotations)}",
            "output": {
                "title": _cut(result.title, MAX_TITLE_BYTES),
                "summary": _cut(result.summary, MAX_TEXT_BYTES),
                "annotations": [_annotation(each) for each in annotations],
            },
        }

    run_id, sent = _progress(repo, commit, hashed, result)
    if run_id is None or (again and sent >= total):
        fields = {
            "name": CHECK_NAME,
            "head_sha": commit,
            "status": "completed",
            "conclusion": result.conclusion,
            **({"details_url": result.url} if result.url else {}),
            **batch(0),
        }
        run_id = body_of(Identified, _known(repo.api.send("POST", runs, json=fields))).id
        sent = ANNOTATIONS_A_REQUEST
    for start in range(sent, total, ANNOTATIONS_A_REQUEST):
        repo.api.write("PATCH", f"{runs}/{run_id}", batch(start))


def stamp_in(external_id: str) -> str:
    """Give the `stamp` of the result that a run shows."""
    match = STAMP.fullmatch(external_id)
    return match["digest"].partition("_")[2] if match else ""


def stamp_in_link(target_url: str) -> str:
    """Give the `stamp` of the result that a status shows. Its link is the only room for one."""
    return dict(parse_qsl(target_url.partition("?")[2].partition("#")[0])).get(CHECK_NAME, "")


def set_status(repo: RepoClient, commit: str, result: CheckResult, again: bool) -> None:
    # GitHub refuses a description with a character of four bytes.
    title = "".join(char if char <= "\uffff" else "\ufffd" for char in result.title)
    url = result.url
    if result.stamp:
        page = httpx.URL(url or f"{repo.api.client.web_url}/{repo.name}/commit/{commit}")
        url = str(page.copy_add_param(CHECK_NAME, result.stamp))
    wanted = _Status(
        context=CHECK_NAME,
        # A status has no `neutral`, and warnings must pass.
        state="failure" if result.conclusion == "failure" else "success",
        description=title if len(title) <= MAX_DESCRIPTION else title[: MAX_DESCRIPTION - 1] + "…",
        target_url=url,
    )
    commit = quote(commit, safe="")
    if not again:
        newest_first = repo.api.each(_Status, f"{repo.path}/commits/{commit}/statuses")
        if next((each for each in newest_first if each.context == CHECK_NAME), None) == wanted:
            return
    _known(repo.api.send("POST", f"{repo.path}/statuses/{commit}", json=wanted.model_dump()))


def _progress(
    repo: RepoClient, commit: str, hashed: str, result: CheckResult
) -> tuple[int | None, int]:
    """Find the current run if it shows this result, and count the annotations that it has."""
    params = {"check_name": CHECK_NAME, "filter": "latest", "per_page": "100"}
    credentials = repo.api.credentials
    # GitHub also takes a client id as the App's id, but not in this filter.
    if isinstance(credentials, App) and credentials.id.isdecimal():
        params["app_id"] = credentials.id
    path = f"{repo.path}/commits/{quote(commit, safe='')}/check-runs"
    listed = body_of(_Runs, _known(repo.api.send("GET", path, params=params))).check_runs
    for run in sorted(listed, key=lambda run: run.id, reverse=True):
        # A workflow's job may have the same name.
        if stamp := STAMP.fullmatch(run.external_id):
            if stamp["digest"] == hashed and run.conclusion == result.conclusion:
                return run.id, int(stamp["sent"])
            break
    return None, 0


def _known(response: httpx.Response) -> httpx.Response:
    if response.status_code == 422 and error_mentions(response, "no commit found"):
        raise NotFound(f"{http.call_name(response.request)} answered 422: no such commit")
    return http.checked(response)


def _annotation(annotation: Annotation) -> dict[str, Any]:
    line = max(annotation.line, 1)
    return {
        "path": annotation.path,
        "start_line": line,
        "end_line": line,
        "annotation_level": LEVELS[annotation.level],
        "title": _cut(annotation.title, MAX_TITLE_BYTES),
        "message": _cut(annotation.message, MAX_TEXT_BYTES),
    }


def _cut(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")
