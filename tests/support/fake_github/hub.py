"""Everything on the forge: accounts, the App's installations, repositories, and who hears of them."""

import threading
from dataclasses import dataclass
from itertools import count

from tests.support.fake_github.auth import APP_PERMISSIONS, WORKFLOW_PERMISSIONS, Caller, Tokens
from tests.support.fake_github.git import Git
from tests.support.fake_github.hooks import Hooks
from tests.support.fake_github.model import Account, Clock, Installation, Repo, Text, Thread
from tests.support.fake_github.render import Render

# An App hears of an event only if it may read what the event is about.
EVENT_PERMISSIONS = {
    **dict.fromkeys(("public", "repository"), "metadata"),
    **dict.fromkeys(("issues", "issue_comment"), "issues"),
    **dict.fromkeys(
        ("pull_request", "pull_request_review", "pull_request_review_comment"), "pull_requests"
    ),
    **dict.fromkeys(
        ("push", "create", "delete", "gollum", "release", "commit_comment", "fork"), "contents"
    ),
    **dict.fromkeys(("check_run", "check_suite"), "checks"),
    **dict.fromkeys(("discussion", "discussion_comment"), "discussions"),
    "merge_group": "merge_queues",
}


@dataclass
class Limits:
    """GitHub's, which a test may lower so as to reach them with little data."""

    # For REST, and apart from that for GraphQL. None is Enterprise Server's default: no limit.
    calls_an_hour: int | None = 5_000
    # These are off unless asked for, since a test does in seconds what takes hours.
    has_secondary_limits: bool = False
    page: int = 100
    tree_entries: int = 100_000
    blob_text: int = 512_000
    compare_commits: int = 250
    # If set, every comparison is too large, and is answered with this: 422, 500 or 503.
    large_diff_status: int | None = None
    # How many issues, comments and the like one query may return. GitHub names no figure.
    graph_nodes: float = float("inf")


class Hub:
    url: str
    api_url: str

    def __init__(self, folder, webhook_secret):
        self.folder = folder
        self.lock = threading.RLock()
        self.clock = Clock()
        self.limits = Limits()
        self.tokens = Tokens()
        self.hooks = Hooks(self, webhook_secret)
        self.render = Render(self)
        self.subscribed = set(EVENT_PERMISSIONS) - {"fork"}
        self.app_permissions = dict(APP_PERMISSIONS)
        # The manifests that browsers sent, by the code that each was answered with.
        self.manifests = {}
        self.accounts = {}
        self.installations = {}
        self.repos = {}
        self.old_names = {}
        # GitHub serves them, and promises nothing.
        self.routes_by_id = True
        self.nodes = {}
        self._ids = count(1000)
        # Past 32 bits, as GitHub's are by now.
        self._large_ids = count(5_000_000_000)
        self.app_user = self.add_account("onrecord[bot]", "Bot")
        self.actions_user = self.add_account("github-actions[bot]", "Bot")

    def new_id(self):
        return next(self._ids)

    def add_account(self, login, kind="User", admins=()):
        self.accounts[login.lower()] = Account(self.new_id(), login, kind, list(admins))
        return self.accounts[login.lower()]

    def personal_token(self, account, is_under_test=False):
        return self.tokens.issue(Caller("person", account, is_under_test=is_under_test))

    def workflow_token(self, repo, **permissions):
        granted = WORKFLOW_PERMISSIONS | permissions
        return self.tokens.issue(
            Caller("workflow", self.actions_user, permissions=granted, repo=repo)
        )

    def install(self, account, without=()):
        granted = {
            name: level for name, level in self.app_permissions.items() if name not in without
        }
        installation = Installation(self.new_id(), account, granted)
        self.installations[installation.id] = installation
        self.tell_of_installation(installation, "created")
        return installation

    def uninstall(self, installation):
        self.tell_of_installation(installation, "deleted")
        del self.installations[installation.id]
        self.tokens.expire(installation)

    def suspend(self, installation, suspended=True):
        installation.suspended_at = self.clock.now() if suspended else None
        self.tell_of_installation(installation, "suspend" if suspended else "unsuspend")

    def select(self, installation, repo, is_selected):
        """Adds a repository to an installation, or takes it away."""
        (installation.removed.discard if is_selected else installation.removed.add)(repo.id)
        action = "added" if is_selected else "removed"
        changed = {
            "repositories_added": [],
            "repositories_removed": [],
            f"repositories_{action}": [_brief(repo)],
        }
        self._tell_app("installation_repositories", installation, action, changed)

    def tell_of_installation(self, installation, action):
        repos = [_brief(repo) for repo in self.repos.values() if installation.covers(repo)]
        self._tell_app("installation", installation, action, {"repositories": repos})

    def installation_of(self, repo):
        return next((each for each in self.installations.values() if each.covers(repo)), None)

    def add_repo(self, owner, name, visibility, sender, parent=None):
        repo_id = self.new_id()
        git = Git(self.folder / f"{repo_id}.git", network=parent and parent.git)
        repo = Repo(repo_id, owner, name, visibility, self.clock.now(), git, parent=parent)
        self.repos[repo_id] = repo
        self.old_names.pop(repo.full_name.lower(), None)
        self.emit("repository", repo, sender, action="created")
        return repo

    def named(self, full_name):
        """Under its present name, or else an earlier one."""
        wanted = full_name.lower()
        found = next(
            (repo for repo in self.repos.values() if repo.full_name.lower() == wanted), None
        )
        return found or self.repos.get(self.old_names.get(wanted))

    def add_text(self, kind, repo, author, body, parent=None, **more):
        now = self.clock.now()
        if "title" in more:
            more["number"] = max(repo.threads, default=0) + 1
        # GraphQL has only a 32-bit id for these.
        is_small = kind in ("Discussion", "DiscussionComment", "CommitComment")
        text = (Thread if "title" in more else Text)(
            type=kind,
            id=self.new_id() if is_small else next(self._large_ids),
            repo=repo,
            author=author,
            body=body,
            created_at=now,
            updated_at=now,
            parent=parent,
            **more,
        )
        repo.texts[text.id] = self.nodes[text.node_id] = text
        if isinstance(text, Thread):
            repo.threads[text.number] = text
        if parent:
            parent.children.append(text)
            text.touch(now)
        return text

    def remove_text(self, text):
        del text.repo.texts[text.id], self.nodes[text.node_id]
        if text.parent:
            text.parent.children.remove(text)

    def emit(self, event, repo, sender, /, **payload):
        payload |= {"repository": self.render.repository(repo), "sender": self.render.user(sender)}
        if self.hooks.are_the_apps:
            installation = self.installation_of(repo)
            if not installation or installation.suspended_at or event not in self.subscribed:
                return
            if EVENT_PERMISSIONS[event] not in installation.permissions:
                return
            payload["installation"] = {"id": installation.id}
        elif repo.owner.type != "Organization":
            return
        self.hooks.emit(event, payload)

    def _tell_app(self, event, installation, action, more):
        if self.hooks.are_the_apps:
            sender = (installation.account.admins or [installation.account])[0]
            payload = {
                "installation": self.render.installation(installation),
                "sender": self.render.user(sender),
            }
            self.hooks.emit(event, {"action": action, **payload, **more})


def _brief(repo):
    return {
        "id": repo.id,
        "name": repo.name,
        "full_name": repo.full_name,
        "private": repo.visibility != "public",
    }
