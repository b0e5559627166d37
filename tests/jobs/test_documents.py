"""What the bot says of the documents that a team keeps in place."""

import re

import pytest
from inline_snapshot import snapshot

from tests.documents.test_gone_paths import ADR, CODE, MODELS, adr
from tests.support.samples import CONFIG, MEMORY, record

pytestmark = pytest.mark.usefixtures("bot")


def words(text):
    return re.sub(r"\]\([^()]*\)", "]", re.sub("(?m)^<!--.*", "", text)).strip()


def test_with_no_config_and_no_record_one_comment_clears_when_the_adr_is_mended(world):
    repo = world.create_repo(files={ADR: adr(), MODELS: CODE})
    pull = repo.open_pull({MODELS: None})
    assert pull.check.title == "1 warning: document-outdated"
    assert words(pull.bot_comment) == snapshot("""\
This change has **1 warning**. The check still passes.

- **Warning:** This change removes `src/db/models.py`, which “Use an ORM” still names: `` Models are in `src/db/models.py` ``. Correct the document, mark the decision as superseded, or end the line with `<!-- onrecord:ignore -->`.\\
  [`docs/adr/0007-orm.md`, line 15] · _document-outdated_\
""")
    pull.push({ADR: adr("Models are in `src/orm/`."), "src/orm/user.py": "pass\n"})
    assert pull.check.conclusion == "success"
    assert words(pull.bot_comment) == "This change now has no problems."
    pull.merge()
    repo.make_public()
    assert repo.visibility == "public"
    assert repo.issues() == []


def test_a_change_to_named_code_is_pointed_to_the_adr_with_no_comment(world):
    repo = world.create_repo(files={ADR: adr(), "AGENTS.md": f"See `{MODELS}`.", MODELS: CODE})
    pull = repo.open_pull({MODELS: CODE + "    age = 0\n"})
    assert (pull.check.conclusion, pull.check.title) == ("success", "See ADR-7.")
    assert pull.bot_comment is None


def test_the_dashboard_counts_the_paths_until_they_are_mended(world):
    repo = world.create_repo(files={ADR: adr(), MODELS: CODE, CONFIG: "dashboard: {enabled: true}"})
    repo.push({MODELS: None})
    (dashboard,) = repo.issues("Memory dashboard")
    assert "1 path has gone." in dashboard.body
    assert f"- [`{ADR}`, line 15]: `{MODELS}` was removed ([{repo.tip()[:10]}])." in words(
        dashboard.body
    )
    repo.push({ADR: adr(status="Rejected")})
    assert "Nothing is open." in dashboard.body


def test_the_dashboard_has_one_line_for_what_no_old_file_gave(world):
    records = "".join(record(f"D-{n}", source_file="old.md", uncertainty=None) for n in (1, 2))
    repo = world.create_repo(files={MEMORY: records, CONFIG: "dashboard: {enabled: true}"})
    repo.push({MODELS: CODE})
    (dashboard,) = repo.issues("Memory dashboard")
    assert "2 imported records lack" in dashboard.body
    assert "D-1" not in dashboard.body
