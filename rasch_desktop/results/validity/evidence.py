"""The statistics behind the verdicts, which analyses have them, and when their limits are simulated."""

import threading
from dataclasses import dataclass, field

from rasch_desktop.diagnostics.validity.conditional_fit import ConditionalFit, conditional_fit
from rasch_desktop.diagnostics.validity.conditioning import Conditioning
from rasch_desktop.diagnostics.validity.correlations import Correlations, correlations
from rasch_desktop.diagnostics.validity.rumm import RummFit, rumm_fit
from rasch_desktop.diagnostics.validity.simulation import REPLICATES, Simulation, simulate
from rasch_desktop.diagnostics.validity.smith import SmithTest, smith_test
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Status
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.threads import one_thread
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.analysis import Analysis

LARGE_SAMPLE = 2_000
"""Above this many persons any trifle is significant, so verdicts also ask for misfit of some size."""
QUICK_ANSWERS, QUICK_ITEMS = 200_000, 300
"""Beyond these, the simulation takes over half a minute."""
FEWEST_ITEMS, MOST_ITEMS = 3, 1_500


def no_table(analysis: Analysis) -> str | None:
    if not analysis.fit.responses.plain:
        return "It needs one unweighted answer from each person to each item, with no further facets."
    if analysis.fit.model.calibrated.sum() < FEWEST_ITEMS:
        return f"It needs at least {FEWEST_ITEMS} estimable items."
    return None


def no_rasch_fit(analysis: Analysis) -> str | None:
    if not analysis.fit.rasch:
        return "It needs a Rasch model, under which the raw score holds all that is known of a person."
    return no_table(analysis)


def no_correlations(analysis: Analysis) -> str | None:
    if analysis.fit.model.calibrated.sum() > MOST_ITEMS:
        return f"The residuals of more than {MOST_ITEMS:,} items are not compared pair by pair."
    return no_table(analysis)


def no_rasch_pairs(analysis: Analysis) -> str | None:
    return no_rasch_fit(analysis) or no_correlations(analysis)


def no_simulation(analysis: Analysis) -> str | None:
    if (analysis.fit.persons.status == Status.ANCHORED).any():
        return "It needs person measures that follow from the answers, and some of these are anchored."
    return no_rasch_pairs(analysis) or analysis.shared(_run).failure


def large(analysis: Analysis) -> bool:
    return int(analysis.fit.persons.regular.sum()) > LARGE_SAMPLE


def automatic(analysis: Analysis) -> bool:
    """Whether the simulation runs without being asked for."""
    fit = analysis.fit
    quick = len(fit.responses.score) <= QUICK_ANSWERS and fit.model.calibrated.sum() <= QUICK_ITEMS
    return bool(quick) and not large(analysis) and not no_simulation(analysis)


def rumm(analysis: Analysis) -> RummFit:
    return rumm_fit(analysis.fit)


def residual_correlations(analysis: Analysis) -> Correlations:
    with one_thread():
        return correlations(analysis.fit)


def smith(analysis: Analysis) -> SmithTest:
    return smith_test(analysis.fit, Rows.of(analysis.fit.responses), analysis.shared(residual_correlations))


def conditional(analysis: Analysis) -> ConditionalFit | None:
    if (given := analysis.shared(conditioning)) is None:
        return None
    return conditional_fit(given, given.model, analysis.fit.responses.score[given.observations])


def conditioning(analysis: Analysis) -> Conditioning | None:
    """None where another method found estimates but CML, which these statistics need, finds none."""
    try:
        return Conditioning(analysis.fit)
    except Refusal:
        return None


NO_CML = "These data have no finite conditional (CML) estimates."


@dataclass
class _Run:
    lock: threading.Lock = field(default_factory=threading.Lock)
    outcome: Simulation | None = None
    failure: str | None = None


def _run(analysis: Analysis) -> _Run:
    return _Run()


def simulation(analysis: Analysis) -> Simulation | None:
    """None until it has been run."""
    return analysis.shared(_run).outcome


def run_simulation(analysis: Analysis, progress: Progress = silent, replicates: int = REPLICATES) -> None:
    """Once for each analysis, however many threads ask."""
    if reason := no_simulation(analysis):
        raise Refusal(f"No limits can be simulated for this analysis. {reason}")
    run = analysis.shared(_run)
    while not run.lock.acquire(timeout=0.1):
        progress("Waiting for the simulation", None)
    try:
        if run.outcome is None:
            if given := analysis.shared(conditioning):
                run.outcome = simulate(analysis.fit, given, progress, replicates)
            else:
                run.failure = NO_CML
    finally:
        run.lock.release()
