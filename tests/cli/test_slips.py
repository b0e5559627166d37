"""What a newcomer mistypes, or runs in the wrong place."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from bot.repository.checkout import Checkout
from bot.writing.shared_state import locked
from tests.support.samples import CONFIG, MEMORY, record

ADD = ("add", "--kind=fact", "--statement=It is slow.")


def test_an_unset_variable_does_not_switch_off_the_comparison(folder, onrecord):
    folder.commit({MEMORY: record("D-1") + record("D-2")})
    folder.write({MEMORY: record("D-1")})
    outcome = onrecord("check", "--base", "")
    assert (outcome.code, outcome.out) == (2, "")


@pytest.mark.parametrize("name", ["", "app", "acme/.."])
def test_a_mistyped_repository_is_not_one_without_handoffs(folder, onrecord, monkeypatch, name):
    folder.write({MEMORY: record()})
    monkeypatch.setenv("ONRECORD_TOKEN", "unused")
    outcome = onrecord("index", "--repo", name)
    assert (outcome.code, outcome.out) == (2, "")
    assert "OWNER/NAME" in outcome.err


def test_a_base_before_the_first_commit(folder, onrecord):
    folder.write({MEMORY: record()})
    outcome = onrecord("check", "--base=main")
    assert outcome.code == 2
    assert "has none yet. Leave out --base" in outcome.err


@pytest.mark.parametrize("command", [("add", "--statement=-"), ("check-handoff", "-", "--strict")])
def test_a_closed_standard_input_is_an_empty_one(folder, onrecord, monkeypatch, command):
    monkeypatch.setattr(sys, "stdin", None)
    assert onrecord(*command).code == 1


@pytest.mark.parametrize("command", [("init",), ADD])
def test_starting_a_memory_outside_git_says_where(tmp_path, onrecord, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    outcome = onrecord(*command)
    assert outcome.code == 0
    assert f"{tmp_path} is in no git repository" in outcome.err
    assert "no git repository" not in onrecord(*command).err


@pytest.mark.parametrize("flag", ["--recorded-at", "--verified", "--reinforced"])
def test_a_mistyped_year_is_refused_since_it_could_never_be_corrected(folder, onrecord, flag):
    outcome = onrecord(*ADD, flag, "2204-05-06")
    assert (outcome.code, outcome.err) == (1, "onrecord: refused. 2204-05-06 is in the future.\n")
    assert folder.git("status", "--porcelain") == ""


def test_an_import_refuses_a_mistyped_year_too(folder, onrecord):
    folder.commit({"log.md": "## D1: Use one queue\n\nStatus: Accepted\n"})
    assert onrecord("import", "log.md", "--date=2204-05-06", "--apply").code == 1
    assert folder.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (("add",), "Give --statement."),
        (("add", "--statement=It is slow."), "Give --kind"),
        (("withdraw", "D-31"), "Give --reason."),
        (ADD, "Correct it with --sources, --uncertainty, --scope and --author-kind."),
        ((*ADD, "--file=billing"), "Did you mean `billing.md`?"),
        (("verify", "D-31", "--if-match=abc"), "7 or more hex digits"),
    ],
)
def test_a_refusal_says_what_to_type(folder, onrecord, command, advice):
    folder.git("config", "user.name", "Mira")
    folder.write({MEMORY: record(), CONFIG: "strict: true"})
    outcome = onrecord(*command)
    assert outcome.code == 1
    assert advice in outcome.err


def test_a_path_through_a_link_to_the_checkout(folder, onrecord, tmp_path):
    folder.write({MEMORY: record(), "services/invoices/a.py": ""})
    (tmp_path / "link").symlink_to(folder.root)
    found = onrecord("list", "--path", tmp_path / "link/services", "--format=json")
    assert found.json["total"] == 1


def test_a_checkout_is_not_added_to_its_own_index(folder, onrecord):
    folder.write({MEMORY: record()})
    assert onrecord("index", "--also=.").out == onrecord("index").out


def test_an_index_in_json_is_not_left_among_the_memory_files(folder, onrecord):
    folder.commit({MEMORY: record()})
    assert onrecord("index", "--format=json", "--output=.oss-oo/memory/index.md").code == 1
    assert folder.git("status", "--porcelain") == ""


def test_an_index_file_is_not_taken_for_what_its_name_suggests(folder, onrecord):
    folder.write({MEMORY: record()})
    assert "Wrote index.html with --format markdown" in onrecord("index", "--output=index.html").err


def test_a_fix_waits_for_a_writer(folder, onrecord):
    folder.write({MEMORY: record("D-1") + record("D-2", supersedes="D-1")})
    assert "--fix corrects 1" in onrecord("check").out
    with ThreadPoolExecutor() as pool, locked(Checkout(folder.root)):
        fixing = pool.submit(onrecord, "check", "--fix")
        assert not wait([fixing], timeout=1).done
    assert "Fixed 1 finding" in fixing.result().err


def test_a_mistyped_memory_path_in_the_config_is_no_pass(folder, onrecord):
    folder.write({CONFIG: "memory: [.oss-oo/memroy]\n", MEMORY: record()})
    outcome = onrecord("check")
    assert outcome.code == 3
    assert "found" in outcome.err and ".oss-oo/memroy" in outcome.err
