from datetime import date

import pytest
import yaml

from bot import resource
from bot.contract.checker import check_handoff
from bot.contract.config import Config
from bot.contract.handoff import SECTIONS, read_handoff
from bot.contract.rules.subjects import Facts
from bot.forge.github import manifest
from bot.forge.github.events import READERS
from tests.support.fake_github.hub import EVENT_PERMISSIONS

FORM_PATH = ".github/ISSUE_TEMPLATE/handoff.yml"
FORM = yaml.safe_load(resource(FORM_PATH).read_text())
FIELDS = {field["attributes"]["label"]: field for field in FORM["body"]}
ANSWERS = ("It works.", "PR 88", "Try refunds.", "s-4412", "none", "Refunds.", "private")


def test_the_fakes_app_is_the_manifests(github):
    assert github.fake.app_permissions == {need.name: need.level for need in manifest.needs()}
    assert github.fake.subscribed == manifest.events()


def test_it_subscribes_to_just_the_events_that_are_read_and_may_hear_each():
    sent_to_every_app = {"installation", "installation_repositories"}
    assert manifest.events() == READERS.keys() - sent_to_every_app
    required = {need.name for need in manifest.needs()} - set(manifest.OPTIONAL)
    assert {EVENT_PERMISSIONS[event] for event in manifest.events()} <= required


def test_github_knows_each_permission_and_level():
    from githubkit_schemas.latest.models import AppPermissions

    asked = {need.name: need.level for need in manifest.needs()}
    assert AppPermissions.model_validate(asked).model_dump(exclude_unset=True) == asked


def findings(answers, line_end="\n"):
    """Both forges write each label as a heading, with the answer under it."""
    body = "".join(
        f"### {label}\n\n{text}\n\n" for label, text in zip(FIELDS, answers, strict=True)
    )
    handoff = read_handoff(body.replace("\n", line_end))
    assert handoff.has_the_form
    return check_handoff(handoff, None, Config(), Facts(date(2026, 1, 1))).problems


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_filled_in_form_is_a_complete_handoff(line_end):
    assert list(FIELDS) == list(SECTIONS)
    assert findings(ANSWERS, line_end) == []


@pytest.mark.parametrize(
    "answers",
    [
        ["_No response_"] * 7,
        # GitHub's word for an empty dropdown.
        ["_No response_"] * 6 + ["None"],
        [""] * 7,
        [field["attributes"].get("placeholder", "") for field in FORM["body"]],
    ],
)
def test_an_untouched_form_lacks_every_section(answers):
    assert {finding.field for finding in findings(answers)} == set(SECTIONS)


def test_nothing_is_prefilled():
    assert not any({"value", "default"} & field["attributes"].keys() for field in FORM["body"])


def test_gitea_accepts_the_form(gitea):
    repo = gitea.create_repo(files={FORM_PATH: resource(FORM_PATH).read_text()})
    (offered,) = gitea.api("GET", f"{repo.path}/issue_templates")
    assert [field["attributes"]["label"] for field in offered["body"]] == list(SECTIONS)
