"""Asking the forge for a repository's open handoffs."""

import re
from contextlib import closing

from bot.contract.adoption import uses_contract
from bot.contract.handoff import NEXT_STEPS, Handoff, is_handoff, read_handoff
from bot.contract.secrets import Redactor
from bot.contract.text import unwrap
from bot.forge.connect import connect, find_repository
from bot.forge.values import Issue
from bot.local.checkout import Checkout
from bot.scanner import scan
from bot.settings import load_settings
from bot.views.index import OpenHandoff
from bot.views.post_markers import marker_of

_NEW_STEP = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(?:\[ \][ \t]+)?|\n[ \t]*\n", re.MULTILINE)


def open_handoffs(full_name: str, checkout: Checkout) -> list[OpenHandoff]:
    """List a repository's open handoffs, the latest first."""
    with closing(connect(load_settings())) as forge:
        repository = find_repository(forge, full_name)
        repo = forge.open(repository.key, repository.full_name)
        issues = repo.issues(state="open") if repository.has_issues else []
        issues = [i for i in issues if not (marker_of(i.body) and i.author.id == forge.me().id)]
    read = [(issue, read_handoff(issue.body)) for issue in issues]
    patterns, label = checkout.config.memory, checkout.config.handoff.label
    files = checkout.memory_entries(patterns)
    is_used = uses_contract(files, patterns, (handoff for _, handoff in read))
    return [
        _described(issue, handoff)
        for issue, handoff in sorted(read, key=lambda pair: pair[0].updated_at, reverse=True)
        if is_handoff(handoff, issue.title, issue.labels, label=label, uses_contract=is_used)
    ]


def _described(issue: Issue, handoff: Handoff) -> OpenHandoff:
    steps = filter(None, map(unwrap, _NEW_STEP.split(handoff.text(NEXT_STEPS))))
    # An index is often committed, and git would keep a credential that an issue can lose.
    hide = Redactor(scan(f"{issue.title}\n{issue.body}")).word
    return OpenHandoff(
        issue.number,
        issue.url,
        issue.updated_at.date(),
        handoff.is_public,
        hide(issue.title),
        list(map(hide, steps)),
    )
