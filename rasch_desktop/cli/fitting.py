"""The options that say what to analyse and how, which several commands share."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rasch_desktop.cli.reading import add_reading_arguments, reading_options
from rasch_desktop.cli.revising import add_revising_arguments
from rasch_desktop.errors import Refusal
from rasch_desktop.words import listed

if TYPE_CHECKING:
    from rasch_desktop.data.dataset import Dataset
    from rasch_desktop.data.responses import Responses
    from rasch_desktop.models.spec import Spec


def add_arguments(parser: ArgumentParser) -> None:
    from rasch_desktop.models.choices import METHODS, MODELS

    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a data file, a Winsteps or Facets file, or a saved project")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="REPORT.xlsx|REPORT.pdf|FOLDER",
        help="a folder gets CSV files",
    )
    add("--only", default="", metavar="ID,ID", help="write just these tables and figures")
    add("--model", choices=MODELS, help="default: recommended from the data")
    add("--method", choices=METHODS, help="default: recommended from the data")

    add = parser.add_argument_group(
        "columns and coding (all but --id and --long can be repeated)"
    ).add_argument
    add("--id", metavar="COLUMN", help="the column that names the persons")
    for option, metavar, meaning in (
        ("--item", "COLUMN", "take this column as an item"),
        ("--group", "COLUMN", "a grouping of persons, such as sex"),
        ("--facet", "COLUMN", "a further facet, such as the rater"),
        ("--ignore", "COLUMN", "leave this column out"),
        ("--missing", "CODE", "a code that means no answer"),
        ("--keep", "CODE", "a code that is a real answer"),
        ("--order", "LOW,...,HIGH", "the order of answers given in words"),
        ("--reverse", "ITEM", "score this item in reverse"),
    ):
        add(option, action="append", default=[], metavar=metavar, help=meaning)
    add(
        "--key",
        metavar="KEY",
        help="the right options of multiple-choice items: BDCA, or B,D,A|C, or Q1=B,Q2=D",
    )
    add("--blanks", choices=("missing", "wrong"), help="empty cells of items with a key (default: missing)")
    add("--long", nargs=2, metavar=("ITEM", "RESPONSE"), help="the columns of a table with a row per answer")

    add = parser.add_argument_group("estimation and scale").add_argument
    add(
        "--item-group",
        action="append",
        default=[],
        metavar="ITEM,ITEM",
        help="items that share a rating scale",
    )
    add("--statement", action="append", default=[], metavar="?,?,#,R", help="a Facets model statement")
    add("--components", type=int, choices=range(1, 5), help="pairwise only: describe thresholds by this many")
    add("--anchors", action="append", default=[], type=Path, metavar="FILE", help="values to hold fixed")
    add("--persons", choices=("wle", "ml", "eap", "map"), help="person estimator (default: the method's own)")
    add("--extreme", type=float, metavar="POINTS", help="adjustment of extreme scores (default: 0.3)")
    add("--bias-correction", action="store_true", default=None, help="correct JMLE's bias")
    add("--scale", metavar="0-100|MEAN,UNIT", help="the reported units (default: logits)")
    add("--centre", choices=("items", "persons"), help="whose mean is the origin (default: items)")
    add_revising_arguments(parser)

    add_reading_arguments(parser)


def prepared(
    options: Namespace, others: dict[str, Path | None]
) -> "tuple[Dataset, Responses, Spec, list[str]]":
    """What the options ask to have analysed, and each decision that was taken for them.

    `others` are the files to be written besides the report, by their option.
    """
    from rasch_desktop import api
    from rasch_desktop.formats.project import SUFFIX, load_project
    from rasch_desktop.models.spec import Spec

    saved: Spec | None
    if options.file.suffix.lower() == SUFFIX:
        project = load_project(options.file)
        dataset, saved = project.dataset, project.spec
    else:
        dataset = api.read(options.file, **reading_options(options))
        saved = Spec.from_json(dataset.settings) if dataset.settings else None
    protect(options, others, dataset.drawn_on)
    return dataset, *api.prepare(dataset, saved, **_settings(options, saved))


def protect(options: Namespace, others: dict[str, Path | None], drawn_on: tuple[str, ...]) -> None:
    wanted = {"--out": options.out, **others}
    paths = {option: path for option, path in wanted.items() if path}
    named = set(map(str.casefold, drawn_on))
    for option, path in paths.items():
        if path.exists() and path.samefile(options.file):
            raise Refusal(f"That would overwrite the data in {path}. Give {option} another name.")
        # A folder may get a CSV file of any name.
        inside = [path / name for name in drawn_on if name.lower().endswith(".csv")] if path.is_dir() else []
        for each in map(Path.resolve, (path, *inside)):
            if each.name.casefold() in named and (
                each.exists() or each.parent == options.file.resolve().parent
            ):
                raise Refusal(
                    f"That could overwrite {each.name}, which {options.file.name} names. Give {option} another name."
                )
    if winsteps := others.get("--winsteps"):
        from rasch_desktop.export.winsteps_files import winsteps_paths

        winsteps_paths(winsteps, drawn_on)
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise Refusal(f"{listed(list(paths))} each need a name of their own.")


def _settings(options: Namespace, saved: "Spec | None") -> dict[str, Any]:
    groups = {
        item.strip(): str(number)
        for number, items in enumerate(options.item_group, 1)
        for item in items.split(",")
    }
    return {
        "id": options.id,
        "items": options.item,
        "groups": options.group,
        "facets": options.facet,
        "ignore": options.ignore,
        "long": options.long,
        "missing": options.missing,
        "keep": options.keep,
        "orders": [order.split(",") for order in options.order],
        "reverse": options.reverse,
        "key": options.key,
        "blanks_wrong": options.blanks and options.blanks == "wrong",
        "anchor_files": options.anchors,
        "revisions": options.revisions,
        "anchor_to": options.anchor_to,
        "statements": options.statement,
        "components": options.components,
        "model": options.model or ("grouped" if groups else None),
        "method": options.method,
        "item_groups": groups or None,
        "person_estimator": options.persons,
        "extreme_adjustment": options.extreme,
        "bias_correction": options.bias_correction,
        "scaling": _scaling(options.scale, options.centre, saved),
    }


def _scaling(scale: str | None, centre: Literal["items", "persons"] | None, saved: "Spec | None") -> object:
    from rasch_desktop.models.spec import Scaling

    if scale is None:
        return centre and replace(saved.scaling if saved else Scaling(), centre=centre)
    if scale == "0-100":
        if centre:
            raise Refusal("--scale 0-100 sets its own origin, so it does not go with --centre.")
        return Scaling("0-100")
    try:
        mean, unit = map(float, scale.split(","))
    except ValueError:
        raise Refusal(f"--scale takes 0-100, or a mean and a unit such as 50,10, not “{scale}”.") from None
    return Scaling("custom", mean, unit, centre or "items")
