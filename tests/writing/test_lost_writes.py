"""A write that was acknowledged is in the file, and will be committed."""

import errno
import os
import subprocess
import sys

import pytest

from bot.repository.checkout import Checkout
from bot.writing.shared_state import locked
from tests.support.samples import CONFIG, MEMORY, fake_token, record

ADD = ("add", "--kind=fact", "--statement=The vendor is late.")
SANDBOX = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
READ_ONLY_GIT = 'mount --bind .git .git; mount -o remount,bind,ro .git; exec "$@"'
READY_THEN_RUN = (
    "import bot.cli.write, bot.scanner; bot.scanner.scan('load'); print('ready', flush=True);"
    "bot.cli.main()"
)


def test_a_writer_with_a_read_only_git_folder_waits_its_turn(folder):
    folder.commit({MEMORY: record("D-1")})
    sandboxed = [*SANDBOX, READ_ONLY_GIT, "sh"]
    if sys.platform != "linux" or subprocess.run([*sandboxed, "true"]).returncode:
        pytest.skip("This machine gives no mount namespace.")
    with locked(Checkout(folder.root)):
        command = [*sandboxed, sys.executable, "-c", READY_THEN_RUN, *ADD]
        writer = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert writer.stdout.readline() == "ready\n"
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(1.5)
        folder.write({MEMORY: record("D-1") + record("F-1")})
    assert writer.communicate()[0].startswith("Added F-2")


def test_an_ignored_memory_is_refused_with_the_rule(folder, onrecord):
    folder.write({".gitignore": "*.log\nmemory/\n"})
    for command, code in ((ADD, 1), (["init"], 2)):
        outcome = onrecord(*command)
        assert outcome.code == code and "`memory/` in `.gitignore`, line 2" in outcome.err
    assert {it.name for it in folder.root.iterdir()} == {".git", ".gitignore"}
    folder.write({MEMORY: record()})
    assert "would never be committed" in onrecord("check").err
    folder.write({".gitignore": "*.md\n!.oss-oo/memory/*.md\n"})
    assert onrecord(*ADD).code == 0


def test_a_tracked_file_is_committed_whatever_the_ignore_rules(folder, onrecord):
    folder.commit({MEMORY: record()})
    folder.write({".gitignore": "memory/\n"})
    assert "never be committed" not in onrecord("check").err
    assert onrecord(*ADD, f"--file={MEMORY}").code == 0
    folder.write({".oss-oo/memory/new.md": record("D-9")})
    assert "Git ignores `.oss-oo/memory/new.md`" in onrecord("check").err


def test_init_follows_a_link_that_git_checked_out_as_a_file(folder, onrecord):
    (folder.root / "AGENTS.md").symlink_to("CLAUDE.md")
    folder.commit({"CLAUDE.md": "Be brief.\n"})
    folder.git("config", "core.symlinks", "false")
    (folder.root / "AGENTS.md").unlink()
    folder.git("checkout", "AGENTS.md")
    assert onrecord("init", "--agent=claude").code == 0
    assert (folder.root / "AGENTS.md").read_text() == "CLAUDE.md"
    assert "onrecord prime" in (folder.root / "CLAUDE.md").read_text()


def test_init_on_a_full_disk_leaves_no_empty_config(folder):
    script = (
        "import resource, signal, bot.cli.init; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); bot.cli.main(['init'])"
    )
    done = subprocess.run([sys.executable, "-Bc", script], capture_output=True, text=True)
    assert done.returncode == 2 and os.strerror(errno.EFBIG) in done.stderr
    assert not (folder.root / CONFIG).exists()


def test_a_numbered_decision_is_no_template(folder, onrecord):
    adr = "# {}\n\nDate: 2024-03-04\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use {}.\n"
    decisions = ["ADR-052-template-strategy.md", "0053-adr-template-review.md"]
    templates = ["ADR-000-template.md", "adr-template.md", "0000-adr-template-short.md"]
    folder.write({f"adr/{name}": adr.format(name, name) for name in (*decisions, *templates)})
    assert onrecord("import", "adr", "--apply").code == 0
    records = onrecord("list", "--format=json").json["records"]
    assert {it["source_file"] for it in records} == {f"adr/{name}" for name in decisions}


@pytest.mark.parametrize("named", [[], [MEMORY]])
def test_pre_commit_judges_what_is_staged(folder, onrecord, named):
    folder.commit({MEMORY: record()})
    folder.write({MEMORY: record(statement=fake_token())})
    folder.git("add", MEMORY)
    folder.write({MEMORY: record()})
    assert "error[secret]" in onrecord("pre-commit", *named).out
    folder.git("add", MEMORY)
    folder.write({MEMORY: record(statement=fake_token())})
    assert onrecord("pre-commit", *named).code == 0
