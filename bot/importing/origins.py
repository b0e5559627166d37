"""Find the commit that added each entry, for `import --from-git`."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

from bot.contract.text import normalise
from bot.errors import CannotRun
from bot.freeform.comparison import words
from bot.freeform.document import with_short_hashes
from bot.freeform.entries import Entry
from bot.freeform.shapes import Source
from bot.git.run import git
from bot.repository.checkout import Checkout

# `--follow` also follows a copy, and an ADR often starts as a copy of the one before.
_FILE_BEGINS = re.compile(r"^(?:new file mode|copy from) ", re.MULTILINE)


@dataclass(frozen=True)
class Origin:
    commit: str
    day: date
    author: str


def has_history(checkout: Checkout) -> bool:
    """Tell whether the checkout has commits and is not shallow.

    In a shallow clone, the oldest commit seems to have added everything.
    """
    if not checkout.is_git or checkout.is_shallow:
        return False
    return bool(git(checkout.root, "rev-list", "-1", "--ignore-missing", "HEAD"))


def find_origins(checkout: Checkout, sources: list[Source]) -> dict[Entry, Origin]:
    """Map each entry to the commit that added it, leaving out those never committed."""
    if not has_history(checkout):
        raise CannotRun(
            "--from-git needs a git repository with all of its history. "
            "If the clone is shallow, run `git fetch --unshallow`."
        )
    inside = (source for source in sources if not source.path.startswith("../"))
    return {entry: it for source in inside for entry, it in _origins(checkout, source).items()}


def _origins(checkout: Checkout, source: Source) -> dict[Entry, Origin]:
    commits = _commits(checkout, source.path)
    if source.is_one_entry:
        return {entry: commits[0][0] for entry in source.entries if commits}
    first_added: dict[str, int] = {}
    for place, (_, added) in enumerate(commits):
        for line in added:
            first_added.setdefault(line, place)
    document = source.document
    uses = Counter(map(words, document.lines))
    origins = {}
    for entry in source.entries:
        # A line such as `Status: accepted` may have come with any other entry.
        numbers = (n for n in entry.numbers if n == entry.line or not document.details_at(n))
        lines = filter(None, (words(document.lines[number]) for number in numbers))
        places = [first_added[it] for it in lines if uses[it] == 1 and it in first_added]
        if places:
            origins[entry] = commits[min(places)][0]
    return origins


def _commits(checkout: Checkout, path: str) -> list[tuple[Origin, list[str]]]:
    """List the file's commits, oldest first, each with the words of the lines that it added."""
    log = git(
        checkout.root,
        *("--literal-pathspecs", "log", "--follow", "--format=%x00%H %as %aN", "-U0", "--text"),
        *("--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--", path),
    )
    commits = []
    for commit in normalise(log.decode(errors="replace")).split("\n\0") if log else ():
        head, _, patch = commit.lstrip("\0").partition("\n")
        sha, day, author = head.split(" ", 2)
        lines = with_short_hashes(patch).split("\n")
        added = [words(line[1:]) for line in lines if line.startswith("+")]
        commits.append((Origin(sha[:12], date.fromisoformat(day), author), added))
        if _FILE_BEGINS.search(patch):
            break
    return commits[::-1]
