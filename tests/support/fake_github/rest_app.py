"""The App's own routes, and those about accounts."""

import time
from datetime import UTC, datetime

from tests.support.fake_github.auth import APP_ID, Caller
from tests.support.fake_github.web import ApiError, Response, not_found, route


@route("GET", "/app")
def app(request):
    slug = request.hub.app_user.login.removesuffix("[bot]")
    return {
        "id": APP_ID,
        "slug": slug,
        "name": slug,
        "html_url": f"{request.hub.url}/apps/{slug}",
        "permissions": request.hub.app_permissions,
        "events": sorted(request.hub.subscribed),
    }


@route("GET", "/app/installations")
def installations(request):
    return request.page(list(request.hub.installations.values()), request.hub.render.installation)


@route("GET", "~/installation")
def installation_of_repository(request):
    if found := request.hub.installation_of(request.repo):
        return request.hub.render.installation(found)
    raise not_found()


@route("POST", "/app/installations/{number:int}/access_tokens")
def mint(request, number):
    hub = request.hub
    installation = hub.installations.get(int(number))
    if installation is None:
        raise not_found()
    if installation.suspended_at:
        raise ApiError(403, "This installation has been suspended")
    expires = time.time() + hub.tokens.lifetime
    granted = dict(installation.permissions)
    token = hub.tokens.issue(
        Caller("installation", hub.app_user, installation, granted, expires=expires)
    )
    return Response(
        201,
        {
            "token": token,
            "expires_at": datetime.fromtimestamp(expires, UTC),
            "permissions": granted,
        },
    )


@route("GET", "/app/hook/config")
def hook_config(request):
    return {
        "url": request.hub.hooks.url,
        "content_type": "json",
        "secret": "********",
        "insecure_ssl": "0",
    }


@route("GET", "/app/hook/deliveries")
def deliveries(request):
    def shown(attempt):
        return {
            "id": attempt.id,
            "guid": attempt.guid,
            "delivered_at": attempt.delivered_at,
            "redelivery": attempt.redelivery,
            "status_code": attempt.status_code,
            "event": attempt.delivery.event,
            "action": attempt.action,
        }

    finished = [each for each in request.hub.hooks.attempts if each.status_code is not None]
    return request.page(
        [each for each in finished[::-1] if (request.now - each.delivered_at).days < 3], shown
    )


@route("POST", "/app/hook/deliveries/{number:int}/attempts")
def redeliver(request, number):
    request.hub.hooks.redeliver(request.hub.hooks.attempts[int(number) - 1])
    return Response(202, {})


@route("GET", "/installation/repositories")
def installed_repositories(request):
    # A workflow's token is refused too, which is the harder case for the bot.
    if request.caller.kind != "installation":
        raise ApiError(403, "You must authenticate with an installation access token.")
    repos = [repo for repo in request.hub.repos.values() if request.caller.reaches(repo)]
    return request.page(
        repos, lambda repo: request.hub.render.repository(repo, request.caller), "repositories"
    )


@route("GET", "/user")
def me(request):
    if request.caller.kind != "person":
        raise request.caller.refusal()
    return request.hub.render.user(request.account)


@route("GET", "/user/repos")
def my_repositories(request):
    me(request)
    wanted = request.query.get("visibility", "all")
    repos = [
        repo
        for repo in request.hub.repos.values()
        if request.account in (repo.owner, *repo.roles, *repo.owner.admins)
        and wanted in ("all", "public" if repo.visibility == "public" else "private")
    ]
    return request.page(repos, lambda repo: request.hub.render.repository(repo, request.caller))


@route("GET", "/users/{login}")
def user(request, login):
    if account := request.hub.accounts.get(login.lower()):
        return request.hub.render.user(account)
    raise not_found()
