"""Unpack archives as streams of chunks. A broken one is read as far as it goes."""

import bz2
import gzip
import io
import lzma
import mmap
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Self

from bot.audit import limits
from bot.audit.prefilter import is_tar
from bot.contract.limits import size

CHUNK_BYTES = 2**18

_ZIP_MEMBER, _ZIP_LISTING = b"PK\x03\x04", b"PK\x01\x02"
# These are a member's flags, method and packed size, and the lengths of its name and its extras.
_ZIP_HEADER = struct.Struct("<6xHH8xI4xHH")
_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_BROKEN = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zlib.error, struct.error)
_BROKEN_REMARK = "a broken archive, read as far as it goes"
_HELD_IN_MEMORY = 16 * 2**20


class PastLimit(Exception):
    """A file cannot be read to its end. The message continues a sentence about it."""


def with_head(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Give a stream's start, which tells its format, and the whole stream again."""
    head = b""
    while len(head) < tarfile.BLOCKSIZE and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chain([head], chunks)


class Unpacker:
    """This unpacks a file and the archives inside it, and counts them all against the limits."""

    def __init__(self) -> None:
        # A problem hides what somebody else could read. A remark tells of a file that is broken.
        self.problem = self.remark = ""
        self._bytes = self._entries = 0

    def members(self, head: bytes, chunks: Iterator[bytes]) -> Iterator[Iterator[bytes]]:
        if head.startswith(_ZIP_MEMBER):
            return self._of_zip(chunks)
        if not is_tar(head):
            head, chunks = with_head(self._chunks(_COMPRESSORS[head[:2]](_as_file(chunks)).read1))
        return self._of_tar(chunks) if is_tar(head) else iter([chunks])

    def _of_tar(self, chunks: Iterator[bytes]) -> Iterator[Iterator[bytes]]:
        # Archives that were joined end to end have blank blocks between them.
        options: dict[str, Any] = {"mode": "r|", "ignore_zeros": True, "tarinfo": _TarHeader}
        with self._as_far_as_it_goes(), tarfile.open(fileobj=_as_file(chunks), **options) as tar:
            while info := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]
                self._count(entries=1)
                if info.isfile():
                    # Tarfile's own reader would drop the text of a member that is cut off.
                    extents: Any = info.sparse or [(0, info.size)]
                    yield self._chunks(tar.fileobj.read, sum(length for _, length in extents))

    def _of_zip(self, chunks: Iterator[bytes]) -> Iterator[Iterator[bytes]]:
        with SpooledTemporaryFile(_HELD_IN_MEMORY) as file, self._as_far_as_it_goes():
            try:
                for chunk in chunks:
                    # The listing is counted first, since zipfile loads all of it.
                    self._count(entries=chunk.count(_ZIP_LISTING))
                    file.write(chunk)
            except OSError:
                raise PastLimit("there was no room to unpack it") from None
            try:
                yield from self._listed_members(file)
            except (zipfile.BadZipFile, ValueError, OSError):
                self.remark = _BROKEN_REMARK
                yield from self._unlisted_members(file)

    def _listed_members(self, file: IO[bytes]) -> Iterator[Iterator[bytes]]:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                # A wrong checksum would hide the text that is there.
                del entry.CRC
                with self._as_far_as_it_goes():
                    yield self._chunks(archive.open(entry).read1)  # type: ignore[attr-defined]

    def _unlisted_members(self, file: IO[bytes]) -> Iterator[Iterator[bytes]]:
        """Find the members of a zip that has lost its listing, which is at its end."""
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = 0
            while (start := data.find(_ZIP_MEMBER, start)) >= 0:
                self._count(entries=1)
                flags, method, packed, *lengths = _ZIP_HEADER.unpack_from(data, start)
                start += _ZIP_HEADER.size + sum(lengths)
                if flags & 1:
                    raise PastLimit("it is, or holds, an encrypted archive")
                entry = zipfile.ZipInfo()
                entry.compress_type, entry.file_size = method, limits.MAX_UNPACKED_BYTES + 1
                entry.compress_size = packed or len(data) - start
                file.seek(start)
                with self._as_far_as_it_goes():
                    yield self._chunks(zipfile.ZipExtFile(file, "r", entry).read1)
                start += packed

    def _chunks(self, read: Callable[[int], bytes], most: int = sys.maxsize) -> Iterator[bytes]:
        with self._as_far_as_it_goes():
            while most and (chunk := read(min(CHUNK_BYTES, most))):
                most -= len(chunk)
                # The sizes that an archive states may be false, so what is unpacked is counted.
                self._count(len(chunk))
                yield chunk

    @contextmanager
    def _as_far_as_it_goes(self) -> Iterator[None]:
        try:
            yield
        except _BROKEN:
            self.remark = _BROKEN_REMARK
        except RuntimeError:
            self.problem = "it is, or holds, an archive that is encrypted or of an unknown kind"

    def _count(self, unpacked: int = 0, entries: int = 0) -> None:
        self._bytes += unpacked
        self._entries += entries
        if self._bytes > limits.MAX_UNPACKED_BYTES:
            raise PastLimit(f"it unpacks to more than {size(limits.MAX_UNPACKED_BYTES)}")
        if self._entries > limits.MAX_ENTRIES:
            raise PastLimit(f"it has more than {limits.MAX_ENTRIES:,} entries")


class _TarHeader(tarfile.TarInfo):
    """Raise on a damaged header, which tarfile's `ignore_zeros` would skip with its file."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.InvalidHeaderError:  # type: ignore[attr-defined]
            raise PastLimit("it is, or holds, an archive with a damaged header") from None


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count


def _as_file(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_ChunkReader(chunks))
