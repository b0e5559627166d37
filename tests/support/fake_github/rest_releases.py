"""Releases, their assets, and files attached to texts."""

from tests.support.fake_github import refs
from tests.support.fake_github.model import Asset, Release
from tests.support.fake_github.web import Response, not_found, route

READ = "contents:read"
WRITE = "contents:write"
FIELDS = ("tag_name", "name", "body", "draft")


def _find(request, number):
    for release in request.repo.releases:
        if release.id == int(number):
            return release
    raise not_found()


def _tell(request, release, action):
    shown = request.hub.render.release(request.repo, release)
    request.hub.emit("release", request.repo, request.account, action=action, release=shown)
    return shown


def _from_storage(request, asset):
    target = f"/objects/{asset.id}?signature={request.hub.new_id()}"
    if asset.state == "uploaded":
        request.hub.stored[target] = asset.content
    return Response(302, b"", {"Location": request.hub.storage_url + target})


@route("GET", "~/releases", READ)
def releases(request):
    sees_drafts = request.caller.may(request.repo, [WRITE], "write")
    found = [
        each for each in reversed(request.repo.releases) if sees_drafts or not each.fields["draft"]
    ]
    return request.page(found, lambda release: request.hub.render.release(request.repo, release))


@route("POST", "~/releases", WRITE, "write")
def create(request):
    hub, repo = request.hub, request.repo
    fields = {name: request.json.get(name) for name in FIELDS} | {
        "draft": bool(request.json.get("draft"))
    }
    tag = f"refs/tags/{fields['tag_name']}"
    if not fields["draft"] and tag not in repo.git.refs():
        target = repo.commit(request.json.get("target_commitish", repo.default_branch))
        refs.move(hub, repo, tag, target, request.account)
    release = Release(hub.new_id(), request.account, fields, request.now, request.now)
    repo.releases.append(release)
    return Response(201, _tell(request, release, "created" if fields["draft"] else "published"))


@route("PATCH", "~/releases/{number:int}", WRITE, "write")
def edit(request, number):
    release = _find(request, number)
    release.fields |= {name: value for name, value in request.json.items() if name in FIELDS}
    release.updated_at = request.now
    return _tell(request, release, "edited")


@route("DELETE", "~/releases/{number:int}", WRITE, "write")
def delete(request, number):
    release = _find(request, number)
    request.repo.releases.remove(release)
    _tell(request, release, "deleted")
    return Response(204)


@route("POST", "~/releases/{number:int}/assets", WRITE, "write")
def upload(request, number):
    """GitHub has no webhook for this."""
    asset = Asset(request.hub.new_id(), request.query["name"], request.body, request.now)
    _find(request, number).assets.append(asset)
    return Response(201, request.hub.render.asset(request.repo, asset))


@route("GET", "~/releases/assets/{number:int}", READ)
def asset(request, number):
    for found in (asset for release in request.repo.releases for asset in release.assets):
        if found.id == int(number):
            if request.headers.get("accept") == "application/octet-stream":
                return _from_storage(request, found)
            return request.hub.render.asset(request.repo, found)
    raise not_found()


@route("GET", "/user-attachments/files/{number:int}/{name}")
def attached_file(request, number, name):
    """That a token opens these is not documented. `faults.fail("forbidden", ...)` gives the other case."""
    for repo in request.hub.repos.values():
        if int(number) in repo.files and request.caller.sees(repo):
            return _from_storage(request, repo.files[int(number)])
    raise not_found()
