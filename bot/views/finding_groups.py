"""Show the findings of one rule on many records as one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bot.contract.findings import Finding
from bot.contract.rules import RULES
from bot.contract.text import code, listed

_FEWEST_RECORDS = 4
_MOST_IDS = 100
_MOST_MESSAGES = 5
_MOST_STEPS = 20


def group_findings(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Give the findings for each line to show. A group stands where its first finding stood."""
    findings = list(findings)
    by_rule: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in filter(_predicate, findings):
        by_rule[finding.rule, finding.level].append(finding)
    groups = [it for it in by_rule.values() if len({f.record for f in it}) >= _FEWEST_RECORDS]
    group_of = {finding: group for group in groups for finding in group}
    lines = (group_of.get(finding, [finding]) for finding in findings)
    return [line for line, finding in zip(lines, findings, strict=True) if line[0] is finding]


def as_one(group: list[Finding]) -> Finding:
    """Make one finding that names all of the group's records, at the place of the first."""
    if len(group) == 1:
        return group[0]
    saying: dict[str, list[Finding]] = defaultdict(list)
    for finding in group:
        saying[_predicate(finding)].append(finding)
    if len(saying) > _MOST_MESSAGES:
        message = f"In {_ids(group)}: {RULES[group[0].rule].when} `--format json` lists each one."
    else:
        message = " ".join(
            f"{'Each of ' * (len(findings) > 1)}{_ids(findings)} {says}"
            for says, findings in saying.items()
        )
    with_steps = group[: _MOST_STEPS // max(len(group[0].steps), 1)]
    steps = tuple(step for finding in with_steps for step in finding.steps)
    return replace(group[0], message=message, fix=None, steps=steps)


def _predicate(finding: Finding) -> str:
    """Give what the message says after its record's id, or nothing if it starts otherwise."""
    # A claim at stake is there to be read, however many there are.
    if finding.quotes and finding.level != "note":
        return ""
    start = f"{code(finding.record)} " if finding.record else None
    return finding.message[len(start) :] if start and finding.message.startswith(start) else ""


def _ids(findings: list[Finding]) -> str:
    return listed(list(dict.fromkeys(code(f.record or "") for f in findings)), _MOST_IDS)
