"""Tell a line that says a path is there from one that tells of its past or of its removal.

A maintainer would not correct the second kind. The words are English.
"""

import re
from collections.abc import Iterator, Sequence

from bot.contract.documents import Sort
from bot.freeform.document import LIST_ITEM, Document
from bot.freeform.mentions import Mention

_IGNORE = re.compile(r"<!--\s*onrecord:ignore\s*-->")
_COMMANDS = re.compile(r"[\s>]*(?:`{3,}|~{3,}) *(?:(?:ba|z)?sh|shell|console|text|powershell)?\s*")
_HAS_ENDED = (
    r"removed|deleted|retired|replaced|renamed|moved|dropped|merged|folded|migrated|superse\w+"
    r"|deprecated|obsolete|legacy|former(?:ly)?|previous(?:ly)?|original(?:ly)?|old|no longer"
)
_ENDED = re.compile(rf"(?i)~~|\b(?:{_HAS_ENDED})\b")
# In an instruction, "never delete this" is about a file that is there.
_ENDS = re.compile(
    rf"{_ENDED.pattern}|\b(?:(?:remov|delet|retir|replac|renam|mov|migrat|consolidat)(?:es?|ing)"
    r"|removal|drops?|splits?|becomes?|instead of)\b"
)
_WAS_DONE = re.compile(
    r"(?i)\[[ x]\]|✅|\b(?:was|were|had|added|created|updated|edited|changed|modified|fixed)\b"
)
_TO_DO = re.compile(r"(?i)(?:[|:(—–]| -) *(?:add|new|create|implement|update|extend|modify|wire)\b")
_WORK = re.compile(r"(?i)\b(?:changes?|actions?|modifications?|tasks?|impact)\b")
# These sections tell how things stood before a decision, or what was done to carry it out.
_OF_THEN = re.compile(
    r"(?i)\b(?:context|problems?|background|motivation|current (?:state|situation)|today|before"
    r"|options?|alternatives?|rejected|evidence|findings|histor\w+|changelog|changes?|changed"
    r"|modified|created|affected|touched|artifacts|migration|plan|phases?|steps?|rollout|completed"
    r"|implemented|impact|deliverables|tasks|new files?|add$|modify|modifications|inventory"
    r"|done|recent|sessions?|20\d\d-\d\d)\b"
)
_DIARY = re.compile(
    r"(?i)20\d\d[-_]?[01]\d|(?<![a-z])(?:journals?|sessions?|progress|history|changelog|logs?"
    r"|tasks?|reflections?|retrospectives?|reports?|plans?|complet\w+)(?![a-z])"
)
_SENTENCE_END = re.compile(r"[.!?;][*_)]*\s")
_NAMES = re.compile(r"`[^`]*`|\S*[/_]\S*")
_WITHIN = 300


def about_the_present(mentions: Sequence[Mention], document: Document, sort: Sort) -> list[Mention]:
    """Keep those of these mentions that a reader would take for true today."""
    written, lines = document.written, document.lines
    marked = {n for n, line in enumerate(written) if _IGNORE.search(line)}
    if any(_IGNORE.fullmatch(written[n].strip()) for n in marked - document.code_numbers):
        return []
    hidden = marked | {
        number
        for first in document.code_numbers
        if first - 1 not in document.code_numbers and not _COMMANDS.fullmatch(lines[first])
        for number in _block(first, document)
    }
    sentences = {
        it: _NAMES.sub(" ", _sentence(it, document))
        for it in mentions
        if it.line not in hidden and it.written in document.visible[it.line]
    }
    if sort == "instruction":
        return [it for it, sentence in sentences.items() if not _ENDED.search(sentence)]
    # What a decision does away with in one sentence, it may describe in any other.
    ended = {it.written.strip("./") for it, words in sentences.items() if _ENDS.search(words)}
    of_then = set(_lines_of_then(document, sort))
    return [
        it
        for it, sentence in sentences.items()
        if it.written.strip("./") not in ended
        and (it.is_link or not (it.line in of_then or _is_about_work(it, sentence, document)))
    ]


def _is_about_work(mention: Mention, sentence: str, document: Document) -> bool:
    """Tell whether a mention is in a report of work, or in a list of what to do to each file."""
    after = document.visible[mention.line][mention.column + len(mention.written) :]
    header = document.header_above(mention.line)
    return bool(
        _WAS_DONE.search(sentence) or _TO_DO.search(after[:_WITHIN]) or _WORK.search(header)
    )


def _block(number: int, document: Document) -> Iterator[int]:
    while number in document.code_numbers:
        yield number
        number += 1


def _sentence(mention: Mention, document: Document) -> str:
    """Give the sentence around a mention, which may be wrapped over the lines beside it."""
    above, line, below, *_ = *document.visible[mention.line - 1 : mention.line + 2], ""

    def goes_on(text: str) -> bool:
        starts_anew = LIST_ITEM.match(text.strip()) or text.lstrip().startswith(("|", "#"))
        return not (starts_anew or mention.line in document.code_numbers)

    before = f"{above * (goes_on(line) and not above.startswith('#'))} {line[: mention.column]}"
    after = f"{line[mention.column :]} {below * goes_on(below)}"
    return _SENTENCE_END.split(before[-_WITHIN:])[-1] + _SENTENCE_END.split(after[:_WITHIN])[0]


def _lines_of_then(document: Document, sort: Sort) -> Iterator[int]:
    if sort == "note" and _DIARY.search(document.path):
        yield from range(len(document.lines))
    # A title may have any word in it, and so may a file that is nothing but a context.
    under = None
    for section in document.sections[2:] if document.sections[3:] else ():
        if under is None or section.level <= under:
            is_then = section.role == "context" or _OF_THEN.search(section.heading)
            # In a log of decisions, a heading with a date or an id is the title of one.
            is_title = section.is_labelled and sort == "decision"
            under = section.level if is_then and not is_title else None
        if under is not None:
            yield from section.all_numbers
