"""The driver on the fake GitHub. The verbs that only GitHub has are in `fake_github.verbs`.

The bot is an App unless a test calls `use_token` or `use_workflow_token`. The switches for
failures are `faults` and `hooks`, and `fake` is all the rest.
"""

from contextlib import contextmanager
from urllib.parse import quote

from bot.forge.values import CHECK_NAME, Annotation
from tests.support.driver import Check, Person, World
from tests.support.fake_github import FakeGitHub, refs
from tests.support.fake_github.auth import APP_ID, app_pem
from tests.support.fake_github.model import Asset
from tests.support.fake_github.verbs import GitHubVerbs, act

LEVELS = {"failure": "error", "warning": "warning", "notice": "note"}


class GitHubWorld(GitHubVerbs, World):
    forge = "github"
    organisation = "acme"
    warned = "neutral"

    def __init__(self, folder, enterprise_server=False):
        super().__init__(folder)
        self.fake = fake = FakeGitHub(folder / "github", self.webhook_secret, enterprise_server)
        self.faults, self.hooks, self.clock, self.calls = (
            fake.faults,
            fake.hooks,
            fake.clock,
            fake.calls,
        )
        self.forge_url = self.api_url = fake.api_url
        self.owner, self.writer, self.reader, self.stranger = map(
            self.new_person, ("olga", "wim", "rita", "sam")
        )
        self.other_bot = self.new_person("helper[bot]", "Bot")
        self.bot = Person(fake.app_user.id, fake.app_user.login, "")
        self._credentials = {"ONRECORD_APP_ID": str(APP_ID), "ONRECORD_PRIVATE_KEY": app_pem()}
        self.installation = self.new_organisation(self.organisation)
        self.deliveries()

    def close(self):
        super().close()
        self.fake.close()
        assert not self.fake.crashes, "The fake GitHub failed:\n" + self.fake.crashes[0]

    def state(self, repo):
        """The fake's own record of a repository, for what no verb reaches."""
        return self.fake.repos[repo.id]

    def account(self, person):
        return self.fake.accounts[(person or self.owner).login.lower()]

    @contextmanager
    def counting(self):
        """Gives a list that holds the bot's calls once the block ends. Minting tokens is left out."""
        start, made = len(self.calls), []
        yield made
        made += [call for call in self.calls[start:] if not call.is_mint]

    # Who the bot is.

    def credentials(self):
        return self._credentials

    def use_token(self):
        """A person's token, with admin rights everywhere, and an organisation's webhook."""
        account = self.fake.add_account("onrecord-machine")
        self._sign_in(account, self.fake.personal_token(account, is_under_test=True))
        for repo in self.repos:
            self.state(repo).roles[account] = "admin"

    def use_workflow_token(self, repo, **permissions):
        """It has the permissions of the workflow that `init` writes, but for those named.

        With `checks`, it stands for a workflow that does not ask for a commit status.
        """
        self._sign_in(
            self.fake.actions_user, self.fake.workflow_token(self.state(repo), **permissions)
        )
        self._credentials["ONRECORD_COMMIT_STATUS"] = str("checks" not in permissions)

    def _sign_in(self, account, token):
        self.bot = Person(account.id, account.login, token)
        self._credentials = {"ONRECORD_TOKEN": token}
        self.hooks.are_the_apps = False

    # What every world supplies.

    def deliveries(self):
        return self.hooks.take()

    def send_webhooks_to(self, url):
        self.hooks.url = url

    @act
    def new_repository(self, name, visibility):
        repo = self.fake.add_repo(
            self.fake.accounts[self.organisation], name, visibility, self.account(None)
        )
        roles = {self.writer: "write", self.other_bot: "write", self.reader: "read"}
        repo.roles = {self.account(person): role for person, role in roles.items()}
        if self.account(self.bot).type == "User":
            repo.roles[self.account(self.bot)] = "admin"
        return self.fake.render.repository(repo)

    def git_url(self, full_name):
        return f"{self.fake.url}/{full_name}.git"

    def pushed(self, full_name, branch, commit):
        """The fake has reacted before git returns."""

    def visibility_of(self, repo):
        return self.state(repo).visibility

    def change_visibility(self, repo, visibility, by):
        if self.visibility_of(repo) != visibility:
            self.api("PATCH", repo.path, by=by, json={"visibility": visibility})

    @act
    def remove_bot(self, repo):
        self.state(repo).roles.pop(self.account(self.bot), None)
        self.fake.select(self.installation, self.state(repo), False)

    def label_references(self, repo, names):
        return list(names)

    def check_of(self, repo, commit):
        if run := refs.latest_run(self.state(repo), commit, CHECK_NAME):
            annotations = tuple(
                Annotation(
                    a["path"],
                    a["start_line"],
                    LEVELS[a["annotation_level"]],
                    a["title"],
                    a["message"],
                )
                for a in run.annotations
            )
            output = run.fields["output"]
            return Check(run.fields["conclusion"], output["title"], output["summary"], annotations)
        status = refs.latest_status(self.state(repo), commit, CHECK_NAME)
        return status and Check(status["state"], status["description"])

    def require_check(self, repo, branch):
        self.state(repo).required[branch] = [CHECK_NAME]

    def merge(self, pull, method, by):
        response = self.request(
            "PUT", f"{pull.pull_path}/merge", by=by, json={"merge_method": method}
        )
        assert response.status_code in (200, 405), response.text
        return response.is_success

    @act
    def write_wiki(self, repo, page, text, by):
        refs.write_wiki(self.fake, self.state(repo), page, text, self.account(by))

    def upload_asset(self, repo, release, name, content, by):
        self.api(
            "POST",
            release["upload_url"].partition("{")[0],
            by=by,
            params={"name": name},
            content=content,
        )

    def attach_file(self, text, name, content, by):
        file = Asset(self.fake.new_id(), name, content, self.clock.now())
        self.state(text.repo).files[file.id] = file
        link = f"[{name}]({self.fake.url}/user-attachments/files/{file.id}/{quote(name)})"
        self.api("PATCH", text.path, by=by, json={"body": f"{text.body}\n\n{link}"})

    # The event of an approving review, and the method that dismisses one.
    APPROVE, DISMISS = "APPROVE", "PUT"

    def review_comment(self, path, line, body):
        return {"path": path, "line": line, "body": body}

    def backdate(self, issue, when):
        found = self._text(issue)
        found.created_at = found.updated_at = when.astimezone(self.clock.now().tzinfo).replace(
            microsecond=0
        )
