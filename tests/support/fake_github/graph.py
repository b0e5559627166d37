"""GraphQL, executed against `schema.graphql`. An object is a dict; a field with arguments is a function."""

from functools import cache, lru_cache
from pathlib import Path

import graphql

from tests.support.fake_github.model import Thread
from tests.support.fake_github.refs import latest_status
from tests.support.fake_github.web import route, stamp

NEEDS = {
    "Issue": ["issues:read"],
    "CheckRun": ["checks:read"],
    "Status": ["statuses:read"],
    "IssueComment": ["issues:read", "pull_requests:read"],
    **dict.fromkeys(
        ("PullRequest", "PullRequestReview", "PullRequestReviewComment"), ("pull_requests:read",)
    ),
    **dict.fromkeys(("Discussion", "DiscussionComment"), ("discussions:read",)),
    **dict.fromkeys(("CommitComment", "GitObject"), ("contents:read",)),
}


class Problem(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


@cache
def schema():
    return graphql.build_schema(Path(__file__).with_name("schema.graphql").read_text())


@lru_cache(256)
def _checked(query):
    document = graphql.parse(query)
    return document, graphql.validate(schema(), document)


@lru_cache(256)
def points(query):
    """A query's cost: a hundredth of the requests that its lists need if all are full, or 1."""
    definitions = _checked(query)[0].definitions
    fragments = {
        each.name.value: each for each in definitions if each.kind == "fragment_definition"
    }

    def requests(node, parents):
        if node.kind == "fragment_spread":
            node = fragments[node.name.value]
        arguments = getattr(node, "arguments", None) or ()
        sizes = [
            int(each.value.value) for each in arguments if each.name.value in ("first", "last")
        ]
        inner = node.selection_set.selections if node.selection_set else ()
        below = sum(requests(each, parents * max(sizes, default=1)) for each in inner)
        return below + (parents if sizes else 0)

    return max(1, round(requests(definitions[0], 1) / 100))


@route("POST", "/graphql")
def execute(request):
    if request.account is None:
        raise request.caller.refusal()
    document, errors = _checked(request.json["query"])
    if errors:
        return {
            "errors": [
                {"message": e.message, "extensions": {"code": "undefinedField"}} for e in errors
            ]
        }
    root = Graph(request).root()
    result = graphql.execute_sync(
        schema(), document, root, variable_values=request.json.get("variables")
    )
    answer = {"data": result.data}
    for error in result.errors or ():
        if not isinstance(error.original_error, Problem):
            raise error
        shown = {"type": error.original_error.kind, "path": error.path, "message": error.message}
        answer.setdefault("errors", []).append(shown)
    return answer


class Graph:
    def __init__(self, request):
        self._hub = request.hub
        self._caller = request.caller
        self._texts_shown = 0

    def root(self):
        viewer = self._caller.account
        return {
            "viewer": {"login": viewer.login, "databaseId": viewer.id},
            "node": lambda _, id: self._node(id),
            "nodes": lambda _, ids: self._nodes(ids),
            "repository": lambda _, owner, name: self._repository(f"{owner}/{name}"),
        }

    def _require(self, repo, kind):
        if not self._caller.may(repo, NEEDS[kind]):
            raise Problem("FORBIDDEN", "Resource not accessible by integration")

    def _nodes(self, ids):
        if len(ids) > 100:
            raise Problem("ARGUMENT_LIMIT", "You may not provide more than 100 node ids")
        nodes = []
        for node_id in ids:
            try:
                nodes.append(self._node(node_id))
            except Problem as problem:
                nodes.append(problem)
        return nodes

    def _node(self, node_id):
        text = self._hub.nodes.get(node_id)
        if text is None or text.repo.id not in self._hub.repos or not self._caller.sees(text.repo):
            raise Problem(
                "NOT_FOUND", f"Could not resolve to a node with the global id of '{node_id}'"
            )
        self._require(text.repo, text.type)
        return self._text(text)

    def _repository(self, full_name):
        repo = self._hub.named(full_name)
        if repo is None or not self._caller.sees(repo):
            raise Problem(
                "NOT_FOUND", f"Could not resolve to a Repository with the name '{full_name}'."
            )
        return {
            "databaseId": repo.id,
            "visibility": lambda _: repo.visibility_as_read(self._caller).upper(),
            "defaultBranchRef": lambda _: self._ref(repo, repo.default_branch),
            "pushedAt": stamp(repo.pushed_at),
            "commitComments": self._connection(repo.of_type("CommitComment"), self._text),
            "releases": self._connection(repo.releases[::-1], self._release),
            "labels": self._connection(list(repo.labels.values())),
            "milestones": self._connection(repo.milestones),
            "issue": lambda _, number: self._numbered(repo, number, ("Issue",)),
            "object": lambda _, oid=None, expression=None: self._object(repo, oid or expression),
            "issueOrPullRequest": lambda _, number: self._numbered(repo, number),
            "issues": self._threads(repo, "Issue", repo.has_issues),
            "pullRequests": self._threads(repo, "PullRequest", True),
            "discussions": self._threads(repo, "Discussion", repo.has_discussions),
        }

    def _release(self, release):
        assets = self._connection(release.assets, lambda it: {"updatedAt": stamp(it.created_at)})
        return {"updatedAt": stamp(release.updated_at), "releaseAssets": assets}

    def _object(self, repo, name):
        self._require(repo, "GitObject")
        found = repo.git.find(name)
        if not found or found[0] in repo.unreadable:
            return None
        shown = {"__typename": found[1].title(), "oid": found[0]}
        if found[1] == "blob":
            content, limit = repo.git.blob(found[0]), self._hub.limits.blob_text
            # What is not UTF-8 comes recoded, and a binary file has no text.
            text = (
                None if b"\0" in content[:8000] else content[:limit].decode("utf-8-sig", "replace")
            )
            shown |= {"text": text, "isTruncated": len(content) > limit}
        return shown

    def _ref(self, repo, branch):
        self._require(repo, "GitObject")
        target = (tip := repo.git.tip(branch)) and self._object(repo, tip)
        return target and {"target": target}

    def _numbered(self, repo, number, kinds=("Issue", "PullRequest")):
        thread = repo.threads.get(number)
        if thread is None or thread.type not in kinds or thread.id not in repo.texts:
            raise Problem(
                "NOT_FOUND",
                f"Could not resolve to an issue or pull request with the number of {number}.",
            )
        self._require(repo, thread.type)
        return self._text(thread)

    def _threads(self, repo, kind, is_on):
        def resolve(info, **arguments):
            self._require(repo, kind)
            order = arguments.pop("orderBy", {"field": "CREATED_AT", "direction": "ASC"})
            states = arguments.pop("states", ("OPEN", "CLOSED"))
            threads = sorted(
                (it for it in repo.of_type(kind) if is_on and it.state.upper() in states),
                key=lambda thread: (getattr(thread, order["field"].lower()), thread.number),
                reverse=order["direction"] == "DESC",
            )
            return self._connection(threads, self._text)(info, **arguments)

        return resolve

    def _connection(self, items, render=lambda item: item):
        def resolve(info, first=None, after=None, last=None, **filters):
            if last:
                first, after = last, max(0, len(items) - last)

            def nodes(_):
                if first is None or first > 100:
                    raise Problem(
                        "MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` of at most 100"
                    )
                return [render(item) for item in items[start:end]]

            start = int(after or 0)
            end = start + min(first or 0, self._hub.limits.page)
            page_info = {"hasNextPage": end < len(items), "endCursor": str(end)}
            return {"nodes": nodes, "totalCount": len(items), "pageInfo": page_info}

        return resolve

    def _text(self, text):
        self._texts_shown += 1
        if self._texts_shown > self._hub.limits.graph_nodes:
            return Problem("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
        edits = [
            {"editedAt": stamp(at), "editor": _actor(by), "diff": body}
            for at, by, body in text.versions
        ]
        replies = self._connection(text.under("DiscussionComment"), self._text)
        shown = {
            "__typename": text.type,
            "id": text.node_id,
            "databaseId": text.id,
            "fullDatabaseId": str(text.id),
            "url": self._hub.render.link(text),
            "body": text.body or "",
            "author": _actor(text.author),
            "createdAt": stamp(text.created_at),
            "updatedAt": stamp(text.updated_at),
            "lastEditedAt": edits[-1]["editedAt"] if edits else None,
            "userContentEdits": self._connection(edits[::-1]),
            "replies": replies,
            "comments": replies,
        }
        return shown | self._thread(text) if isinstance(text, Thread) else shown

    def _thread(self, thread):
        events = {
            "RENAMED_TITLE_EVENT": [
                {"__typename": "RenamedTitleEvent", "previousTitle": title}
                for title in thread.earlier_titles
            ],
            "HEAD_REF_FORCE_PUSHED_EVENT": [
                {
                    "__typename": "HeadRefForcePushedEvent",
                    "createdAt": stamp(at),
                    "beforeCommit": {"oid": commit},
                }
                for at, commit in thread.force_pushes
            ],
        }

        def timeline(info, **arguments):
            kinds = arguments.pop("itemTypes", events)
            return self._connection([event for kind in kinds for event in events[kind]])(
                info, **arguments
            )

        comments = thread.under(
            "DiscussionComment" if thread.type == "Discussion" else "IssueComment"
        )
        return {
            "number": thread.number,
            "title": thread.title,
            "closed": thread.state == "closed",
            "labels": self._connection(thread.labels),
            "comments": self._connection(comments, self._text),
            "reviews": self._connection(thread.under("PullRequestReview"), self._text),
            "mergeCommit": thread.merge_commit and {"oid": thread.merge_commit},
            "timelineItems": timeline,
        } | (self._pull(thread) if thread.is_pull else {})

    def _pull(self, pull):
        repo = pull.repo

        def files(info, **arguments):
            span = f"{repo.git.tip(pull.base)}...{pull.head}"
            paths = repo.git.text("diff", "--name-only", "-z", span).split("\0")[:-1]
            return self._connection([{"path": path} for path in paths])(info, **arguments)

        def runs(info, **arguments):
            self._require(repo, "CheckRun")
            wanted = (pull.head, arguments["filterBy"]["checkName"])
            shown = [
                {"startedAt": stamp(run.started_at), "externalId": run.fields.get("external_id")}
                for run in repo.check_runs
                if (run.fields["head_sha"], run.fields["name"]) == wanted
            ]
            return self._connection(shown)(info, **arguments)

        def status(info, name):
            self._require(repo, "Status")
            found = latest_status(repo, pull.head, name)
            return found and {"targetUrl": found["target_url"]}

        suites = self._connection([{"checkRuns": runs}])
        head = {"checkSuites": suites, "status": {"context": status}}
        commits = self._connection([{"commit": head}])
        return {"headRefOid": pull.head, "files": files, "commits": commits}


def _actor(account):
    return account and {
        "__typename": account.type,
        "login": account.login.removesuffix("[bot]"),
        "databaseId": account.id,
    }
