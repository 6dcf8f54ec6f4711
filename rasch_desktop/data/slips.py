"""Mistyped answers: what was probably meant, and putting it right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from rasch_desktop.data.codes import SUSPECT_CODES, key, number
from rasch_desktop.data.columns import levels
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.quoting import all_named, quoted


@dataclass(frozen=True)
class Correction:
    columns: tuple[str, ...]
    typed: str
    meant: str


def likely_meant(text: str, codes: Sequence[str]) -> str | None:
    """Agree for Agre, Yes for Y, and 3 for 33 or 3?. Only ever offered, never assumed."""
    typed, by_key = key(text), {key(code): code for code in codes}
    bare = typed.strip("?*!`'() ")
    if len(bare) == 1 and bare.isalpha():
        in_full = [code for plain, code in by_key.items() if plain[:1] == bare != plain]
        return in_full[0] if len(in_full) == 1 else None
    if number(bare) is None:
        return next(map(by_key.get, get_close_matches(bare, by_key, 1, 0.8)), None)
    doubled = len(bare) == 2 and bare[0] == bare[1] and number(bare) not in SUSPECT_CODES
    return by_key.get(bare[0]) if doubled else by_key.get(bare) if bare != typed else None


def corrected(dataset: Dataset, corrections: Iterable[Correction]) -> Dataset:
    for each in corrections:
        columns = dict(dataset.by_name)
        for name in each.columns:
            texts = tuple(each.meant if key(t) == key(each.typed) else t for t in columns[name].texts)
            columns[name] = levels(replace(columns[name], texts=texts), str)
        note = f"{quoted(each.typed)} was corrected to {quoted(each.meant)} in {all_named(each.columns)}."
        dataset = replace(dataset, columns=tuple(columns.values()), notes=(*dataset.notes, note))
    return dataset
