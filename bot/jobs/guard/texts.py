"""Auditing what people wrote on the forge, and the files that they attached."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from bot.contract.handoff import EXEMPTING_LABEL
from bot.forge.errors import Refused, RepositoryGone
from bot.forge.exposure import Attachment, ForgeText, Unread
from bot.jobs.context import OVERLAP, Visit
from bot.jobs.guard.ledger import Entry, Ledger
from bot.jobs.guard.outsiders import Outsiders
from bot.publication import limits
from bot.publication.archives import in_file, too_large
from bot.publication.finds import Find, Finds, Place, unread
from bot.publication.handoffs import HandoffReading, IssueHistory
from bot.publication.records import in_text

_PLACES = {"pull": "pull request", "commit_comment": "commit comment"}


class TextAudit:
    def __init__(
        self, visit: Visit, ledger: Ledger, label: str, outsiders: Outsiders | None
    ) -> None:
        self._visit = visit
        self._exposure = visit.repo.exposure
        self._ledger = ledger
        self._label = label
        self._outsiders = outsiders
        self._seen: set[str] = set()
        self.has_read_all = False

    def read(self, *, everything: bool, back_to: datetime | None = None) -> None:
        cursor, started = self._ledger.cursor, self._visit.bot.now()
        since = None
        if cursor.texts_at and not everything and cursor.handoff_label == self._label:
            since = min(cursor.texts_at - OVERLAP, back_to or started)
        refused, seen = Finds(), set()
        for text in self._exposure.texts(since):
            if isinstance(text, Unread):
                refused.add([unread(text.what, text.why)])
            else:
                seen.add(text.id)
                self._ledger.put(text.id, self._entry(text))
        self._seen |= seen
        if since is None:
            # What a listing of everything lacks has been deleted, with its edit history.
            for text_id in () if refused.by_digest else self._ledger.entries.keys() - seen:
                self._ledger.put(text_id, None)
            self.has_read_all, cursor.all_texts_at = True, started
        else:
            refused.add(cursor.refused)
        cursor.texts_at, cursor.handoff_label = started, self._label
        cursor.refused = refused.listed()

    def confirm(self, hashes: frozenset[str]) -> None:
        """No listing tells of a deletion. So one text with these is looked for, and then all."""
        holders = {
            text_id: entry
            for text_id, entry in self._ledger.entries.items()
            if any(find.digest in hashes for find in entry.all_finds)
        }
        if self.has_read_all or not holders or not self._seen.isdisjoint(holders):
            return

        def is_in_plain_sight(entry: Entry) -> bool:
            return entry.kind in ("issue", "pull", "comment") and any(
                find.digest in hashes and find.kind != "unread" and not find.places[0].is_earlier
                for find in entry.finds
            )

        text_id, entry = max(
            holders.items(), key=lambda pair: (is_in_plain_sight(pair[1]), pair[1].updated_at)
        )
        if is_in_plain_sight(entry):
            is_there = self._exists(text_id, entry)
        else:
            self.read(everything=False, back_to=entry.updated_at)
            after = self._ledger.entries.get(text_id)
            is_there = text_id in self._seen and after is not None and after == entry
        if not is_there:
            self.read(everything=True)

    def _exists(self, text_id: str, entry: Entry) -> bool:
        repo = self._visit.repo
        try:
            if entry.kind == "comment":
                return any(text_id == f"comment/{it.id}" for it in repo.comments(entry.number))
            return repo.issue(entry.number).number == entry.number
        except RepositoryGone:
            raise
        except Refused:
            return False

    def _entry(self, text: ForgeText) -> Entry | None:
        before = self._ledger.entries.get(text.id)
        entry = self._written(text, before)
        is_of_note = entry.finds or entry.is_handoff or text.attachments
        if is_of_note and self._outsiders and self._outsiders.may_have_changed(text):
            if not (earlier := self._outsiders.as_it_was(text)):
                return before
            text, still = earlier, {find.digest for find in entry.finds}
            entry = self._written(text, before)
            counted = [*entry.finds, *(before.finds if before else ())]
            entry.finds = [find for find in counted if find.digest in still]
        for attachment in text.attachments:
            self._attach(entry, text, attachment, before)
        return entry if entry.finds or entry.files or entry.is_handoff else None

    def _written(self, text: ForgeText, before: Entry | None) -> Entry:
        entry = Entry(kind=text.kind, number=text.number, updated_at=text.updated_at)
        now = Place(_PLACES.get(text.kind, text.kind), issue=text.number, url=text.url)
        earlier = replace(now, is_earlier=True)
        bodies = [*(revision.body for revision in text.earlier_bodies), text.body]
        titles = [*text.earlier_titles, text.title]
        finds = Finds()
        reading = None
        if text.kind == "issue" and not self._visit.wrote(text.author, text.body):
            issue = IssueHistory(text.number, titles, bodies, text.labels)
            was_handoff = before is not None and before.is_handoff
            reading = HandoffReading(issue, self._label, was_handoff=was_handoff)
            entry.is_handoff, entry.has_the_form = reading.is_handoff, reading.has_the_form
            entry.is_public = reading.is_public
            versions = list(reading.private_versions())[::-1]
            finds.add(find.at(earlier if is_earlier else now) for find, is_earlier in versions)
        fences_count = text.kind != "release"
        for place, parts in ((now, (text.body, text.title)), (earlier, bodies[:-1] + titles[:-1])):
            hits = (find for part in parts for find, _ in in_text(part, fences_count=fences_count))
            finds.add([find.at(place) for find in hits if find.digest not in finds.by_digest])
        # The forge keeps the edit history, and publishes it, where it will not show it to a token.
        if before and not self._exposure.shows_revisions and text.kind != "release":
            hidden = _still_standing(before, text, reading)
            finds.add([find.at(earlier) for find in hidden if find.digest not in finds.by_digest])
        entry.finds = finds.listed()
        return entry

    def _attach(
        self, entry: Entry, text: ForgeText, file: Attachment, before: Entry | None
    ) -> None:
        if before and file.id in before.files:
            entry.files[file.id] = before.files[file.id]
            return
        kind = "release asset" if text.kind == "release" else "attachment"
        place = Place(kind, issue=text.number, url=text.url)
        # Not by its name, which may be private.
        what = f"{kind} {file.id.rpartition('/')[2]}"
        try:
            data = self._download(file)
        except RepositoryGone:
            raise
        except Refused as error:
            entry.finds.append(unread(what, str(error), file.id).at(place))
            return
        if data is None:
            entry.finds.append(unread(what, too_large(), file.id).at(place))
        else:
            finds = Finds()
            finds.add(find.at(place) for find, _ in in_file(data, what, file.id))
            entry.files[file.id] = finds.listed()

    def _download(self, file: Attachment) -> bytes | None:
        """None if it is too large."""
        if (file.size or 0) > limits.MAX_FILE_BYTES:
            return None
        data = bytearray()
        with self._exposure.download(file) as chunks:
            for chunk in chunks:
                data += chunk
                if len(data) > limits.MAX_FILE_BYTES:
                    return None
        return bytes(data)


def _still_standing(
    before: Entry, text: ForgeText, reading: HandoffReading | None
) -> Iterator[Find]:
    is_exempt = EXEMPTING_LABEL in {label.lower() for label in text.labels}
    for find in before.finds:
        if find.kind == "handoff" and reading:
            if not reading.makes_good(find) and (find.says_private or not is_exempt):
                yield find
        elif find.kind != "unread":
            yield find
