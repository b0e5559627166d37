"""Check runs and commit statuses."""

from tests.support.fake_github.model import CheckRun
from tests.support.fake_github.web import ApiError, Response, invalid, not_found, route

MAX_BYTES = 65_535


def _commit(request, name):
    if found := request.repo.commit(name):
        return found
    raise ApiError(422, f"No commit found for SHA: {name}")


def _apply(request, run):
    if not request.caller.is_integration:
        raise ApiError(403, "You must authenticate via a GitHub App.")
    if run.app_id != request.caller.app_id:
        raise ApiError(
            403,
            "Invalid app_id - check run can only be modified by the GitHub App that created it.",
        )
    fields = request.json
    output = fields.get("output", {})
    annotations = output.pop("annotations", [])
    if len(annotations) > 50:
        raise invalid(f"No more than 50 items are allowed; {len(annotations)} were supplied.")
    texts = [output.get("summary"), output.get("text"), *(each["message"] for each in annotations)]
    if any(len((text or "").encode()) > MAX_BYTES for text in texts):
        raise invalid(f"summary exceeds a maximum bytesize of {MAX_BYTES}")
    if any(len(each.get("title", "")) > 255 or each["start_line"] < 1 for each in annotations):
        raise invalid("annotations is invalid")
    if fields.get("conclusion"):
        fields["status"] = "completed"
    elif fields.get("status") == "completed":
        raise invalid('"conclusion" wasn\'t supplied.')
    run.fields |= fields
    run.annotations += annotations
    return request.hub.render.check_run(run)


@route("POST", "~/check-runs", "checks:write", "write", "ReposOwnerRepoCheckRunsPostBodyOneof0")
def create_run(request):
    _commit(request, request.json["head_sha"])
    run = CheckRun(
        request.hub.new_id(), request.caller.app_id, {"status": "queued"}, [], request.now
    )
    shown = _apply(request, run)
    request.repo.check_runs.append(run)
    for action in ("created", "completed") if shown["conclusion"] else ("created",):
        request.hub.emit("check_run", request.repo, request.account, action=action, check_run=shown)
    return Response(201, shown)


@route(
    "PATCH",
    "~/check-runs/{number:int}",
    "checks:write",
    "write",
    "ReposOwnerRepoCheckRunsCheckRunIdPatchBodyAnyof1",
)
def update_run(request, number):
    for run in request.repo.check_runs:
        if run.id == int(number):
            return _apply(request, run)
    raise not_found()


@route("GET", "~/commits/{name}/check-runs", "checks:read")
def runs(request, name):
    commit, query = _commit(request, name), request.query
    found = [
        run
        for run in request.repo.check_runs
        if run.fields["head_sha"] == commit
        and query.get("check_name") in (None, run.fields["name"])
        and query.get("app_id") in (None, str(run.app_id))
    ]
    if query.get("filter", "latest") == "latest":
        found = list({(run.app_id, run.fields["name"]): run for run in found}.values())
    return request.page(found[::-1], request.hub.render.check_run, "check_runs")


@route("POST", "~/statuses/{name}", "statuses:write", "write", "ReposOwnerRepoStatusesShaPostBody")
def create_status(request, name):
    status = {"context": "default", "description": None, "target_url": None} | request.json
    description = status["description"] or ""
    if len(description) > 140:
        raise invalid("description is too long (maximum is 140 characters)")
    if any(char > "\uffff" for char in description):
        raise invalid("description doesn't accept 4-byte Unicode")
    status |= {
        "id": request.hub.new_id(),
        "sha": _commit(request, name),
        "creator": request.hub.render.user(request.account),
    }
    request.repo.statuses.append(status)
    return Response(201, status)


@route("GET", "~/commits/{name}/statuses", "statuses:read")
def statuses(request, name):
    commit = request.repo.commit(name)
    if commit is None:
        raise not_found()
    return request.page([each for each in reversed(request.repo.statuses) if each["sha"] == commit])
