"""Pull requests, merging, reviews, and comments on commits."""

from tests.support.fake_github import refs
from tests.support.fake_github.rest_issues import (
    edit_thread,
    find_text,
    find_thread,
    in_order,
    tell,
)
from tests.support.fake_github.web import ApiError, Response, invalid, not_found, route

READ = "pull_requests:read"
WRITE = "pull_requests:write"
_VERDICTS = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}


def _find(request, number):
    thread = find_thread(request, number)
    if not thread.is_pull:
        raise not_found()
    return thread


@route("GET", "~/pulls", READ)
def pulls(request):
    return request.page(
        in_order(request, request.repo.of_type("PullRequest")), request.hub.render.listed_pull
    )


@route("GET", "~/pulls/{number:int}", READ)
def pull(request, number):
    return request.hub.render.pull(_find(request, number))


@route("POST", "~/pulls", WRITE)
def create(request):
    hub, repo, fields = request.hub, request.repo, request.json
    login, _, branch = fields["head"].rpartition(":")
    network = (it for it in hub.repos.values() if repo in (it, it.parent) or it is repo.parent)
    source = next(
        (each for each in network if each.owner.login == (login or repo.owner.login)), None
    )
    head = source and source.git.tip(branch)
    if not head or not repo.git.tip(fields["base"]):
        raise invalid("head or base is invalid")
    made = hub.add_text(
        "PullRequest",
        repo,
        request.account,
        request.text(),
        title=fields["title"],
        source=source,
        branch=branch,
        base=fields["base"],
    )
    refs.set_head(made, head)
    tell(request, made, "opened")
    return Response(201, hub.render.pull(made))


@route("PATCH", "~/pulls/{number:int}", WRITE)
def edit(request, number):
    found = _find(request, number)
    if request.json.get("state") == "open" and found.state == "closed":
        head = found.source.git.tip(found.branch)
        if found.merge_commit or not head:
            raise invalid("state cannot be changed")
        refs.set_head(found, head)
    edit_thread(request, found)
    if request.json.get("base", found.base) != found.base:
        was, found.base = found.base, request.json["base"]
        found.touch(request.now)
        changes = {"base": {"ref": {"from": was}, "sha": {"from": request.repo.git.tip(was)}}}
        tell(request, found, "edited", changes=changes)
    return request.hub.render.pull(found)


@route("PUT", "~/pulls/{number:int}/merge", "contents:write", "write")
def merge(request, number):
    found, repo = _find(request, number), request.repo
    if not refs.passes(repo, found.base, found.head):
        raise ApiError(405, "A required status check is expected or failing.")
    method = request.json.get("merge_method", "merge")
    commit = found.state == "open" and refs.merge_commit(found, repo.git.tip(found.base), method)
    if not commit:
        raise ApiError(405, "Pull Request is not mergeable")
    refs.land(request.hub, found, commit, request.account)
    return {"sha": commit, "merged": True}


@route("POST", "~/pulls/{number:int}/reviews", WRITE)
def review(request, number):
    hub, repo, by = request.hub, request.repo, request.account
    found = _find(request, number)
    verdict = _VERDICTS[request.json["event"]]
    if verdict != "COMMENTED" and by is found.author:
        raise invalid("Can not approve or request changes on your own pull request")
    made = hub.add_text(
        "PullRequestReview", repo, by, request.text(), found, commit=found.head, verdict=verdict
    )
    shown = {"pull_request": hub.render.listed_pull(found)}
    _tell_of_review(request, made, "submitted")
    for each in request.json.get("comments", ()):
        comment = hub.render.text(
            hub.add_text("PullRequestReviewComment", repo, by, each["body"], found)
        )
        hub.emit(
            "pull_request_review_comment", repo, by, action="created", comment=comment, **shown
        )
    return hub.render.text(made)


def _tell_of_review(request, made, action):
    """A webhook spells the state in lower case."""
    hub = request.hub
    hub.emit(
        "pull_request_review",
        request.repo,
        request.account,
        action=action,
        review=hub.render.text(made) | {"state": made.verdict.lower()},
        pull_request=hub.render.listed_pull(made.parent),
    )


@route("GET", "~/pulls/{number:int}/reviews", READ)
def reviews(request, number):
    return request.page(_find(request, number).under("PullRequestReview"), request.hub.render.text)


@route("PUT", "~/pulls/{number:int}/reviews/{review_id:int}/dismissals", WRITE)
def dismiss_review(request, number, review_id):
    found = find_text(request, "PullRequestReview", review_id)
    found.verdict = "DISMISSED"
    _tell_of_review(request, found, "dismissed")
    return request.hub.render.text(found)


@route("PUT", "~/pulls/{number:int}/reviews/{review_id:int}", WRITE)
def edit_review(request, number, review_id):
    return _edit(request, "PullRequestReview", review_id, "pull_request_review", "review")


@route("GET", "~/pulls/comments", READ)
def review_comments(request):
    return request.page(
        request.since(request.repo.of_type("PullRequestReviewComment")), request.hub.render.text
    )


@route("PATCH", "~/pulls/comments/{number:int}", WRITE)
def edit_review_comment(request, number):
    return _edit(
        request, "PullRequestReviewComment", number, "pull_request_review_comment", "comment"
    )


def _edit(request, kind, number, event, key):
    hub, found = request.hub, find_text(request, kind, number)
    found.rewrite(request.text(), request.account, request.now)
    payload = {key: hub.render.text(found), "pull_request": hub.render.listed_pull(found.parent)}
    hub.emit(event, request.repo, request.account, action="edited", **payload)
    return payload[key]


@route("GET", "~/comments")
def commit_comments(request):
    return request.page(request.repo.of_type("CommitComment"), request.hub.render.text)


@route("POST", "~/commits/{commit}/comments", "contents:write")
def comment_on_commit(request, commit):
    hub = request.hub
    made = hub.add_text(
        "CommitComment", request.repo, request.account, request.text(), commit=commit
    )
    hub.emit(
        "commit_comment",
        request.repo,
        request.account,
        action="created",
        comment=hub.render.text(made),
    )
    return Response(201, hub.render.text(made))


@route("PATCH", "~/comments/{number:int}", "contents:write")
def edit_commit_comment(request, number):
    """GitHub has no webhook for this."""
    found = find_text(request, "CommitComment", number)
    found.rewrite(request.text(), request.account, request.now)
    return request.hub.render.text(found)
