"""These rules find secrets, and private text that is or would become public."""

from collections.abc import Iterator, Sequence

from bot.contract.change import Change
from bot.contract.findings import Finding, ShortenHash, finding_on, ids
from bot.contract.handoff import VISIBILITY
from bot.contract.marks import is_released
from bot.contract.paths import SETTINGS_PATH
from bot.contract.rules.rule import OLD, Example, Rule, in_section, record, records
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject
from bot.contract.secrets import Secret
from bot.contract.text import Unreadable, code, content_hash, listed

_PUBLIC = record(visibility="public")
_IN_PUBLIC = "this repository is public, so anyone can read it already"

record_published = Rule(
    "record-published",
    "error",
    when="A private record becomes public.",
    why="Publishing is a deliberate act, so a repository admin accepts it.",
    bad=Example(_PUBLIC, before=record()),
    good=Example(record(), before=_PUBLIC),
)


@record_published.on_change
def _made_public(change: Change, facts: Facts) -> Iterator[Finding]:
    for old, new in change.pairs:
        if new and new.is_public and not old.is_public:
            says = "was private and would become public. A repository admin must accept that."
            yield finding_on(new, says, "visibility")


private_in_public = Rule(
    "private-in-public",
    "error",
    when=(
        "A private record, legacy entry or handoff is in a public repository, and no admin has "
        "released it."
    ),
    why="Whatever does not say `public` is private, and here everyone can read it.",
    bad=Example(record(), given="The repository is public.", facts={"is_public": True}),
    good=Example(_PUBLIC, facts={"is_public": True}),
)


@private_in_public.on_memory
def _private_text(subject: MemorySubject) -> Iterator[Finding]:
    if not subject.facts.is_public:
        return
    waived = subject.facts.waived
    remedy = "Keep it in a private repository, or publish it with `- visibility: public`."
    for file in subject.memory.files:
        for r in (*file.records, *file.commented_out):
            if not (r.is_public or is_released(r, waived)):
                yield finding_on(
                    r, f"is private, and cannot be in a public repository. {remedy}", "visibility"
                )
        for entry in file.legacy_entries:
            if entry.hash not in waived:
                message = (
                    "Free-form text counts as private, and cannot be in a public repository. "
                    "Keep it in a private one, or write it as a public record."
                )
                yield Finding(message, entry.path, entry.line, about=entry.hash)


@private_in_public.on_handoff
def _private_handoff(subject: HandoffSubject) -> Iterator[Finding]:
    facts, handoff = subject.facts, subject.handoff
    if facts.is_public and not handoff.is_public and handoff.hash not in facts.waived:
        says = (
            f"is not `public`, and {_IN_PUBLIC}. If that is fine, write `public` there. If not, "
            "ask an admin to delete the issue, because an edit leaves the text in its history."
        )
        yield in_section(subject, VISIBILITY, says)


public_cites_private = Rule(
    "public-cites-private",
    "warning",
    when="A public record's sources name a private record or handoff.",
    why="A public reader cannot check it, and learns that the private item exists.",
    bad=records(OLD, record(visibility="public", sources="D-17")),
    good=records(OLD, _PUBLIC),
)


@public_cites_private.on_memory
def _private_source(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.is_public and r.sources:
            private = ids([c for c in subject.memory.cited(r.sources.text) if not c.is_public])
            private += [
                f"the handoff #{pin.name}"
                for pin in r.sources.pins
                if subject.statuses.get(pin) == "private-handoff"
            ]
            private += [
                code(pin.name)
                for pin in subject.memory.shared.pins(r.sources.text)
                if subject.statuses.get(pin) == "private-record"
            ]
            if private:
                says = f"is public, and its sources name what is private: {listed(private)}."
                yield finding_on(r, f"{says} Cite what a public reader can see.", "sources")


publishes_repository = Rule(
    "publishes-repository",
    "error",
    when=f"A change to `{SETTINGS_PATH}` would make the repository public while its audit is "
    "not clear.",
    why="Apps that apply that file change the visibility as soon as it is merged.",
    bad=Example(
        "repository:\n  private: false\n",
        path=SETTINGS_PATH,
        given="The audit's verdict is `blocked`.",
        facts={"audit_verdict": "blocked"},
    ),
    good=Example(
        "repository:\n  private: true\n", path=SETTINGS_PATH, facts={"audit_verdict": "blocked"}
    ),
)


@publishes_repository.on_change
def _settings_say_public(change: Change, facts: Facts) -> Iterator[Finding]:
    settings = facts.changed_files.get(SETTINGS_PATH)
    if settings is None or facts.is_public or facts.audit_verdict == "clear":
        return
    if asks_for_public(settings):
        message = (
            f"This could make the repository public, and its audit is `{facts.audit_verdict}`. "
            "`/onrecord audit` shows what would be exposed, and the ways forward."
        )
        yield Finding(message, SETTINGS_PATH, 1, about=content_hash(settings.decode("latin-1")))


def asks_for_public(settings: bytes) -> bool:
    """Tell whether a settings file asks for a public repository, or cannot be read.

    The app that applies the file may manage to read it.
    """
    from bot.contract.yaml_text import read_yaml  # Few checks need YAML, and it is slow to load.

    try:
        given = read_yaml(settings)
    except Unreadable:
        return True
    repository = given.get("repository") if isinstance(given, dict) else None
    if not isinstance(repository, dict):
        return False
    private, visibility = (str(repository.get(key)).lower() for key in ("private", "visibility"))
    return visibility == "public" or (private == "false" and visibility == "none")


secret = Rule(
    "secret",
    "error",
    when="A memory file or a handoff holds a credential: a known kind, or a random value "
    "under a name such as `client_secret`, `api_key` or `token`.",
    why="History keeps it after it is removed. No finding repeats its value.",
    bad=Example(record(statement=f"Staging takes password = {'tr0ub4dor' * 2}")),
    good=Example(record(statement="Staging's password is in the team's vault.")),
    can_be_accepted=False,
)


def _secrets(path: str | None, found: Sequence[Secret], history: str) -> Iterator[Finding]:
    for each in found:
        message = (
            f"{'This' if each.line else 'Part of the title'} looks like a credential "
            f"({each.kind}). Revoke it first, since {history} keeps it. Then remove it."
        )
        yield Finding(message, path, each.line or None, about=each.hash)


@secret.on_memory
def _secret_in_file(subject: MemorySubject) -> Iterator[Finding]:
    for file in subject.memory.files:
        yield from _secrets(file.path, file.secrets, "git's history")


@secret.on_handoff
def _secret_in_handoff(subject: HandoffSubject) -> Iterator[Finding]:
    return _secrets(None, subject.handoff.secrets, "the issue's edit history")


long_hash = Rule(
    "long-hash",
    "error",
    when="A memory file has forty hex digits in a row, in a URL too. A handoff may have them.",
    why="They cannot be told from a token, and a short prefix names a commit as well.",
    bad=Example(record(sources=f"commit {'9c41d7a0' * 5}")),
    good=Example(record(sources="commit 9c41d7a09c41")),
)


@long_hash.on_memory
def _forty_hex_digits(subject: MemorySubject) -> Iterator[Finding]:
    for file in subject.memory.files:
        secrets = {each.value for each in file.secrets}
        for line, digits in file.long_hashes:
            if digits not in secrets:
                short = _prefix(digits)
                message = f"Forty hex digits look like a token. If it is a commit, write `{short}`."
                fix = ShortenHash(digits, short)
                yield Finding(message, file.path, line, about=content_hash(digits), fix=fix)


def _prefix(digits: str) -> str:
    """Shorten a hash, keeping a digit and a letter so that it is still read as a pin."""
    prefixes = (digits[:length] for length in range(12, 21))
    return next((p for p in prefixes if not (p.isdigit() or p.isalpha())), digits[:12])
