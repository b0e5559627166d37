"""Apply the mechanical fixes to a memory file."""

from collections.abc import Sequence
from functools import partial

from bot.contract.editor import Editor
from bot.contract.findings import Finding, FollowMoves, MarkSuperseded, ShortenHash
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_text
from bot.contract.rewrites import FOLLOWING, only_follows, rewritten_fields, with_moves


def with_fixes(text: str, findings: Sequence[Finding]) -> tuple[str, int]:
    """Return the fixed text and the number of fixes applied.

    A record whose layout is so odd that a fix would change its meaning is left alone.
    """
    before = Memory([read_memory_text("", text)])
    fixed = _edited(text, findings)
    records = read_memory_text("", fixed).records
    if len(records) != len(before.records):
        return text, 0
    pairs = zip(before.records, records, strict=True)
    moves = {f.fix.record.key: f.fix.moves for f in findings if isinstance(f.fix, FollowMoves)}
    altered = [
        old
        for old, new in pairs
        for name in rewritten_fields(old, new, before)
        if not (old.key in moves and only_follows(name, old, new, moves[old.key]))
    ]
    safe = [f for f in findings if not any(r.line <= (f.line or 0) <= r.last_line for r in altered)]
    return _edited(text, safe) if altered else fixed, len(safe)


def _edited(text: str, findings: Sequence[Finding]) -> str:
    editor = Editor(text)
    for finding in findings:
        match finding.fix:
            case MarkSuperseded(record, successors):
                editor.set_status(record, "superseded")
                if successors:
                    kept = (
                        [record.field_lines["superseded_by"].text] if record.superseded_by else []
                    )
                    editor.set_field(record, "superseded_by", ", ".join([*kept, *successors]))
            case FollowMoves(record, moves):
                for name in FOLLOWING:
                    editor.edit_field(record, name, partial(with_moves, name=name, moves=moves))
            case ShortenHash(long, short) if finding.line:
                editor.replace_in_line(finding.line, long, short)
    return editor.text()
