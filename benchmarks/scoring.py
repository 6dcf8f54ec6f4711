"""Speed and accuracy of scoring on the GMFM-66, with simulated children. Exits with 1 if a target is missed."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.formats.instrument_file import load_instrument, save_instrument
from rasch_desktop.formats.instrument_table import from_table, read_wording
from rasch_desktop.scoring.advice import goals, next_item, person_fit, unexpected
from rasch_desktop.scoring.batch import score_batch
from rasch_desktop.scoring.score import score

GMFM = load_instrument("gmfm66")
IDS = [GMFM.items[place].id for place in GMFM.calibrated]
RNG = np.random.default_rng(2003)
BLANK = 4


def children(count: int, tested: int = 66) -> tuple[Floats, Ints]:
    """True scores spread like the paper's sample, and answers to `tested` items chosen anew for each child."""
    true = np.clip(RNG.normal(52, 20, count), 5, 95)
    answers = GMFM.family.draw(GMFM.scale.logits(true)[:, None], np.arange(66), RNG)
    answers[RNG.random(answers.shape).argsort(1) >= tested] = BLANK
    return true, answers


def dataset(answers: Ints) -> Dataset:
    texts = ("0", "1", "2", "3", "")
    columns = (Column(id, texts, column.copy()) for id, column in zip(IDS, answers.T, strict=True))
    return Dataset("Simulated", tuple(columns), np.arange(len(answers)) + 2)


def form(row: Ints) -> dict[str, str]:
    return {id: str(answer) for id, answer in zip(IDS, row, strict=True) if answer != BLANK}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def live(answers: dict[str, str]) -> None:
    """All that the form works out after a keystroke."""
    found = score(GMFM, answers)
    for advice in (next_item, person_fit, unexpected, goals):
        advice(GMFM, answers, found)


def speed() -> bool:
    live(form(children(1)[1][0]))
    forms = [list(form(row).items()) for row in children(10)[1]]
    times = [1000 * seconds(live, dict(answers[:typed])) for answers in forms for typed in range(1, 67)]
    slow = float(np.percentile(times, 99))
    print(
        f"Live score and advice: median {statistics.median(times):.1f} ms, 99th percentile {slow:.1f} ms (16)"
    )
    met = slow <= 16
    for tested in (66, 59, 20, 13):
        table = dataset(children(100_000, tested)[1])
        taken = statistics.median(seconds(score_batch, GMFM, table) for _ in range(3))
        print(f"100,000 assessments, {tested} items each: {taken:.2f} s (1)")
        met &= taken <= 1
    return met


def readers(folder: Path) -> None:
    for count in (5, 66, 660, 5000):
        steps = RNG.normal(0, 1.5, (count, 3)).round(2)
        rows = [f"Q{n},{a},{b},{c}" for n, (a, b, c) in enumerate(steps)]
        table, words, file = folder / "table.csv", folder / "wording.csv", folder / "instrument.json"
        table.write_text("\n".join(["item,step 1,step 2,step 3", *rows]))
        words.write_text("\n".join(f"Q{n},Simulated task {n}" for n in range(count)))
        instrument = from_table(table, "Simulated")
        works = {
            "table of thresholds": (from_table, table, "Simulated"),
            "wording": (read_wording, instrument, words),
            "saving": (save_instrument, instrument, file),
            "opening": (load_instrument, file),
        }
        taken = {name: statistics.median(seconds(*work) for _ in range(3)) for name, work in works.items()}
        print(
            f"Instrument of {count:,} items:",
            ", ".join(f"{name} {1000 * s:.1f} ms" for name, s in taken.items()),
        )


def accuracy() -> None:
    for tested in (66, 20, 13):
        true, answers = children(20_000, tested)
        scores = score_batch(GMFM, dataset(answers)).scores
        scored = ~np.isnan(scores.value)
        covered = ((scores.lower <= true) & (true <= scores.upper))[scored].mean()
        within = np.mean((scores.value - true)[scored] ** 2) / 2
        between = 2 * np.var((scores.value + true)[scored] / 2, ddof=1)
        rows = np.flatnonzero(scored)[:2000].tolist()
        marked = np.mean([bool(unexpected(GMFM, form(answers[row]), scores[row])) for row in rows])
        alarms = np.mean([person_fit(GMFM, form(answers[row]), scores[row]).fits is False for row in rows])
        print(
            f"{tested} items: coverage {covered:.1%}, ICC {(between - within) / (between + within):.3f}, "
            f"bounds {1 - scored.mean():.1%}, any answer marked {marked:.1%}, called unusual {alarms:.1%}"
        )


if __name__ == "__main__":
    fast = speed()
    accuracy()
    with tempfile.TemporaryDirectory() as scratch:
        readers(Path(scratch))
    sys.exit(0 if fast else 1)
