"""Creating the App from a manifest. GitHub's page for confirming it is left out."""

import json
import secrets
from urllib.parse import parse_qs, urlencode

from tests.support.fake_github.auth import app_pem
from tests.support.fake_github.rest_app import app
from tests.support.fake_github.web import Response, invalid, not_found, route


@route("POST", "/settings/apps/new")
@route("POST", "/organizations/{login}/settings/apps/new")
def submit(request, login=None):
    if login and login.lower() not in request.hub.accounts:
        raise not_found()
    manifest = json.loads(parse_qs(request.body.decode())["manifest"][0])
    if "url" not in manifest or "url" not in manifest.get("hook_attributes", manifest):
        raise invalid('"url" wasn\'t supplied.')
    code = secrets.token_hex(20)
    request.hub.manifests[code] = manifest
    query = urlencode({"code": code} | request.query)
    return Response(302, b"", {"Location": f"{manifest['redirect_url']}?{query}"})


@route("POST", "/app-manifests/{code}/conversions")
def convert(request, code):
    hub = request.hub
    manifest = hub.manifests.pop(code, None)
    if manifest is None:
        raise not_found()
    hub.app_permissions = {"metadata": "read"} | manifest.get("default_permissions", {})
    hub.subscribed = set(manifest.get("default_events", ()))
    secret = hub.hooks.secret if manifest.get("hook_attributes") else None
    return Response(201, app(request) | {"pem": app_pem(), "webhook_secret": secret})
