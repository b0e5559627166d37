"""This rule tells a change which of the team's documents it puts out of date."""

from collections.abc import Iterator
from itertools import groupby

from bot.contract.change import Change
from bot.contract.claims import as_prose
from bot.contract.documents import GonePath, GonePaths
from bot.contract.findings import Finding, correcting
from bot.contract.rules.rule import Example, Rule
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed

_ADR, _LINE = "docs/adr/0007-orm.md", "Models are in `src/db/models.py`."
_GONE = GonePath(_ADR, 3, "decision", "src/db/models.py", None, "Use an ORM", _LINE)
_TEXT = f"# 7. Use an ORM\n\n{_LINE}\n"

document_outdated = Rule(
    "document-outdated",
    "warning",
    when="A change removes or moves a path that an ADR, a note or an agent's instructions name.",
    why="People and agents would go on looking for it there.",
    bad=Example(
        _TEXT,
        _TEXT,
        _ADR,
        given="The change deletes `src/db/models.py`.",
        facts={"documents": GonePaths([_GONE])},
    ),
    good=Example(_TEXT.replace("db/models.py", "db/tables.py"), _TEXT, _ADR),
)


@document_outdated.on_change
def _names_what_is_gone(change: Change, facts: Facts) -> Iterator[Finding]:
    for file, group in groupby(facts.documents.found, lambda it: it.file):
        gone = list(group)
        first, lines = gone[0], list(dict.fromkeys(str(it.line) for it in gone))
        effects = {
            it.path: f"moves {code(it.path)} to {code(it.now)}"
            if it.now
            else f"removes {code(it.path)}"
            for it in gone
        }
        title = as_prose(first.title) if first.title else code(file)
        where = f" on lines {listed(lines)}" if lines[1:] else ""
        superseded = ", mark the decision as superseded" * (first.sort == "decision")
        yield Finding(
            f"This change {listed(list(effects.values()))}, which {title} still names{where}: "
            f"{code(first.quote.rstrip('.'), 300)}. Correct the document{superseded}, or end the "
            "line with `<!-- onrecord:ignore -->`.",
            file,
            first.line,
            about=" ".join([file, *effects]),
            fix=correcting(gone),
        )
    for file, why in facts.documents.skipped.items():
        yield Finding(f"This document was skipped, as it {why}.", file, at_most="note")
