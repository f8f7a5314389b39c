"""The numbers and times in a table's column. A spelling with two readings is refused, never guessed."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np

from seascaffold.datasets.headers import Heading
from seascaffold.datasets.tables import Column
from seascaffold.errors import InputError

TIME = Heading(
    ("time", "timestamp", "datetime"),
    {"utc": 1}
    | {
        unit: factor
        for short, long, factor in (
            ("", "", 1),
            ("m", "milli", 1e-3),
            ("u", "micro", 1e-6),
            ("n", "nano", 1e-9),
        )
        for unit in (f"{short}s", f"{short}sec", f"{short}secs", f"{long}seconds")
    },
)
ANGLE_UNITS = dict.fromkeys(("deg", "degree", "degrees"), 1.0) | dict.fromkeys(
    ("rad", "radian", "radians"), 180 / np.pi
)
# A spreadsheet counts dates in days, which would hide every gap. These are the years 1982 to 2064.
_DAY_NUMBERS = (30_000, 60_000)
_SESSION = 50  # rows in order of time, which a shuffled table never has

_DECORATION = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys(" \xa0\u202f'°"))
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}
_MOMENT = re.compile(
    r"(?P<date>.{0,30}?)[T ,]*(?P<hour>\d\d?):(?P<minute>[0-5]\d):(?P<second>[0-6]\d([.,]\d+)?)"
    r"\s*((?P<half>[AP])M)?\s*(Z|UTC|GMT)?\s*((?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?",
    re.IGNORECASE,
)
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_DATES = (
    *_DAY_FIRST,
    *(
        "%Y %m %d",
        "%Y%m%d",
        "%m %d %Y",
        "%m %d %y",
        "%d %b %Y",
        "%d %b %y",
        "%d %B %Y",
        "%b %d %Y",
        "%B %d %Y",
    ),
)


def numbers(column: Column) -> np.ndarray:
    """Finite values (rows,), multiplied by the column's unit."""
    try:
        values = np.array(column.cells, float)
    except ValueError:
        decimal = _decimal_mark(column)
        values = np.array([_number(cell, decimal) for cell in column.cells])
    if not np.isfinite(values).all():
        raise column.error(int(np.argmin(np.isfinite(values))), "is not a number. Correct or remove the row.")
    return values * (column.unit or 1)


def _decimal_mark(column: Column) -> str:
    cells = [cell.translate(_DECORATION) for cell in column.cells]
    for cell in cells:
        mark = max(".,", key=cell.rfind)
        if mark in cell and not _GROUPED[mark].fullmatch(cell):
            return mark
    with_comma = [row for row, cell in enumerate(cells) if cell.count(",") == 1]
    if with_comma and not column.decimal_comma:
        raise column.error(with_comma[0], "may have decimals or thousands. Write numbers like 1234.5.")
    return "," if with_comma else "."


def _number(cell: str, decimal: str) -> float:
    whole, _, fraction = cell.translate(_DECORATION).partition(decimal)
    thousands = "," if decimal == "." else "."
    if thousands not in whole or _GROUPED[thousands].fullmatch(whole):
        with suppress(ValueError):
            return float(whole.replace(thousands, "") + (f".{fraction}" if fraction else ""))
    return np.nan


def seconds(column: Column) -> np.ndarray:
    """Numbers as they are, dates as Unix time (UTC unless they say otherwise), clock times from midnight."""
    if not is_calendar(column):
        return numbers(column)
    dates, clocks = [], []
    for row, cell in enumerate(column.cells):
        moment = _MOMENT.fullmatch(cell)
        if moment is None or int(moment["hour"]) > 23:
            raise column.error(row, "is not a time with seconds. Write it like 2025-06-30 14:05:09.25.")
        dates.append(moment["date"])
        clocks.append(_clock(moment))
    return _midnights(column, dates) + clocks


def is_calendar(column: Column) -> bool:
    return bool(column.cells and re.search(r":|\d[-/]\d|\d\.\d\d?\.\d", column.cells[0]))


def refuse_day_counts(column: Column, rising: np.ndarray) -> None:
    if _DAY_NUMBERS[0] < rising[0] < _DAY_NUMBERS[1] and np.diff(rising).mean() < 1e-4:
        raise column.error(0, "looks like a spreadsheet's count of days. Give seconds, or save it as a date.")


def refuse_restarts(source: object, times: np.ndarray) -> None:
    """Sorting would shuffle together two sessions of a logger whose clock starts again."""
    runs = np.split(times, np.flatnonzero(np.diff(times) < -1) + 1)
    spans = sorted((run.min(), run.max()) for run in runs if len(run) >= _SESSION)
    for (_, end), (start, _) in pairwise(spans):
        if start < end - 1:
            raise InputError(
                f"{source}: its clock starts again at {start:.3f} s, so it holds several sessions. "
                "Keep the rows of this recording's."
            )


def _clock(moment: re.Match[str]) -> float:
    hour = int(moment["hour"])
    if moment["half"]:
        hour = hour % 12 + 12 * (moment["half"].upper() == "P")
    offset = 60 * int(moment["hours"] or 0) + int(moment["minutes"] or 0)
    minutes = 60 * hour + int(moment["minute"]) + (offset if moment["sign"] == "-" else -offset)
    return 60 * minutes + float(moment["second"].replace(",", "."))


def _midnights(column: Column, dates: list[str]) -> np.ndarray:
    """One spelling must fit the whole column, so a single 13th tells days from months."""
    if not any(dates):
        return np.zeros(len(dates))
    distinct = list(dict.fromkeys(dates))
    spellings = _DAY_FIRST if re.fullmatch(r"\d\d?\.\d\d?\.\d+", dates[0]) else _DATES
    readings = set()
    for spelling in spellings:
        with suppress(ValueError):
            days = (datetime.strptime(re.sub(r"\W+", " ", date).strip(), spelling) for date in distinct)
            readings.add(tuple(day.replace(tzinfo=UTC).timestamp() for day in days))
    if len(readings) != 1:
        problem = "may have the day or the month first" if readings else "starts dates of no one known form"
        raise column.error(0, f"{problem}. Write dates like 2025-06-30.")
    midnight = dict(zip(distinct, readings.pop(), strict=True))
    return np.array([midnight[date] for date in dates])
