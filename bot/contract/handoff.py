"""Tell whether an issue is a handoff, and read its sections."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.contract.limits import MAX_HANDOFF_BYTES, MAX_PINS
from bot.contract.markdown import RULE, Outline, outline
from bot.contract.pins import Pin, as_local_pin, read_pins
from bot.contract.secrets import Scan, Secret, no_scan
from bot.contract.text import content_hash, is_placeholder, keyword, normalise, unwrap

# An issue form writes `_No response_` where nothing was typed.
_TYPED = re.compile(r"^(?!_No response_).*[^\W_]{2}")
STATE = "State"
EVIDENCE = "Evidence"
NEXT_STEPS = "Next steps"
SESSION = "Session id"
DECISIONS = "Decisions recorded or superseded"
UNCERTAINTY = "Open uncertainty"
VISIBILITY = "Visibility"
SECTIONS = {
    STATE: ("current state", "status", "where things stand"),
    EVIDENCE: ("sources", "references", "verification"),
    NEXT_STEPS: ("what to do next", "remaining work"),
    SESSION: ("session",),
    DECISIONS: ("decisions", "decisions made"),
    UNCERTAINTY: ("uncertainty", "not verified"),
    VISIBILITY: (),
}
# A heading in these words, with any of `_QUALIFIERS`, stands in for a section that is absent.
_LOOSE_NAMES = {
    STATE: "state|status|progress|situation|where (?:we|things|i) (?:are|stand|am|left off)"
    "|state of (?:play|work)|(?:work|what (?:is|s|was)) (?:done|completed)|completed(?: work)?",
    EVIDENCE: "evidence|sources|references|verification|validation|proof|test results"
    "|how (?:it was|i|we) (?:verified|tested)",
    NEXT_STEPS: "next(?: steps?| actions?| up| tasks?| session)?|follow ?ups?(?: work| tasks)?"
    "|to ?dos?|action items|(?:tasks|work|steps|items) (?:left|remaining|to do)|up next"
    "|(?:remaining|pending|outstanding|open) (?:work|tasks|steps|items)|remaining"
    "|what (?:(?:is|s) (?:next|left)|remains)(?: to do)?",
    SESSION: "session(?: id| ids| identifier)?",
    DECISIONS: "decisions?(?: made| taken| recorded| log)?",
    UNCERTAINTY: "uncertaint(?:y|ies)|unknowns|(?:open|unresolved) questions|unverified"
    "|(?:what (?:is|was) )?not (?:verified|checked|tested)",
}
_QUALIFIERS = re.compile(
    r"\b(?:the|current|immediate|recommended|suggested|proposed|key|important|known|already|yet"
    r"|summary(?: of)?|overview|so far|project|overall)\b|^open (?=follow|uncert|to ?do|action)"
)
EXEMPTING_LABEL = "not-handoff"

_NAMES = {name: own for own, others in SECTIONS.items() for name in (own.lower(), *others)}
_WORD = r"(?:(?:session|agent) )?hand-?off"
_TITLE = re.compile(rf"\s*(?:[\[(]{_WORD}[\]):]|{_WORD}(?:\s*:|\s+[-–—]+\s|\s*$))", re.IGNORECASE)
_BOLD_LINE = re.compile(r"[\W\d]{0,8}?(\*\*|__)((?:(?!\1).)+)\1:?\s*")
_TAIL = re.compile(r"[(\[]|\s-+\s|[–—]")
_NUMBERING_OR_EMOJI = re.compile(r":[a-z_+0-9]+:|^\W*(?:[ivx]+|[a-z])[.)] |[^a-z]")
_BULLET = re.compile(r"^\s*(?:(?:[-*+>]|\d+[.)])\s+)?(?:\[[xX]\]\s+)?")
_EMPTY_ITEM = re.compile(r"^\s*(?:[-*+]|\d+[.)])(?:\s+\[[ xX]?\])?(?=\s|$)")
_FENCE_LINE = re.compile(r"\s*(?:```|~~~)[`~]*\w*\s*")
_NONE = re.compile(
    r"(?:(?:recorded|superseded|added|new)[*_`]*:[\s*_`]*)?"
    r"(?:none(?! of)|no (?:new )?(?:decision|record)s?)\b"
)
_LABEL = re.compile(r"[\W\d_]{0,10}+([A-Za-z ]{1,40})[*_`]*:[*_` ]*+\S")
# A reason may follow `private`. After `public` it could be a condition.
_PRIVATE = re.compile(r"private(?:$|[*_`]* ?[-–—(,;:.](?!\W*(?:or )?public))")
_MOST_PASTED_PINS = 10


@dataclass(frozen=True, slots=True)
class HandoffSection:
    line: int
    # Empty if it holds only placeholders.
    text: str = field(repr=False)
    # The text without its code blocks.
    prose: str = field(repr=False)
    # Whether someone typed a word such as TBD in place of an answer.
    has_placeholder: bool = False

    @property
    def answer(self) -> str:
        """Give the first paragraph, since the last section also holds any signature under it."""
        return _BULLET.sub("", self.text.partition("\n\n")[0])

    @property
    def is_none(self) -> bool:
        """Tell whether the section says "none", with or without a label and a reason."""
        return _NONE.match(keyword(self.answer)) is not None


@dataclass(frozen=True, slots=True)
class Handoff:
    sections: dict[str, HandoffSection]
    # It has the sections that make an issue a handoff in any repository.
    has_the_form: bool
    # It is one line, with `\n` typed out where the line breaks should be.
    is_escaped: bool
    hash: str
    # As it says, or None if that cannot be read. Two answers that differ mean private.
    visibility: str | None
    secrets: Sequence[Secret] = ()
    # It is past a limit, and only its start was read.
    is_cut_short: bool = False
    # The sections whose name leads a line of text, as in `**State:** done`, and so starts none.
    run_in: frozenset[str] = frozenset()

    def text(self, name: str) -> str:
        return self.sections[name].text if name in self.sections else ""

    @property
    def pins(self) -> list[Pin]:
        """List the pins in Evidence. Those in pasted output are doubtful, and only a few count."""
        evidence = self.sections.get(EVIDENCE)
        if evidence is None:
            return []
        cited = read_pins(evidence.prose)
        room = max(0, min(_MOST_PASTED_PINS, MAX_PINS - len(cited)))
        pasted = [pin for pin in read_pins(evidence.text) if pin not in cited] if room else []
        return [*cited, *(replace(pin, is_doubtful=True) for pin in pasted[:room])]

    def cited_numbers(self, full_name: str, url: str) -> list[str]:
        """List this repository's pull requests and issues that Evidence or Decisions cite."""
        cited = (*self.pins, *read_pins(self.text(DECISIONS)))
        pins = (as_local_pin(pin, full_name, url) for pin in cited)
        return list(dict.fromkeys(pin.name for pin in pins if pin.kind in ("pull", "number")))

    @property
    def is_public(self) -> bool:
        return self.visibility == "public" and not self.is_cut_short

    @property
    def says_private(self) -> bool:
        return self.visibility == "private" or keyword(self.text(VISIBILITY)).startswith("private")


def read_handoff(body: str | None, scan: Scan = no_scan) -> Handoff:
    text = normalise(body or "")
    secrets, hashed = scan(text), content_hash("handoff", unwrap(text))
    is_too_long, text = len(text) > MAX_HANDOFF_BYTES, text[:MAX_HANDOFF_BYTES]
    is_escaped = "\n" not in text.strip() and "\\n" in text
    page = outline(text.replace("\\r", "").replace("\\n", "\n") if is_escaped else text)
    starts = sorted(_section_starts(page))
    ends = [start[0] - 1 for start in starts[1:]] + [len(page.lines)]
    parts: dict[str, list[HandoffSection]] = {}
    heading_lines = [heading.line for heading in page.headings]
    for (line, last_line, name, _), end in zip(starts, ends, strict=False):
        # Whatever follows `public` may take it back, so Visibility is read to its end.
        if name != VISIBILITY:
            end = _end_of_bold_section(page, heading_lines, line, end)
        lines = page.lines[last_line:end]
        prose = (each for n, each in enumerate(lines, last_line + 1) if n not in page.code_lines)
        is_typed = any(_TYPED.search(each) for each in lines)
        part = HandoffSection(line, _content(lines), _content(list(prose)), is_typed)
        parts.setdefault(name, []).append(part)
    sections = {name: _joined(found) for name, found in parts.items()}
    answers = {_visibility(part.text) for part in parts.get(VISIBILITY, ()) if part.text}
    visibility = "private" if len(answers) > 1 else next(iter(answers), None)
    written = {words for _, _, _, words in starts}
    has_the_form = {"state", "next steps"} <= written and not written.isdisjoint(
        ("session id", "open uncertainty", "visibility")
    )
    is_escaped, is_cut_short = (
        is_escaped and len(sections) > 1,
        is_too_long or bool(page.gave_up_at),
    )
    run_in = _run_in(page) if len(sections) < len(SECTIONS) else frozenset()
    return Handoff(
        sections, has_the_form, is_escaped, hashed, visibility, secrets, is_cut_short, run_in
    )


def is_handoff(
    handoff: Handoff, title: str, labels: Collection[str], *, label: str, uses_contract: bool
) -> bool:
    names = {name.lower() for name in labels}
    if EXEMPTING_LABEL in names and not handoff.says_private:
        return False
    is_named = label.lower() in names or _TITLE.match(normalise(title)) is not None
    return handoff.has_the_form or (uses_contract and is_named)


def _joined(parts: list[HandoffSection]) -> HandoffSection:
    text = "\n\n".join(part.text for part in parts if part.text)
    prose = "\n\n".join(part.prose for part in parts)
    return HandoffSection(parts[0].line, text, prose, any(part.has_placeholder for part in parts))


def _visibility(text: str) -> str | None:
    answers = [keyword(_BULLET.sub("", line)) for line in text.split("\n") if "[ ]" not in line]
    if any(map(_PRIVATE.match, answers)):
        return "private"
    is_plain = answers[:1] == ["public"] and not any("private" in line for line in answers)
    return "public" if is_plain else None


def _section_starts(page: Outline) -> Iterator[tuple[int, int, str, str]]:
    """Yield each section's first and last title line, its name, and the words of its title."""
    titles = {heading.line: (heading.last_line, heading.text) for heading in page.headings}
    for number, line in enumerate(page.lines, 1):
        is_candidate = len(line) < 300 and number not in page.code_lines and number not in titles
        is_item = line.lstrip()[:2] in ("- ", "* ", "+ ", "> ")
        if is_candidate and not is_item and (bold := _BOLD_LINE.fullmatch(line)):
            titles[number] = number, bold[2]
    words = {number: _section_name(title[:300]) for number, (_, title) in titles.items()}
    present = set(map(_NAMES.get, words.values()))
    for number, (last_line, _) in titles.items():
        name = _NAMES.get(words[number]) or _loosely_named(words[number])
        if name and (words[number] in _NAMES or name not in present):
            yield number, last_line, name, words[number]


def _loosely_named(words: str) -> str | None:
    """Find the section that a title such as `Immediate next steps and owners` stands for."""
    core = " ".join(_QUALIFIERS.sub("", words.partition(" and ")[0]).split())
    return next((name for name, forms in _LOOSE_NAMES.items() if re.fullmatch(forms, core)), None)


def _end_of_bold_section(page: Outline, heading_lines: list[int], line: int, end: int) -> int:
    """Find the last line of a section whose title is a bold line.

    It ends before the next heading, unless that is a subheading right under the title.
    """
    place = bisect_left(heading_lines, line)
    if place == len(heading_lines) or not line < heading_lines[place] <= end:
        return end
    last = heading_lines[place] - 1
    is_subheading = page.headings[place].level > 2 and not "".join(page.lines[line:last]).strip()
    return end if is_subheading else last


def _run_in(page: Outline) -> frozenset[str]:
    lines = (line for number, line in enumerate(page.lines, 1) if number not in page.code_lines)
    labels = {label[1].strip().lower() for label in map(_LABEL.match, lines) if label}
    return frozenset(name for name in SECTIONS if name.lower() in labels)


def _section_name(title: str) -> str:
    """Reduce a title to its words: no case, numbering, emoji, colon or remark after it."""
    title = title.lower()
    letter = re.search(r"[a-z]", title)
    tail = _TAIL.search(title, letter.start()) if letter else None
    head = title[: tail.start()] if tail else title
    # Letters of another script are words, not decoration.
    if any(c.isalpha() and not c.isascii() and c != "ℹ" for c in head):
        return ""
    return " ".join(_NUMBERING_OR_EMOJI.sub(" ", head).split())


def _content(lines: list[str]) -> str:
    kept = [
        line.rstrip() for line in lines if not (RULE.fullmatch(line) or _FENCE_LINE.fullmatch(line))
    ]
    text = "\n".join(kept).strip()
    is_empty = is_placeholder(text) or all(
        is_placeholder(_BULLET.sub("", _EMPTY_ITEM.sub("", line))) for line in kept
    )
    return "" if is_empty else text
