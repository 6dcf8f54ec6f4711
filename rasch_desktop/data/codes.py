"""When two cells say the same thing."""

import re
import unicodedata
from functools import lru_cache

UNIT = 10**6
"""Numeric codes are whole millionths, so that their spacing is exact."""
MISSING_CODES = frozenset(sign * (10**digits - 1) * UNIT for digits in range(1, 7) for sign in (1, -1))
"""9, 99, -9, 999 and so on: missing without asking when they lie far from the scale."""
SUSPECT_CODES = MISSING_CODES | {
    sign * code * UNIT for code in (8, 66, 77, 88, 96, 97, 98, 666, 777, 888, 997, 998) for sign in (1, -1)
}

_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?0?\d)?")
_PLAIN = str.maketrans({"−": "-", "–": "-", "—": "-", "’": "'", "\u200b": None, "\ufeff": None})
_NO_ANSWER = re.compile(
    r"[.?*-]+|#?n[/.]?a\.?|<na>|n/?t|nan|null|#null!|missing|omitted|skipped|refused|declined"
    r"|no (answer|response)|not (tested|applicable|answered|assessed|administered)"
    r"|(i )?(don'?t|do not) know|prefer not to (say|answer)"
)


@lru_cache(maxsize=1 << 16)
def key(text: str) -> str:
    """The same for texts that differ only in case, spaces or how a number is written (2, 2.0, 2,0)."""
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())
    return written(_value(plain)) if _NUMBER.fullmatch(plain) else plain


@lru_cache(maxsize=1 << 16)
def number(text: str) -> int | None:
    """The text's value in `UNIT`s, if it is a number."""
    plain = key(text)
    return _value(plain) if _NUMBER.fullmatch(plain) else None


def written(value: int) -> str:
    """A value in `UNIT`s as a code."""
    whole, part = divmod(abs(value), UNIT)
    return f"{'-' * (value < 0)}{whole}.{part:06}".rstrip("0").rstrip(".")


@lru_cache(maxsize=1 << 16)
def means_no_answer(text: str) -> bool:
    """NA, NT, a full stop and their like. "None" is an answer."""
    return bool(_NO_ANSWER.fullmatch(key(text)))


def _value(plain: str) -> int:
    return int(plain) * UNIT if plain.isdecimal() else round(float(plain.replace(",", ".")) * UNIT)
