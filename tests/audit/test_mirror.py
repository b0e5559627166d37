import random
import threading
import tracemalloc
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bot.audit.local_clone import audit_clone
from bot.git.mirror import Mirror
from bot.git.objects import LARGEST_HELD
from bot.git.run import GitFailed


def test_git_takes_the_token_to_the_forge_and_follows_no_redirect(tmp_path):
    seen = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path.partition("/info")[0], self.headers["Authorization"]))
            self.send_response(302)
            self.send_header("Location", "/elsewhere.git/info/refs?service=git-upload-pack")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.git"
        with pytest.raises(GitFailed) as failure:
            Mirror(tmp_path / "clones/1/code.git", url, "Basic dG9rZW4=").update()
        server.shutdown()
    assert seen == [("/a.git", "Basic dG9rZW4=")]
    assert "dG9rZW4" not in str(failure.value)


@pytest.fixture
def pack(history):
    """The history's only pack, nearly all of which is one file that is too large to hold."""
    history.commit({"model.bin": random.Random(1).randbytes(LARGEST_HELD + 1)})
    history.git("repack", "-adq")
    [path] = history.folder.glob("objects/pack/*.pack")
    return path


def check_the_clone(history):
    Mirror(history.folder, "http://127.0.0.1/a.git", "").discard_unless_sound(GitFailed("failed"))


def test_a_clone_is_checked_without_holding_a_large_file(history, pack):
    tracemalloc.start()
    try:
        check_the_clone(history)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert pack.exists()
    assert peak < LARGEST_HELD


def test_damage_inside_a_large_file_is_noticed(history, pack):
    data = bytearray(pack.read_bytes())
    data[len(data) // 2] ^= 1
    pack.unlink()
    pack.write_bytes(data)
    assert audit_clone(history.folder).verdict == "unknown"
    check_the_clone(history)
    assert not history.folder.exists()
