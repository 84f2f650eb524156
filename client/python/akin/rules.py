"""The rules by which an entity's rows become one, as the command's --keep spells them."""

from collections.abc import Mapping

from akin.errors import Error
from akin.v1.table_pb2 import MergeRule

# A rule for every column, or a dict from columns to rules, in which "*" stands for the others.
Keep = str | Mapping[str, str]

# With the number of parts that follow the word.
_PICKS = {
    "frequent": (MergeRule.PICK_FREQUENT, 0),
    "longest": (MergeRule.PICK_LONGEST, 0),
    "newest": (MergeRule.PICK_NEWEST, 1),
    "preferred": (MergeRule.PICK_PREFERRED, 2),
}


def _parse(column: str, text: str) -> MergeRule:
    word, *parts = text.split(":", 2)
    if word not in _PICKS or len(parts) != _PICKS[word][1] or not all(parts):
        raise Error(
            'keep: give "frequent", "longest", "newest:COLUMN" or "preferred:COLUMN:VALUE,VALUE", '
            f"not {text!r}."
        )
    preferred = [value.strip() for values in parts[1:] for value in values.split(",")]
    return MergeRule(
        column=column, pick=_PICKS[word][0], by="".join(parts[:1]), preferred=preferred
    )


def merge_rules(keep: Keep | None) -> list[MergeRule]:
    rules = {"*": keep} if isinstance(keep, str) else keep or {}
    return [_parse(str(column), str(text)) for column, text in rules.items()]
