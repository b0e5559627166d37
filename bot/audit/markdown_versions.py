"""Judge every version of the Markdown files in a history, each section once."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from cachetools import LRUCache

from bot import scanner
from bot.audit.detections import Detection, Detections, Place
from bot.audit.records import LocatedDetection, in_memory, in_text, secret_detection
from bot.audit.section_cache import CachedSection, FileVersion, SectionSpan, SectionSplitter
from bot.contract.file_tags import is_generated
from bot.contract.secrets import Scan
from bot.contract.text import Unreadable, content_hash, decode, normalise

# A section, whether it is in a memory file, and whether it opens one that has records.
_Key = tuple[CachedSection, bool, bool]

_KEPT_BYTES = 64 * 2**20
_SCANNED_AT_ONCE = 2**20
# Text under a title is an introduction only in a file that has records.
_A_RECORD = "\n\n## 2000-01-01 · fact · x · current\n- visibility: public\n"


class MarkdownVersions:
    def __init__(self, detections: Detections, scan: Scan = scanner.scan) -> None:
        self._scan = scan
        self._detections = detections
        self._splitter = SectionSplitter()
        self._latest: LRUCache[tuple[str, bool], FileVersion] = LRUCache(
            _KEPT_BYTES, lambda version: min(len(version.data) + 500, _KEPT_BYTES)
        )
        self._located: dict[_Key, list[LocatedDetection]] = {}
        self._placed: set[tuple[CachedSection, bool, bool, str]] = set()
        self._unscanned: list[tuple[str, Place]] = []
        self._unscanned_size = 0

    def take_as_read(self, data: bytes, path: str, *, is_memory: bool) -> None:
        """Remember a version that an earlier audit has judged, so that its sections are skipped."""
        _, sections = self._new_sections(data, path, is_memory)
        self._placed.update((*key, path) for key, _ in sections)

    def read(self, data: bytes, place: Place, *, is_memory: bool) -> None:
        version, sections = self._new_sections(data, place.path, is_memory)
        line, counted_to = 0, 0
        for key, span in sections:
            self._placed.add((*key, place.path))
            line += sum(version.lines[counted_to : span.position])
            counted_to = span.position
            if key not in self._located:
                text = data[span.start : span.end]
                self._located[key] = list(self._judge(text, *key[1:], replace(place, line=line)))
            self._detections.add(
                detection.at(replace(place, line=within and line + within))
                for detection, within in self._located[key]
            )

    def finish(self) -> None:
        starts = list(accumulate((text.count("\n") + 1 for text, _ in self._unscanned), initial=0))
        for secret in self._scan("\n".join(text for text, _ in self._unscanned)):
            index = bisect_right(starts, secret.line - 1) - 1
            place = self._unscanned[index][1]
            line = place.line + secret.line - starts[index]
            self._detections.add([secret_detection(secret).at(replace(place, line=line))])
        self._unscanned, self._unscanned_size = [], 0

    def _new_sections(
        self, data: bytes, path: str, is_memory: bool
    ) -> tuple[FileVersion, list[tuple[_Key, SectionSpan]]]:
        if not data:
            return FileVersion(), []
        before = self._latest.get((path, is_memory))
        version = self._splitter.split(data, before)
        has_records = self._splitter.has_records(version)
        if is_memory and not has_records and is_generated(data[:300].decode(errors="replace")):
            return self._new_sections(data, path, False)
        self._latest[path, is_memory] = version
        keyed = (
            ((it.section, is_memory, it.start == 0 and has_records), it) for it in version.spans
        )
        return version, [section for section in keyed if (*section[0], path) not in self._placed]

    def _judge(
        self, data: bytes, is_memory: bool, is_title: bool, place: Place
    ) -> Iterator[LocatedDetection]:
        if not is_memory:
            yield from in_text(data.decode(errors="replace"), fences_count=False)
            return
        try:
            text = normalise(decode(data))
        except Unreadable:
            hashed = content_hash("unreadable", data.decode("latin-1"))
            yield Detection("unreadable-file", place.path, hashed, why="it is not UTF-8 text"), 1
            return
        is_followed = is_title and not text.startswith("##")
        yield from in_memory(text + _A_RECORD if is_followed else text)
        self._unscanned.append((text, place))
        self._unscanned_size += len(text)
        if self._unscanned_size > _SCANNED_AT_ONCE:
            self.finish()
