import pytest

from bot.contract.pins import Pin, as_local_pin, read_pins
from tests.support.checking import rules
from tests.support.samples import record


@pytest.mark.parametrize(
    ("text", "pins"),
    [
        ("PR 88, pr #89, pull request 90.", ["PR 88", "PR 89", "PR 90"]),
        ("issue 70 and #71", ["issue 70", "#71"]),
        ("PR 88 (merge 9c41d7a)", ["PR 88 (merge 9c41d7a)"]),
        ("**PR 88** (merged as `9C41D7A`)", ["PR 88 (merge 9c41d7a)"]),
        (
            "commit 1234567, 9c41d7a, `abc1234`",
            ["commit 1234567", "commit 9c41d7a", "commit abc1234"],
        ),
        ("run 123456", ["run 123456"]),
        ("other/repo#70", ["other/repo#70"]),
        (
            "src/a.py:12, docs/, `Makefile`, path bin/run",
            ["src/a.py:12", "docs/", "Makefile", "bin/run"],
        ),
        ("src/a.py#A.b, a/b.py::c.", ["src/a.py#A.b", "a/b.py#c"]),
        ("docs/a.md#概要, src/a.pyを参照", ["docs/a.md#概要", "src/a.py"]),
        ("src/a.py#L3-L9, src/a.py@9c41d7a:3:14", ["src/a.py:3-9", "src/a.py:3@9c41d7a"]),
        ("src/a.py@9c41d7a", ["src/a.py@9c41d7a"]),
        ("see https://example.com/a.py#1.", ["https://example.com/a.py#1"]),
        ("[PR 88](https://example.com/x)", ["https://example.com/x"]),
        ("<https://example.com/x>", ["https://example.com/x"]),
        ("`pytest tests/test_a.py -q`", ["tests/test_a.py"]),
        ("詳細はPR 88を参照、#12で src/a.pyを確認", ["PR 88", "#12", "src/a.py"]),
        ("設計/APIの変更.md", ["設計/APIの変更.md"]),
        ("Task #3 and decision #9, w/ a cache", []),
        ("the happy path works; issues: 0, in colour #000", []),
        ("path docs, and in path Makefile", ["docs", "Makefile"]),
        ("agreed in a call, e.g. on 2024-03-04; and/or v1.2", []),
        ("1234567, defaced, 550e8400-e29b-41d4-a716-446655440000", []),
        ("we ran `make test`, and run 3 times; ask mira@example.com", []),
    ],
)
def test_pins(text, pins):
    assert list(map(str, read_pins(text))) == pins


@pytest.mark.parametrize(
    ("text", "is_doubtful"),
    [
        ("src/a.py", False),
        ("docs/", False),
        ("a.py:3", False),
        ("path bin/run", False),
        ("run 123456", False),
        ("run 500 iterations", True),
        ("Node.js", True),
        ("React/Next.js", True),
        ("release/2.x", True),
        ("`retry_limit`", True),
        ("/var/log/a.log", True),
        ("example.com/a.html", True),
    ],
)
def test_what_may_not_be_meant_as_a_path(text, is_doubtful):
    assert [pin.is_doubtful for pin in read_pins(text)] == [is_doubtful]


@pytest.mark.parametrize(
    ("text", "pin"),
    [
        ("Acme/Notes#7", Pin("number", "7")),
        ("https://forge.test/acme/notes/pull/7/files", Pin("pull", "7")),
        ("https://forge.test/acme/notes/issues/7#issuecomment-1", Pin("number", "7")),
        ("https://forge.test/acme/notes/commit/9c41d7a", Pin("commit", "9c41d7a")),
        ("acme/other#7", None),
        ("https://forge.test/acme/notes-2/pull/7", None),
    ],
)
def test_only_this_repositorys_pins_are_brought_home(text, pin):
    [written] = read_pins(text)
    assert as_local_pin(written, "acme/notes", "https://forge.test/acme/notes") == (pin or written)


def test_a_record_id_is_a_pin_only_if_the_record_exists():
    assert rules(record("D-1") + record(sources="see d1")) == []
    assert rules(record(sources="see D-1")) == ["missing-sources"]
    assert rules(record(sources="D-31")) == ["missing-sources"]
    assert rules(record(sources="PR 8, D-99, UTF-8")) == ["source-not-found"]
    assert rules(record(sources="PR 8, UTF-8")) == []


def test_too_many_pins_are_refused():
    assert rules(record(sources=", ".join(f"#{n}" for n in range(1, 102)))) == ["invalid-field"]
