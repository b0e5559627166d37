"""The guard: what going public would expose, and what to do when it happens."""

from bot.jobs.guard.commands import answer_audit, answer_release
from bot.jobs.guard.flipping import flip
from bot.jobs.guard.freshness import fresh_verdict, refresh
from bot.jobs.guard.gits import forget
from bot.jobs.guard.releases import released
from bot.jobs.guard.watch import admit, exposed_now, exposed_since, poll

__all__ = [
    "admit",
    "answer_audit",
    "answer_release",
    "exposed_now",
    "exposed_since",
    "flip",
    "forget",
    "fresh_verdict",
    "poll",
    "refresh",
    "released",
]
