"""The bot verifies a pin such as `team:D-1`, and gives nothing private away by it."""

from tests.support.publication import on_github
from tests.support.samples import CONFIG, MEMORY, findings_in, handoff, record, rules_in

TEAM = {CONFIG: "memory: notes", "notes/a.md": record("D-1") + record("D-2", visibility="public")}


def reading(world, visibility="private", source=None):
    config = f"shared: {{team: {source or f'{world.organisation}/handbook'}}}"
    return world.create_repo(visibility, files={CONFIG: config})


def citing(*sources, **fields):
    records = (record(f"F-{n}", sources=text, **fields) for n, text in enumerate(sources, 1))
    return {MEMORY: "".join(records)}


def test_a_pin_is_verified_and_checked_again_when_its_record_arrives(world, bot):
    handbook, repo = world.create_repo(name="handbook", files=TEAM), reading(world)
    pull = repo.open_pull(citing("team:D-1", "team:D-3"))
    issue = repo.open_issue("Handoff", handoff(evidence="team:D-2", decisions="team:D-3"))
    [finding] = findings_in(pull.bot_comment)
    assert (finding["rule"], finding["record"]) == ("source-not-found", "F-2")
    assert "`team:D-3`, which that shared memory does not have" in issue.bot_comment

    handbook.push({"notes/b.md": record("D-3")})
    assert rules_in(pull.bot_comment) == rules_in(issue.bot_comment) == []


def test_in_public_a_private_record_looks_like_a_missing_one(world, bot):
    world.create_repo(name="handbook", files=TEAM)
    files = citing("team:D-1", "team:D-2", "team:D-7", visibility="public")
    comment = reading(world, "public").open_pull(files).bot_comment
    private, missing = findings_in(comment)
    assert (private["record"], private["rule"]) == ("F-1", "source-not-found")
    assert private["message"].replace("-1", "") == (
        missing["message"].replace("-3", "").replace("-7", "")
    )


@on_github
def test_only_the_owners_repositories_in_the_default_branchs_config_are_read(world, bot):
    abroad, local = reading(world, source="other/handbook"), world.create_repo()
    world.create_repo(name="handbook", files=TEAM)
    naming = {CONFIG: f"shared: {{team: {world.organisation}/handbook}}"}
    with world.counting() as calls:
        pulls = [abroad.open_pull(citing("team:D-7")), local.open_pull(citing("team:D-7") | naming)]
    assert [pull.check.conclusion for pull in pulls] == ["success", "success"]
    assert [call for call in calls if "handbook" in call.path] == []


@on_github
def test_a_memory_that_cannot_be_read_leaves_a_pin_unchecked(world, bot):
    check = reading(world).open_pull(citing("team:D-1")).check
    assert (check.conclusion, "source-unchecked" in check.summary) == ("success", True)
