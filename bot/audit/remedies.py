"""Name each kind of audit item, and say what an owner can do about it."""

from collections.abc import Iterable

from bot.audit.detections import Kind
from bot.audit.verdict import AuditItem

KINDS: dict[Kind, str] = {
    "record": "private record",
    "handoff": "private handoff",
    "malformed-record": "malformed record",
    "legacy-entry": "legacy entry",
    "secret": "secret",
    "unreadable-file": "unreadable memory file",
    "source-file": "source of a private record",
    "unread": "not read",
}
_READ_IT = "Read it, and release it if it may be published."
_REMEDIES: dict[Kind, str] = {
    "record": "Mark it public on the default branch, keeping all of its text, or release it.",
    "handoff": "Set its Visibility to public, keeping all of its text; or delete or release it.",
    "secret": "Revoke the credential, then release the item.",
    "source-file": "Publish the records that were imported from it, or release it.",
    "unread": "Fix the cause and audit again, or look at it yourself and release it.",
}


def by_remedy(items: Iterable[AuditItem]) -> dict[str, list[AuditItem]]:
    groups: dict[str, list[AuditItem]] = {}
    for item in items:
        groups.setdefault(remedy(item), []).append(item)
    return groups


def remedy(item: AuditItem) -> str:
    if item.is_only_quoted:
        return "Only a digest or a generated view still quotes it. Delete that, or release it."
    if item.is_public_now:
        return (
            "It is public now, but a private version has other text, such as a path that has since "
            "moved. Read that version, and release it if it may be published."
        )
    if item.kind == "handoff" and not item.id.startswith("#"):
        return _READ_IT
    if item.kind == "handoff" and all(place.is_earlier for place in item.places):
        return "The edit history holds text that was private. Delete the issue, or release it."
    return _REMEDIES.get(item.kind, _READ_IT)
