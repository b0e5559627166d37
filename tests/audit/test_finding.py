"""What counts as a private record outside the memory files."""

import bz2
import gzip
import json
from random import Random
from textwrap import indent

import pytest

from bot.audit import limits
from bot.contract.file_tags import private_tag
from tests.support.publication import tarred, zipped
from tests.support.samples import handoff, record
from tests.support.wrappings import WRAPPINGS, in_a_comment, in_a_file, numbered

RECORD = record("D-1")


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize("look", [in_a_file, in_a_comment])
def test_a_wrapped_record_is_the_same_item(wrap, look):
    assert {detection.hash for detection in look(wrap(RECORD))} == {in_a_file(RECORD)[0].hash}
    assert look(wrap(record(visibility="public"))) == []


def test_a_fence_holds_an_example_in_a_file_and_a_record_in_a_comment():
    fenced = f"Like so:\n\n```markdown\n{RECORD}{private_tag(['D-2'])}\n```\n"
    assert in_a_file(fenced) == []
    assert {detection.id for detection in in_a_comment(fenced)} == {"D-1", "D-2"}


def test_a_quoted_record_keeps_the_fence_in_its_statement():
    text = record("D-1", "Run:\n\n```\nmake\n```\n\nThen wait.")
    assert in_a_file(indent(text, "> ", bool)) == in_a_file(text)


def test_a_fenced_example_may_show_a_quoted_or_numbered_record():
    for text in (indent(RECORD, "> ", bool), numbered(RECORD, "{} ")):
        assert in_a_file(f"```\n{text}```\n") == []
        assert [detection.id for detection in in_a_comment(f"```\n{text}```\n")] == ["D-1"]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: json.dumps({"result": json.dumps({"body": text})}),
        lambda text: json.dumps({"result": numbered(text, "{:6}\t")}),
        lambda text: json.dumps({"source": text.splitlines(True)}, indent=1),
    ],
    ids=["twice", "with line numbers", "line by line"],
)
def test_a_record_in_json(encode):
    assert [detection.id for detection in in_a_file(encode(RECORD))] == ["D-1"]
    assert in_a_file(encode(record(visibility="public"))) == []


@pytest.mark.parametrize(
    "content",
    [
        record("D-1", visibility=None),
        record("D-1", visibility="pubic"),
        RECORD.upper(),
        RECORD.replace("·", "|"),
        RECORD.replace(" · current", ""),
        RECORD.replace("## ", ""),
        RECORD.replace("## ", "<details>\n## "),
        RECORD.encode("utf-16"),
        RECORD.encode("latin-1"),
        json.dumps({"body": RECORD}),
        f'TEXT = """{RECORD}"""',
        "body { visibility: hidden }\n\n" + RECORD.upper().replace("## ", ""),
        "x" * 2**21 + "\n" + RECORD,
    ],
    ids=range(13),
)
def test_well_formed_or_not(content):
    assert {detection.kind for detection in in_a_file(content)} & {"record", "malformed-record"}


@pytest.mark.parametrize(
    "text",
    [
        "## 1.2.0 - 2026-01-02 - withdrawn\n\nA broken release.\n",
        "## 2026-02-19 - Decision\n\n- Status: accepted\n",
        "class Reading:\n    visibility: str\n    uncertainty: float\n    evidence_date: date\n",
        "## Fields\n\n- `visibility`: private or public\n- `uncertainty`: what is unchecked\n",
        "repository:\n  visibility: private\n",
        handoff(visibility="public"),
        handoff(state="_No response_", next_steps="_No response_"),
        "## 2024-01-05 | Decision | Use Postgres\n\n- Author: Mira\n- Scope: backend\n\nIt scales.\n",
        record(visibility="public").replace(" · current", ""),
        "3:## 2024-03-04 · fact · F-1 · current\n14:## 2024-03-05 · fact · F-2 · current\n",
    ],
    ids=range(10),
)
def test_what_only_resembles_a_private_record(text):
    assert in_a_file(text) == in_a_comment(text) == []


@pytest.mark.parametrize(
    "pack",
    [
        zipped,
        *(lambda files, kind=kind: tarred(files, kind) for kind in ("", "gz", "bz2", "xz")),
        lambda files: gzip.compress(files["a.md"].encode()),
        lambda files: bz2.compress(files["a.md"].encode()),
        lambda files: zipped({"a.tgz": tarred({"b.zip": zipped(files)})}),
    ],
)
def test_archives_are_looked_into(pack):
    assert [detection.id for detection in in_a_file(pack({"b.txt": "b", "a.md": RECORD}))] == [
        "D-1"
    ]
    assert in_a_file(pack({"a.md": "Nothing."})) == []


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_ENTRIES", 2, "more than 2 entries"),
        ("MAX_UNPACKED_BYTES", 2**13, "unpacks to more than 8 KiB"),
        ("MAX_FILE_BYTES", 2**10, "larger than 1 KiB"),
        ("MAX_NESTING", 1, "nested more than 1 deep"),
    ],
)
def test_past_a_limit_an_archive_is_unread(monkeypatch, pack, limit, value, cause):
    archive = pack({"a": "a" * 2**13, "b": Random(1).randbytes(2**11), "c.zip": zipped({"d": "d"})})
    assert in_a_file(archive) == []
    monkeypatch.setattr(limits, limit, value)
    [detection] = in_a_file(archive)
    assert detection.kind == "unread" and cause in detection.why


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, "")])
def test_an_archive_that_was_cut_short_is_read_as_far_as_it_goes(pack):
    archive = pack({"a.md": RECORD, "b.txt": " ".join(map(str, range(9_000)))})
    kinds = [detection.kind for detection in in_a_file(archive[: len(archive) // 2])]
    assert kinds == ["record", "not-inspected"]


def test_a_tar_with_a_damaged_header_is_unread():
    archive = tarred({"a.txt": "a", "b.md": RECORD}, "")
    assert [detection.id for detection in in_a_file(archive + archive)] == ["D-1", "D-1"]
    assert [detection.kind for detection in in_a_file(archive.replace(b"b.md", b"c.md"))] == [
        "unread"
    ]


@pytest.mark.parametrize("mark", "~`")
def test_a_title_s_underline_hides_no_record_but_a_fence_under_a_line_does(mark):
    titled = f"Notes\n{mark * 5}\n\n{RECORD}\n## Other\n\nMore\n{mark * 9}\n"
    assert in_a_file(titled) == in_a_file(RECORD)
    assert in_a_file(f"Like so:\n{mark * 3}\n{RECORD}{mark * 3}\n") == []
