"""What holds, what does not and what to try, in plain sentences."""

import numpy as np

from rasch_desktop.diagnostics.validity.disorder import clearly_disordered
from rasch_desktop.diagnostics.validity.simulation import RISK
from rasch_desktop.errors import Refusal
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.prose import Paragraph
from rasch_desktop.results.table import FLAG, HOLDS
from rasch_desktop.results.validity import evidence, findings
from rasch_desktop.results.validity.findings import NOTABLE_INFIT, NOTABLE_Q3, Basis
from rasch_desktop.results.wording import item_names, name
from rasch_desktop.words import counted, listed

PENDING = "No verdict until the limits have been simulated."


def assumptions(analysis: Analysis) -> list[Paragraph]:
    """For the Overview. Item fit is among them only under a Rasch model."""
    basis, paragraphs = Basis.of(analysis), []
    if not evidence.no_rasch_fit(analysis):
        paragraphs.append(Paragraph("Item fit", item_fit(analysis, basis), "conditional_fit"))
    if not evidence.no_correlations(analysis):
        paragraphs += [
            Paragraph("One dimension", dimensionality(analysis, basis), "contrasts"),
            Paragraph("Local dependence", dependence(analysis, basis), "q3"),
        ]
    return paragraphs


def basis_of_all(analysis: Analysis) -> Paragraph:
    judged = not (evidence.no_rasch_fit(analysis) and evidence.no_correlations(analysis))
    return Paragraph("Basis of the verdicts", grounds(analysis, Basis.of(analysis)) if judged else "")


def grounds(analysis: Analysis, basis: Basis) -> str:
    if basis.pending:
        return "Limits are simulated from the fitted model. That has not finished yet."
    if basis.simulation:
        text = (
            f"Limits come from {basis.simulation.replicates} datasets simulated from the fitted model and refitted, "
            "with each person's items and raw score kept. They hold for all items or pairs at once: in data that "
            "fit, each verdict raises a false alarm about 1 time in 25."
        )
        if basis.size:
            text += (
                f" With over {evidence.LARGE_SAMPLE:,} persons, a misfit must also be large enough to matter."
            )
        return text
    if reason := evidence.no_simulation(analysis):
        return f"The verdicts rest on the size of the misfit; there is no simulation. {reason}"
    why = (
        f"With over {evidence.LARGE_SAMPLE:,} persons any trifle is significant"
        if evidence.large(analysis)
        else "Simulation is slow for data of this size"
    )
    return f"{why}, so the verdicts rest on the size of the misfit. Limits can be simulated on request."


def item_fit(analysis: Analysis, basis: Basis) -> str:
    found, labels = analysis.shared(evidence.conditional), analysis.fit.responses.items.labels
    if found is None or not found.count.any():
        return f"No verdict. {evidence.NO_CML}"
    spread = f"Conditional infit runs from {np.nanmin(found.infit):.2f} to {np.nanmax(found.infit):.2f}"
    if basis.pending:
        return f"{spread}, where 1 is expected. {PENDING}"
    misfit = findings.misfit(analysis, basis)
    low, high = NOTABLE_INFIT
    if not misfit.severity.any():
        if basis.size:
            return (
                f"{HOLDS} No item misfits enough to matter. {spread}; no item is both outside {low} to {high} and "
                "beyond chance."
            )
        return f"{HOLDS} No item misfits by more than chance. {spread}, where 1 is expected."

    def named(sign: int) -> list[str]:
        worst = np.argsort(-sign * misfit.severity)[: (sign * misfit.severity > 0).sum()]
        return [
            f"{name(labels[i])} (infit {found.infit[i]:.2f}"
            + f", outfit {found.outfit[i]:.2f}" * int(misfit.outfit[i])
            + ")"
            for i in worst
        ]

    sentences = [FLAG]
    if noisy := named(1):
        sentences.append(
            f"Less predictable than the model expects (underfit): {listed(noisy)}. Check the wording and scoring, "
            "or drop items one at a time, the worst first, since one bad item shifts the others' fit."
            + " Guided Reduction, beside the table of items, does that for you."
            * (len(noisy) > 2)
        )
    if muted := named(-1):
        sentences.append(
            f"More predictable than the model expects (overfit): {listed(muted)}. Such items do little harm and "
            "can usually stay; look for underfit or local dependence as the cause."
        )
    return " ".join(sentences)


def dimensionality(analysis: Analysis, basis: Basis) -> str:
    found = analysis.shared(evidence.residual_correlations)
    limit = findings.eigenvalue_limit(analysis, basis)
    facts = (
        f"The measures explain {found.explained:.0%} of the variance. The strongest pattern left in the residuals "
        f"has an eigenvalue of {found.eigenvalues[0]:.2f}"
    )
    if basis.pending:
        return f"{facts}. {PENDING}"
    facts += f" (limit {limit:.2f})"
    if basis.simulation and not basis.size and np.isfinite(share := analysis.shared(evidence.smith).share):
        facts += (
            f", and its two sides give different measures for {share:.1%} of the persons "
            f"(limit {basis.simulation.smith_limit:.1%})"
        )
    if not (findings.strong_contrast(analysis, basis) or findings.sides_differ(analysis, basis)):
        return f"{HOLDS} No sign of a second dimension{' large enough to matter' * basis.size}. {facts}."
    loadings = found.loadings[:, 0]
    one, other = (
        item_names(analysis.fit, found.items[np.argsort(-side)[: min((side >= side.max() / 2).sum(), 4)]])
        for side in (loadings, -loadings)
    )
    advice = "If the two sets differ in content, consider separate scales."
    if findings.dependent(analysis, basis).any():
        advice = f"Dependent items give the same picture, so resolve those first and look again. {advice}"
    return (
        f"{FLAG} The items may measure more than one thing. {facts}. It sets {one} against {other}. {advice}"
    )


def dependence(analysis: Analysis, basis: Basis) -> str:
    found, labels = analysis.shared(evidence.residual_correlations), analysis.fit.responses.items.labels
    q3, (first, second) = found.adjusted_q3, found.pairs
    if np.isnan(q3).all():
        return "No verdict: no two items were answered by enough of the same persons."
    top = np.nanargmax(q3)
    largest = f"The largest residual correlation (adjusted Q3) is {q3[top]:.2f}, among {found.in_common[top]:,} persons"
    if basis.pending:
        return f"{largest}. {PENDING}"
    if not len(flagged := np.flatnonzero(findings.dependent(analysis, basis))):
        if basis.size:
            return (
                f"{HOLDS} No two items depend on each other enough to matter. {largest}; no pair is both above "
                f"{NOTABLE_Q3} and beyond chance."
            )
        return f"{HOLDS} No two items depend on each other by more than chance. {largest}."
    pairs = [
        f"{name(labels[found.items[first[n]]])} with {name(labels[found.items[second[n]]])} ({q3[n]:.2f})"
        for n in flagged[np.argsort(-q3[flagged])]
    ]
    return (
        f"{FLAG} In {counted(len(pairs), 'pair')} of items the answers agree more than the measures explain: "
        f"{listed(pairs, 4)}, by adjusted Q3. That overstates reliability. Combine such items into a subtest, or "
        "drop one of each pair."
    )


def threshold_order(analysis: Analysis) -> str:
    """Empty where sampling error cannot be allowed for."""
    if evidence.no_rasch_pairs(analysis) or not (given := analysis.shared(evidence.conditioning)):
        return ""
    seen = analysis.disordered.any(1)
    if not seen.any():
        return f"{HOLDS} The thresholds of every item are in order."
    try:
        clear = seen & clearly_disordered(given, RISK)
    except Refusal:
        return ""  # Only anchored persons link the items, so CML has no errors for them.
    doubtful = np.flatnonzero(seen & ~clear)
    within = (
        f"In {counted(len(doubtful), 'further item' if clear.any() else 'item')} they are swapped, but by no more "
        f"than chance explains: {item_names(analysis.fit, doubtful)}."
    )
    if not clear.any():
        return f"{HOLDS} No item's thresholds are clearly out of order. {within}"
    return (
        f"{FLAG} The thresholds are clearly out of order in {counted(int(clear.sum()), 'item')}: "
        f"{item_names(analysis.fit, np.flatnonzero(clear))}. There, an answer option is never the likeliest one, "
        "because it is rarely chosen or hard to tell from its neighbours. If it has no meaning of its own, merge it "
        f"with a neighbour. {within * bool(len(doubtful))}"
    ).strip()
