"""Who is calling, and what they may do."""

import base64
import secrets
import time
from dataclasses import dataclass, field
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.fake_github.model import ROLES
from tests.support.fake_github.web import ApiError, not_found

APP_ID = 4242
ACTIONS_APP_ID = 15368
APP_PERMISSIONS = {
    "actions": "read",
    "administration": "write",
    "checks": "write",
    "contents": "read",
    "discussions": "read",
    "issues": "write",
    "merge_queues": "read",
    "metadata": "read",
    "organization_custom_properties": "write",
    "pull_requests": "write",
}
WORKFLOW_PERMISSIONS = {
    "actions": "read",
    "contents": "read",
    "discussions": "read",
    "issues": "write",
    "metadata": "read",
    "pull_requests": "write",
    "statuses": "write",
}


@cache
def app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def app_pem():
    """In PKCS#1, as GitHub hands it out."""
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return (
        app_key()
        .private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())
        .decode()
    )


@dataclass
class Caller:
    kind: str  # anonymous, person, app, installation or workflow
    account: object = None
    installation: object = None
    # A token keeps the permissions that it was minted with.
    permissions: dict = field(default_factory=dict)
    # A workflow's own.
    repo: object = None
    expires: float = float("inf")
    # Whether its calls are logged, and meet the faults.
    is_under_test: bool = True

    @property
    def is_integration(self):
        return self.kind in ("installation", "workflow")

    @property
    def app_id(self):
        return ACTIONS_APP_ID if self.kind == "workflow" else APP_ID

    def reaches(self, repo):
        return repo is self.repo or bool(self.installation and self.installation.covers(repo))

    def sees(self, repo):
        if self.kind == "person":
            return repo.role_of(self.account) != "none"
        return repo.visibility == "public" or self.reaches(repo)

    def holds(self, need):
        name, level = need.split(":")
        return ROLES.index(self.permissions.get(name, "none")) >= ROLES.index(level)

    def may(self, repo, needs, role="read"):
        if self.kind == "person":
            return ROLES.index(repo.role_of(self.account)) >= ROLES.index(role)
        if repo.visibility == "public" and role == "read" and needs[0].endswith(":read"):
            return True
        return self.reaches(repo) and any(map(self.holds, needs))

    def require(self, repo, needs, role="read"):
        if not self.sees(repo):
            raise not_found()
        if not self.may(repo, needs, role):
            raise self.refusal()

    def refusal(self):
        if self.kind == "anonymous":
            return ApiError(401, "Requires authentication")
        if self.is_integration:
            return ApiError(403, "Resource not accessible by integration")
        return ApiError(403, "Must have more rights to Repository.")


class Tokens:
    def __init__(self):
        self.lifetime = 3600
        self._callers = {}

    def issue(self, caller):
        prefix = "ghs" if caller.is_integration else "ghp"
        token = f"{prefix}_{secrets.token_hex(40 if caller.is_integration else 18)}"
        self._callers[token] = caller
        return token

    def expire(self, installation=None):
        """Every token that was minted for this installation, or for any."""
        for caller in list(self._callers.values()):
            if caller.installation and installation in (None, caller.installation):
                caller.expires = 0

    def caller(self, authorization):
        """Also one whose token has expired, so that the call can be logged."""
        if not authorization:
            return Caller("anonymous", is_under_test=False)
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "basic":
            token = base64.b64decode(token).decode().partition(":")[2]
        if token in self._callers:
            return self._callers[token]
        is_app = scheme.lower() == "bearer" and _is_app_jwt(token)
        return Caller("app") if is_app else Caller("anonymous", expires=0)


def _is_app_jwt(token):
    try:
        claims = jwt.decode(
            token, app_key().public_key(), ["RS256"], {"require": ["exp", "iat", "iss"]}
        )
    except jwt.InvalidTokenError:
        return False
    return str(claims["iss"]) == str(APP_ID) and claims["exp"] <= time.time() + 600
