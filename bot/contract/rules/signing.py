"""These rules find a pull request that speaks for a person who has not agreed to it."""

from collections.abc import Iterator

from bot.contract.change import Change
from bot.contract.evidence import is_verified_again
from bot.contract.findings import Finding, finding_on
from bot.contract.records import Record
from bot.contract.rules.rule import Example, Rule, record
from bot.contract.rules.subjects import Facts
from bot.contract.signing import Account, Signers, is_same, login_of
from bot.contract.values import Author

_AGENT = Account("build-agent", is_bot=True)
_BY_AN_AGENT = {"signers": Signers(_AGENT)}
_APPROVED = {
    "signers": Signers(_AGENT, {}, lambda: [Account("maintainer")], lambda account: True),
}

author_mismatch = Rule(
    "author-mismatch",
    "warning",
    when="A new record or a new `verified_by` names a person, and the pull request is by an agent "
    "or by another listed identity. That person's approving review clears it.",
    why="Readers weigh a person's claim differently, so nobody else may make it in their name.",
    bad=Example(record(), "", given="An agent opened the pull request.", facts=_BY_AN_AGENT),
    good=Example(record(), "", given="`maintainer` has approved it.", facts=_APPROVED),
)


@author_mismatch.on_change
def _in_anothers_name(change: Change, facts: Facts) -> Iterator[Finding]:
    if not (signers := facts.signers):
        return
    is_by_agent = signers.is_agent(signers.author)
    for r, field, named in _signatures(change):
        if named.kind != "human":
            continue
        login = login_of(named.name, signers.identities)
        is_by_another = (
            login and signers.identity(signers.author) and not is_same(login, signers.author.login)
        )
        if not (is_by_agent or is_by_another):
            continue
        people = (each for each in signers.approvers() if not signers.is_agent(each))
        if not any(is_same(each.login, login or named.name) for each in people):
            role = "its author" if field == "author" else "the one who verified it"
            says = (
                f"names a person as {role}, and this pull request is by "
                f"{'an agent' if is_by_agent else 'someone else'}. Name the real author, or have "
                "that person approve the latest commit."
            )
            if not login:
                says += " If that name is not their login, list it under `identities` first."
            yield finding_on(r, says, field)


def _signatures(change: Change) -> Iterator[tuple[Record, str, Author]]:
    """Yield each name that the change puts to a claim, with its record and its field."""
    for r in change.added:
        if r.author and not change.tip.get(r.key):
            yield r, "author", r.author
    for r in change.after.records:
        old = change.before.get(r.key) or change.tip.get(r.key)
        is_known = old and old.verified_by == r.verified_by and not is_verified_again(old, r)
        if r.verified_by and not is_known:
            yield r, "verified_by", r.verified_by


def _dispute(question: str, side: str, **changes: str) -> str:
    asked = record(f"open-question · Q-2 · {question}", "Is it so?", disputes="D-31", **changes)
    return f"{record(f'decision · D-31 · {side}')}\n{asked}"


_SETTLED = _dispute("withdrawn", "current", reason="The sequence is what runs.")
needs_owner = Rule(
    "needs-owner",
    "warning",
    when="A pull request settles a dispute, or withdraws a record that `identities` shows to be "
    "someone else's, and no person who is an admin wrote or approved it.",
    why="Which of two claims stands is for the people who own the repository to say.",
    bad=Example(
        _SETTLED,
        _dispute("current", "current"),
        given="An agent opened the pull request.",
        facts=_BY_AN_AGENT,
    ),
    good=Example(
        _SETTLED, _dispute("current", "current"), given="An admin has approved.", facts=_APPROVED
    ),
)


@needs_owner.on_change
def _unapproved(change: Change, facts: Facts) -> Iterator[Finding]:
    signers = facts.signers
    if not signers or not (acts := dict(_acts_for_an_owner(change, signers))):
        return

    def is_owner(account: Account) -> bool:
        return not signers.is_agent(account) and signers.is_admin(account)

    if not (is_owner(signers.author) or any(map(is_owner, signers.approvers()))):
        for r, says in acts.items():
            remedy = "A person who is an admin here must approve the latest commit."
            yield finding_on(r, f"{says}. {remedy}")


def _acts_for_an_owner(change: Change, signers: Signers) -> Iterator[tuple[Record, str]]:
    tip, merged = change.tip, change.merged
    for r in change.became("withdrawn"):
        old = tip.get(r.key)
        login = login_of(old.author.name, signers.identities) if old and old.author else None
        if login and not is_same(login, signers.author.login):
            yield r, "is someone else's record, and this change withdraws it"
    for old in filter(tip.is_active, tip.records):
        if (sides := tip.sides(old)) and (question := merged.get(old.key)):
            open_sides = merged.named(side.key for side in sides if tip.is_active(side))
            if not all(map(merged.is_active, [question, *open_sides])):
                yield question, "is a dispute, and this change settles it"
