"""Log to stderr as JSON lines, or plain ones on a terminal. No line holds anybody's text."""

import errno
import logging
import sys
import threading
import traceback
from contextlib import suppress

import structlog
from sqlalchemy.exc import DBAPIError
from structlog.typing import EventDict, Processor, WrappedLogger

from bot.errors import CannotRun


def describe(error: BaseException) -> str:
    """Describe an exception for the log. Only our own messages are known to quote nobody."""
    if isinstance(error, CannotRun):
        return str(error)
    frames = [
        (frame.f_globals.get("__name__", ""), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    ours = [frame for frame in frames if frame[0].startswith("bot.")]
    places = [f"{module}:{line}" for module, line in dict.fromkeys(frames[-1:] + ours[-1:])]
    name = " ".join(filter(None, (type(error).__name__, _code(error))))
    return f"{name} at {', from '.join(places)}" if places else name


def _code(error: BaseException) -> str | None:
    """Give the system's error code, which tells a full disk from a lost connection."""
    if isinstance(error, DBAPIError):
        return getattr(error.orig, "sqlite_errorname", type(error.orig).__name__)
    return errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None


def _without_exception_text(_: WrappedLogger, __: str, entry: EventDict) -> EventDict:
    info = entry.pop("exc_info", None)
    error = info[1] if isinstance(info, tuple) else sys.exception() if info is True else info
    if isinstance(error, BaseException):
        entry["error"] = describe(error)
    return entry


def configure_logs(level: int = logging.INFO) -> None:
    """Set up logging. Libraries log warnings and worse only, as below that they log URLs."""
    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        _without_exception_text,
    ]
    render: Processor = (
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*common, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Stderr(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=render, foreign_pre_chain=[*common, structlog.stdlib.add_logger_name]
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # With a handler of its own, dbos does not add one that prints tracebacks.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
    threading.excepthook = lambda crash: structlog.get_logger().error(
        "thread failed", exc_info=crash.exc_value
    )


class _Stderr:
    def _write(self, line: str) -> None:
        # A log on a full disk must not be what stops a revert.
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")

    debug = info = warning = error = critical = _write
