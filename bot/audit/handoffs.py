"""Find the private versions of a handoff that its present text does not publish."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.audit.detections import Detection
from bot.audit.text_hashes import hash_parts, is_contained_in
from bot.contract.handoff import SECTIONS, Handoff, is_handoff, read_handoff
from bot.contract.text import content_hash, is_placeholder, keyword, normalise, unwrap

_LAYOUT = re.compile(r"^\s*(?:#+\s|[-*+>]\s|\d+[.)]\s)?\s*(?:\[[ xX]\]\s)?")
# These lines say nothing of the work, so they may change when a handoff is mended or published.
_FORM = {"private", "public", *(n.lower() for own in SECTIONS for n in (own, *SECTIONS[own]))}


@dataclass(frozen=True)
class IssueHistory:
    number: int
    # Oldest first; the last of each is the present one.
    titles: Sequence[str]
    bodies: Sequence[str]
    labels: Collection[str]


class HandoffReading:
    def __init__(self, issue: IssueHistory, label: str, *, was_handoff: bool = False) -> None:
        self._issue = issue
        self._label = label
        # Taking the label off does not unsay what the issue said.
        self._labels = {*issue.labels, label} if was_handoff else issue.labels
        self._versions = [read_handoff(body) for body in issue.bodies]
        self.has_the_form = any(version.has_the_form for version in self._versions)
        self.is_handoff = any(map(self._counts, self._versions))
        self.is_public = self._versions[-1].is_public

    def private_versions(self) -> Iterator[tuple[Detection, bool]]:
        """List the issue's private versions, each with whether an edit has replaced it."""
        titles = [unwrap(normalise(title)) for title in self._issue.titles]
        unpublished = None
        for body, version in zip(self._issue.bodies, self._versions, strict=True):
            if not version.is_public and self._counts(version):
                detection = Detection(
                    "handoff",
                    f"#{self._issue.number}",
                    version.hash,
                    part_hashes=hash_parts([*titles, *_parts(body)]),
                    is_only_named=not self.has_the_form,
                    says_private=version.says_private,
                )
                if not self.publishes(detection):
                    unpublished = detection
                    yield detection, version is not self._versions[-1]
        if not unpublished:
            return
        # A version's hash is of its body alone, so a release must not pass for one of a new title,
        # nor for one of every handoff that is nothing but a title.
        has_text = any(map(_parts, self._issue.bodies))
        for title in titles[1:] if has_text else titles:
            hashed = content_hash("handoff title", title)
            detection = replace(unpublished, hash=hashed, part_hashes=hash_parts([title]))
            if not self.publishes(detection):
                yield detection, title != titles[-1]

    def publishes(self, earlier: Detection) -> bool:
        if not self.is_public:
            return False
        title = unwrap(normalise(self._issue.titles[-1]))
        return is_contained_in(earlier.part_hashes, [title, *_parts(self._issue.bodies[-1])])

    def _counts(self, version: Handoff) -> bool:
        labels = {*self._labels, self._label} if self.has_the_form else self._labels
        return any(
            is_handoff(version, title, labels, label=self._label, uses_contract=True)
            for title in self._issue.titles
        )


def _parts(body: str) -> list[str]:
    lines = normalise(body).replace("\\r", "").replace("\\n", "\n").split("\n")
    parts = (unwrap(_LAYOUT.sub("", line)) for line in lines)
    return [
        part
        for part in parts
        if not is_placeholder(part) and keyword(part.replace(":", "")) not in _FORM
    ]
