"""Bias terms and their pairwise contrasts, for any two facets or groupings."""

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.diagnostics.code_values import RawScores
from rasch_desktop.diagnostics.raters.bias import ALPHA, EXTREME_ADJUSTMENT, NOTABLE, Bias, contrasts
from rasch_desktop.diagnostics.raters.drift import anchored
from rasch_desktop.models.statements.apply import interactions
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.output import Subjects
from rasch_desktop.results.raters import shared
from rasch_desktop.results.raters.shared import Classes, test_text
from rasch_desktop.results.table import FLAG, Field, Table, p_field, texts
from rasch_desktop.words import capital

MOST_CONTRASTS = 20_000


def convention(analysis: Analysis) -> tuple[int, str]:
    """The sign with which bias terms are shown, and the sentence that says so."""
    ability = analysis.fit.spec.raters.bias_sign == "ability"
    meaning = (
        "higher than expected (more lenient, easier)"
        if ability
        else "lower than expected (more severe, harder)"
    )
    return 1 if ability else -1, f"A positive bias means ratings {meaning}, whichever way the facets point."


def each_pair(analysis: Analysis) -> Subjects:
    """A report takes the pairs that the model asks for, or else the first."""
    pairs = analysis.shared(shared.pairs)
    asked = [set(facets) for facets in interactions(analysis.fit.responses, analysis.fit.spec)]
    reported = [
        n
        for n, (a, b) in enumerate(pairs)
        if a.group is None and b.group is None and any({a.facet, b.facet} <= facets for facets in asked)
    ]
    return Subjects("pair", [shared.pair_name(pair) for pair in pairs], reported=reported or [0])


def flag_note(first: Classes) -> str:
    return (
        f"{FLAG} At least {NOTABLE} logits, and p < {ALPHA} after allowing for the fitted measures and for the "
        f"number of terms for each element of {first.name}."
    )


def _names(name: str, classes: Classes, chosen: Ints) -> Field:
    return Field(name, capital(classes.name), "As named in the data.", texts(classes.labels)[chosen])


def _links(*columns: tuple[Classes, Ints]) -> dict[int, Ints]:
    return {classes.facet: chosen for classes, chosen in columns if classes.group is None}


def _tests(terms: Bias) -> str:
    usual, corrected = terms.customary, terms.corrected
    text = f"All terms zero: {test_text(usual)}, as Facets counts it."
    if corrected.df:
        text += f" Allowing for the fitted measures: {test_text(corrected)}."
    return f"{text} {(np.abs(terms.t) >= 2).sum():,} of {len(terms.t):,} terms have t beyond ±2."


def bias_table(analysis: Analysis, pair: int) -> Table:
    (first, second), terms = analysis.shared(shared.pairs)[pair], analysis.shared(shared.bias_terms, pair)
    scale, values, ratings = (
        analysis.fit.scale,
        RawScores.of(analysis.fit.responses),
        analysis.shared(shared.ratings),
    )
    row, column = (each.of(analysis, ratings.observations) for each in (first, second))
    keep, width = (row >= 0) & (column >= 0), len(second.labels)
    cell = np.searchsorted(terms.first * width + terms.second, (row * width + column)[keep])
    origin = np.bincount(cell, (values.origin[ratings.item] * ratings.weight)[keep])
    observed, expected = (origin + values.spacing * total for total in (terms.observed, terms.expected))
    sign, meaning = convention(analysis)
    fields = (
        _names("first", first, terms.first),
        _names("second", second, terms.second),
        Field("count", "Count", "Ratings, without those of elements with extreme scores.", terms.count, 0),
        Field("observed", "Observed", f"The total of the ratings. {values.note}", observed, values.decimals),
        Field("expected", "Expected", "The total that the measures predict.", expected, 1),
        Field(
            "difference",
            "Difference",
            "Observed less expected, per rating.",
            (observed - expected) / terms.count,
        ),
        Field(
            "size",
            "Bias",
            f"In {scale.units}. {meaning}",
            scale.distance(sign * terms.size),
            flagged=terms.flagged,
        ),
        Field(
            "se", "SE", "The standard error, with all other estimates held fixed.", scale.distance(terms.se)
        ),
        Field(
            "t",
            "t",
            "Bias over SE. Beyond ±2 is the customary sign of bias; many pass it by chance.",
            sign * terms.t,
        ),
        p_field("p", "Corrected p", flag_note(first)[2:], terms.p),
        Field("infit", "Infit", f"With the bias allowed for. {wording.INFIT}", terms.infit),
        Field("outfit", "Outfit", f"With the bias allowed for. {wording.OUTFIT}", terms.outfit),
        Field(
            "note",
            "Note",
            f"An extreme total is moved inwards by {EXTREME_ADJUSTMENT}.",
            texts(["", "extreme"])[terms.extreme.astype(int)],
        ),
    )
    notes = [meaning, _tests(terms), flag_note(first)]
    if anchored(analysis.fit) & {first.facet, second.facet}:
        notes.append("The term of an anchored element includes its drift from the anchor, as in Facets.")
    if any(analysis.fit.responses.facets[each.facet].again for each in (first, second)):
        notes.append("A facet that enters a rating twice is classified by its first place.")
    links = _links((first, terms.first), (second, terms.second))
    return Table("bias", f"Bias: {shared.pair_name((first, second))}", fields, tuple(notes), links)


def contrast_table(analysis: Analysis, pair: int) -> Table:
    (first, second), terms = analysis.shared(shared.pairs)[pair], analysis.shared(shared.bias_terms, pair)
    found, total = contrasts(terms, MOST_CONTRASTS)
    distance, target = analysis.fit.scale.distance, terms.first[found.one]
    (sign, meaning), cells = convention(analysis), np.bincount(terms.first)[target]
    flagged = (found.p * cells * (cells - 1) / 2 < ALPHA) & (np.abs(found.size) >= NOTABLE)

    def side(name: str, cell: Ints) -> tuple[Field, Field]:
        size: Floats = distance(sign * terms.size[cell])
        return _names(name, second, terms.second[cell]), Field(f"{name}_size", "Bias", meaning, size)

    fields = (
        _names("target", first, target),
        *side("one", found.one),
        *side("other", found.other),
        Field(
            "contrast",
            "Contrast",
            "The first bias less the second.",
            distance(sign * found.size),
            flagged=flagged,
        ),
        Field("se", "Joint SE", "The root of the sum of the two squared errors.", distance(found.se)),
        Field("t", "t", "Contrast over joint SE.", sign * found.t),
        Field("df", "df", "Welch-Satterthwaite degrees of freedom; none for a single rating.", found.df, 0),
        p_field("p", "p", "Two-sided, not corrected for the number of contrasts.", found.p),
    )
    notes = [
        f"{meaning} The contrast is the first bias less the second.",
        f"Welch's t. {FLAG} At least {NOTABLE} logits, and p < {ALPHA} after Bonferroni's correction for the number "
        f"of contrasts for each element of {first.name}.",
    ]
    if len(target) < total:
        notes.append(
            f"Of {total:,} contrasts, at most {MOST_CONTRASTS:,} are listed: those of the elements with the clearest "
            "bias, whose contrasts all fit."
        )
    title = f"Contrasts: {shared.pair_name((first, second))}"
    return Table("bias_contrasts", title, fields, tuple(notes), _links((first, target)))
