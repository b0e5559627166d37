"""Read a source's dates, which may be in another language or stand among other words."""

import re
from datetime import date

from bot.contract.dates import DATE, read_date
from bot.freeform.vocabulary import MONTHS, folded

_EAST_ASIAN = r"(?P<y>\d{4}) ?年 ?(?P<m>\d{1,2}) ?月 ?(?P<d>\d{1,2}) ?日"
_NAMED_MONTH = (
    r"(?<!\d)(?P<day>\d{1,2})(?:\.|er|º)? (?:de )?(?P<month>[^ \d]{3,10}) (?:de )?(?P<year>\d{4})"
)
_ANY_DATE = re.compile(f"{DATE.pattern}|{_EAST_ASIAN}|{_NAMED_MONTH}", DATE.flags)
DATE_PLACEHOLDER = re.compile(r"(?:YYYY|AAAA|JJJJ|\d{4})[-/.](?:MM|XX)\b|DD[-/.]MM", re.IGNORECASE)


def find_dates(text: str) -> list[re.Match[str]]:
    found = _ANY_DATE.finditer(text)
    return [match for match in found if not match["month"] or folded(match["month"]) in MONTHS]


def without_dates(text: str) -> str:
    for match in reversed(find_dates(text)):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


def read_first_date(text: str) -> date:
    """Read the first date in a text. Raises `Unreadable` if there is no valid one."""
    match = next(iter(find_dates(text)), None)
    if match and match["y"]:
        return read_date(f"{match['y']}-{match['m']}-{match['d']}")
    if match and match["month"]:
        return read_date(f"{match['year']}-{MONTHS[folded(match['month'])]}-{match['day']}")
    return read_date(match[0] if match else text)


def is_only_a_day(text: str) -> bool:
    """Tell whether a text is one date, with no time of day and no other words."""
    return len(find_dates(text)) == 1 and ":" not in text and not folded(without_dates(text))
