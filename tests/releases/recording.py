"""Uses a release until it has stored one of everything, and kills its server in mid-work.

Each repository is named for the state in which it is left. `test_stored.py` carries on from there.
"""

import html
import re
import shlex
from pathlib import Path

from tests.support.driver_git import git
from tests.support.process import eventually
from tests.support.samples import CONFIG, MEMORY, handoff, record

PRIVATE = {MEMORY: record("D-1")}
PUBLIC = {MEMORY: record("D-1", visibility="public")}
INCOMPLETE = handoff(uncertainty=None)
# Longer than the rest of the recording, and shorter than the downtime that follows it.
WAIT_SECONDS = 120
TODAY = "--today 2024-04-02"
BY_MIRA = f"--author 'mira (human)' --sources https://example.com/a --uncertainty untried {TODAY}"
NEW = f"{BY_MIRA} --scope 'path src/' --file {MEMORY}"
WRITING = [
    "init",
    f"add --id D-1 --kind decision --statement 'Invoices go out monthly.' {NEW}",
    f"add --id F-1 --kind fact --statement 'The tax is 7%.' --visibility public {NEW}",
    f"add --id F-2 --kind fact --statement 'Refunds take a day.' --review-by 2024-06-01 {NEW}",
    f"add --id F-3 --kind fact --statement 'Refunds take a week.' {NEW}",
    f"add --id P-1 --kind proposal --statement 'Drop the fax.' --descriptor Fax {NEW}",
    f"supersede D-1 --id D-2 --kind decision --statement 'Invoices go out weekly.' {NEW}",
    f"dispute F-2 F-3 --id Q-1 --statement 'How long do refunds take?' {NEW}",
    f"withdraw P-1 --reason 'A customer needs it.' {TODAY}",
    f"verify F-1 {TODAY}",
    f"reinforce D-2 {TODAY}",
    f"import log.md --apply --status current {TODAY}",
    f"index --output INDEX.md {TODAY}",
]


def write_memory(run):
    """Makes the working folder a checkout, in which every command that writes has run."""
    git(".", "init", "--quiet", "--initial-branch=main")
    Path("log.md").write_text("# Log\n\n## 2024-02-05: Use one ledger\n\nTwo ledgers drifted.\n")
    for command in WRITING:
        assert run(*shlex.split(command)).code == 0, command


def set_up(server, world):
    """Goes through the set-up page, which writes `credentials.json`."""
    link = eventually(lambda: re.search(r"/setup\?token=\S+", server.log), "the set-up link")[0]
    server.http.get(link)
    page = server.http.get("/setup?forge=github").text
    form = dict.fromkeys(re.findall(r'type="checkbox" name="(\w+)"', page), "on") | {
        "key": re.search(r'name="key" value="([^"]+)"', page)[1],
        "forge": "github",
        "webhook": "https://bot.example.com/webhook",
    }
    page = server.http.post("/setup/github", data=form).text
    target, manifest = (
        html.unescape(re.search(f'{name}="([^"]+)"', page)[1]) for name in ("action", "value")
    )
    assert target.startswith(world.forge_url)
    back = world.request("POST", target, data={"manifest": manifest}).headers["location"]
    server.http.get(back).raise_for_status()
    world.send_webhooks_to(f"{server.url}/webhook")


def record_work(server, world, run):
    names = "closed reverted unreported flipping waived accepted commented pending"
    files = dict.fromkeys(names.split(), PRIVATE)
    files |= {"settled": PUBLIC, "exposed": PRIVATE | {CONFIG: "guard: {mode: alert}\n"}}
    repos = {name: world.create_repo(files=files[name], name=name) for name in files}
    repos["commented"].open_issue("Handoff: invoices", INCOMPLETE)
    repos["commented"].open_pull({MEMORY: record("D-1", "Another claim.")})
    publishing = repos["accepted"].open_pull(PUBLIC)
    repos["waived"].open_issue("Going public").comment("/onrecord audit")
    # The queue runs the handoffs numbered 1 and 5 one after the other.
    waiting = [repos["pending"].open_issue(f"Handoff: {n}", INCOMPLETE) for n in range(1, 6)][::4]
    queued = repos["pending"].open_pull({MEMORY: record("D-1", "Another claim.")})
    server.settle(world)

    accept = re.search(r"`(/onrecord accept \w+) REASON`", publishing.bot_comment)[1]
    publishing.comment(f"{accept} legal has read it")
    [audit] = repos["waived"].issues("Publication audit")
    release = re.search(r"/onrecord release \w+", audit.body)[0]
    audit.comment(f"{release} I read them")
    for name in ("reverted", "settled", "exposed"):
        repos[name].make_public()
    assert run("digest", "acme/commented", "--month", "2024-03", "--post").code == 0
    server.settle(world)
    assert publishing.check.conclusion == "success"

    world.faults.stall_seconds = world.faults.wait_seconds = WAIT_SECONDS
    _interrupt(world, "timeout", "POST ~/issues$", repos["unreported"].make_public)
    _interrupt(world, "timeout", "PATCH ~$", repos["flipping"].make_public)
    # A sweep looks at neither closed issues nor merge groups, so only these jobs will.
    _interrupt(world, "timeout", "GET ~/issues/1/comments", lambda: _mend(world, waiting[0]))
    _mend(world, waiting[1])
    _interrupt(world, "secondary_limit", "POST ~/check-runs", lambda: world.enqueue(queued))
    eventually(lambda: server.metric("jobs_total", kind="commit", outcome="postponed"), "the wait")
    world.deliveries()
    server.kill()
    world.create_repo(files=PRIVATE, name="unseen")


def _interrupt(world, fault, call, act):
    """Does something, and returns once the job that it causes has met the fault."""
    start = len(world.calls)
    world.faults.fail(fault, call)
    act()
    eventually(lambda: any(each.fault for each in world.calls[start:]), call)


def _mend(world, issue):
    world.api("PATCH", issue.path, json={"body": handoff(), "state": "closed"})
