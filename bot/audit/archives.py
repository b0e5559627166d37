"""Read any file for the audit: text as it is, and archives member by member."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, Self

from bot.audit import limits
from bot.audit.detections import unread
from bot.audit.prefilter import UTF16, is_archive, is_tar, may_hold_private
from bot.audit.records import LocatedDetection, in_text
from bot.contract.limits import size

_ZIP = b"PK\x03\x04"
_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_DAMAGED = (
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
_SLICE_BYTES = 2**19


class _Unreadable(Exception):
    pass


class _Header(tarfile.TarInfo):
    """Raise on a damaged header, which tarfile's `ignore_zeros` would skip with its file."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.InvalidHeaderError:  # type: ignore[attr-defined]
            raise tarfile.ReadError from None


def too_large() -> str:
    return f"it is larger than {size(limits.MAX_FILE_BYTES)}"


def in_file(data: bytes, what: str, version: str) -> Iterator[LocatedDetection]:
    """Find private material in a file. `what` and `version` name it if a part is unreadable."""
    if not is_archive(data):
        yield from _in_plain(data)
        return
    unpacking = _Unpacking()
    try:
        yield from ((detection, 0) for detection, _ in unpacking.read(data, 0))
    except _Unreadable as error:
        unpacking.problem = str(error)
    if unpacking.problem:
        yield unread(what, unpacking.problem, version), 0


def _in_plain(data: bytes) -> Iterator[LocatedDetection]:
    if data.startswith(UTF16):
        data = data.decode("utf-16", errors="replace").encode()
    start = lines = 0
    # The Markdown parser takes a hundred times the room of its text.
    while start < len(data):
        reach = start + _SLICE_BYTES, start + 2 * _SLICE_BYTES
        end = data.find(b"\n## ", *reach) + 1 or data.find(b"\n", *reach) + 1 or reach[1]
        part = data[start:end]
        if may_hold_private(part):
            located = in_text(part.decode(errors="replace"), fences_count=False)
            yield from ((detection, line and lines + line) for detection, line in located)
        start, lines = end, lines + part.count(b"\n")


class _Unpacking:
    def __init__(self) -> None:
        self.problem = ""
        self._bytes = 0
        self._entries = 0

    def read(self, data: bytes, depth: int) -> Iterator[LocatedDetection]:
        if len(data) > limits.MAX_FILE_BYTES:
            self.problem = f"it holds a file larger than {size(limits.MAX_FILE_BYTES)}"
        elif not is_archive(data):
            yield from _in_plain(data)
        elif depth >= limits.MAX_NESTING:
            self.problem = f"its archives are nested more than {limits.MAX_NESTING} deep"
        else:
            try:
                for member in self._members(data):
                    yield from self.read(member, depth + 1)
            except _DAMAGED:
                self.problem = "it is, or holds, a damaged or encrypted archive"

    def _members(self, data: bytes) -> Iterator[bytes]:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for entry in archive.infolist():
                    self._count(entries=1)
                    with archive.open(entry) as member:
                        yield _CountingReader(member, self._count).read()
            return

        def stream() -> Any:
            source = io.BytesIO(data)
            return _CountingReader(
                source if is_tar(data) else _COMPRESSORS[data[:2]](source), self._count
            )

        if not is_tar(stream().read(512)):
            yield stream().read()
            return
        # Archives that were joined end to end have blank blocks between them.
        with tarfile.open(fileobj=stream(), mode="r|", ignore_zeros=True, tarinfo=_Header) as tar:
            for info in tar:
                self._count(entries=1)
                if info.isfile() and (file := tar.extractfile(info)):
                    content = file.read(limits.MAX_FILE_BYTES + 1)
                    # A sparse member is larger than what the stream gave for it.
                    self._count(len(content) if info.issparse() else 0)
                    yield content

    def _count(self, unpacked: int = 0, entries: int = 0) -> None:
        self._bytes += unpacked
        self._entries += entries
        if self._bytes > limits.MAX_UNPACKED_BYTES:
            raise _Unreadable(f"it unpacks to more than {size(limits.MAX_UNPACKED_BYTES)}")
        if self._entries > limits.MAX_ENTRIES:
            raise _Unreadable(f"it has more than {limits.MAX_ENTRIES:,} entries")


class _CountingReader:
    """Count what is really unpacked, since the sizes that an archive states may be false."""

    def __init__(self, stream: IO[bytes], count: Callable[[int], None]) -> None:
        self._stream = stream
        self._count = count

    def read(self, most: int | None = None) -> bytes:
        data = self._stream.read(limits.MAX_FILE_BYTES + 1 if most is None else most)
        self._count(len(data))
        return data
