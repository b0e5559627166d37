"""The JSON of the REST API and of webhooks, cut down to the fields that anyone here reads."""

from tests.support.fake_github.model import ROLES, Thread

ANCHORS = {
    "IssueComment": "issuecomment-",
    "PullRequestReview": "pullrequestreview-",
    "PullRequestReviewComment": "discussion_r",
    "DiscussionComment": "discussioncomment-",
}
PAGES = {"Issue": "issues", "PullRequest": "pull", "Discussion": "discussions"}


class Render:
    def __init__(self, hub):
        self._hub = hub

    def web(self, repo):
        return f"{self._hub.url}/{repo.full_name}"

    def api(self, repo):
        return f"{self._hub.api_url}/repos/{repo.full_name}"

    def link(self, text):
        if isinstance(text, Thread):
            return f"{self.web(text.repo)}/{PAGES[text.type]}/{text.number}"
        if text.type == "CommitComment":
            return f"{self.web(text.repo)}/commit/{text.commit}#commitcomment-{text.id}"
        return f"{self.link(text.parent).partition('#')[0]}#{ANCHORS[text.type]}{text.id}"

    def user(self, account):
        return account and {"id": account.id, "login": account.login, "type": account.type}

    def repository(self, repo, caller=None):
        shown = {
            "id": repo.id,
            "name": repo.name,
            "full_name": repo.full_name,
            "owner": self.user(repo.owner),
            "private": repo.visibility != "public",
            "visibility": repo.visibility,
            "fork": repo.parent is not None,
            "default_branch": repo.default_branch,
            "html_url": self.web(repo),
            "url": self.api(repo),
            "clone_url": f"{self.web(repo)}.git",
            "created_at": repo.created_at,
            "description": repo.description,
            "archived": repo.archived,
            "has_issues": repo.has_issues,
            "has_pull_requests": repo.has_pull_requests,
            "has_wiki": repo.has_wiki,
            "has_discussions": repo.has_discussions,
            "stargazers_count": repo.stars,
        }
        if caller and caller.account:
            # For an App's token GitHub reports no rights at all here.
            rank = ROLES.index(repo.role_of(caller.account)) if caller.kind == "person" else 0
            shown["permissions"] = {"pull": rank > 0, "push": rank > 1, "admin": rank > 2}
        return shown

    def installation(self, installation):
        return {
            "id": installation.id,
            "account": self.user(installation.account),
            "permissions": installation.permissions,
            "events": sorted(self._hub.subscribed),
            "repository_selection": "selected" if installation.removed else "all",
            "suspended_at": installation.suspended_at,
        }

    def text(self, text):
        shown = {
            "id": text.id,
            "node_id": text.node_id,
            "html_url": self.link(text),
            "user": self.user(text.author),
            "body": text.body or None,
            "created_at": text.created_at,
            "updated_at": text.updated_at,
        }
        if text.type == "IssueComment":
            shown["issue_url"] = f"{self.api(text.repo)}/issues/{text.parent.number}"
        if text.type == "PullRequestReview":
            shown |= {"state": text.verdict, "commit_id": text.commit}
        if text.type == "PullRequestReviewComment":
            shown["pull_request_url"] = f"{self.api(text.repo)}/pulls/{text.parent.number}"
        return shown

    def thread(self, thread):
        return self.text(thread) | {
            "number": thread.number,
            "title": thread.title,
            "state": thread.state,
            "labels": thread.labels,
        }

    def issue(self, thread):
        shown = self.thread(thread) | {"comments": len(thread.under("IssueComment"))}
        if thread.is_pull:
            shown["pull_request"] = {"html_url": self.link(thread)}
        return shown

    def listed_pull(self, pull):
        base = pull.repo.git.tip(pull.base) or pull.head
        return self.thread(pull) | {
            "head": {"ref": pull.branch, "sha": pull.head, "repo": self.repository(pull.source)},
            "base": {"ref": pull.base, "sha": base, "repo": self.repository(pull.repo)},
        }

    def pull(self, pull):
        more = {"comments": len(pull.under("IssueComment")), "merged": bool(pull.merge_commit)}
        return self.listed_pull(pull) | more

    def check_run(self, run):
        output = {"title": None, "summary": None} | run.fields.get("output", {})
        return {
            "id": run.id,
            "external_id": "",
            "conclusion": None,
            **run.fields,
            "output": output | {"annotations_count": len(run.annotations)},
            "app": {"id": run.app_id},
        }

    def asset(self, repo, asset):
        return {
            "id": asset.id,
            "url": f"{self.api(repo)}/releases/assets/{asset.id}",
            "name": asset.name,
            "state": asset.state,
            "size": len(asset.content),
            "created_at": asset.created_at,
            "updated_at": asset.created_at,
        }

    def release(self, repo, release):
        return {
            "id": release.id,
            **release.fields,
            "html_url": f"{self.web(repo)}/releases/tag/{release.fields['tag_name']}",
            "upload_url": f"{self.api(repo)}/releases/{release.id}/assets{{?name,label}}",
            "author": self.user(release.author),
            "created_at": release.created_at,
            "updated_at": release.updated_at,
            "published_at": None if release.fields["draft"] else release.created_at,
            "assets": [self.asset(repo, asset) for asset in release.assets],
        }
