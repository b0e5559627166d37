"""An export becomes a repository whose audit is clear."""

from textwrap import indent

import pytest

from tests.support.samples import CONFIG, MEMORY, record


@pytest.fixture
def export(onrecord, tmp_path, monkeypatch):
    def run(files):
        for path, text in files.items():
            (tmp_path / "own" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "own" / path).write_text(text)
        monkeypatch.chdir(tmp_path / "own")
        return onrecord("export", tmp_path / "out")

    return run


def test_its_config_takes_no_other_file_for_memory(export, onrecord, tmp_path, monkeypatch):
    config = "memory: [docs/decisions.md, docs/Z-1.md, takeover.md]"
    files = {
        "docs/decisions.md": record("D-1", visibility="public"),
        "docs/Z-1.md": record("D-2", visibility="public"),
        "takeover.md": record("Z-1"),
    }
    assert export({CONFIG: config, **files}).code == 0
    out = tmp_path / "out"
    assert (out / CONFIG).read_text() == 'memory: ["docs/decisions.md", "docs/records.md"]\n'

    (out / "docs/guide.md").write_text("How to install it.")
    monkeypatch.chdir(out)
    done = onrecord("check", "--public", "--format=json")
    assert (done.code, done.json["records"]) == (0, 2)


def test_a_public_record_that_quotes_a_private_one_is_refused(export, tmp_path):
    private = record("Z-1", "The quokka.")
    quoting = record("D-1", "As agreed:\n\n" + indent(private, "> ", bool), visibility="public")
    done = export({MEMORY: private + quoting})
    assert done.code == 1 and "`D-1`" in done.err and "quokka" not in done.err
    assert not (tmp_path / "out").exists()
