"""The user's own names and codes inside a sentence."""

from collections.abc import Sequence

from rasch_desktop.words import counted, listed

_BRIEF = 50


def quoted(text: str, most: int = 60) -> str:
    """A long text loses its middle, since the questions of one questionnaire often begin alike."""
    if len(text) > most:
        start, end = text[: most // 2], text[1 - most // 2 :]
        text = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    return f"“{text}”"


def named(name: str, most: int = _BRIEF) -> str:
    """Quoted if it could be read as part of the sentence."""
    return quoted(name, most) if " " in name or len(name) > most or name.endswith((".", "?")) else name


def all_named(names: Sequence[str], most: int = 6) -> str:
    """In full, as a record of what was done."""
    return listed([named(name, len(name)) for name in names], most)


def some_items(items: Sequence[str]) -> str:
    """Short enough for a question."""
    if len(items) > 1 and any(named(item) != item for item in items[:3]):
        return f"{named(items[0])} and {counted(len(items) - 1, 'other item')}"
    return listed([named(item) for item in items], 3)
