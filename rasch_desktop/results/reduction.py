"""The steps of a guided reduction, and the scales that several of them arrive at."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rasch_desktop.diagnostics.reduction import Reduction
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.revisions.revision import STATISTICS, Rule, item_list
from rasch_desktop.results.fairness.change import compare_versions
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.words import capital, counted

_COMPARED = ("version", "items", "separation", "reliability", "change", "effect_size", "srm")


def procedure(rule: Rule) -> str:
    goal = (
        f"less than {rule.share * 100:g}% of the items exceeded it" if rule.share else "no item exceeded it"
    )
    text = (
        f"The item with the highest {STATISTICS[rule.statistic]} was removed and the model refitted, repeatedly, "
        f"with a limit of {rule.limit:g} and the aim that {goal}. Overfitting items were kept."
    )
    if rule.pairs:
        text += f" Items tied in {counted(len(rule.pairs), 'pair')} stayed or went together."
    if rule.protected:
        text += f" Protected from removal: {item_list(rule.protected, 40)}."
    return text


def outcome(reduction: Reduction) -> str:
    first, last = reduction.steps[0], reduction.steps[-1]
    text = (
        f"{capital(reduction.rule.aim)}: {last.items} of {first.items} items kept, "
        f"{last.misfitting} still misfitting."
    )
    return f"{text} Stopped early. {reduction.obstacle}" if reduction.obstacle else text


def steps_table(reduction: Reduction, table_id: str = "reduction_steps") -> Table:
    steps, rule = reduction.steps, reduction.rule

    def column(name: str) -> np.ndarray:
        return np.array([getattr(step, name) for step in steps])

    fields = (
        Field("step", "Step", "The first has all the items.", np.arange(len(steps)) + 1, 0),
        Field("items", "Items", "Items at this step.", column("items"), 0),
        Field("misfitting", "Misfitting", f"Items with a {rule.title}.", column("misfitting"), 0),
        Field("separation", "Separation", "Of the persons, without extreme scores.", column("separation")),
        Field(
            "removed",
            "Then removed",
            "The worst item that is not protected.",
            texts("".join(s.removed[:1]) for s in steps),
        ),
        Field("statistic", "Its fit", f"Its {STATISTICS[rule.statistic]}.", column("value")),
        Field("tied", "With", "Items tied to it.", texts("; ".join(step.removed[1:]) for step in steps)),
    )
    return Table(table_id, "Steps of the reduction", fields, (procedure(rule), outcome(reduction)))


def candidates_table(start: Fit, reductions: Sequence[Reduction]) -> Table:
    """The starting scale, then a row for each reduction."""
    fits = {"All items": start}
    for number, reduction in enumerate(reductions, 1):
        fits[f"{number}: {reduction.rule.aim}"] = reduction.fit
    table = compare_versions(fits)
    stopped = tuple(outcome(reduction) for reduction in reductions if reduction.obstacle)
    fields = tuple(field for field in table.fields if field.name in _COMPARED)
    return replace(
        table, id="candidates", title="Candidate scales", fields=fields, notes=(*stopped, *table.notes)
    )
