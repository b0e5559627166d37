"""Texts in, states out."""

import pytest

from bot.contract.evidence import PinDrift
from bot.contract.fingerprints import Fingerprint, read_fingerprint
from bot.contract.limits import MAX_CITED_FILE_BYTES
from bot.contract.pins import read_pins
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Step, look_at, pin_state, unseen_state
from bot.git.objects import blob_id
from tests.support.driver_git import as_bytes


def judge(cited, old, new, most_searched=10):
    [pin] = read_pins(cited)
    old, new = ({pin.name: it} if not isinstance(it, dict) else it for it in (old, new))
    contents = {blob_id(as_bytes(text)): as_bytes(text) for text in (*old.values(), *new.values())}
    before, after = (
        Files({path: blob_id(as_bytes(text)) for path, text in files.items()})
        for files in (old, new)
    )

    def read(blobs):
        return {b: contents[b] if len(contents[b]) <= MAX_CITED_FILE_BYTES else None for b in blobs}

    texts = Texts(read, most_searched)
    try:
        seen = look_at(pin, before, texts)
    except Incomparable as error:
        return PinDrift(pin, "unknown", reason=str(error))
    if seen is None:
        return unseen_state(pin, after, texts)
    # The comparison has only what a record can store.
    [seen] = read_fingerprint(str(Fingerprint.of({pin: seen}))).by_pin([pin]).values()
    return pin_state(pin, seen, after, texts, Step(before, after, texts))


def state(*arguments):
    return judge(*arguments).state


# Each has the cited value 5, and the value 7 beside it.
SOURCES = {
    "a.py#Client.retry": "class Client:\n  @cap(5)\n  def retry(s): pass\n  def other(s): return 7\n",
    "a.py#CAP": "CAP: int = 5\nOTHER = 7\ndef f():\n  CAP = 7\n",
    "a.js#Client.retry": "class Client { retry() { return 5 }\n other() { return 7 } }",
    "a.js#retry": "Client.prototype.retry = function () { return 5 }\nlet other = 7",
    "a.ts#retry": "export const retry = (n: number) => n < 5,\n other = 7;",
    "a.ts#Client.retry": "class Client {\n @cap(5)\n retry() {}\n other = 7 }",
    "a.tsx#Retry": "function Retry() { return <p>5 times</p> }\nconst other = 7",
    "a.go#Client.Retry": "package a\nfunc (c *Client) Retry() int { return 5 }\nconst Other = 7\n",
    "a.rs#Client::retry": "impl<T> Client<T> {\n #[cap(5)]\n fn retry() {}\n const O: u8 = 7; }",
    "A.java#Client.CAP": "class Client { static final int CAP = 5;\n int other() { return 7; } }",
    "A.cs#Client.Retry": "namespace N { class Client { int Retry() => 5;\n const int O = 7; } }",
    "a.c#retry": "static int *retry(int n) { return f(5); }\n#define OTHER 7\nMACRO(int, {)\n",
    "a.h#CAP": "#define CAP 5\n#define OTHER 7\n",
    "a.cpp#Client::retry": "template <class T> int Client::retry() { return 5; }\nint other = 7;",
    "a.rb#Client#retry": "class Client\n def retry?\n  5\n end\n OTHER = 7\nend\n",
    "a.md#retry-policy": "# Top\n## Retry *policy*\n### More\nAt most 5.\n## Other\n7\n",
    "a.yml#client.retry": "client:\n  retry:\n    cap: 5\n  other: 7\n",
    "a.json#client.retry": '{"client": {"retry": [5],\n "other": 7}}',
    "a.toml:2": "[client]\nretry = 5\nother = 7\n",
    "a.toml#client.retry": "[client]\nretry = { cap = 5 }\nother = 7\n",
    "a.toml#client": "[client]\nretry = 5\n[other]\nretry = 7\n",
    "a.ini:4": "[other]\nretry = on\n[client]\nretry = 5\n[last]\nretry = 7\n",
    # The 5 is in a constant that the cited code names, and the 7 in one that it does not.
    "b.py#retry": "BASE = 5\nCAP = BASE * 2\nOTHER = 7\ndef retry(): return CAP, 'OTHER'\n",
    "b.py#A.retry": "class B:\n  CAP = 7\nclass A:\n  CAP = 5\n  def retry(s): return s.CAP\n",
    "b.ts#retry": "const CAP = 5\nconst wait = () => 7\nfunction retry() { wait(CAP) }",
    "b.go#Retry": "package a\nconst (\n Cap = 5\n Other = 7\n)\nfunc Retry() int { return Cap }\n",
    "b.rs#retry": "const CAP: u8 = 5;\nstatic OTHER: u8 = 7;\nfn retry() -> u8 { CAP }",
    "B.java#retry": "class B { static final int CAP = 5, O = 7;\n int retry() { return CAP; } }",
    "B.cs#Retry": "class B { const int Cap = 5;\n const int O = 7;\n int Retry() => Cap; }",
    "b.c#retry": "#define CAP 5\n#define OTHER 7\nint retry(void) { return CAP; }\n",
    "b.rb#retry_it": "CAP = 5\nOTHER = 7\ndef retry_it\n  CAP\nend\n",
    # Each has a line elsewhere that a grammar cannot read, though its language can.
    "c.go#Retry": "package a\nvar e = ``\nvar p = new(1 + 2)\nfunc Retry() int { return 5 }\nconst O = 7\n",
    "c.rs#retry": 'const E: &str = r"";\nfn retry() -> u8 { 5 }\nconst O: u8 = 7;',
    "d.rs#retry": 'fn retry() -> u8 { g(r"", 5) }\nconst O: u8 = 7;',
    "c.tsx#retry": "const A = () => <p>this & that 7</p>\nfunction retry() { return 5 }",
    "c.ts#retry": 'export type * from "a"\nf<typeof import("x")>(7)\nfunction retry() { return 5 }',
    "c.py#retry": "def retry(): return 5\ndef broken(7:\n  pass\n",
    "a.py:2": "def retry():\n  wait()\n  return 5\ndef other(): return 7\n",
    "a.py#L1-L2": "import os\nsetup(5)\nsetup(7)\n",
}


@pytest.mark.parametrize(("cited", "source"), SOURCES.items(), ids=SOURCES)
def test_only_a_change_to_what_is_cited_counts(cited, source):
    assert state(cited, source, source.replace("5", "6")) == "changed"
    assert state(cited, source, source.replace("7", "8")) == "unchanged"
    assert state(cited, source, "\ufeff\n\n" + source.replace("\n", "\r\n")) == "unchanged"
    assert state(cited, source, {}) == "gone"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "def f(a,b):\n 'Doc.'\n return (a)",
            "def f(\n  a,\n  b,\n):  # why\n  return a\n",
        ),
        ("a.py", "x = 'it\\'s' 'so', 0XAB, 1.", 'x = ("it\'sso", 0xab, 1.0)'),
        ("a.py", "class A(): pass\nfor (a, b) in c: pass", "class A:\n  pass\nfor a, b in c: pass"),
        ("a.py", "def f() -> (A[B] | None): pass", "def f() -> A[\n  B,\n] | None: pass"),
        (
            "a.py",
            "with (a as b, c): pass\nfrom a import (b)",
            "with a as b, c: pass\nfrom a import b",
        ),
        ("a.ts", "const f = (x) => ({'a': 1.50, b: [1,],});", "const f = x => ({a: 1.5, b: [1]})"),
        (
            "a.ts",
            "type A = 'a' | 'b'; a && (b && c); new A",
            'type A =\n | "a"\n | "b"\na && b && c\nnew A()',
        ),
        (
            "a.ts",
            "interface A { <T>(): B<T>;\n<T>(a: 1): B<T>; }",
            "interface A { <T>(): B<T>\n<T>(a: 1): B<T> }",
        ),
        ("a.tsx", "<p a='b'>one two <b/></p>", '<p a="b">\n one\n two{" "}\n <b />\n</p>'),
        ("a.rs", "fn f() { g(1, (2)); }", "/// Doc.\nfn f() {\n  g(1, 2,);\n}"),
        ("a.rs", "fn f() { g(|a| a + 1); }", "fn f() { g(|a| {\n a + 1\n}); }"),
        (
            "a.rs",
            "fn f() { match a { 1 => g(), _ => return, } }",
            "fn f() { match a { 1 => { g() } _ => { return; } } }",
        ),
        ("a.toml", "[a]\nb = 'c'\nd = [1]\n", '[a] # why\nd = [\n  1,\n]\nb = "c"\n'),
        ("a.c", "#define A 5 // five\n", "#define A   5\n"),
        ("a.md", "* one *two*\n  three\n", "- one _two_ three\n\n<!-- why -->\n"),
        ("a.md", "- caf\xe9\n", "-\xa0cafe\u0301\n"),
        ("a.yml", "a: {b: 'c', d: [1]}\n", "a:\n  d:\n  - 1\n  b: c # why\n"),
    ],
)
def test_layout_is_no_change(path, old, new):
    assert state(f"src/{path}", old, new) == "unchanged"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "x[1,]", "x[1]"),
        ("a.py", "(a,) = b", "(a) = b"),
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.py", "x = 'a\\n'", "x = r'a\\n'"),
        ("a.py", "x = 'a'", "x = b'a'"),
        ("a.py", "x = '{a}'", "x = f'{a}'"),
        ("a.py", "x = f'{a:>3}'", "x = f'{a:>4}'"),
        ("a.py", "x = 'a b'", "x = 'a  b'"),
        ("a.py", "x = 1", "x = 1.0"),
        ("a.py", "f((a, b))", "f(a, b)"),
        ("a.js", "x = [a, , b]", "x = [a, b]"),
        ("a.js", "for (;a;) b()", "for (;;a) b()"),
        ("a.js", "x = (a || b) && c", "x = a || b && c"),
        ("a.js", "x = `a${b}`", "x = 'a${b}'"),
        ("a.ts", "let a: string", "let a: ''"),
        ("a.rs", "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"),
        ("a.rs", "fn f() { g(|a| h(a)); }", "fn f() { g(|a| { h(a); }); }"),
        ("a.go", 'package a\nvar a = "b c"', 'package a\nvar a = "b  c"'),
        ("a.c", 'char *a = "b" "c";', 'char *a = "b" "d";'),
        ("a.rb", "a = 'b\\n'", 'a = "b\\n"'),
        ("a.rb", "a = <<~E\n  b\nE\n", "a = <<~E\n  c\nE\n"),
        ("a.yml", "a: |\n  b\n", "a: |\n  c\n"),
        ("a.yml", "a: 1", "a: '1'"),
        ("a.md", "[a](b)", "[a](c)"),
        ("a.txt", b"caf\xe9", b"caf\xe8"),
        ("a.png", b"\0a", b"\0b"),
    ],
)
def test_what_looks_like_layout_and_is_not(path, old, new):
    assert state(f"src/{path}", old, new) == "changed"


RETRY = "def retry(call):\n    for attempt in range(5):\n        call(attempt)\n"
OTHER = "def other():\n    pass\n"


@pytest.mark.parametrize(
    ("cited", "new", "expected"),
    [
        ("src/a.py", {"lib/b.py": RETRY + OTHER}, ("moved", "lib/b.py")),
        ("src/", {"lib/a.py": RETRY + OTHER}, ("moved", "lib/")),
        ("src/a.py:2", {"src/b.py": "\n" + RETRY + OTHER}, ("moved", "src/b.py:2")),
        ("src/a.py:2", {"src/a.py": OTHER, "b.py": RETRY}, ("moved", "b.py#retry")),
        ("src/a.py#retry", {"src/a.py": OTHER, "b.py": RETRY}, ("moved", "b.py#retry")),
        ("src/a.py#retry", {"b.py": RETRY.replace("5", "6") + OTHER}, ("changed", "b.py#retry")),
        ("src/a.py#retry", {"src/a.py": OTHER, "b.py": "def retry(): pass"}, ("gone", "None")),
        ("src/a.py", {"src/b.py": "something = 'else'\n"}, ("gone", "None")),
        ("a.py#retry", {"src/a.py": RETRY}, ("unchanged", "None")),
    ],
)
def test_moves(cited, new, expected):
    found = judge(cited, {"src/a.py": RETRY + OTHER}, new)
    assert (found.state, str(found.now)) == expected


TWO = "class A:\n  def f(s): return 5\nclass B:\n  def f(s): return 7\n"


@pytest.mark.parametrize(
    ("cited", "old", "new", "reason"),
    [
        ("a.py#f", b"\0f", b"\0ff", "is binary"),
        ("a.py#f", TWO, TWO.encode("utf-16"), "is binary, or is not UTF-8"),
        ("a.py#f", TWO, TWO + "#" * MAX_CITED_FILE_BYTES, "is larger than 1 MiB"),
        ("a.py#A.f", TWO, TWO.replace("5", "5 $"), "does not parse"),
        ("a.toml#cap", "cap = 5", "cap = [5", "does not parse"),
        ("a.yml#a", "a: 1", "a: [1", "does not parse"),
        ("a.yml#a", "a: 1", "a: &a [*a]", "is nested too deeply"),
        ("a.py#x", "x = 1", "x = " + "[" * 5000 + "]" * 5000, "is nested too deeply"),
        ("a.py#f", TWO, TWO.replace("5", "6"), "has 2 symbols of that name"),
        ("a.py:5", TWO, TWO, "has no line 5"),
        ("a.py:5", TWO, TWO + "x = 1\n", "has no line 5"),
        ("a.ini#cap", "cap = 5", "cap = 6", "no grammar"),
        ("a.py#f", {"b/a.py": TWO, "c/a.py": TWO}, {}, "may be any of 2 files"),
        ("lib/a.py#f", {"lib": "a submodule"}, {"lib": "a submodule"}, "is in a submodule"),
        ("a.py#g", TWO, TWO + "def g(): pass", "did not have it at the baseline"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_compared_says_why(cited, old, new, reason):
    found = judge(cited, old, new)
    assert found.state == "unknown" and reason in found.reason


def test_of_two_equal_lines_the_cited_one_counts():
    text = "[a]\nretry = 5\nx = 1\n[b]\nretry = 5\nx = 2\n"
    assert state("a.ini:5", text, text.replace("[b]\nretry = 5", "[b]\nretry = 6")) == "changed"
    assert state("a.ini:5", text, text.replace("[a]\nretry = 5", "[a]\nretry = 6")) == "unchanged"


@pytest.mark.parametrize(
    "own", ["class Timeout(Exception): pass\n", "class Timeout(OSError): pass\n"]
)
def test_a_namesake_in_a_renamed_file_is_no_move(own):
    old = {"a.py": "class Timeout(Exception): pass\n" + OTHER, "b.py": own + RETRY}
    assert state("a.py#Timeout", old, {"a.py": OTHER, "c.py": own + RETRY}) == "gone"


def test_a_search_that_was_cut_short_does_not_say_gone():
    new = {"a.py": OTHER, **{f"b{n}.py": f"x = {n}" for n in range(5)}}
    assert judge("a.py#retry", RETRY + OTHER, new, most_searched=3).state == "unknown"


def test_a_word_that_only_looks_like_a_path_has_no_state():
    assert judge("`retry_limit`", {"a.py": RETRY}, {"a.py": OTHER}) is None


# Each cited line has the 5. The 7 is in an item beside it.
LINES = {
    "a.js:1": "app.use(limit({ window: 60, max: 5 }));\napp.listen(7);\n",
    "b.js:1": "app.listen(5, { backlog: 1 });\napp.use(7);\n",
    "a.json:2": '{"plans": [\n{"name": "free", "limit": 5},\n{"name": "paid", "limit": 7}]}',
    "A.java:2": "enum A {\n LOW(1), HIGH(5),\n TOP(7);\n}",
    "a.yml:2": "steps:\n  - run: pytest --timeout 5\n  - run: sleep 7\n",
    "b.yml:2": "plans:\n  - {name: free, limit: 5}\nother: 7\n",
    "c.yml:1": "replicas: 5\n---\nreplicas: 7\n",
    "a.toml:2": "[[bin]]\nlevel = 5\n[[bin]]\nlevel = 7\n",
    "d.yml:2": "steps:\n  - run: |\n      sleep 5\n  - run: sleep 7\n",
    "b.py:1": "CAP = [\n  5,\n]\nCAP += [1]\nOTHER = 7\n",
    "c.py:2": "BASE = 5\nCAP = BASE\nCAP += 1\nOTHER = 7\n",
    "a.py#CAP": "CAP = [1]\nCAP += [5]\nOTHER = 7\n",
}


@pytest.mark.parametrize(("cited", "source"), LINES.items(), ids=LINES)
def test_a_line_stands_for_all_that_is_on_it_and_no_other_item(cited, source):
    assert state(cited, source, source.replace("5", "6")) == "changed"
    assert state(cited, source, "\n" + source.replace("7", "8")) == "unchanged"


def test_a_go_constant_counts_its_place_in_the_list():
    text = "package a\nconst (\n{}\tKB = 1 << (10 * iota)\n)\n"
    assert state("a.go#KB", text.format(""), text.format("\t_ = iota\n")) == "changed"


def test_a_section_does_not_depend_on_the_headings_above_it():
    section = "### Retries\n\nFive times.\n"
    old = f"# Limits\n\n{section}"
    for above in ("# Service limits\n\n", "# Limits\n\n## Calls\n\n"):
        assert state("a.md#retries", old, above + section) == "unchanged"
    moved = judge("a.md#retries", old, {"a.md": "# Limits\n", "b.md": f"# Calls\n\n{section}"})
    assert (moved.state, str(moved.now)) == ("moved", "b.md#retries")


def test_a_deleted_file_has_not_become_the_one_that_its_sibling_was_renamed_to():
    old = {"orders.py": RETRY + OTHER, "coupons.py": RETRY + "x = 1\n"}
    assert state("coupons.py", old, {"purchases.py": RETRY + OTHER}) == "gone"
