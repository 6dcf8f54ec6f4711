"""What a specification's keywords say about the analysis."""

from dataclasses import replace
from statistics import fmean

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.control import Line, decimal, fields, located
from rasch_desktop.formats.facets.keywords import Keywords
from rasch_desktop.formats.facets.labels import Labels, element_range, whole
from rasch_desktop.models.spec import (
    BY_STATEMENTS,
    FacetSettings,
    GroupAnchor,
    NamedScale,
    RaterOptions,
    Scaling,
    Spec,
)
from rasch_desktop.models.statements.syntax import HIGHEST_RATING, scale_code


def general_settings(keywords: Keywords) -> Spec:
    def named(name: str) -> list[str]:
        return [keywords.labels[facet].name for facet in _facet_list(keywords, name)]

    mean, unit = keywords.numbers("Umean", 0.0, 1.0)
    unit = keywords.numbers("Uscale", unit)[0]
    if unit <= 0:
        raise keywords.values[keywords.first_of("Uscale") or "Umean"].refusal(
            "the units per logit must be above 0."
        )
    extreme, in_bias = keywords.numbers("Xtreme", 0.3, 0.5)
    if not 0 < extreme <= 0.5 or in_bias != 0.5:
        raise keywords.values["Xtreme"].refusal(
            "Xtreme= is supported with a first value above 0 and up to 0.5, and a second of 0.5."
        )
    if keywords.choice("WHexact", Yes="y", No="n") == "n":
        raise keywords.values["WHexact"].refusal(
            "WHexact=No is not supported, and would change standardised fit."
        )
    raters = named("Inter-rater")
    sign = keywords.choice(
        "Bias", Ability="+", Easiness="+", Leniency="+", Positive="+", Plus="+",
        Difficulty="-", Severity="-", Harshness="-", Negative="-", Minus="-",
    )  # fmt: skip
    return Spec(
        model=BY_STATEMENTS,
        method="jmle",
        scaling=Scaling() if (mean, unit) == (0, 1) else Scaling("custom", mean, unit),
        extreme_adjustment=extreme,
        raters=RaterOptions(
            facet="".join(raters[:1]),
            match_on=tuple(raters[1:]),
            fair_score="zero" if keywords.choice("Fair score", Mean="m", Zero="z") == "z" else "mean",
            real_se=keywords.choice("SE", Model="m", Real="r") == "r",
            bias_sign="ability" if sign == "+" else "difficulty",
            unexpected=abs(keywords.numbers("Unexpected", 3.0)[0]),
        ),
    )


def _facet_list(keywords: Keywords, name: str) -> list[int]:
    texts = [part for text in keywords.get(name) for part in text.split()]
    numbers = (
        whole(
            text.rstrip("zZ") if name == "Center" else text,
            keywords.values[name],
            "the number of a facet",
            0,
            len(keywords.labels),
        )
        for text in texts
    )
    return [number for number in numbers if number]


def facet_settings(keywords: Keywords, number: int, observed: set[int], null: int) -> FacetSettings:
    """Elements that only a range lists are kept if they have observations."""
    facet = keywords.labels[number]
    orientation, centring = (
        keywords.first_of("Positive", "Negative"),
        keywords.first_of("Noncenter", "Center"),
    )
    kept = [
        each
        for each, element in facet.elements.items()
        if each != null and facet.merged(each) == each and (element.alone or each in observed)
    ]
    if not kept:
        raise facet.line.refusal(f"no element of {facet.name} is both listed here and in the data.")
    titles = {}
    for line in keywords.lists["Glabel"]:
        of, group, title, *_ = fields(line.text) + [""] * 3
        titles[whole(of, line, "the number of a facet"), whole(group, line, "a group number")] = title
    groups = {facet.names[each]: own for each in kept if (own := facet.elements[each].group)}
    listed_in = {name: number in _facet_list(keywords, name) for name in (orientation, centring)}
    settings = FacetSettings(
        centred=listed_in[centring] == (centring == "Center") if centring else number != 1,
        centre_with_extremes=centring == "Center" and f"{number}Z" in map(str.upper, keywords.get("Center")),
        dummy=facet.code == "D",
        groups={name: titles.get((number, group)) or str(group) for name, group in groups.items()},
        positive=listed_in[orientation] == (orientation == "Positive") if orientation else number == 1,
        numbers={facet.names[each]: each for each in kept},
    )
    return _anchored(settings, facet, kept, observed) if facet.code in ("A", "G", "X") else settings


def _anchored(settings: FacetSettings, facet: Labels, kept: list[int], observed: set[int]) -> FacetSettings:
    anchors: dict[str, float] = {}
    groups: dict[int, dict[str, float]] = {}
    for number in kept:
        element, name = facet.elements[number], facet.names[number]
        if element.measure is None:
            continue
        if facet.code == "A" or element.group == 0:
            anchors[name] = element.measure
        elif element.group is None:
            raise element.line.refusal(
                f"{facet.name} is group-anchored, so a measure needs a group number, or 0 to anchor it alone."
            )
        elif number in observed:
            groups.setdefault(element.group, {})[name] = element.measure
    held = tuple(GroupAnchor(tuple(own), fmean(own.values()), facet.code == "G") for own in groups.values())
    return replace(settings, anchors=anchors, group_anchors=held)


def named_scales(keywords: Keywords) -> dict[str, NamedScale]:
    scales: dict[str, NamedScale] = {}
    for line, categories in keywords.scales:
        name, code, *options = fields(line.text) + [""] * 2
        if not name or name.casefold() in map(str.casefold, scales):
            raise line.refusal("each rating scale needs a name of its own.")
        initials = {option[0].upper() for option in options if option}
        if initials - set("GS#KO"):
            raise line.refusal(
                "after its code a rating scale takes General or Specific, then Keep or Ordinal."
            )
        with located(line):
            parsed = scale_code(code := code or "R")
        scale = NamedScale(code + "K" * ("K" in initials and not parsed.keep), bool(initials & set("S#")))
        for category in categories:
            _add_category(scale, category, parsed.kind)
        scales[name] = scale
    return scales


def _add_category(scale: NamedScale, line: Line, kind: str) -> None:
    """`rating = label, threshold, A, recoded ratings`. A threshold without the A is only a starting value."""
    rating, label, threshold, flag, recoded, *rest = fields(line.text) + [""] * 5
    number = whole(rating, line, "a category number", 0, HIGHEST_RATING)
    scale.labels[number] = label
    value = decimal(threshold or "0", line)
    if any(rest) or flag.upper() not in ("", "A") or (flag and kind not in "RD"):
        raise line.refusal(
            "a category takes a label, a threshold, A to anchor it (on R and D scales), and ratings to recode "
            "into it. Nothing else is supported."
        )
    if flag:
        scale.anchors[number] = value
    with located(line):
        for text in filter(None, recoded.replace(" ", "").split("+")):
            if not (ends := element_range(text)) or ends[1] > HIGHEST_RATING:
                raise Refusal(f"“{text[:40]}” should be ratings to recode, such as 4+5 or 4-6.")
            scale.recodes.update(dict.fromkeys(range(ends[0], ends[1] + 1), number))
