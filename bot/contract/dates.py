"""Parse dates as people type them, and refuse ambiguous ones."""

import re
from contextlib import suppress
from datetime import date

from bot.contract.text import Unreadable, keyword

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS) + "|sept"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}t))?(?: ?[+-]\d{1,2}(?::?\d\d)?)?)?"
)
DATE = re.compile(
    r"(?<![\d.])(?:(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})"
    rf"|{_DAY}[ -]({_MONTH})\.?,?[ -](\d{{4}})"
    rf"|({_MONTH})\.? {_DAY},? (\d{{4}})"
    r"|(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d))(?!\d)" + _TIME,
    re.IGNORECASE | re.ASCII,
)
_WRITE_ISO = "Write it as YYYY-MM-DD"


def read_date(value: str) -> date:
    # The usual spelling, which is ten times as quick to read.
    if len(value) == 10 and value[4] == value[7] == "-":
        with suppress(ValueError):
            return date.fromisoformat(value)
    match = DATE.fullmatch(" ".join(keyword(value).split()))
    if not match:
        raise Unreadable(f"is not a date. {_WRITE_ISO}")
    return _date(match)


def read_dates(value: str) -> tuple[date, ...]:
    if re.search(r"\w", DATE.sub("", value).replace("and", "").replace("_", "")):
        raise Unreadable("holds something that is not a date. Write each as YYYY-MM-DD")
    return tuple(map(_date, DATE.finditer(value)))


def _date(match: re.Match[str]) -> date:
    first, second, third = (part for part in match.groups() if part)
    if match[1]:
        readings = [(int(first), int(second), int(third))]
    elif match[4]:
        readings = [(int(third), _month(second), int(first))]
    elif match[7]:
        readings = [(int(third), _month(first), int(second))]
    elif len(third) == 2:
        raise Unreadable(f"is ambiguous: any of its numbers could be the year. {_WRITE_ISO}")
    else:
        readings = [(int(third), int(first), int(second)), (int(third), int(second), int(first))]
    days = set()
    for reading in readings:
        with suppress(ValueError):
            days.add(date(*reading))
    if not days:
        raise Unreadable(f"is a day that does not exist. {_WRITE_ISO}")
    if len(days) > 1:
        raise Unreadable(f"is ambiguous: the day and the month could be swapped. {_WRITE_ISO}")
    return days.pop()


def _month(name: str) -> int:
    return next(n for n, month in enumerate(_MONTHS, 1) if month.startswith(name.lower()))
