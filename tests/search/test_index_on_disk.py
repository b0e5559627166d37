import random
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from bot.reading.search import INDEX_NAME
from bot.repository.checkout import Checkout
from tests.support.samples import CONFIG, MEMORY, record

OTHER = ".oss-oo/memory/other.md"


@pytest.fixture
def index(folder, found):
    folder.write({MEMORY: record("D-1", "Payments are retried.")})
    assert found("retry") == ["D-1"]
    return folder.root / ".git" / INDEX_NAME


def test_only_its_maker_can_read_it(index):
    assert stat.S_IMODE(index.stat().st_mode) == 0o600


def run(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:9_000]),
        lambda path: run(path, "DROP TABLE places"),
        lambda path: run(path, "UPDATE shown SET json = 'null'"),
        lambda path: run(path, "PRAGMA user_version = 7"),
    ],
)
def test_a_damaged_index_is_made_again(index, onrecord, spoil, monkeypatch):
    before = onrecord("search", "retry")
    spoil(index)
    after = onrecord("search", "retry")
    assert (after.code, after.out, after.err) == (0, before.out, "")
    monkeypatch.delattr(Checkout, "load")
    assert onrecord("search", "retry").out == before.out


@pytest.mark.parametrize("lock", ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_a_locked_index_costs_no_answer(folder, index, found, lock):
    folder.write({OTHER: record("D-2", "Refunds are retried.")})
    with closing(sqlite3.connect(index, isolation_level=None)) as db:
        db.execute(lock)
        assert found("retry refunds") == ["D-2", "D-1"]
    assert index.exists()


def test_an_index_that_cannot_be_written_costs_no_answer(index, found):
    index.unlink()
    index.mkdir()
    assert found("retry") == ["D-1"]


def test_the_config_and_the_day_count(folder, index, onrecord, found):
    assert "UNEXAMINED" not in onrecord("search", "retry", "--today=2024-03-05").out
    assert "UNEXAMINED" in onrecord("search", "retry", "--today=2025-03-05").out
    folder.write({CONFIG: "memory: [notes/]", "notes/a.md": record("D-2", "Retry once.")})
    assert found("retry") == ["D-2"]


def test_only_changed_and_linked_files_are_read_again(folder, index, found, monkeypatch):
    read, load = [], Checkout.load
    monkeypatch.setattr(Checkout, "load", lambda it, files: read.extend(files) or load(it, files))
    folder.write({OTHER: record("D-2", "Refunds are slow.")})
    assert found("refunds") == ["D-2"] and read == [OTHER]
    folder.write({OTHER: record("D-2", "Refunds are slow.", supersedes="D-1")})
    assert found("retry") == ["D-2"] and read[1:] == [OTHER, MEMORY]


def test_a_write_leaves_it_up_to_date(index, onrecord, found, monkeypatch):
    assert onrecord("add", "--kind=fact", "--author=mira (human)", "--statement=Refund.").code == 0
    monkeypatch.delattr(Checkout, "load")
    assert found("refunds") == ["F-1"]


def test_after_any_edits_it_answers_as_a_new_one_does(folder, index, onrecord):
    chance = random.Random(1)

    def some_record():
        other = f"D-{chance.randrange(12)}"
        link = chance.choice(
            [
                {},
                {"supersedes": other},
                {"sources": other},
                {"kind": "open-question", "disputes": other},
            ]
        )
        words = " ".join(chance.choices(["retry", "payment", "refund", "queue"], k=3))
        return record(f"D-{chance.randrange(12)}", words, **link)

    for _ in range(40):
        path = folder.root / f".oss-oo/memory/{chance.randrange(6)}.md"
        path.write_text("".join(some_record() for _ in range(chance.randint(1, 2))))
        if chance.random() < 0.2:
            path.unlink()
        command = ("search", "retry queue claim", "--all", "--limit=99")
        updated, kept = onrecord(*command), index.rename(index.with_name("kept"))
        anew = onrecord(*command)
        assert (updated.out, updated.err) == (anew.out, anew.err)
        kept.rename(index)


def test_a_warm_search_loads_no_parser_while_cited_files_are_as_they_were(folder, index, onrecord):
    folder.commit({MEMORY: record("D-1", "Retry.", sources="pay/a.py"), "pay/a.py": "a = 1\n"})
    folder.commit({CONFIG: "# shared: {team: acme/handbook}\nlayout: shared-file\n"})
    assert onrecord("verify", "D-1").code == 0
    assert onrecord("search", "retry").code == 0
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import bot.__main__"
    out = subprocess.check_output([sys.executable, "-c", script, "search", "retry"], text=True)
    assert "D-1" in out and not {"httpx", "jinja2", "pydantic", "pyromark"} & set(out.split())
