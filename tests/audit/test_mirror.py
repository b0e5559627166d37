import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bot.audit.mirror import Mirror
from bot.git import GitFailed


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
