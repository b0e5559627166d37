"""Git's objects and refs through the API."""

import base64

from tests.support.fake_github.git import EMPTY_TREE
from tests.support.fake_github.web import ApiError, Response, not_found, route

READ = "contents:read"


def _require_commits(request):
    if not request.repo.activity and not request.repo.git.refs():
        raise ApiError(409, "Git Repository is empty.")


@route("GET", "~/git/ref/heads/{branch:rest}", READ)
def ref(request, branch):
    _require_commits(request)
    if tip := request.repo.git.tip(branch):
        return {"ref": f"refs/heads/{branch}", "object": {"type": "commit", "sha": tip}}
    raise not_found()


@route("GET", "~/git/commits/{name}", READ)
def commit(request, name):
    if request.repo.commit(name) != name:
        raise not_found()
    return {"sha": name, "tree": {"sha": request.repo.git.tree_of(name)}}


@route("GET", "~/commits", READ)
def commits(request):
    _require_commits(request)
    start = request.query["sha"]
    if not (tip := request.repo.git.tip(start) or request.repo.commit(start)):
        raise not_found()
    until = [f"--until={request.query['until']}"] if "until" in request.query else []
    rows = map(str.split, request.repo.git.text("rev-list", "--parents", *until, tip).splitlines())
    return request.page(
        [{"sha": sha, "parents": [{"sha": each} for each in parents]} for sha, *parents in rows]
    )


@route("GET", "~/git/trees/{name}", READ)
def tree(request, name):
    _require_commits(request)
    git = request.repo.git
    found = git.find(name)
    if not found or found[1] == "blob" or found[0] in request.repo.unreadable:
        raise not_found()
    entries = git.entries(found[0], recursive="recursive" in request.query)
    if not entries and git.tree_of(found[0]) == EMPTY_TREE:
        raise not_found()
    limit = request.hub.limits.tree_entries
    return {"sha": found[0], "tree": entries[:limit], "truncated": len(entries) > limit}


@route("GET", "~/git/blobs/{name}", READ)
def blob(request, name):
    if request.repo.git.find(name) != (name, "blob"):
        raise not_found()
    content = request.repo.git.blob(name)
    return {
        "sha": name,
        "size": len(content),
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
    }


@route("GET", "~/compare/{base:rest}...{head:rest}", READ)
def compare(request, base, head):
    repo = request.repo
    base, head = repo.commit(base), repo.commit(head)
    if not base or not head:
        raise not_found()
    merge_base = repo.git.merge_base(base, head)
    if not merge_base:
        raise ApiError(404, f"No common ancestor between {base} and {head}.")
    if status := request.hub.limits.large_diff_status:
        raise ApiError(status, "Server Error: Sorry, this diff is taking too long to generate.")
    commits = [{"sha": each} for each in repo.git.between(base, head)]
    answer = {"merge_base_commit": {"sha": merge_base}, "total_commits": len(commits)}
    if request.query.keys().isdisjoint({"page", "per_page"}):
        return answer | {"commits": commits[-request.hub.limits.compare_commits :]}
    page = request.page(commits)
    return Response(200, answer | {"commits": page.body}, page.headers)


@route("GET", "~/activity", READ)
def activity(request):
    kind = request.query.get("activity_type")
    found = [each for each in request.repo.activity if kind in (None, each["activity_type"])]
    return request.page(found if request.query.get("direction") == "asc" else found[::-1])
