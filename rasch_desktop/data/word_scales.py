"""The order of answers that are words."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from rasch_desktop.data.codes import key, number

# Lowest first. Words joined by | stand level, so a set that holds two of them is left to the user.
_KNOWN = (
    "no|n < sometimes|maybe|partly|somewhat < yes|y",
    "false|f < true|t",
    "incorrect|wrong < partial|partly correct|partially correct < correct|right",
    "fail|failed < pass|passed",
    "absent < present",
    "unchecked < checked",
    "unable < able",
    "never|none of the time|at no time < almost never|hardly ever|very rarely"
    " < rarely|seldom|a little of the time < occasionally < sometimes|some of the time"
    " < about half the time|a good bit of the time < fairly often < often|frequently"
    " < very often|very frequently|usually|most of the time < almost always|nearly always"
    " < always|all of the time|all the time|constantly",
    "not at all < several days < more than half the days < nearly every day",
    "never < less than monthly < monthly < weekly < daily|daily or almost daily",
    "very strongly disagree < strongly disagree|completely disagree|totally disagree|disagree strongly"
    " < disagree < mostly disagree|moderately disagree"
    " < somewhat disagree|slightly disagree|tend to disagree"
    " < neutral|undecided|uncertain|neither|neither agree nor disagree|neither disagree nor agree"
    " < somewhat agree|slightly agree|tend to agree < mostly agree|moderately agree < agree"
    " < strongly agree|completely agree|totally agree|agree strongly < very strongly agree",
    "none|absent|no < minimal|very mild < mild|slight < moderate < moderately severe < severe < very severe"
    " < extreme",
    "not at all|none < very little < a little|a little bit|slightly < somewhat|some"
    " < moderately|a moderate amount < quite a bit|quite a lot < a lot|much|very < very much|a great deal"
    " < extremely|completely",
    "very poor|very bad < poor|bad < fair|average|neither poor nor good < good < very good < excellent",
    "very low < low < medium|moderate|average < high < very high",
    "very dissatisfied < dissatisfied < somewhat dissatisfied < neutral|neither satisfied nor dissatisfied"
    " < somewhat satisfied < satisfied < very satisfied",
    "very unlikely < unlikely < neutral < likely < very likely",
    "not important < slightly important < moderately important < important < very important"
    " < extremely important",
    "not true < somewhat true|sometimes true < certainly true|very true|often true",
    "no difficulty < a little difficulty|mild difficulty < some difficulty|moderate difficulty"
    " < much difficulty|a lot of difficulty|severe difficulty < extreme difficulty"
    " < unable|unable to do|cannot do",
    "impossible < very difficult < difficult < easy < very easy",
    "dislike < neutral < like",
    "nein|nej|nee|nei < ja",
    "non < oui",
    "no < sí|si|sì",
    "falsch|faux|falso < wahr|vrai|verdadero",
    "nie < selten < manchmal|gelegentlich < oft|häufig < sehr oft|meistens < immer",
    "jamais < rarement < parfois|quelquefois < souvent < très souvent < toujours",
    "nunca < casi nunca|rara vez < a veces < a menudo < casi siempre < siempre",
)
_RANKS = [
    {word: rank for rank, level in enumerate(scale.split(" < ")) for word in level.split("|")}
    for scale in _KNOWN
]
_LABELLED = (
    re.compile(r"[(\[]?(?P<code>-?\d{1,3}) ?[-=.:)\]] ?(?P<label>[^\W\d].*)"),
    re.compile(r"(?P<code>-?\d{1,3}) \((?P<label>\D.*)\)"),
    re.compile(r"(?P<label>\D.*?) ?[(\[=] ?(?P<code>-?\d{1,3})[)\]]?"),
)


@lru_cache(maxsize=1 << 12)
def labelled(word: str) -> tuple[int, str] | None:
    """The number and the label of an answer such as "1 - Never" or "Never (1)"."""
    if found := next(filter(None, (pattern.fullmatch(word) for pattern in _LABELLED)), None):
        return number(found["code"]) or 0, found["label"]
    code, _, label = word.partition(" ")
    value = number(code)
    return (value, label) if value is not None and is_known(label) else None


def is_known(word: str) -> bool:
    return any(word in ranks for ranks in _RANKS)


def given_order(words: Collection[str], orders: Iterable[Sequence[str]]) -> list[str] | None:
    """The first of the user's orders that holds all the words (as keys)."""
    return next((keys for order in orders if set(words) <= set(keys := list(map(key, order)))), None)


def known_order(words: Collection[str]) -> list[str] | None:
    """The words (as keys) from lowest to highest, if they carry numbers or belong to one well-known scale."""
    numbered = {word: found[0] if (found := labelled(word)) else number(word) for word in words}
    for ranks in ({word: value for word, value in numbered.items() if value is not None}, *_RANKS):
        if len({ranks[word] for word in words if word in ranks}) == len(words):
            return sorted(words, key=ranks.__getitem__)
    return None


def known_part(words: Collection[str]) -> set[str]:
    """As many of the words as any one scale accounts for."""
    numbered = {word for word in words if labelled(word)}
    return max((numbered, *({word for word in words if word in ranks} for ranks in _RANKS)), key=len)
