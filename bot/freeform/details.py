"""Read the lines in which an entry gives its date, author, status and links."""

import re
from dataclasses import dataclass

from bot.freeform.dates import DATE_PLACEHOLDER, find_dates
from bot.freeform.vocabulary import DATE_VERBS, folded, label_of, means_nothing

_BULLET = re.compile(r"[\s>]*(?:[-*+•] +)?")
_LABELLED = re.compile(
    r"(?P<wrap>[*_`]{0,3})(?P<label>[^:：*`|]{1,40}?)(?:(?P=wrap) ?[:：]|[:：](?P=wrap))(?!//)"
    r"(?P<value>.*)|\*\*(?P<bold>[^:：*]{1,40})\*\*$"
)
# adr-tools writes these without a colon, and for years spelled them with a c.
_BARE_LINK = re.compile(
    r"\**(?P<label>super[sc]edes|super[sc]eded by|replace(?:s|d by)(?= \[))\**"
    r" +(?P<value>(?:\[|[A-Za-z]{1,4}[- ]?\d).*)",
    re.IGNORECASE,
)
# People also write `**Status: accepted**` and `Date - 2026-03-01`.
_ALL_BOLD = re.compile(r"(?<!\S)\*\*([^:：*]{1,40}[:：] *[^*\s][^*]*)\*\*")
_DASH_FOR_COLON = re.compile(r"^(\**\w{4,6}\**) [-–—] ")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\d[./]\d\d?[./]\d")
_SIDE_BY_SIDE = re.compile(
    r"\s[|·•]\s| ?<br ?/?> ?|(?<=\S)[.,;]? +(?:[-–—] )?"
    r"(?=\*\*[\w ]{2,20}(?::\*\*|\*\*:)|(?:Status|Date|Deciders): )"
)


@dataclass(frozen=True)
class Detail:
    # A name from the vocabulary, such as `date`.
    name: str
    # As the source has it, such as `Datum`.
    label: str
    value: str
    # Whether its line stays in the entry's text, because the line says more.
    is_in_text: bool = False

    @property
    def is_prose(self) -> bool:
        """Tell `Decided: use a queue` from `Decided: 3 March 2026`."""
        if not self.value or folded(self.label) not in DATE_VERBS or means_nothing(self.value):
            return False
        dates = find_dates(self.value) or list(_YEAR.finditer(self.value))
        # One word may come first, such as `on` or a weekday.
        is_dated = dates and len(self.value[: dates[0].start()].split()) < 2
        return not (is_dated or DATE_PLACEHOLDER.search(self.value))

    def __str__(self) -> str:
        """Write the detail with no bullet, so that a record does not take it for a field."""
        return f"{self.label}: {self.value}"


def detail(label: str, value: str, *, is_in_text: bool = False) -> Detail | None:
    name = label_of(label)
    # `Data:` is a date only in Portuguese, and `State:` is often prose.
    if label.strip("* ").lower() == "data" and not re.match(r"\W*\d", value):
        return None
    found = Detail(name, label.strip(" *_`:："), value.strip(), is_in_text) if name else None
    return None if found and found.is_prose else found


def details_in(line: str) -> list[Detail]:
    """Read the details of a line that starts with a label. Prose has none."""
    text = _BULLET.sub("", line, count=1).strip().removesuffix("\\")
    if bare := _BARE_LINK.fullmatch(text):
        return list(filter(None, [detail(bare["label"], bare["value"])]))
    if len(text) > 2 and text[0] == text[-1] in "*_" and text[1] != text[0]:
        text = text[1:-1]
    text = _ALL_BOLD.sub(r"\1", text)
    if (dashed := _DASH_FOR_COLON.match(text)) and label_of(dashed[1]) in ("date", "status"):
        text = _DASH_FOR_COLON.sub(r"\1: ", text)
    if not _LABELLED.match(text):
        return []
    pieces = [piece.strip() for piece in _SIDE_BY_SIDE.split(text) if piece.strip()]
    matches = [match for piece in pieces if (match := _LABELLED.match(piece))]
    if len(matches) < len(pieces):
        matches = list(filter(None, [_LABELLED.match(text)]))
    pairs = [(match["label"] or match["bold"], match["value"] or "") for match in matches]
    says_more = not all(detail(*pair) for pair in pairs)
    return list(filter(None, (detail(*pair, is_in_text=says_more) for pair in pairs)))
