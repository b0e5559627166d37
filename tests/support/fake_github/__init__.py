"""A stateful GitHub on loopback, with real git behind it and signed webhooks in front.

It follows GitHub's documentation and users' reports, and has never been compared with
github.com. Tests reach it through `tests.support.github_world`.
"""

from tests.support.fake_github.server import FakeGitHub

__all__ = ["FakeGitHub"]
