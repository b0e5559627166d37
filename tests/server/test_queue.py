"""The real queue on both databases, with jobs that do what each test says."""

import threading
import time
from collections import Counter
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from bot.context.job import Job, Postponed
from bot.forge.errors import RateLimited, Refused, Unavailable
from bot.forge.values import RepoKey
from bot.jobs import runner
from bot.server import replicas, worker
from bot.server.metrics import Metrics
from bot.server.queue import MAX_CRASHES, WORKERS
from bot.server.worker import Worker
from bot.settings import Settings
from bot.store.key_value import Store
from tests.support.waiting import equals, eventually

REPO, OTHER = RepoKey(1, 10), RepoKey(2, 20)


class Bench:
    def __init__(self, settings):
        self.store, self.metrics = Store(settings), Metrics(list)
        self.worker = Worker(settings, None, self.store, self.metrics, "local")
        self.queue = self.worker.queue
        self.schema = "dbos." if self.store.is_shared else ""
        self.tries, self.gate = [], threading.Event()
        self.does = lambda job: None

    def run(self, bot, job, *, is_last_try):
        self.tries.append(SimpleNamespace(job=job, is_last=is_last_try, at=time.monotonic()))
        self.does(job)

    @property
    def jobs(self):
        return [each.job for each in self.tries]

    def add(self, *jobs):
        self.worker.schedule(jobs, "a-delivery")

    def count(self, state):
        return sum(n for (_, its), n in self.queue.backlog().counts.items() if its == state)

    def drain(self):
        eventually(
            lambda: self.queue.backlog().counts,
            "the queue to empty",
            until=lambda counts: not any(counts.values()),
        )

    def outcomes(self):
        (family,) = self.metrics.jobs.collect()
        return sum((Counter({s.labels["outcome"]: s.value}) for s in family.samples), Counter())

    def rows(self, table):
        with self.store.engine.connect() as connection:
            return connection.execute(text(f"SELECT * FROM {self.schema}{table}")).mappings().all()

    def pretend(self, change):
        with self.store.engine.begin() as connection:
            connection.execute(text(f"UPDATE {self.schema}workflow_status SET {change}"))


@pytest.fixture
def bench(tmp_path, database_url, monkeypatch):
    bench = Bench(Settings(_env_file=None, data_dir=tmp_path, database_url=database_url))
    monkeypatch.setattr(runner, "run", bench.run)
    bench.queue.open()
    yield bench
    bench.gate.set()
    bench.queue.close(5)
    bench.store.close()


def fail_with(*errors):
    left = list(errors)

    def does(job):
        if left:
            raise left.pop(0)

    return does


def test_the_queues_age_is_that_of_its_oldest_waiting_job(bench):
    bench.does = lambda job: bench.gate.wait()
    bench.add(Job("handoff", REPO))
    eventually(lambda: bench.tries)
    bench.pretend("created_at = created_at - 7200000")
    assert bench.queue.backlog().ages["events"] == 0

    bench.add(Job("handoff", REPO))
    bench.pretend("created_at = created_at - 3600000")
    ages = bench.queue.backlog().ages
    assert (ages["events"] // 3600, ages["audits"]) == (1, 0)


@pytest.mark.parametrize("kind", ["handoff", "flip"])
def test_a_burst_during_a_run_causes_exactly_one_more(bench, kind):
    job = Job(kind, REPO)
    bench.does = lambda job: bench.gate.wait()
    bench.add(job)
    eventually(lambda: bench.tries)
    bench.add(job)

    burst = [threading.Thread(target=bench.add, args=(job,)) for _ in range(20)]
    for thread in burst:
        thread.start()
    for thread in burst:
        thread.join()
    bench.add(job)
    assert bench.count("ready") == 1

    bench.gate.set()
    bench.drain()
    assert len(bench.tries) == 2


def test_jobs_of_one_key_that_differ_all_run_and_one_at_a_time(bench):
    running, most = [], []

    def does(job):
        running.append(job)
        time.sleep(0.1)
        most.append(len(running))
        running.remove(job)

    bench.does = does
    pushes = [Job("push", REPO, commit=f"{n:040}") for n in range(4)]
    bench.add(*pushes)
    bench.drain()
    assert Counter(bench.jobs) == Counter(pushes)
    assert max(most) == 1


def test_audits_wait_for_the_rest_of_their_burst(bench):
    bench.add(Job("audit", REPO))
    assert bench.count("delayed") == 1
    bench.add(Job("audit", REPO))
    bench.drain()
    assert len(bench.tries) == 1


def test_long_audits_and_one_busy_repository_hold_up_nobody_else(bench):
    quick = [Job("handoff", OTHER, 1), Job("flip", OTHER)]
    bench.does = lambda job: job in quick or bench.gate.wait()
    bench.add(*(Job("audit", RepoKey(n)) for n in range(100, 120)))
    bench.add(*(Job("handoff", REPO, n) for n in range(40)))
    eventually(lambda: bench.count("running"), until=equals(WORKERS["audits"] + 4))

    bench.add(*quick)
    eventually(bench.outcomes, until=equals({"done": 2}))


def test_what_a_job_schedules_runs_and_keeps_the_delivery_id(bench):
    children = [Job("flip", REPO), Job("pull", REPO, 3)]
    bench.does = lambda job: job.kind == "push" and [*map(bench.worker.bot.schedule, children)]
    bench.add(Job("push", REPO))
    eventually(bench.outcomes, until=equals({"done": 3}))
    assert all("a-delivery" in row["inputs"] for row in bench.rows("workflow_input"))
    assert Counter(row["queue_name"] for row in bench.rows("workflow_status"))["flips"] == 1


def test_a_job_that_always_fails_is_given_up_and_waiting_uses_up_no_try(bench, monkeypatch):
    monkeypatch.setattr(runner, "BACKOFF", (0, 0))
    bench.does = fail_with(Unavailable("502"), Postponed("busy", 0), *[KeyError()] * 9)
    bench.add(Job("pull", REPO, 1))
    bench.drain()
    assert [each.is_last for each in bench.tries] == [False, False, False, True]
    assert bench.outcomes() == {"retried": 2, "postponed": 1, "given_up": 1}


def test_a_lasting_refusal_is_not_tried_again(bench):
    bench.does = fail_with(Refused("403"))
    bench.add(Job("pull", REPO, 1))
    bench.drain()
    assert bench.outcomes() == {"given_up": 1}


def test_news_does_not_wait_for_an_older_back_off(bench):
    bench.does = fail_with(Postponed("later", 3600))
    bench.add(Job("pull", REPO, 1))
    eventually(
        lambda: (bench.count("delayed"), bench.count("running")),
        until=lambda counts: counts[0] and not counts[1],
    )
    bench.add(Job("pull", REPO, 1))
    eventually(bench.outcomes, until=equals({"postponed": 1, "done": 1}))


def test_a_webhook_being_stored_delays_jobs_but_no_flip(bench, monkeypatch):
    waits = []

    def sleep(seconds):
        waits.append(seconds)
        bench.gate.wait()

    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=time.monotonic, sleep=sleep))
    handoff, flip = Job("handoff", REPO, 1), Job("flip", REPO)
    with bench.worker.bursts.storing_webhook():
        bench.add(handoff)
        eventually(lambda: waits)
        bench.add(flip)
        eventually(lambda: bench.jobs, until=equals([flip]))

        bench.gate.set()
        bench.drain()
    assert bench.jobs == [flip, handoff]
    assert sum(waits) == pytest.approx(0.1)


def test_a_rate_limit_holds_one_installation_and_no_worker_and_no_flip(bench):
    bench.does = fail_with(RateLimited("403", 3600))
    bench.add(Job("handoff", REPO, 0))
    eventually(bench.outcomes)
    free = [Job("handoff", OTHER, 1), Job("flip", REPO)]

    bench.add(*(Job("handoff", REPO, n) for n in range(1, 30)), *free)

    eventually(lambda: (bench.outcomes().get("done"), bench.count("running")), until=equals((2, 0)))
    assert set(bench.jobs[1:]) == set(free)
    assert bench.count("delayed") == 30


@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_an_unexpected_error_leaves_no_text_and_finished_jobs_are_pruned(bench, monkeypatch, error):
    monkeypatch.setattr(runner, "BACKOFF", ())
    bench.does = fail_with(error("the merger is off"))
    bench.add(Job("pull", REPO, 1))
    bench.drain()
    assert bench.outcomes() == {"given_up": 1}
    assert "merger" not in str(bench.rows("workflow_status") + bench.rows("workflow_output"))

    bench.does = lambda job: bench.gate.wait()
    bench.add(Job("pull", REPO, 2))
    bench.queue.prune()
    left = [len(bench.rows(f"workflow_{table}")) for table in ("status", "input", "output")]
    assert left == [1, 1, 0]


def test_a_job_whose_outcome_was_never_written_is_run_again(bench, monkeypatch):
    monkeypatch.setattr(replicas, "DEAD_AFTER_SECONDS", 0.2)
    monkeypatch.setattr(replicas, "HEARTBEAT_SECONDS", 0.1)
    bench.add(Job("pull", REPO, 1))
    bench.drain()
    bench.pretend("status = 'PENDING'")

    watch = replicas.ReplicaMonitor(bench.store, bench.queue, "local")
    watching = threading.Thread(target=watch.run, args=(bench.gate,))
    watching.start()
    bench.drain()
    bench.gate.set()
    watching.join()
    assert len(bench.tries) == 2


def test_a_job_that_keeps_killing_the_process_is_given_up_and_frees_its_lane(bench):
    bench.add(Job("pull", REPO, 1))
    bench.drain()
    bench.pretend(f"status = 'PENDING', recovery_attempts = {MAX_CRASHES + 1}")
    assert bench.queue.take_over(["local"]) == 1
    bench.drain()
    assert (len(bench.tries), bench.queue.prune()) == (1, 1)

    bench.add(Job("pull", REPO, 1))
    bench.drain()
    assert len(bench.tries) == 2
