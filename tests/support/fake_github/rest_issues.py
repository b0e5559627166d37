"""Issues, labels and comments."""

from tests.support.fake_github.web import ApiError, Response, not_found, route

READ = "issues:read pull_requests:read"
WRITE = "issues:write pull_requests:write"


def tell(request, thread, action, **more):
    hub = request.hub
    if thread.is_pull:
        more |= {"number": thread.number, "pull_request": hub.render.pull(thread)}
        hub.emit("pull_request", thread.repo, request.account, action=action, **more)
    else:
        hub.emit(
            "issues",
            thread.repo,
            request.account,
            action=action,
            issue=hub.render.issue(thread),
            **more,
        )


def find_thread(request, number):
    thread = request.repo.threads.get(int(number))
    if thread is None or thread.type == "Discussion" or thread.moved_to:
        raise not_found()
    if not thread.is_pull:
        _require_issues(request)
        if thread.id not in request.repo.texts:
            raise ApiError(410, "This issue was deleted")
    return thread


def find_text(request, kind, number):
    text = request.repo.texts.get(int(number))
    if text is None or text.type != kind:
        raise not_found()
    return text


def require_author_or_writer(request, text):
    if text.author is not request.account:
        request.caller.require(request.repo, WRITE.split(), "write")


def in_order(request, threads, default_state="open"):
    state = request.query.get("state", default_state)
    order = f"{request.query.get('sort', 'created')}_at"
    found = [thread for thread in threads if state in ("all", thread.state)]
    newest_first = request.query.get("direction", "desc") == "desc"
    return sorted(
        found, key=lambda thread: (getattr(thread, order), thread.number), reverse=newest_first
    )


def edit_thread(request, thread):
    require_author_or_writer(request, thread)
    fields, changes = request.json, {}
    if fields.get("title", thread.title) != thread.title:
        changes["title"] = {"from": thread.title}
        thread.earlier_titles.append(thread.title)
        thread.title = _title(request)
    if fields.get("body", thread.body) != thread.body:
        changes["body"] = {"from": thread.body}
        thread.rewrite(request.text(), request.account, request.now)
    if changes:
        thread.touch(request.now)
        tell(request, thread, "edited", changes=changes)
    if fields.get("state", thread.state) != thread.state:
        thread.state = fields["state"]
        thread.touch(request.now)
        tell(request, thread, "closed" if thread.state == "closed" else "reopened")


def _require_issues(request):
    if not request.repo.has_issues:
        raise ApiError(410, "Issues are disabled for this repo")


def _title(request):
    title = request.text("title", required=True)
    if len(title) > 256:
        raise ApiError(422, "title is too long (maximum is 256 characters)")
    return title


@route("GET", "~/issues", "issues:read")
def issues(request):
    repo = request.repo
    threads = request.since(
        repo.of_type("PullRequest") + (repo.of_type("Issue") if repo.has_issues else [])
    )
    if creator := request.query.get("creator"):
        threads = [
            each for each in threads if each.author and each.author.login.lower() == creator.lower()
        ]
    return request.page(in_order(request, threads), request.hub.render.issue)


@route("POST", "~/issues", "issues:write", model="ReposOwnerRepoIssuesPostBody")
def create_issue(request):
    _require_issues(request)
    issue = request.hub.add_text(
        "Issue", request.repo, request.account, request.text(), title=_title(request)
    )
    # Without push access, labels are dropped in silence.
    if request.caller.may(request.repo, WRITE.split(), "write"):
        issue.labels = [
            _label(request, name) for name in dict.fromkeys(request.json.get("labels", ()))
        ]
    tell(request, issue, "opened")
    for label in issue.labels:
        tell(request, issue, "labeled", label=label)
    return Response(201, request.hub.render.issue(issue))


@route("GET", "~/issues/{number:int}", READ)
def issue(request, number):
    thread = request.repo.threads.get(int(number))
    if thread and (moved := thread.moved_to) and request.caller.sees(moved.repo):
        location = f"{request.hub.render.api(moved.repo)}/issues/{moved.number}"
        raise ApiError(301, "Moved Permanently", {"Location": location})
    return request.hub.render.issue(find_thread(request, number))


@route("PATCH", "~/issues/{number:int}", WRITE, model="ReposOwnerRepoIssuesIssueNumberPatchBody")
def edit_issue(request, number):
    edit_thread(request, find_thread(request, number))
    return issue(request, number)


def _label(request, name):
    made = {"id": request.hub.new_id(), "name": name, "color": "ededed", "description": None}
    return request.repo.labels.setdefault(name.lower(), made)


@route("GET", "~/milestones", READ)
def milestones(request):
    wanted = request.query.get("state", "open")
    return request.page([it for it in request.repo.milestones if wanted in ("all", it["state"])])


@route("POST", "~/milestones", WRITE, "write", "ReposOwnerRepoMilestonesPostBody")
def create_milestone(request):
    made = {"id": request.hub.new_id(), "state": "open", "description": None} | request.json
    request.repo.milestones.append(made)
    return Response(201, made)


@route("GET", "~/labels", READ)
def labels(request):
    return request.page(list(request.repo.labels.values()))


@route("GET", "~/labels/{name}", READ)
def label(request, name):
    if name.lower() not in request.repo.labels:
        raise not_found()
    return request.repo.labels[name.lower()]


@route("POST", "~/labels", WRITE, "write", "ReposOwnerRepoLabelsPostBody")
def create_label(request):
    name = request.json["name"]
    if name.lower() in request.repo.labels:
        raise ApiError(
            422, "Validation Failed", errors=[{"code": "already_exists", "field": "name"}]
        )
    _label(request, name)
    return Response(201, edit_label(request, name))


@route("PATCH", "~/labels/{name}", WRITE, "write", "ReposOwnerRepoLabelsNamePatchBody")
def edit_label(request, name):
    found = label(request, name)
    if len(request.json.get("description") or "") > 100 or "#" in request.json.get("color", ""):
        raise ApiError(422, "Validation Failed")
    found |= {key: value for key, value in request.json.items() if key in ("color", "description")}
    return found


@route(
    "POST",
    "~/issues/{number:int}/labels",
    WRITE,
    "write",
    "ReposOwnerRepoIssuesIssueNumberLabelsPostBodyOneof0",
)
def add_labels(request, number):
    thread = find_thread(request, number)
    for name in request.json["labels"]:
        if (added := _label(request, name)) not in thread.labels:
            thread.labels.append(added)
            thread.touch(request.now)
            tell(request, thread, "labeled", label=added)
    return thread.labels


@route("DELETE", "~/issues/{number:int}/labels/{name}", WRITE, "write")
def remove_label(request, number, name):
    thread = find_thread(request, number)
    removed = request.repo.labels.get(name.lower())
    if removed not in thread.labels:
        raise ApiError(404, "Label does not exist")
    thread.labels.remove(removed)
    thread.touch(request.now)
    tell(request, thread, "unlabeled", label=removed)
    return thread.labels


def _tell_of_comment(request, comment, action, **more):
    render = request.hub.render
    more |= {"issue": render.issue(comment.parent), "comment": render.text(comment)}
    request.hub.emit("issue_comment", request.repo, request.account, action=action, **more)


@route("GET", "~/issues/comments", READ)
def all_comments(request):
    return request.page(
        request.since(request.repo.of_type("IssueComment")), request.hub.render.text
    )


@route("GET", "~/issues/{number:int}/comments", READ)
def comments(request, number):
    return request.page(
        request.since(find_thread(request, number).under("IssueComment")), request.hub.render.text
    )


@route(
    "POST",
    "~/issues/{number:int}/comments",
    WRITE,
    model="ReposOwnerRepoIssuesIssueNumberCommentsPostBody",
)
def create_comment(request, number):
    thread = find_thread(request, number)
    made = request.hub.add_text(
        "IssueComment", request.repo, request.account, request.text(required=True), thread
    )
    _tell_of_comment(request, made, "created")
    return Response(201, request.hub.render.text(made))


@route("GET", "~/issues/comments/{number:int}", READ)
def comment(request, number):
    return request.hub.render.text(find_text(request, "IssueComment", number))


@route(
    "PATCH",
    "~/issues/comments/{number:int}",
    WRITE,
    model="ReposOwnerRepoIssuesCommentsCommentIdPatchBody",
)
def edit_comment(request, number):
    found = find_text(request, "IssueComment", number)
    require_author_or_writer(request, found)
    was = found.body
    found.rewrite(request.text(required=True), request.account, request.now)
    if found.body != was:
        _tell_of_comment(request, found, "edited", changes={"body": {"from": was}})
    return request.hub.render.text(found)


@route("DELETE", "~/issues/comments/{number:int}", WRITE)
def delete_comment(request, number):
    found = find_text(request, "IssueComment", number)
    require_author_or_writer(request, found)
    found.touch(request.now)
    request.hub.remove_text(found)
    _tell_of_comment(request, found, "deleted")
    return Response(204)
