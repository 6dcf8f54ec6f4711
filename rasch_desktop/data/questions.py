"""What the data leave open, put to the user."""

from dataclasses import dataclass, field, replace

from rasch_desktop.data.layout import Layout
from rasch_desktop.data.slips import Correction


@dataclass(frozen=True)
class Answer:
    label: str
    change: Layout = field(default_factory=Layout)
    correction: Correction | None = None
    """Set if the answer changes cells, in place of the layout."""

    def apply(self, layout: Layout) -> Layout:
        """The layout with this answer given. Pass it to `propose` again, which works out what follows."""
        change = self.change
        item_missing = dict(layout.item_missing)
        for item, codes in change.item_missing.items():
            item_missing[item] = tuple(dict.fromkeys(item_missing.get(item, ()) + codes))
        return replace(
            layout,
            roles=layout.roles | change.roles,
            codings=layout.codings | change.codings,
            missing=_without(layout.missing + change.missing, change.kept),
            item_missing={
                item: left for item, codes in item_missing.items() if (left := _without(codes, change.kept))
            },
            kept=_without(layout.kept + change.kept, change.missing),
        )


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[Answer, ...]
    """The likelier first. The proposed layout already follows the first."""
    refusal: str | None = None
    """What the command line says in place of asking; None if the first answer is safe to assume."""
    items: tuple[str, ...] = ()
    """Set if the question is the order of these items' words, which the user may also arrange freely."""
    lettered: bool = False
    """The words look like the options of multiple-choice items, which want a key rather than an order."""
    confirm: bool = False
    """A wrong guess would change the measures, so it is asked wherever there is someone to ask."""

    @property
    def must_ask(self) -> bool:
        """An order of words is always confirmed, however familiar it looks."""
        return bool(self.refusal or self.items or self.confirm)


def _without(codes: tuple[str, ...], dropped: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(code for code in dict.fromkeys(codes) if code not in dropped)
