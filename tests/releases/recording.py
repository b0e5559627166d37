"""Uses a release's server until it has stored one of everything, and kills it in mid-work.

Each repository is named for the state in which it is left. `test_stored.py` carries on from there.
"""

import html
import re

from tests.releases import offers
from tests.support.process import eventually
from tests.support.samples import CONFIG, MEMORY, handoff, record

PRIVATE = {MEMORY: record("D-1")}
PUBLIC = {MEMORY: record("D-1", visibility="public")}
INCOMPLETE = handoff(uncertainty=None)
# Longer than the rest of the recording, and shorter than the downtime that follows it.
WAIT_SECONDS = 120


def set_up(server, world):
    """Goes through the set-up page, which writes `credentials.json`."""
    link = eventually(lambda: re.search(r"/setup\?token=\S+", server.log), "the set-up link")[0]
    page = server.http.get(link, follow_redirects=True).text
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
    """Returns what the server was seen to offer on the way."""
    names = "closed reverted unreported flipping waived accepted commented pending"
    files = dict.fromkeys(names.split(), PRIVATE)
    files |= {"settled": PUBLIC, "exposed": PRIVATE | {CONFIG: "guard: {mode: alert}\n"}}
    repos = {name: world.create_repo(files=files[name], name=name) for name in files}
    issue = repos["commented"].open_issue("Handoff: invoices", INCOMPLETE)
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
    offered = [*offers.routes_and_metrics(server), *offers.comment_json(issue.bot_comment)]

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
    return offered


def _interrupt(world, fault, call, act):
    """Does something, and returns once the job that it causes has met the fault."""
    start = len(world.calls)
    world.faults.fail(fault, call)
    act()
    eventually(lambda: any(each.fault for each in world.calls[start:]), call)


def _mend(world, issue):
    world.api("PATCH", issue.path, json={"body": handoff(), "state": "closed"})
