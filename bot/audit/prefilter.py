"""Rule out quickly, from its bytes, a file that can hold nothing private."""

import codecs
import re

TAG = "onrecord:private-items["
UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_DATED_HEADING = re.compile(
    rb"##[ \t\xc2](?=[^\n]{0,200}?\d{4})"
    rb"[^\n]{0,200}?(?i:decision|fact|observation|question|proposal|current|superseded|withdrawn"
    rb"|disputed)"
)
_FIELD = re.compile(rb"isibility[^a-z\n]{1,12}private|vidence.date[^a-z\n]{1,12}\w")
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\0")


def may_hold_private(data: bytes) -> bool:
    if b"#" in data and _DATED_HEADING.search(data):
        return True
    # A search for plain bytes is many times as quick as one that ignores case.
    if b"rivate" in data or b"vidence" in data or (b"V" in data and b"RIVATE" in data):
        lower = data.lower()
        return TAG.encode() in data or (
            (b"isibility" in lower or b"vidence" in lower) and _FIELD.search(lower) is not None
        )
    return False


def is_archive(data: bytes) -> bool:
    return is_tar(data) or _PACKED.match(data) is not None


def is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")


def is_worth_reading(data: bytes) -> bool:
    return may_hold_private(data) or is_archive(data) or data.startswith(UTF16)
