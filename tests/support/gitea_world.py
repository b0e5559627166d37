"""The driver on a real Gitea. Each test has an organisation and a bot account of its own."""

from base64 import b64encode
from functools import cached_property
from itertools import count

from bot.forge.values import CHECK_NAME
from tests.support.driver import Check, World
from tests.support.gitea_inbox import Inbox
from tests.support.waiting import at_least, eventually, is_empty

# No more than the docs ask an operator to grant.
BOT_SCOPES = ("write:issue", "write:repository", "read:user", "read:organization")
EVENTS = (
    "create",
    "delete",
    "fork",
    "push",
    "issues",
    "pull_request",
    "wiki",
    "repository",
    "release",
)
# Gitea 1.25 lets `warning` through, but other versions and Forgejo block the merge.
CONCLUSIONS = {"success": "success", **dict.fromkeys(("warning", "failure", "error"), "failure")}
UNIT_TYPES = {"code": 1, "issues": 2, "wiki": 5}

_world_numbers = count(1)


class GiteaWorld(World):
    forge = "gitea"

    def __init__(self, folder, server):
        super().__init__(folder)
        number = next(_world_numbers)
        self.server = server
        self.forge_url = server.url
        self.api_url = f"{server.url}/api/v1"
        self.owner, self.writer, self.reader, self.stranger, self.other_bot = server.people
        self.bot = server.new_person(f"onrecord{number}", BOT_SCOPES)
        self._inbox = Inbox()
        self._webhook_url = self._inbox.url
        self._hooks = {}
        self.organisation = self._new_organisation(f"acme{number}", "public")

    def close(self):
        super().close()
        self._inbox.close()

    def credentials(self):
        return {"ONRECORD_TOKEN": self.bot.token}

    def deliveries(self):
        hooks = ",".join(map(str, self._hooks.values()))
        # `is_delivered` is set before the webhook is sent, the response only afterwards.
        pending = f"SELECT event_type FROM hook_task WHERE hook_id IN ({hooks}) AND ifnull(response_content, '') = ''"
        eventually(lambda: self.server.sql(pending), "Gitea to send its webhooks", until=is_empty)
        return self._inbox.take()

    def send_webhooks_to(self, url):
        self._webhook_url = url
        for organisation, hook in self._hooks.items():
            self.api("PATCH", f"/orgs/{organisation}/hooks/{hook}", json=self._hook)

    def new_repository(self, name, visibility):
        owner = self._limited_organisation if visibility == "internal" else self.organisation
        repository = {"name": name, "private": visibility == "private", "default_branch": "main"}
        created = self.api("POST", f"/orgs/{owner}/repos", json=repository)
        rights = {
            self.bot: "admin",
            self.writer: "write",
            self.other_bot: "write",
            self.reader: "read",
        }
        for person, permission in rights.items():
            self.grant(created["full_name"], person, permission)
        return created

    def grant(self, full_name, person, permission):
        self.api(
            "PUT",
            f"/repos/{full_name}/collaborators/{person.login}",
            json={"permission": permission},
        )

    def team_member(self, name, code="write"):
        """A new person, whose access to every repository comes from a team alone."""
        person = self.server.new_person(f"{self.organisation}-{name}")
        units = {"repo.code": code, "repo.issues": code, "repo.pulls": code}
        team = {
            "name": name,
            "permission": code,
            "units_map": units,
            "includes_all_repositories": True,
        }
        created = self.api("POST", f"/orgs/{self.organisation}/teams", json=team)
        self.api("PUT", f"/teams/{created['id']}/members/{person.login}")
        return person

    def git_url(self, full_name):
        return f"{self.forge_url}/{full_name}.git"

    def pushed(self, full_name, branch, commit):
        # The one thing that Gitea does outside its queues is to bring pull requests up to date.
        pulls = self.server.sql(
            "SELECT 1 FROM pull_request p JOIN issue i ON i.id = p.issue_id"
            " JOIN repository r ON r.id = p.head_repo_id"
            " WHERE r.owner_name || '/' || r.name = ? AND p.head_branch = ? AND NOT i.is_closed",
            full_name,
            branch,
        )
        told = (
            f"SELECT 1 FROM hook_task WHERE hook_id IN ({','.join(map(str, self._hooks.values()))})"
            " AND event_type = 'pull_request_sync' AND instr(payload_content, ?)"
        )
        if pulls:
            eventually(
                lambda: len(self.server.sql(told, commit)),
                f"Gitea to update {len(pulls)} pull requests",
                until=at_least(len(pulls)),
            )

    def visibility_of(self, repo):
        found = self.api("GET", repo.path)
        if found["private"]:
            return "private"
        return "public" if found["owner"]["visibility"] == "public" else "internal"

    def change_visibility(self, repo, visibility, by):
        if visibility == "public" and self.visibility_of(repo) == "internal":
            # What keeps an internal repository closed is its owner, so it is the owner that flips.
            owner = repo.full_name.partition("/")[0]
            self.api("PATCH", f"/orgs/{owner}", by=by, json={"visibility": "public"})
        else:
            self.api("PATCH", repo.path, by=by, json={"private": visibility == "private"})

    def open_to_anonymous(self, repo, part):
        """Public Access, which only the web pages can set. `part` is code, issues or wiki."""
        self.server.sql(
            "UPDATE repo_unit SET anonymous_access_mode = 1 WHERE repo_id = ? AND type = ?",
            repo.id,
            UNIT_TYPES[part],
        )

    def remove_bot(self, repo):
        self.api("DELETE", f"{repo.path}/collaborators/{self.bot.login}")

    def label_references(self, repo, names):
        path = f"{repo.path}/labels"
        ids = {label["name"]: label["id"] for label in self.listing(path)} if names else {}
        for name in set(names) - set(ids):
            ids[name] = self.api("POST", path, json={"name": name, "color": "#ededed"})["id"]
        return [ids[name] for name in names]

    def check_of(self, repo, commit):
        for status in self.api("GET", f"{repo.path}/commits/{commit}/status")["statuses"] or ():
            if status["context"] == CHECK_NAME:
                return Check(CONCLUSIONS[status["status"]], status["description"])
        return None

    def require_check(self, repo, branch):
        rule = {
            "rule_name": branch,
            "enable_push": True,
            "enable_status_check": True,
            "status_check_contexts": [CHECK_NAME],
        }
        self.api("POST", f"{repo.path}/branch_protections", json=rule)

    def merge(self, pull, method, by):
        def is_final(response):
            # So Gitea says while it is still looking for conflicts, and also once it found some.
            return not ("try again later" in response.text and self._is_being_checked(pull))

        eventually(
            lambda: self.api("GET", pull.pull_path),
            "Gitea to look for conflicts",
            until=lambda _: not self._is_being_checked(pull),
        )
        response = eventually(
            lambda: self.request("POST", f"{pull.pull_path}/merge", by=by, json={"Do": method}),
            "Gitea to decide on the merge",
            until=is_final,
        )
        assert response.status_code in (200, 405, 409), response.text
        return response.is_success

    def write_wiki(self, repo, page, text, by):
        content = {"title": page, "content_base64": b64encode(text.encode()).decode()}
        path = f"{repo.path}/wiki/page/{page}"
        if self.request("GET", path).is_success:
            self.api("PATCH", path, by=by, json=content)
        else:
            self.api("POST", f"{repo.path}/wiki/new", by=by, json=content)

    def upload_asset(self, repo, release, name, content, by):
        self._upload(f"{repo.path}/releases/{release['id']}", name, content, by)

    def attach_file(self, text, name, content, by):
        self._upload(text.path, name, content, by)

    # The event of an approving review, and the method that dismisses one.
    APPROVE, DISMISS = "APPROVED", "POST"

    def review_comment(self, path, line, body):
        return {"path": path, "new_position": line, "body": body}

    def backdate(self, issue, when):
        self.server.sql(
            'UPDATE issue SET created_unix = ?, updated_unix = ? WHERE repo_id = ? AND "index" = ?',
            int(when.timestamp()),
            int(when.timestamp()),
            issue.repo.id,
            issue.number,
        )

    @cached_property
    def _limited_organisation(self):
        return self._new_organisation(f"{self.organisation}-inner", "limited")

    @property
    def _hook(self):
        config = {"url": self._webhook_url, "content_type": "json", "secret": self.webhook_secret}
        return {"type": "gitea", "active": True, "events": EVENTS, "config": config}

    def _new_organisation(self, name, visibility):
        self.api("POST", "/orgs", json={"username": name, "visibility": visibility})
        self._hooks[name] = self.api("POST", f"/orgs/{name}/hooks", json=self._hook)["id"]
        return name

    def _upload(self, path, name, content, by):
        self.api(
            "POST",
            f"{path}/assets",
            by=by,
            params={"name": name},
            files={"attachment": (name, content)},
        )

    def _is_being_checked(self, pull):
        checking = (
            'SELECT 1 FROM pull_request WHERE base_repo_id = ? AND "index" = ? AND status = 1'
        )
        return bool(self.server.sql(checking, pull.repo.id, pull.number))
