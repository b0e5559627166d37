"""The guard: what going public would expose, and what to do when it happens."""

from bot.jobs.audit.git_audit import forget
from bot.jobs.audit.waivers import waived
from bot.jobs.guard.commands import answer_audit, answer_release
from bot.jobs.guard.flipping import flip
from bot.jobs.guard.freshness import fresh_verdict, refresh
from bot.jobs.guard.poll import exposed_now, exposed_since, poll, postpone_if_flipping

__all__ = [
    "answer_audit",
    "answer_release",
    "exposed_now",
    "exposed_since",
    "flip",
    "forget",
    "fresh_verdict",
    "poll",
    "postpone_if_flipping",
    "refresh",
    "waived",
]
