"""Provide a calendar month, as the digest uses it."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime, tzinfo


@dataclass(frozen=True, order=True)
class Month:
    year: int
    month: int

    @classmethod
    def of(cls, day: date) -> "Month":
        return cls(day.year, day.month)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"

    def __contains__(self, day: date | None) -> bool:
        return day is not None and Month.of(day) == self

    @property
    def name(self) -> str:
        return calendar.month_name[self.month]

    def plus(self, months: int) -> "Month":
        year, index = divmod(self.year * 12 + self.month - 1 + months, 12)
        return Month(year, index + 1)

    def start(self, zone: tzinfo) -> datetime:
        return datetime(self.year, self.month, 1, tzinfo=zone)

    @property
    def weeks(self) -> list[list[int]]:
        """Group the month's days into weeks from Monday to Sunday."""
        weeks = calendar.Calendar().monthdayscalendar(self.year, self.month)
        return [[day for day in week if day] for week in weeks]
