"""Render findings as the bot posts them, with a summary of what a change does to the memory."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.contract.change import Change
from bot.contract.checker import Report, redactor
from bot.contract.claims import as_prose, claim_of
from bot.contract.file_tags import private_tag
from bot.contract.findings import Finding, tag_for_quotes
from bot.contract.ids import ID
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.text import counted, listed
from bot.search.ranking import Task, rank
from bot.search.records import entry_of, index_of
from bot.views.documents import DocumentEntry
from bot.views.finding_groups import as_one, group_findings
from bot.views.posts import fitted
from bot.views.templates import render

_MAX_EDGES = 30
_MOST_GOVERNING = 5
_MOST_IN_A_COMMENT = 20
_MOST_IN_A_CHECK = 100
# GitHub refuses a longer description of a commit status.
_TITLE_LENGTH = 140


@dataclass(frozen=True)
class Summary:
    memory: Memory
    added: list[Record]
    superseded: list[Record]
    withdrawn: list[Record]
    # Those closest to the code that it changes, best first.
    governing: list[Record]
    # Pairs of an old record and a new one, nearest to the change first.
    chain: list[tuple[Record, Record]]
    hide: Redactor
    # The decisions and notes among the closest.
    documents: list[DocumentEntry]

    def claim(self, record: Record) -> str:
        """Quote one of these records after its id, with the tag if it is private."""
        claim = claim_of(record, self.hide, public=False)
        tag = "" if record.is_public else f" <!-- {private_tag([record.id])} -->"
        return f" {claim}{tag}" if claim else ""

    def title(self, document: DocumentEntry) -> str:
        return as_prose(document.title)

    @property
    def is_empty(self) -> bool:
        changed = self.added or self.superseded or self.withdrawn
        return not (changed or self.governing or self.documents)

    @property
    def nodes(self) -> dict[Record, int]:
        in_order = dict.fromkeys(record for edge in reversed(self.chain) for record in edge)
        return {record: number for number, record in enumerate(in_order)}


def summarise(
    change: Change,
    memory: Memory,
    paths: Sequence[str],
    documents: Sequence[DocumentEntry],
    *,
    public: bool,
) -> Summary:
    """Summarise a change. `memory` is as the merge would leave it."""
    hide = redactor(memory, change.after)

    def shown(records: list[Record]) -> list[Record]:
        return [r for r in records if (r.is_public or not public) and hide.word(r.id) == r.id]

    added = shown(change.added)
    closest = _closest(memory, shown(memory.records), documents, paths, {r.key for r in added})
    governed = [each for each in closest if isinstance(each, Record)]
    in_place = [each for each in closest if isinstance(each, DocumentEntry)]
    chain: list[tuple[Record, Record]] = []
    waiting, seen = deque(added), set(added)
    while waiting and len(chain) < _MAX_EDGES:
        record = waiting.popleft()
        for old in shown(memory.predecessors(record)):
            chain.append((old, record))
            if old not in seen:
                seen.add(old)
                waiting.append(old)
    superseded, withdrawn = shown(change.became("superseded")), shown(change.became("withdrawn"))
    return Summary(
        memory, added, superseded, withdrawn, governed, chain[:_MAX_EDGES], hide, in_place
    )


def _closest(
    memory: Memory,
    records: list[Record],
    documents: Sequence[DocumentEntry],
    paths: Sequence[str],
    new: set[str],
) -> list[Record | DocumentEntry]:
    if not paths:
        return []
    entries = (entry_of(memory, record) for record in records)
    # The change's own records have a row of their own, so they are passed over as past ones are.
    with index_of(e._replace(is_active=False) if e.key in new else e for e in entries) as index:
        index.add(document.search_entry for document in documents)
        ranking = rank(index, Task(paths=paths), _MOST_GOVERNING, only_close=True)
    indexed: list[Record | DocumentEntry] = [*records, *documents]
    return [indexed[match.number - 1] for match in ranking.matches]


@dataclass(frozen=True)
class Links:
    line: Callable[[str, int], str | None]
    record: Callable[[Record], str]


def handoff_comment(
    report: Report,
    *,
    is_handoff: bool = True,
    config_problem: str | None = None,
    exempting_label: str | None = None,
) -> str:
    shown = report.problems[:_MOST_IN_A_COMMENT]
    text = render(
        "handoff_comment.md",
        shown=shown,
        others=len(report.problems) - len(shown),
        is_handoff=is_handoff,
        config_problem=config_problem,
        exempting_label=exempting_label,
    )
    return f"{text}\n\n{_for_agents(shown, report)}"


def pull_comment(
    report: Report,
    summary: Summary | None,
    links: Links,
    most_bytes: int,
    *,
    has_memory: bool = True,
) -> str:
    if summary:
        # A finding that quotes a record has said more than that the record governs this code.
        quoted = {finding.quotes for finding in report.shown}
        files = {finding.path for finding in report.shown}
        summary = replace(
            summary,
            governing=[r for r in summary.governing if r not in quoted],
            documents=[it for it in summary.documents if it.file not in files],
        )

    def comment(most: int) -> str:
        shown = report.shown[:most]
        values = _values(report, report.shown, summary, links, most)
        text = render(
            "pull_comment.md", **values, code=report.acceptance_code, has_memory=has_memory
        )
        return f"{text}\n\n{_for_agents(shown, report)}"

    return fitted(comment, _MOST_IN_A_COMMENT, most_bytes)


def check_summary(
    report: Report, summary: Summary, links: Links, most_bytes: int, *, offers_code: bool
) -> str:
    def text(most: int) -> str:
        # The summary has a row for these.
        shown_there = {("governed", "note"), ("similar-record", "note")}
        findings = [f for f in report.findings if (f.rule, f.level) not in shown_there]
        values = _values(report, findings, summary, links, most)
        return render("check.md", **values, code=report.acceptance_code if offers_code else None)

    return fitted(text, _MOST_IN_A_CHECK, most_bytes)


def check_title(report: Report, summary: Summary) -> str:
    """Write a check's title. It says all that fits, since a commit status shows no more."""
    if report.problems:
        first = report.problems[0]
        title = f"{_tally(report)}: {first.rule}" + (f" in {first.record}" if first.record else "")
        title += ", …" if report.problems[1:] else ""
    else:
        parts = {
            "Adds": summary.added,
            "Supersedes": summary.superseded,
            "Withdraws": summary.withdrawn,
            "Governed by": summary.governing,
        }
        said = [f"{verb} {listed([r.id for r in rs], 3)}." for verb, rs in parts.items() if rs]
        if ids := [it.id for it in summary.documents if ID.fullmatch(it.id)]:
            said.append(f"See {listed(ids, 3)}.")
        if report.accepted:
            said.insert(0, f"{counted(report.accepted, 'error')} accepted by an admin.")
        title = " ".join(said) or "No problems."
    return title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1] + "…"


def _tally(report: Report) -> str:
    counts = {"error": len(report.at("error")), "warning": len(report.at("warning"))}
    return " and ".join(counted(count, level) for level, count in counts.items() if count)


def _values(
    report: Report, findings: Sequence[Finding], summary: Summary | None, links: Links, most: int
) -> dict[str, object]:
    groups = group_findings(findings)[:most]
    shown = list(map(as_one, groups))
    return {
        "report": report,
        "tally": _tally(report),
        "shown": shown,
        "others": len(findings) - sum(map(len, groups)),
        "fixable": list(dict.fromkeys(f.rule for group in groups for f in group if f.fix)),
        "quoted": {finding.quotes for finding in shown},
        "tag": tag_for_quotes(f for group in groups for f in group),
        "summary": summary,
        "links": links,
        "most": most,
    }


def _for_agents(shown: Sequence[Finding], report: Report) -> str:
    data = {
        "version": 1,
        "findings": [finding.as_json() for finding in shown],
        "omitted": len(report.shown) - len(shown),
    }
    text = json.dumps(data, ensure_ascii=False)
    # Nothing in it may end the HTML comment, or pass for a mention or for one of our marks.
    for sign in ("<", ">", "@", "--", "onrecord:"):
        text = text.replace(sign, f"{sign[:-1]}\\u{ord(sign[-1]):04x}")
    return f"<!-- onrecord:findings {text} -->"
