"""Git over HTTP, answered by the git program."""

from tests.support.fake_github import refs
from tests.support.fake_github.git import ZERO
from tests.support.fake_github.web import ApiError, Response, not_found, route


def _open(request, owner, name, service):
    repo = request.hub.named(f"{owner}/{name.removesuffix('.wiki')}")
    is_push = service == "git-receive-pack"
    if request.caller.kind == "anonymous" and (is_push or not repo or repo.visibility != "public"):
        raise ApiError(401, "Requires authentication", {"WWW-Authenticate": 'Basic realm="GitHub"'})
    # Git takes a token as a password only.
    if request.headers.get("authorization", "Basic ").partition(" ")[0].lower() != "basic":
        raise ApiError(401, "Invalid credentials")
    if repo is None or not request.caller.may(repo, ["contents:read"]):
        raise not_found()
    if is_push and (repo.archived or not request.caller.may(repo, ["contents:write"], "write")):
        raise ApiError(403, "Write access to repository not granted.")
    git = (repo.has_wiki and repo.wiki) if name.endswith(".wiki") else repo.git
    if not git:
        raise not_found()
    return repo, git


def _serve(request, git, service, *flags):
    done = git.run(
        service.removeprefix("git-"),
        "--stateless-rpc",
        *flags,
        str(git.folder),
        stdin=request.body,
        GIT_PROTOCOL=request.headers.get("git-protocol", ""),
    )
    return done.stdout


@route("GET", "/{owner}/{name}.git/info/refs", is_locked=False)
def advertise(request, owner, name):
    service = request.query.get("service")
    if service not in ("git-upload-pack", "git-receive-pack"):
        raise ApiError(403, "Please upgrade your git client.")
    with request.hub.lock:
        _, git = _open(request, owner, name, service)
    greeting = f"# service={service}\n".encode()
    body = b"%04x%b0000" % (len(greeting) + 4, greeting) + _serve(
        request, git, service, "--advertise-refs"
    )
    return Response(200, body, {"Content-Type": f"application/x-{service}-advertisement"})


@route("POST", "/{owner}/{name}.git/git-upload-pack", is_locked=False)
def fetch(request, owner, name):
    with request.hub.lock:
        _, git = _open(request, owner, name, "git-upload-pack")
    body = _serve(request, git, "git-upload-pack")
    return Response(200, body, {"Content-Type": "application/x-git-upload-pack-result"})


@route("POST", "/{owner}/{name}.git/git-receive-pack")
def push(request, owner, name):
    repo, git = _open(request, owner, name, "git-receive-pack")
    before = git.refs()
    body = _serve(request, git, "git-receive-pack")
    after = git.refs()
    for ref in sorted(before.keys() | after.keys()):
        if git is repo.git and before.get(ref) != after.get(ref):
            refs.moved(
                request.hub, repo, ref, before.get(ref, ZERO), after.get(ref, ZERO), request.account
            )
    return Response(200, body, {"Content-Type": "application/x-git-receive-pack-result"})
