"""What people can do on GitHub alone, for `GitHubWorld`."""

from contextlib import contextmanager
from functools import wraps

from bot.forge.values import CHECK_NAME
from tests.support.driver_values import Person
from tests.support.fake_github import refs


def act(method):
    """Changes the fake directly, as a web page would. The bot reacts afterwards."""

    @wraps(method)
    def acting(self, *arguments, **options):
        with self.paused(), self.fake.lock:
            return method(self, *arguments, **options)

    return acting


class GitHubVerbs:
    # Accounts and installations.

    def new_person(self, login, kind="User"):
        account = self.fake.add_account(login, kind)
        return Person(account.id, login, self.fake.personal_token(account))

    @act
    def new_organisation(self, login, without=()):
        """Returns its installation. Set `organisation` to create repositories in it."""
        return self.fake.install(
            self.fake.add_account(login, "Organization", [self.account(self.owner)]), without
        )

    def withdraw(self, *permissions):
        for name in permissions:
            del self.installation.permissions[name]
        self.fake.tokens.expire(self.installation)

    @act
    def uninstall(self):
        self.fake.uninstall(self.installation)

    @act
    def install(self, without=()):
        self.installation = self.fake.install(self.installation.account, without)

    @act
    def suspend(self, suspended=True):
        self.fake.suspend(self.installation, suspended)

    @act
    def add_bot(self, repo):
        self.fake.select(self.installation, self.state(repo), True)

    def transfer(self, repo, organisation):
        with self.paused():
            repo.full_name = self.api(
                "POST", f"{repo.path}/transfer", json={"new_owner": organisation}
            )["full_name"]

    def grant(self, full_name, person, permission):
        self.fake.named(full_name).roles[self.account(person)] = permission

    # What the guard meets.

    def delay_reverts(self, repo, times):
        """The bot is told so often that an earlier change is still in progress."""
        self.state(repo).busy_for = times

    def refuse_reverts(self, repo):
        """The organisation lets only its owners change visibility."""
        self.state(repo).owner.restricts_visibility = True

    def define_property(self, name):
        self.installation.account.properties.add(name)

    @contextmanager
    def unreadable(self, repo, commit):
        """The API does not know this commit yet."""
        self.state(repo).unreadable.add(commit)
        yield
        self.state(repo).unreadable.remove(commit)

    # Pushes, checks, queues and texts.

    @act
    def commit(self, repo, files, branch="main", by=None):
        """As `repo.push`, with no git client, and so several times as fast."""
        return refs.commit_files(self.fake, self.state(repo), branch, files, self.account(by))

    @act
    def rerun(self, repo, commit, by=None, suite=False):
        """The Re-run button. The event names the pull requests from here, wherever they go to."""
        state = self.state(repo)
        pulls = [
            {"number": pull.number, "base": {"repo": {"id": base.id}}}
            for base in self.fake.repos.values()
            for pull in base.of_type("PullRequest")
            if pull.state == "open" and pull.head == commit and pull.source is state
        ]
        run = self.fake.render.check_run(refs.latest_run(state, commit, CHECK_NAME))
        event, shown = ("check_suite", {"head_sha": commit}) if suite else ("check_run", run)
        payload = {event: shown | {"pull_requests": pulls}}
        self.fake.emit(event, state, self.account(by), action="rerequested", **payload)

    @act
    def enqueue(self, pull, by=None):
        """Returns the merge group, with its `head`, `base` and `branch`, or None if it was refused."""
        return refs.enqueue(self.fake, self._text(pull), self.account(by))

    @act
    def run_queue(self, repo):
        """The numbers of the pull requests that it merged."""
        return refs.run_queue(self.fake, self.state(repo), self.account(None))

    @act
    def discuss(self, repo, title, body, by=None):
        state = self.state(repo)
        state.has_discussions = True
        return self._tell_of_discussion(
            self.fake.add_text("Discussion", state, self.account(by), body, title=title), by
        )

    @act
    def reply(self, post, body, by=None):
        """To what `discuss` or `reply` returned."""
        return self._tell_of_discussion(
            self.fake.add_text("DiscussionComment", post.repo, self.account(by), body, post), by
        )

    @act
    def edit_post(self, post, body, by=None):
        post.rewrite(body, self.account(by), self.clock.now())
        self._tell_of_discussion(post, by, "edited")

    def comment_on_commit(self, repo, commit, body, by=None):
        with self.paused():
            return self.api(
                "POST", f"{repo.path}/commits/{commit}/comments", by=by, json={"body": body}
            )

    @act
    def delete_revisions(self, text):
        """Of an issue, a pull request or a comment. GitHub keeps who edited and when, and tells no one."""
        found = self._text(text)
        found.versions[:-1] = [(at, by, None) for at, by, _ in found.versions[:-1]]

    @act
    def delete_issue(self, issue, by=None):
        found = self._text(issue)
        self.fake.emit(
            "issues",
            found.repo,
            self.account(by),
            action="deleted",
            issue=self.fake.render.issue(found),
        )
        for text in (*found.children, found):
            self.fake.remove_text(text)

    @act
    def transfer_issue(self, issue, repo):
        """Without its comments, and with no webhook."""
        found = self._text(issue)
        found.moved_to = self.fake.add_text(
            "Issue", self.state(repo), found.author, found.body, title=found.title
        )
        for text in (*found.children, found):
            self.fake.remove_text(text)

    def add_run(self, repo):
        """The id of a new Actions run."""
        run = 10_000_000_000 + self.fake.new_id()
        self.state(repo).runs.add(run)
        return run

    def _text(self, driver):
        state = self.state(driver.repo)
        return state.threads[driver.number] if hasattr(driver, "number") else state.texts[driver.id]

    def _tell_of_discussion(self, post, by, action="created"):
        event, key = (
            ("discussion", "discussion")
            if post.type == "Discussion"
            else ("discussion_comment", "comment")
        )
        self.fake.emit(
            event, post.repo, self.account(by), action=action, **{key: self.fake.render.text(post)}
        )
        return post
