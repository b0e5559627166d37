"""What git really makes of two branches that each append a record."""

import subprocess

import pytest

from tests.support.samples import MEMORY, record

MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


def merge(folder, style, attributes="", **theirs):
    """Keeps both sides of any conflict, as an editor's "accept both" does."""
    start = record("D-1")
    folder.commit({MEMORY: start, ".gitattributes": attributes})
    folder.git("switch", "--quiet", "--create", "side")
    folder.commit({MEMORY: start + record("D-3", **theirs)})
    folder.git("switch", "--quiet", "main")
    folder.commit({MEMORY: start + record("D-2")})
    try:
        folder.git("-c", f"merge.conflictStyle={style}", "merge", "--quiet", "--no-edit", "side")
    except subprocess.CalledProcessError:
        lines = (folder.root / MEMORY).read_text().splitlines(keepends=True)
        folder.write({MEMORY: "".join(line for line in lines if not line.startswith(MARKERS))})


@pytest.mark.parametrize("attributes", ["", "*.md merge=union\n"], ids=["both sides", "union"])
@pytest.mark.parametrize(
    "theirs",
    [
        {},
        {"author": "wim (human)"},
        {"sources": "https://example.com/notes"},
        {"uncertainty": "not tried with refunds"},
    ],
    ids=lambda theirs: next(iter(theirs), "same fields"),
)
def test_records_that_git_fused_are_told_as_merge_damage(folder, onrecord, attributes, theirs):
    merge(folder, "merge", attributes, **theirs)
    findings = onrecord("check", "--today", "2024-03-05", "--format", "json").json["findings"]
    hinting = {each["rule"] for each in findings if "a merge fuse" in each["message"]}
    assert hinting and hinting <= {"duplicate-field", "missing-field"}, findings


def test_diff3_keeps_each_record_whole(folder, onrecord):
    merge(folder, "diff3")
    done = onrecord("check", "--today", "2024-03-05", "--format", "json").json
    assert (done["records"], done["findings"]) == (3, [])
