"""What a repository's and an organisation's settings pages show: protection, rules, webhooks."""

from tests.support.fake_github.web import ApiError, not_found, route


@route("GET", "~/branches/{name:rest}", "contents:read")
def branch(request, name):
    if not request.repo.commit(f"refs/heads/{name}"):
        raise ApiError(404, "Branch not found")
    contexts = request.repo.required.get(name, [])
    checks = {"enforcement_level": "non_admins" if contexts else "off", "contexts": contexts}
    protection = {"enabled": bool(contexts), "required_status_checks": checks}
    return {"name": name, "protected": bool(contexts), "protection": protection}


@route("GET", "~/rules/branches/{name:rest}")
def rules(request, name):
    if request.repo.rules is None:
        raise ApiError(
            403, "Upgrade to GitHub Pro or make this repository public to enable this feature."
        )
    return request.page(request.repo.rules)


@route("GET", "~/hooks", "repository_hooks:read", "admin")
def webhooks(request):
    return request.page(request.repo.webhooks)


@route("GET", "/orgs/{login}")
def organisation(request, login):
    account = request.hub.accounts.get(login.lower())
    if account is None or account.type != "Organization":
        raise not_found()
    shown = request.hub.render.user(account)
    if request.account in account.admins or request.caller.holds("organization_plan:read"):
        shown["members_can_change_repo_visibility"] = not account.restricts_visibility
    return shown
