"""A real Gitea behind a proxy that gives comments' feed entries the form that Forgejo writes."""

import json
from contextlib import closing
from dataclasses import replace

from bot.forge.connect import connect
from tests.support.gateway import gateway

BODIES = ("/onrecord recheck", "Thanks.\n/onrecord recheck", "```\ncode\n```", "word " * 60 + "end")


def as_forgejo(target, body):
    if "/activities/feeds" not in target:
        return body
    entries = json.loads(body)
    for entry in entries:
        if entry["op_type"] == "comment_issue":
            number, _, text = entry["content"].partition("|")
            line = "" if text.startswith("```") else text.partition("\n")[0]
            entry["content"] = json.dumps([number, line])
    return json.dumps(entries).encode()


def test_only_an_edited_comment_counts_as_edited(gitea):
    repo = gitea.create_repo(files={})
    issue = repo.open_issue("A title")
    for body in BODIES:
        issue.comment(body)
    issue.comment("Looks good.").edit("/onrecord recheck")
    gitea.deliveries()
    with gateway(gitea.forge_url, rewrite=as_forgejo) as url:
        settings = gitea.settings.model_copy(update={"forge_url": url})
        with closing(connect(settings)) as forge:
            opened = forge.open(forge.find(repo.full_name).key)
            # With equal times, only the feed can tell.
            comments = opened.comments(issue.number)
            edits = [opened.was_edited(replace(it, updated_at=it.created_at)) for it in comments]
    assert edits == [False] * len(BODIES) + [True]
