"""A bare repository. Refs are read as files and objects are cached, to start few processes."""

import os
import re
import subprocess
from functools import cache

ZERO = "0" * 40
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
CONFIG = """[core]
bare = true
repositoryformatversion = 0
fsync = none
[user]
name = GitHub
email = noreply@example.com
[gc]
auto = 0
[receive]
autogc = false
hideRefs = refs/pull/
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
"""


class Git:
    def __init__(self, folder, branch="main", network=None):
        """A fork shares the objects of its `network`, as on GitHub."""
        self.folder = folder
        (folder / "refs").mkdir(parents=True)
        (folder / "config").write_text(CONFIG)
        self.set_head(branch)
        if network:
            (folder / "objects").symlink_to(network.folder / "objects")
        else:
            (folder / "objects").mkdir()
        self._found = {}
        self._constant = cache(self.output)

    def run(self, *arguments, stdin=b"", **variables):
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_DIR": str(self.folder),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            **variables,
        }
        return subprocess.run(
            ["git", *arguments], env=environment, input=stdin, capture_output=True
        )

    def output(self, *arguments, stdin=b""):
        done = self.run(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def text(self, *arguments, stdin=b""):
        return self.output(*arguments, stdin=stdin).decode().strip()

    def set_head(self, branch):
        (self.folder / "HEAD").write_text(f"ref: refs/heads/{branch}\n")

    def refs(self):
        files = (path for path in (self.folder / "refs").rglob("*") if path.is_file())
        return {
            path.relative_to(self.folder).as_posix(): path.read_text().strip() for path in files
        }

    def tip(self, branch):
        path = self.folder / "refs/heads" / branch
        return path.read_text().strip() if ".." not in branch and path.is_file() else None

    def set_ref(self, ref, commit):
        path = self.folder / ref
        if commit == ZERO:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.folder / "draft"
            draft.write_text(commit + "\n")
            draft.replace(path)

    def find(self, name):
        """(id, type) of what git finds under this name, or None."""
        if name in self._found:
            return self._found[name]
        answer = self.text("cat-file", "--batch-check", stdin=name.encode() + b"\n").split()
        if answer[-1] in ("missing", "ambiguous"):
            return None
        self._found[answer[0]] = (answer[0], answer[1])
        return self._found[answer[0]]

    def blob(self, blob):
        return self._constant("cat-file", "blob", blob)

    def tree_of(self, commit):
        return self._constant("rev-parse", f"{commit}^{{tree}}").decode().strip()

    def entries(self, tree, recursive):
        listing = self._constant("ls-tree", "-z", "-l", *(("-r", "-t") if recursive else ()), tree)
        rows = re.findall(r"(\d+) (\w+) (\w+) +(\S+)\t([^\0]*)\0", listing.decode(errors="replace"))
        return [
            {"path": path, "mode": mode, "type": kind, "sha": sha}
            | ({"size": int(size)} if kind == "blob" else {})
            for mode, kind, sha, size, path in rows
        ]

    def merge_base(self, one, other):
        return self.run("merge-base", one, other).stdout.decode().strip() or None

    def between(self, base, head):
        return self._constant("rev-list", "--reverse", f"{base}..{head}").decode().split()

    def merged(self, base, head, parents, message):
        """The commit that merges them, or None for a conflict."""
        done = self.run("merge-tree", "--write-tree", base, head)
        assert done.returncode in (0, 1), f"Merging needs git 2.38 or later: {done.stderr}"
        if done.returncode:
            return None
        flags = [flag for parent in parents for flag in ("-p", parent)]
        return self.text("commit-tree", done.stdout.decode().split()[0], *flags, "-m", message)

    def commit(self, parent, files, message, when):
        """Writes a commit that no ref names yet. A file that is None is deleted."""

        def data(content):
            content = content if isinstance(content, bytes) else content.encode()
            return b"data %d\n%b\n" % (len(content), content)

        stream = [
            b"commit refs/draft\nmark :1\n",
            b"committer Someone <someone@example.com> %d +0000\n" % when.timestamp(),
            data(message),
            f"from {parent}\n".encode() if parent else b"",
            *(
                f"D {path}\n".encode()
                if content is None
                else f"M 100644 inline {path}\n".encode() + data(content)
                for path, content in files.items()
            ),
            f"\nget-mark :1\nreset refs/draft\nfrom {ZERO}\n\n".encode(),
        ]
        return self.text("fast-import", "--quiet", stdin=b"".join(stream))
