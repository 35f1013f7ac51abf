"""Well-known formulas, so that a model calls them and need not recall them."""

import datetime as _datetime
import math as _math
import re as _re
from typing import Any as _Any

_NUMERALS = "M 1000 CM 900 D 500 CD 400 C 100 XC 90 L 50 XL 40 X 10 IX 9 V 5 IV 4 I 1"


def _ui_loan_payment(amount: float, yearly_percent: float, years: float) -> float:
    rate, months = yearly_percent / 1200, years * 12
    return float(amount * rate / (1 - (1 + rate) ** -months)) if rate else amount / months


def _ui_loan_months(amount: float, yearly_percent: float, monthly_payment: float) -> int:
    rate = yearly_percent / 1200
    if monthly_payment <= amount * rate:
        raise ValueError("the payment does not even cover the interest")
    if not rate:
        return _math.ceil(amount / monthly_payment)
    months = -_math.log(1 - amount * rate / monthly_payment) / _math.log(1 + rate)
    return _math.ceil(round(months, 9))


def _ui_compound(start: float, yearly_percent: float, years: float, times_a_year: int = 1) -> float:
    return float(start * (1 + yearly_percent / 100 / times_a_year) ** (years * times_a_year))


def _ui_savings(start: float, monthly: float, yearly_percent: float, years: float) -> float:
    rate, months = yearly_percent / 1200, years * 12
    growth = float((1 + rate) ** months)
    return start * growth + monthly * ((growth - 1) / rate if rate else months)


def _ui_percent_change(old: float, new: float) -> float:
    return (new - old) / abs(old) * 100


def _ui_numbers(text: str) -> list[float]:
    found = _re.findall(r"(?<![\d.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", text.replace("−", "-"))
    return [int(it) if it.lstrip("-").isdigit() else float(it) for it in found]


def _ui_words(text: str) -> list[str]:
    return list(_re.findall(r"\w+(?:['’-]\w+)*", text))


def _sub(pattern: _Any, repl: _Any, string: str, count: int = 0, flags: int = 0) -> str:
    """Monty's own takes no function, and reads `\\1_` as a group named `1_`."""
    compiled = _re.compile(pattern, flags) if isinstance(pattern, str) else pattern
    if isinstance(repl, str):
        parts = [_re.sub(r"\\([1-9])(?!\d)", r"\\g<\g<1>>", it) for it in repl.split("\\\\")]
        return str(compiled.sub("\\\\".join(parts), string, count))
    pieces, end = [], 0
    for found in list(compiled.finditer(string))[: count or None]:
        pieces += [string[end : found.start()], repl(found)]
        end = found.end()
    return "".join(pieces) + string[end:]


def _ui_median(values: _Any) -> _Any:
    ranked = sorted([it for it in values if it is not None])
    if not ranked:
        return None
    half = len(ranked) // 2
    return ranked[half] if len(ranked) % 2 else (ranked[half - 1] + ranked[half]) / 2


def _ui_stdev(values: _Any, sample: bool = True) -> float | None:
    known = [it for it in values if it is not None]
    if len(known) <= int(sample):
        return None
    middle = _math.fsum(known) / len(known)
    squares = _math.fsum([(it - middle) ** 2 for it in known])
    return _math.sqrt(squares / (len(known) - int(sample)))


def _ui_prime_factors(number: int) -> list[int]:
    rest, factor, factors = int(number), 2, []
    while factor * factor <= rest:
        if rest % factor:
            factor += 1 if factor == 2 else 2
        else:
            factors.append(factor)
            rest //= factor
    return [*factors, rest] if rest > 1 else factors


def _ui_is_prime(number: int) -> bool:
    return _ui_prime_factors(number) == [number]


def _numerals() -> list[tuple[str, int]]:
    parts = _NUMERALS.split()
    return [(parts[at], int(parts[at + 1])) for at in range(0, len(parts), 2)]


def _ui_roman(number: int) -> str:
    rest, written = int(number), ""
    if rest != number or not 0 < rest < 4000:
        raise ValueError("Roman numerals are whole numbers from 1 to 3999")
    for letters, worth in _numerals():
        written += letters * (rest // worth)
        rest %= worth
    return written


def _ui_from_roman(text: str) -> int:
    rest, number = text.strip().upper(), 0
    for letters, worth in _numerals():
        while rest.startswith(letters):
            rest, number = rest[len(letters) :], number + worth
    if not 0 < number < 4000 or _ui_roman(number) != text.strip().upper():
        raise ValueError(f"{text!r} is not a Roman numeral")
    return number


def _ui_age(born: _datetime.date, on: _datetime.date | None = None) -> int:
    day = on or _datetime.date.today()
    return day.year - born.year - int((day.month, day.day) < (born.month, born.day))


def _ui_add_months(day: _datetime.date, months: int) -> _datetime.date:
    year, month = divmod(day.year * 12 + day.month - 1 + int(months), 12)
    following = _datetime.date(year + (month + 1) // 12, (month + 1) % 12 + 1, 1)
    last = (following - _datetime.timedelta(days=1)).day
    return _datetime.date(year, month + 1, min(day.day, last))


def _ui_working_days(first: _datetime.date, last: _datetime.date) -> int:
    weeks, rest = divmod(max((last - first).days + 1, 0), 7)
    return weeks * 5 + len([at for at in range(rest) if (first.weekday() + at) % 7 < 5])


def _ui_hours_between(start: _datetime.time, end: _datetime.time) -> float:
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % 1440 / 60


def _ui_clock(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds)), 60)
    lead = f"{minutes // 60}:{minutes % 60:02d}" if minutes >= 60 else str(minutes)
    return f"{'-' if round(seconds) < 0 else ''}{lead}:{rest:02d}"


def _ui_distance_km(lat: float, lon: float, lat2: float, lon2: float) -> float:
    north, east = _math.radians(lat2 - lat), _math.radians(lon2 - lon)
    across = _math.cos(_math.radians(lat)) * _math.cos(_math.radians(lat2))
    half_chord = _math.sqrt(_math.sin(north / 2) ** 2 + across * _math.sin(east / 2) ** 2)
    return 2 * 6371.0088 * _math.asin(min(half_chord, 1.0))


def _ui_dew_point(celsius: float, humidity_percent: float) -> float:
    gamma = _math.log(humidity_percent / 100) + 17.62 * celsius / (243.12 + celsius)
    return 243.12 * gamma / (17.62 - gamma)


def _ui_wind_chill(celsius: float, kmh: float) -> float:
    if celsius > 10 or kmh < 4.8:
        return celsius
    return float(13.12 + 0.6215 * celsius + (0.3965 * celsius - 11.37) * kmh**0.16)


def _ui_resting_calories(kg: float, cm: float, years: float, is_male: bool) -> float:
    return 10 * kg + 6.25 * cm - 5 * years + (5 if is_male else -161)
