"""The names of columns and options, as people type them."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from akin.errors import Error


def _key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def find(names: Sequence[str], name: str) -> int | None:
    """The position of `name`, or of the only one that differs just in case, width or spaces."""
    if name in names:
        return names.index(name)
    alike = [position for position, other in enumerate(names) if _key(other) == _key(name)]
    return alike[0] if len(alike) == 1 else None


def suggestion(names: Iterable[str], name: str) -> str:
    """A sentence to add to a message, or nothing if no name is near."""
    return "".join(f' Did you mean "{near}"?' for near in difflib.get_close_matches(name, names, 1))


def require(names: Sequence[str], name: str, owner: str, noun: str = "column") -> int:
    """Like find(), but fails with a message about `owner`."""
    position = find(names, name)
    if position is None:
        raise Error(
            f'{owner} has no {noun} "{name}".{suggestion(names, name)} '
            f"Its {noun}s are: {', '.join(names)}."
        )
    return position


def word_of(enum: Any, number: int) -> str:
    """A value of one of the API's enums as the command prints it: "near miss"."""
    name: str = enum.Name(number)
    return name.partition("_")[2].replace("_", " ").lower()
