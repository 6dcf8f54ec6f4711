"""The sets of items that one person can meet. After a split, nobody meets them all."""

import numpy as np

from rasch_desktop.arrays import Bools
from rasch_desktop.data.responses import Responses
from rasch_desktop.models.revisions.form import levels, revised_form
from rasch_desktop.models.spec import Spec


def item_sets(spec: Spec, responses: Responses, calibrated: Bools) -> dict[str, Bools]:
    """The calibrated items of each group, the largest group first. Without a split, one set with no name."""
    splits = [revision for revision in spec.revisions if revision.kind == "split"]
    entries = revised_form(spec, responses.groups) if splits else {}
    whole = np.array([not (item in entries and entries[item].split) for item in responses.items.labels])
    if whole[calibrated].all():
        return {"": calibrated}
    answers = np.flatnonzero(~whole[responses.items.element])
    person, item = responses.persons.element[answers], responses.items.element[answers]
    names, members, open_to = [], [], []
    for split in splits:
        column = responses.groups[split.name]
        groups, level = levels(column, split), np.full(len(column.texts), -1)
        for number, places in enumerate(groups.values()):
            level[places] = number
        met = np.tile(whole, (len(groups) + 1, 1))
        met[level[column.index[person]], item] = True
        names.append([f"{split.name} {group}" for group in groups])
        members.append(level[column.index])
        open_to.append(met)
    kinds, count = np.unique(members, axis=1, return_counts=True)
    found: dict[str, Bools] = {}
    for kind in kinds.T[np.argsort(-count, kind="stable")]:
        if (kind >= 0).all():
            name = ", ".join(dict.fromkeys(own[n] for own, n in zip(names, kind, strict=True)))
            found[name] = calibrated & np.all([met[n] for met, n in zip(open_to, kind, strict=True)], axis=0)
    return found or {"": calibrated & whole}
