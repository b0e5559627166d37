import json
import subprocess
import sys

FAILING_EVERYWHERE = """
import logging, sys, threading, structlog
from bot.errors import CannotRun
from bot.logs import configure_logs

configure_logs()
logging.getLogger("httpx").info(sys.argv[1])
try:
    open(sys.argv[1])
except OSError:
    logging.getLogger("uvicorn.error").exception("library")
    logging.getLogger("dbos").exception("queue")
    structlog.get_logger().exception("ours")
structlog.get_logger().error("named", exc_info=CannotRun("GET /app answered 502"))
threading.Thread(target=lambda: int(sys.argv[1])).start()
"""


def test_whoever_logs_an_exception_only_its_type_and_place_are_kept(tmp_path):
    command = [sys.executable, "-c", FAILING_EVERYWHERE, "the merger is off"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "merger" not in log
    assert {entry["event"]: entry["error"] for entry in map(json.loads, log.splitlines())} == {
        **dict.fromkeys(("library", "queue", "ours"), "FileNotFoundError ENOENT at __main__:9"),
        "named": "GET /app answered 502",
        "thread failed": "ValueError at __main__:15",
    }
