"""Work out an entry's status from the words that it uses for it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from bot.contract.values import Status
from bot.freeform.dates import find_dates, without_dates
from bot.freeform.vocabulary import (
    CONDITION,
    FILLERS,
    LABELS,
    STATUS_WORDS,
    any_of,
    folded,
    is_hedged,
    means_nothing,
)

LINK_NAMES = ("supersedes", "superseded_by")
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")
_NO_LONGER_SAID = re.compile(r"~~.*?~~|\[ \][^\[\n]*|\[[xX]\]|</?[a-z][^<>]*>|:[a-z_]+:")
_SENTENCE_END = re.compile(r"\.[*_]*(?:\s|$)|[;\n。；]|→|->")
_CLAUSE_END = re.compile(r"[,(（、，:：]|\s[-–—·]\s|—")
# In "Rejected options are below", the first word is not about the entry.
_DESCRIBES_OTHERS = re.compile(
    r" (?!(?:because|since|as|after|when|in|by|on|but|and|it|this)\b)\w+(?: \w+)?"
    r" (?:are|were|is|was|remain|stay|have|has)\b"
)
_LINK_WORDS = (word for word, name in LABELS.items() if name in LINK_NAMES and word.isascii())
# The vocabulary has no accents, and this pattern runs on the text as it was written.
_ACCENTED = str.maketrans({"e": "[eé]", "i": "[ií]", "o": "[oö]", " ": "[*_]*[ -]"})
_LINK_PHRASE = re.compile(
    rf"\b(?:{'|'.join(w.translate(_ACCENTED) for w in sorted(_LINK_WORDS, key=len)[::-1])})\b"
    r"(?=[*_: ]+[^\s(])",
    re.IGNORECASE,
)
# Japanese and Chinese put the successor before the verb.
_SUCCESSOR_FIRST = re.compile(
    r"已?被 ?([^被，。]{1,60}?) ?所?(?:取代|替代)"
    r"|([A-Za-z\[][^、。（(]{0,60}?) ?(?:により|によって|に|で)置き?換え?(?:済み|られた)?"
)


@dataclass(frozen=True)
class Link:
    name: str
    # The words that name the other entry.
    target: str
    # False if it is about a part of the entry, or about what may happen.
    is_whole: bool = True


@dataclass(frozen=True)
class StatedStatus:
    # A key of the vocabulary's status table, or None if it is not understood.
    meaning: str | None
    word: str = ""
    date: str = ""
    links: tuple[Link, ...] = field(default=())

    @property
    def status(self) -> Status | None:
        if self.meaning in ("rejected", "withdrawn"):
            return "withdrawn"
        if self.meaning == "superseded":
            return "superseded"
        return "current" if self.meaning else None


class StatusReader:
    def __init__(self, extra_words: Mapping[str, str] = {}) -> None:
        words = {folded(word): it for word, it in extra_words.items() if folded(word)}
        self._meanings = STATUS_WORDS | words
        self._symbols = {word.strip(): it for word, it in extra_words.items() if not folded(word)}
        self._word = any_of(self._meanings)

    def read(self, texts: Iterable[str]) -> StatedStatus:
        """Combine all that an entry says of its status.

        A proposal may be followed by its decision. Statuses that otherwise disagree have no
        meaning.
        """
        said: list[StatedStatus] = []
        links: list[Link] = []
        is_struck_out = False
        for text in texts:
            sentences = list(_sentences(self._symbols.get(text, text)))
            is_struck_out |= "~~" in text and not sentences
            for place, sentence in enumerate(sentences):
                own, found = self._split_links(sentence)
                said += self._clauses(own, is_first=not (found or (place and said)))
                links += found
        is_replaced = any(link.name == "superseded_by" and link.is_whole for link in links)
        meanings = {it.meaning for it in said}
        decided = [it for it in said if it.meaning != "proposed"]
        if None in meanings or not (said or is_replaced):
            return StatedStatus(None, links=tuple(links))
        if is_replaced:
            day = next((it.date for it in said if it.meaning == "current"), "")
            return StatedStatus("superseded", date=day, links=tuple(links))
        if len({it.status for it in decided}) > 1 or (decided and said[-1] not in decided):
            return StatedStatus(None, links=tuple(links))
        last = (decided or said)[0]
        if is_struck_out and last.status == "current":
            return StatedStatus(None, links=tuple(links))
        day = "" if last.meaning == "superseded" else last.date
        return StatedStatus(last.meaning, last.word, day, tuple(links))

    def _split_links(self, sentence: str) -> tuple[str, list[Link]]:
        """Return the words before the first link, and the links."""
        phrases = list(_LINK_PHRASE.finditer(_with_links_masked(sentence)))
        if not phrases:
            return sentence, []
        before = sentence[: phrases[0].start()]
        subject = _CLAUSE_END.split(before)[-1]
        words = folded(without_dates(subject)).split()
        is_whole = all(word in FILLERS or word in self._meanings for word in words)
        is_whole &= not is_hedged(before.replace("but", ""))
        links = []
        for phrase, following in zip(phrases, [*phrases[1:], None], strict=True):
            target = sentence[phrase.end() : following.start() if following else None]
            target = re.sub(r"\s(?:and|on)$", "", without_dates(target).strip(" *_:,("))
            name = LABELS[folded(phrase[0])]
            if not means_nothing(target):
                links.append(Link(name, target, is_whole and not is_partial(target)))
        return before if self._starts_with_status(before) else "", links

    def _clauses(self, sentence: str, *, is_first: bool) -> Iterator[StatedStatus]:
        day = next((match[0] for match in find_dates(sentence)), "")
        text = without_dates(sentence)
        text = text.partition("](")[0] if text.startswith(("[", "![")) else text
        clauses = [c for c in _CLAUSE_END.split(_MARKDOWN_LINK.sub("", text)) if folded(c)]
        for place, clause in enumerate(clauses):
            if not self._starts_with_status(clause):
                is_condition = place and (CONDITION.match(folded(clause)) or "?" in clause)
                if is_first and (place == 0 or is_condition):
                    yield StatedStatus(None)
                continue
            words = self._word.findall(folded(clause))
            meanings = {self._meanings[word] for word in words}
            rest = self._word.sub("", folded(clause)).replace("but", "")
            is_plain = len(meanings) == 1 and not (is_hedged(rest) or "?" in clause)
            if is_first and place == 0:
                yield StatedStatus(meanings.pop() if is_plain else None, words[0], day)
            # "Pending rollout" after "Accepted" is a remark, and "then reverted" is not.
            elif is_plain and (meanings != {"proposed"} or not rest.strip()):
                yield StatedStatus(meanings.pop(), words[0], day)

    def _starts_with_status(self, text: str) -> bool:
        words = folded(without_dates(text))
        match = self._word.search(words)
        if match is None or _DESCRIBES_OTHERS.match(words, match.end()):
            return False
        return FILLERS.issuperset(words[: match.start()].split())


def is_partial(target: str) -> bool:
    """Tell whether a link covers only part of an entry, as in `D-1 for refunds`.

    The words of a Markdown link are ignored, since a title may hold any word.
    """
    words = _MARKDOWN_LINK.sub("", target)
    return is_hedged(words) or re.search(r"\b(?:for|regarding|w\.?r\.?t)\b", words) is not None


def _with_links_masked(text: str) -> str:
    return _MARKDOWN_LINK.sub(lambda link: "x" * len(link[0]), text)


def _sentences(text: str) -> Iterator[str]:
    text = _SUCCESSOR_FIRST.sub(
        lambda match: f" superseded by {match[1] or match[2]} ", _NO_LONGER_SAID.sub("", text)
    )
    masked = _with_links_masked(text)
    for match in find_dates(masked):
        masked = masked[: match.start()] + "x" * len(match[0]) + masked[match.end() :]
    start = 0
    for end in _SENTENCE_END.finditer(masked + "\n"):
        if folded(sentence := text[start : end.start()]):
            yield sentence.strip()
        start = end.end()
