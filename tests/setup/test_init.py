import re
import subprocess

import pytest
import yaml

from bot import resource
from bot.cli.init import FORM_PATH, WORKFLOW_PATH
from bot.contract.config import Config, read_config
from tests.support import tools
from tests.support.driver_git import git
from tests.support.fake_github.auth import WORKFLOW_PERMISSIONS
from tests.support.samples import CONFIG


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "clone"
    subprocess.run(["git", "init", "--quiet", root], check=True)
    (root / "src").mkdir()
    monkeypatch.chdir(root / "src")
    return root


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_it_adds_the_defaults_at_the_root_once(root, onrecord):
    assert onrecord("init").out == f"Created {CONFIG}\nCreated {FORM_PATH}\nCreated AGENTS.md\n"
    written = contents(root)
    assert written.keys() == {CONFIG, FORM_PATH, "AGENTS.md"}
    assert b"`onrecord index`" in written["AGENTS.md"]
    assert read_config(written[CONFIG]) == Config(dashboard={"enabled": True})
    # Any other key would hide the owner's default for it.
    assert read_config(written[CONFIG]).model_fields_set == {"memory", "public", "dashboard"}
    uncommented = re.sub(rb"(?m)^# (?= *\w+:( \S+)?$)", b"", written[CONFIG])
    assert read_config(uncommented) == read_config(written[CONFIG])
    assert {"strict", "guard", "digest"} < read_config(uncommented).model_fields_set
    assert yaml.safe_load(written[FORM_PATH]) == yaml.safe_load(resource(FORM_PATH).read_bytes())
    assert onrecord("init").out.count("Kept") == 3
    assert contents(root) == written


@pytest.mark.parametrize(
    ("own", "gap"),
    [(b"# Ours", b"\n\n"), (b"# Ours\n\n", b""), (b"\xef\xbb\xbf# Ours\r\n", b"\r\n")],
)
def test_it_keeps_what_is_there_and_follows_the_config(root, onrecord, own, gap):
    config = "memory: notes\nhandoff: {label: '🤝 shift: end'}\n".encode()
    (root / ".github").mkdir()
    (root / CONFIG).write_bytes(config)
    (root / "AGENTS.md").write_bytes(own)
    assert onrecord("init", "--action", "acme/onrecord@v1").code == 0
    written = contents(root)
    assert written[CONFIG] == config + b"public: false\n"
    assert written["AGENTS.md"].startswith(own + gap + b"## Memory")
    assert written["AGENTS.md"].endswith(b"\r\n") == (b"\r" in own)
    assert yaml.safe_load(written[FORM_PATH])["labels"] == ["🤝 shift: end"]
    workflow = yaml.safe_load(written[WORKFLOW_PATH])
    # YAML reads the key `on` as true.
    assert workflow[True]["push"]["paths"] == ["notes/**/*.md", CONFIG]
    assert workflow["jobs"]["onrecord"]["steps"][0]["uses"] == "acme/onrecord@v1"


def test_only_a_push_to_the_default_branch_starts_the_workflow(root, onrecord):
    def branches():
        onrecord("init", "--workflow")
        workflow = yaml.safe_load((root / WORKFLOW_PATH).read_text())
        (root / WORKFLOW_PATH).unlink()
        return workflow[True]["push"]["branches"]

    git(root, "symbolic-ref", "HEAD", "refs/heads/trunk")
    assert branches() == ["main", "master", "trunk"]
    git(root, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release/next")
    assert branches() == ["release/next"]


def test_an_action_that_a_public_repository_could_not_use_is_named(root, github, onrecord):
    def said(name):
        outcome = onrecord("init", "--action", f"{name}@v1")
        assert outcome.code == 0
        return outcome.out

    own, private, public = map(github.create_repo, ("private", "private", "public"))
    assert f"No forge has said whether {public.full_name} is public" in said(public.full_name)
    git(root, "remote", "add", "origin", github.git_url(own.full_name))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONRECORD_FORGE_URL", github.forge_url)
        assert f"{private.full_name} is not public" in said(f"{private.full_name}/folder")
        assert "public" not in said(public.full_name) + said(own.full_name)


def test_bad_input_is_one_line_and_writes_nothing(root, onrecord):
    assert "should look like" in onrecord("init", "--action", "a/b@c\n- run: x").err
    (root / "AGENTS.md").write_bytes("# Ours".encode("utf-16"))
    assert "not UTF-8" in onrecord("init").err
    (root / "AGENTS.md").unlink()
    (root / "AGENTS.md").symlink_to(root.parent / "elsewhere.md")
    assert "out of the repository" in onrecord("init").err
    assert contents(root.parent) == {}


def test_every_workflow_passes_actionlint(root, onrecord):
    assert "replace OWNER/onrecord@REF" in onrecord("init", "--workflow").out
    text = (root / WORKFLOW_PATH).read_text()
    granted = {k.replace("-", "_"): v for k, v in yaml.safe_load(text)["permissions"].items()}
    assert granted | {"metadata": "read"} == WORKFLOW_PERMISSIONS
    # actionlint reads an action's own file only where a workflow uses it by its path.
    (root / "action.yml").write_bytes(resource("action.yml").read_bytes())
    local = (root / WORKFLOW_PATH).with_name("local.yml")
    local.write_text(text.replace("OWNER/onrecord@REF", "./"))
    own = sorted(resource(".github/workflows").iterdir())
    linted = subprocess.run(
        [tools.actionlint(), root / WORKFLOW_PATH, local, *own], capture_output=True, text=True
    )
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_the_action_and_every_workflow_pass_zizmor(root, onrecord):
    onrecord("init", "--action", "acme/onrecord@" + "a" * 40)
    files = [resource("action.yml"), *resource(".github/workflows").iterdir(), root / WORKFLOW_PATH]
    linted = subprocess.run(
        [tools.zizmor(), "--offline", "--strict-collection", *files], capture_output=True, text=True
    )
    assert linted.returncode == 0, linted.stdout + linted.stderr
