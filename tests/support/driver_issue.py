"""What people do in an issue or a pull request. Each property asks the forge afresh."""

from functools import wraps
from urllib.parse import quote

from tests.support.driver_git import as_bytes


def verb(method):
    """Something that a person does. The bot reacts once it is all done."""

    @wraps(method)
    def act(self, *arguments, **options):
        with self.world.paused():
            return method(self, *arguments, **options)

    return act


class TextDriver:
    """An issue, a pull request or a comment."""

    def __init__(self, repo):
        self.repo = repo
        self.world = repo.world

    @property
    def json(self):
        return self.world.api("GET", self.path)

    @property
    def body(self):
        return self.json["body"] or ""

    @property
    def url(self):
        return self.json["html_url"]

    @property
    def author(self):
        return self.json["user"]["login"]

    @verb
    def attach(self, name, content, by=None):
        self.world.attach_file(self, name, as_bytes(content), by)

    def _change(self, by, **fields):
        given = {name: value for name, value in fields.items() if value is not None}
        self.world.api("PATCH", self.path, by=by, json=given)


class CommentDriver(TextDriver):
    def __init__(self, repo, comment_id):
        super().__init__(repo)
        self.id = comment_id

    @property
    def path(self):
        return f"{self.repo.path}/issues/comments/{self.id}"

    @verb
    def edit(self, text, by=None):
        self._change(by, body=text)

    @verb
    def delete(self, by=None):
        self.world.api("DELETE", self.path, by=by)


class IssueDriver(TextDriver):
    def __init__(self, repo, number):
        super().__init__(repo)
        self.number = number

    @property
    def path(self):
        return f"{self.repo.path}/issues/{self.number}"

    @property
    def title(self):
        return self.json["title"]

    @property
    def is_open(self):
        return self.json["state"] == "open"

    @property
    def labels(self):
        return {label["name"] for label in self.json["labels"] or ()}

    @property
    def comments(self):
        """Everyone's, oldest first, as drivers. This does not count as reading the bot's."""
        found = self.world.listing(f"{self.path}/comments")
        return [CommentDriver(self.repo, comment["id"]) for comment in found]

    @property
    def bot_comments(self):
        """The text of each, oldest first."""
        found = list(filter(self.world.is_by_bot, self.world.listing(f"{self.path}/comments")))
        self.world.read_comments.update(comment["id"] for comment in found)
        return [comment["body"] for comment in found]

    @property
    def bot_comment(self):
        """The text of the only one, or None."""
        found = self.bot_comments
        assert len(found) <= 1, f"The bot wrote {len(found)} comments: {found}"
        return found[0] if found else None

    @verb
    def edit(self, body=None, title=None, by=None):
        self._change(by, body=body, title=title)

    @verb
    def close(self, by=None):
        self._change(by, state="closed")

    @verb
    def reopen(self, by=None):
        self._change(by, state="open")

    @verb
    def label(self, *names, by=None):
        labels = self.world.label_references(self.repo, names)
        self.world.api("POST", f"{self.path}/labels", by=by, json={"labels": labels})

    @verb
    def unlabel(self, name, by=None):
        [label] = self.world.label_references(self.repo, [name])
        self.world.api("DELETE", f"{self.path}/labels/{quote(str(label), safe='')}", by=by)

    @verb
    def comment(self, text, by=None):
        created = self.world.api("POST", f"{self.path}/comments", by=by, json={"body": text})
        return CommentDriver(self.repo, created["id"])

    @verb
    def backdate(self, when):
        self.world.backdate(self, when)


class PullDriver(IssueDriver):
    def __init__(self, repo, number, source, branch, opener):
        super().__init__(repo, number)
        self.source = source
        self.branch = branch
        self._opener = opener

    @property
    def pull_path(self):
        return f"{self.repo.path}/pulls/{self.number}"

    @property
    def head(self):
        return self.world.api("GET", self.pull_path)["head"]["sha"]

    @property
    def check(self):
        return self.repo.check(self.head)

    @verb
    def push(self, files, message=None, force=False, start=None, by=None):
        """As `repo.push`. With `force=True, start="main"` it is a rebase."""
        by = by or self._opener
        return self.repo.push_to(self.source, files, self.branch, message, force, start, by)

    @verb
    def close(self, by=None):
        self.world.api("PATCH", self.pull_path, by=by, json={"state": "closed"})

    @verb
    def reopen(self, by=None):
        self.world.api("PATCH", self.pull_path, by=by, json={"state": "open"})

    @verb
    def change_base(self, branch, by=None):
        self.world.api("PATCH", self.pull_path, by=by, json={"base": branch})

    @verb
    def merge(self, method="merge", by=None):
        """Whether the forge allowed it. The writer tries, since an admin may have a way round."""
        return self.world.merge(self, method, by or self.world.writer)

    @verb
    def review(self, body, comments=(), by=None):
        """`comments` are on lines of the new version, each as (path, line, text)."""
        lines = [self.world.review_comment(*comment) for comment in comments]
        review = {"event": "COMMENT", "body": body, "comments": lines}
        self.world.api("POST", f"{self.pull_path}/reviews", by=by, json=review)

    @verb
    def approve(self, by=None):
        return self._give_verdict(self.world.APPROVE, by)

    @verb
    def request_changes(self, by=None):
        return self._give_verdict("REQUEST_CHANGES", by)

    @verb
    def dismiss(self, review):
        path = f"{self.pull_path}/reviews/{review['id']}/dismissals"
        self.world.api(self.world.DISMISS, path, json={"message": "Not so."})

    def _give_verdict(self, event, by):
        review = {"event": event, "body": "I have read it."}
        return self.world.api("POST", f"{self.pull_path}/reviews", by=by, json=review)
