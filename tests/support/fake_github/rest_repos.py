"""A repository's own settings: visibility, name, owner, people, forks, custom properties."""

from tests.support.fake_github.web import ApiError, Response, invalid, not_found, route

ADMIN = {"needs": "administration:write", "role": "admin"}


@route("GET", "~")
def repository(request):
    repo = request.repo
    shown = request.hub.render.repository(repo, request.caller)
    visibility = repo.visibility_as_read(request.caller)
    return shown | {"visibility": visibility, "private": visibility != "public"}


@route("PATCH", "~", **ADMIN, model="ReposOwnerRepoPatchBody")
def edit(request):
    hub, repo, changes = request.hub, request.repo, request.json
    if repo.archived and changes.get("archived") is not False:
        raise invalid("Repository was archived so is read-only.")
    if "private" in changes:
        changes.setdefault("visibility", "private" if changes["private"] else "public")
    if "visibility" in changes:
        _change_visibility(request, changes["visibility"])
    if changes.get("name", repo.name) != repo.name:
        was = repo.name
        hub.old_names[repo.full_name.lower()] = repo.id
        repo.name = changes["name"]
        hub.emit(
            "repository",
            repo,
            request.account,
            action="renamed",
            changes={"repository": {"name": {"from": was}}},
        )
    if changes.get("archived", repo.archived) != repo.archived:
        repo.archived = changes["archived"]
        hub.emit(
            "repository",
            repo,
            request.account,
            action="archived" if repo.archived else "unarchived",
        )
    if changes.get("default_branch", repo.default_branch) != repo.default_branch:
        was, repo.default_branch = repo.default_branch, changes["default_branch"]
        repo.git.set_head(repo.default_branch)
        hub.emit(
            "repository",
            repo,
            request.account,
            action="edited",
            changes={"default_branch": {"from": was}},
        )
    for feature in (
        "description",
        "has_issues",
        "has_pull_requests",
        "has_wiki",
        "has_discussions",
    ):
        setattr(repo, feature, changes.get(feature, getattr(repo, feature)))
    return hub.render.repository(repo, request.caller)


def _change_visibility(request, visibility):
    hub, repo = request.hub, request.repo
    if repo.busy_for and request.caller.is_under_test:
        repo.busy_for -= 1
        raise ApiError(
            422, "Failed to update visibility. A previous visibility change is still in progress."
        )
    if visibility == repo.visibility:
        raise invalid(f"Visibility is already {visibility}.")
    if repo.owner.restricts_visibility and request.account not in repo.owner.admins:
        raise invalid("Visibility can't be changed by this user.")
    if repo.parent and repo.visibility == "public":
        raise invalid("Public forks can't be made private")
    if visibility == "internal" and repo.owner.type != "Organization":
        raise invalid("Only organization-owned repositories can have internal visibility")
    repo.earlier_visibility, repo.visibility = repo.visibility, visibility
    if "public" in (visibility, repo.earlier_visibility):
        repo.stars = 0
        for fork in _forks(hub, repo):
            fork.parent = None
    if visibility == "public":
        hub.emit("repository", repo, request.account, action="publicized")
        hub.emit("public", repo, request.account)
    elif repo.earlier_visibility == "public":
        hub.emit("repository", repo, request.account, action="privatized")


@route("DELETE", "~", **ADMIN)
def delete(request):
    request.hub.emit("repository", request.repo, request.account, action="deleted")
    del request.hub.repos[request.repo.id]
    return Response(204)


@route("POST", "~/transfer", **ADMIN)
def transfer(request):
    hub, repo = request.hub, request.repo
    was = repo.owner
    if installation := hub.installation_of(repo):
        hub.select(installation, repo, False)
        installation.removed.discard(repo.id)
    hub.old_names[repo.full_name.lower()] = repo.id
    repo.owner = hub.accounts[request.json["new_owner"].lower()]
    changes = {"owner": {"from": {was.type.lower(): hub.render.user(was)}}}
    hub.emit("repository", repo, request.account, action="transferred", changes=changes)
    return Response(202, hub.render.repository(repo))


@route("GET", "~/collaborators/{login}/permission", role="write")
def permission(request, login):
    account = request.hub.accounts.get(login.lower())
    if account is None:
        raise ApiError(404, f"{login} is not a user")
    role = request.repo.role_of(account)
    return {"permission": role, "role_name": role, "user": request.hub.render.user(account)}


@route("GET", "~/assignees/{login}", "issues:read")
def can_be_assigned(request, login):
    account = request.hub.accounts.get(login.lower())
    if account is None or request.repo.role_of(account) not in ("write", "admin"):
        raise ApiError(404, "Not Found")
    return Response(204)


@route("POST", "~/forks", "administration:write")
def fork(request):
    hub, repo = request.hub, request.repo
    visibility = "public" if repo.visibility == "public" else "private"
    made = hub.add_repo(
        request.account, request.json.get("name", repo.name), visibility, request.account, repo
    )
    made.has_issues = False
    for ref, commit in repo.git.refs().items():
        if not ref.startswith("refs/pull/"):
            made.git.set_ref(ref, commit)
    forkee = hub.render.repository(made)
    repo.events.append(
        {"type": "ForkEvent", "created_at": request.now, "payload": {"forkee": forkee}}
    )
    hub.emit("fork", repo, request.account, forkee=forkee)
    return Response(202, forkee)


@route("GET", "~/forks")
def forks(request):
    found = _forks(request.hub, request.repo)
    return request.page(
        found if request.query.get("sort") == "oldest" else found[::-1],
        request.hub.render.repository,
    )


@route("GET", "~/events")
def events(request):
    return request.page(request.repo.events[::-1][:300])


def _forks(hub, repo):
    return [each for each in hub.repos.values() if each.parent is repo]


@route("GET", "~/properties/values")
def properties(request):
    return [
        {"property_name": name, "value": value} for name, value in request.repo.properties.items()
    ]


@route("PATCH", "/orgs/{login}/properties/values", model="OrgsOrgPropertiesValuesPatchBody")
def set_properties(request, login):
    organisation, caller = request.hub.accounts.get(login.lower()), request.caller
    if organisation is None or organisation.type != "Organization":
        raise not_found()
    is_installed_here = caller.installation and caller.installation.account is organisation
    if caller.account not in organisation.admins and not (
        is_installed_here and caller.holds("organization_custom_properties:write")
    ):
        raise caller.refusal()
    values = {each["property_name"]: each["value"] for each in request.json["properties"]}
    repos = [request.hub.named(f"{login}/{name}") for name in request.json["repository_names"]]
    if values.keys() - organisation.properties or None in repos:
        raise ApiError(422, "Unexpected property or repository")
    for repo in repos:
        repo.properties |= values
    return Response(204)


@route("GET", "~/actions/runs/{number:int}", "actions:read")
def run(request, number):
    if int(number) not in request.repo.runs:
        raise not_found()
    return {"id": int(number), "status": "completed", "conclusion": "success"}
