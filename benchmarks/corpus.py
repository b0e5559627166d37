"""A generated memory of any size, shaped like a real one. It passes `onrecord check`."""

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

MEMORY = ".oss-oo/memory"
# The day of the newest record. Pass it as `--today`, so that runs can be compared.
TODAY = date(2026, 12, 1)

_AREAS = ("billing", "search", "auth", "storage", "mail", "deploy", "reports", "mobile")
_KINDS = {"decision": 50, "fact": 25, "observation": 18, "proposal": 6, "open-question": 1}
_AUTHORS = ("ana (human)", "bo (human)", "chidi (human)", "builder (agent)", "triager (agent)")
_SUBJECTS = ("The worker", "Each export", "The nightly job", "A failed request", "The cache")
_CLAIMS = (
    "retries at most {} times before it gives up",
    "keeps its rows for {} days",
    "is limited to {} items in a batch",
    "waits {} seconds for the lock",
)
_REASONS = (
    "Anything higher starved the other queues under load.",
    "The vendor's limit is only a little above that.",
    "We measured it on a copy of production, twice.",
    "Support asked for it, and nobody objected in review.",
)
_DOUBTS = ("none", "not tried under load", "only one region was measured", "Windows is untested")


@dataclass
class _Record:
    area: str
    day: date
    kind: str
    id: str
    fields: dict[str, str]
    statement: str
    status: str = "current"

    def __str__(self) -> str:
        heading = f"## {self.day} · {self.kind} · {self.id} · {self.status}"
        fields = (f"- {name}: {value}" for name, value in self.fields.items())
        return "\n".join([heading, *fields, "", self.statement, ""])


def memory_files(count: int, *, seed: int = 1, files: int = len(_AREAS)) -> dict[str, str]:
    """Texts by path: a year's records, a third public, about one in eight superseded."""
    chance = random.Random(seed)
    areas = [f"{_AREAS[n % len(_AREAS)]}{n // len(_AREAS) or ''}" for n in range(files)]
    texts: dict[str, list[_Record]] = {}
    for number in range(1, count + 1):
        day = TODAY - timedelta(days=365 * (count - number) // count)
        record = _record(chance, chance.choice(areas), day, number)
        earlier = texts.setdefault(record.area, [])
        old = chance.choice(earlier) if earlier and chance.random() < 0.45 else None
        if old and old.kind == record.kind and old.status == "current":
            old.status, old.fields["superseded_by"] = "superseded", record.id
            record.fields["supersedes"] = old.id
        earlier.append(record)
    return {
        f"{MEMORY}/{area}.md": "\n".join([f"# {area.title()}\n", *map(str, records)])
        for area, records in texts.items()
    }


def one_file_each(count: int) -> dict[str, str]:
    """The same records as `memory_files` gives for one file, each in a file of its own."""
    [text] = memory_files(count, files=1).values()
    records = re.split(r"\n(?=## )", text)[1:]
    return {f"{MEMORY}/{each.split(' · ')[2]}-a-few-words.md": each for each in records}


def write_memory(root: Path, count: int, *, seed: int = 1, files: int = len(_AREAS)) -> None:
    (root / MEMORY).mkdir(parents=True, exist_ok=True)
    for path, text in memory_files(count, seed=seed, files=files).items():
        (root / path).write_text(text, encoding="utf-8")


def _record(chance: random.Random, area: str, day: date, number: int) -> _Record:
    (kind,) = chance.choices(list(_KINDS), list(_KINDS.values()))
    fields = {
        "author": chance.choice(_AUTHORS),
        "sources": f"PR {chance.randint(1, 5000)}, issue {chance.randint(1, 5000)}",
        "scope": f"project {area}, path services/{area}/",
        "evidence_date": str(day - timedelta(days=chance.randint(0, 3))),
        "visibility": "public" if chance.random() < 1 / 3 else "private",
        "uncertainty": chance.choice(_DOUBTS),
    }
    if chance.random() < 0.2:
        fields["verified"] = str(min(TODAY, day + timedelta(days=chance.randint(1, 200))))
    if chance.random() < 0.1:
        fields["rights_assumed"] = "member"
    if chance.random() < 0.02:
        del fields["uncertainty"]
    claim = f"{chance.choice(_SUBJECTS)} {chance.choice(_CLAIMS).format(chance.randint(2, 900))}"
    is_question = kind == "open-question"
    first = f"Is it still true that {claim.lower()}?" if is_question else f"{claim}."
    statement = " ".join([first, *chance.sample(_REASONS, chance.randint(0, 3))])
    letter = "Q" if is_question else kind[0].upper()
    return _Record(area, day, kind, f"{letter}-{number}", fields, statement)
