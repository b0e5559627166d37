"""Audit what people wrote on the forge, and the files that they attached."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from bot.audit import limits
from bot.audit.cache import AuditCache, TextEntry
from bot.audit.detections import Detection, Detections, Place, unread
from bot.audit.files import in_file, too_large
from bot.audit.handoffs import HandoffReading, IssueHistory
from bot.audit.non_writers import NonWriters
from bot.audit.records import in_text
from bot.context.repo import CLOCK_MARGIN, RepoContext
from bot.contract.handoff import EXEMPTING_LABEL
from bot.forge.errors import Refused
from bot.forge.exposure import Attachment, ForgeText, Unread
from bot.forge.values import Focus
from bot.views.posts import marker_of

_PLACES = {"pull": "pull request", "commit_comment": "commit comment"}
_WITHOUT_EDIT_HISTORY = ("release", "milestone", "label", "description")


class TextAudit:
    def __init__(
        self, context: RepoContext, cache: AuditCache, label: str, non_writers: NonWriters | None
    ) -> None:
        self._context = context
        self._exposure = context.api.exposure
        self._cache = cache
        self._label = label
        self._non_writers = non_writers
        self._seen: set[str] = set()
        self.has_read_all = False

    @property
    def can_continue(self) -> bool:
        cursor = self._cache.cursor
        return cursor.texts_at is not None and cursor.handoff_label == self._label

    def read(self, *, everything: bool, back_to: datetime | None = None, focus: Focus = "") -> None:
        cursor, started = self._cache.cursor, self._context.bot.now()
        since = None
        if cursor.texts_at and self.can_continue and not everything:
            since = min(cursor.texts_at - CLOCK_MARGIN, back_to or started)
        focus = focus if since else ""
        refused, seen = Detections(), set()
        for text in self._exposure.texts(since, focus):
            if isinstance(text, Unread):
                refused.add([unread(text.what, text.why)])
            else:
                seen.add(text.id)
                self._cache.put(text.id, self._entry(text))
        self._seen |= seen
        if since is None:
            # What a listing of everything lacks has been deleted, with its edit history.
            for text_id in () if refused.by_hash else self._cache.entries.keys() - seen:
                self._cache.put(text_id, None)
            self.has_read_all, cursor.all_texts_at = True, started
        else:
            refused.add(cursor.refused)
        if not focus:
            cursor.texts_at, cursor.handoff_label = started, self._label
        cursor.refused = refused.listed()

    def confirm(self, hashes: frozenset[str]) -> None:
        """Check that a text with one of these hashes still exists, and else read all again.

        No listing tells of a deletion.
        """
        holders = {
            text_id: entry
            for text_id, entry in self._cache.entries.items()
            if any(detection.hash in hashes for detection in entry.all_detections)
        }
        if self.has_read_all or not holders or not self._seen.isdisjoint(holders):
            return

        def is_in_current_text(entry: TextEntry) -> bool:
            return entry.kind in ("issue", "pull", "comment") and any(
                detection.hash in hashes
                and detection.kind != "unread"
                and not detection.places[0].is_earlier
                for detection in entry.detections
            )

        text_id, entry = max(
            holders.items(), key=lambda pair: (is_in_current_text(pair[1]), pair[1].updated_at)
        )
        if is_in_current_text(entry):
            is_there = self._exists(text_id, entry)
        else:
            self.read(everything=False, back_to=entry.updated_at)
            after = self._cache.entries.get(text_id)
            is_there = text_id in self._seen and after is not None and after == entry
        if not is_there:
            self.read(everything=True)

    def _exists(self, text_id: str, entry: TextEntry) -> bool:
        repo = self._context.api
        try:
            if entry.kind == "comment":
                return any(text_id == f"comment/{it.id}" for it in repo.comments(entry.number))
            return repo.issue(entry.number).number == entry.number
        except Refused:
            return False

    def _entry(self, text: ForgeText) -> TextEntry | None:
        before = self._cache.entries.get(text.id)
        entry = self._written(text, before)
        is_of_note = entry.detections or entry.is_handoff or text.attachments
        if is_of_note and self._non_writers and self._non_writers.may_have_changed(text):
            if not (earlier := self._non_writers.as_it_was(text)):
                return before
            text, still = earlier, {detection.hash for detection in entry.detections}
            entry = self._written(text, before)
            counted = [*entry.detections, *(before.detections if before else ())]
            entry.detections = [detection for detection in counted if detection.hash in still]
        for attachment in text.attachments:
            self._attach(entry, text, attachment, before)
        return entry if entry.detections or entry.files or entry.is_handoff else None

    def _written(self, text: ForgeText, before: TextEntry | None) -> TextEntry:
        entry = TextEntry(kind=text.kind, number=text.number, updated_at=text.updated_at)
        is_own = text.kind == "issue" and self._context.is_own_post(text.author, text.body)
        own = re.split("[:-]", marker_of(text.body) or "")[0] if is_own else ""
        now = Place(_PLACES.get(text.kind, text.kind), issue=text.number, url=text.url, own=own)
        earlier = replace(now, is_earlier=True)
        bodies = [*(revision.body for revision in text.earlier_bodies), text.body]
        titles = [*text.earlier_titles, text.title]
        detections = Detections()
        reading = None
        if text.kind == "issue" and not is_own:
            issue = IssueHistory(text.number, titles, bodies, text.labels)
            was_handoff = before is not None and before.is_handoff
            reading = HandoffReading(issue, self._label, was_handoff=was_handoff)
            entry.is_handoff, entry.has_the_form = reading.is_handoff, reading.has_the_form
            entry.is_public = reading.is_public
            versions = list(reading.private_versions())[::-1]
            detections.add(
                detection.at(earlier if is_earlier else now) for detection, is_earlier in versions
            )
        fences_count = text.kind != "release"
        for place, parts in ((now, (text.body, text.title)), (earlier, bodies[:-1] + titles[:-1])):
            located = (
                detection
                for part in parts
                for detection, _ in in_text(part, fences_count=fences_count)
                # The issue's own versions were judged above, where publishing one clears it.
                if not (detection.kind == "handoff" and entry.is_handoff)
            )
            detections.add(
                [
                    detection.at(place)
                    for detection in located
                    if detection.hash not in detections.by_hash
                ]
            )
        # The forge keeps the edit history, and publishes it, where it will not show it to a token.
        if before and not self._exposure.shows_revisions and text.kind not in _WITHOUT_EDIT_HISTORY:
            hidden = _kept_in_edit_history(before, text, reading)
            detections.add(
                [
                    detection.at(earlier)
                    for detection in hidden
                    if detection.hash not in detections.by_hash
                ]
            )
        entry.detections = detections.listed()
        return entry

    def _attach(
        self, entry: TextEntry, text: ForgeText, file: Attachment, before: TextEntry | None
    ) -> None:
        if before and file.id in before.files:
            entry.files[file.id] = before.files[file.id]
            return
        kind = "release asset" if text.kind == "release" else "attachment"
        place = Place(kind, issue=text.number, url=text.url)
        # Not by its name, which may be private.
        what = f"{kind} {file.id.rpartition('/')[2]}"
        if (file.size or 0) > limits.MAX_FILE_BYTES:
            entry.detections.append(unread(what, too_large(), file.id).at(place))
            return
        detections = Detections()
        try:
            with self._exposure.download(file) as chunks:
                detections.add(found.at(place) for found, _ in in_file(chunks, what, file.id))
        except Refused as error:
            entry.detections.append(unread(what, str(error), file.id).at(place))
        else:
            entry.files[file.id] = detections.listed()


def _kept_in_edit_history(
    before: TextEntry, text: ForgeText, reading: HandoffReading | None
) -> Iterator[Detection]:
    is_exempt = EXEMPTING_LABEL in {label.lower() for label in text.labels}
    for detection in before.detections:
        if detection.kind == "handoff" and reading:
            if not reading.publishes(detection) and (detection.says_private or not is_exempt):
                yield detection
        elif detection.kind != "unread":
            yield detection
