"""A lookup's answers as the columns of its result."""

from collections.abc import Sequence
from itertools import accumulate
from types import UnionType
from typing import Any, NamedTuple

from akin.answers import Answers
from akin.columns import Compared
from akin.names import word_of
from akin.tables import Column, Made, Table
from akin.v1.matching_pb2 import VERDICT_NONE, LookupOptions, Verdict
from akin.v1.table_pb2 import KIND_ADDRESS, Definition

VERDICTS = {number: word_of(Verdict, number) for number in Verdict.values()}

_NO_MATCH = -1


def _fuzzy_names(index: Definition, inputs: Sequence[Compared]) -> list[str]:
    """The input's names, unless only the reference's is a plain name, or two would be the same."""
    labels = [
        column.name if not ours.is_one_column and column.name in index.header else ours.name
        for ours, column in zip(inputs, index.columns)
    ]
    if len(set(labels)) < len(labels):
        labels = [column.name for column in index.columns]
    return [label for label, column in zip(labels, index.columns) if not column.exact]


def _pair_up(counts: Sequence[int], first_match: int) -> tuple[Sequence[int], list[int]]:
    """For each row of the result: its input, and its match or _NO_MATCH."""
    starts = zip(counts, accumulate(counts, initial=first_match))
    if max(counts, default=0) <= 1:
        return range(len(counts)), [start if count else _NO_MATCH for count, start in starts]
    rows = [row for row, count in enumerate(counts) for _ in range(count or 1)]
    return rows, [m for count, start in starts for m in range(start, start + count) or [_NO_MATCH]]


class _Added(NamedTuple):
    """A column of the result, and where in Answers its values are."""

    label: str
    kind: type | UnionType
    field: str
    positions: slice
    unmatched: object


class Layout:
    """What a lookup adds to a table that has `inputs`. It never changes."""

    def __init__(
        self,
        index: Definition,
        kinds: Sequence[int],
        inputs: Sequence[Compared],
        options: LookupOptions,
    ):
        self.index = index
        self.kinds = kinds
        self.inputs = inputs
        fuzzy = _fuzzy_names(index, inputs)

        def each(field: str, labels: list[str], kind: type, unmatched: object) -> list[_Added]:
            return [
                _Added(label, kind, field, slice(at, None, len(labels)), unmatched)
                for at, label in enumerate(labels)
            ]

        added = each("row", [f"ref_{name}" for name in index.header], str, None)
        if index.entities:
            added.append(_Added("_Entity", int | None, "entity", slice(None), None))
        added += each("similarity", ["_Similarity"], float, 0.0)
        added += each("confidence", ["_Confidence"], float, 0.0)
        added += each("verdict", ["_Verdict"], str, VERDICT_NONE)
        added += each("column_similarities", [f"_Similarity_{name}" for name in fuzzy], float, 0.0)
        if options.rest:
            added += each("rest", [f"_Rest_{name}" for name in fuzzy], str, "")
        if options.detail:
            details = each("details", [f"_Detail_{name}" for name in fuzzy], str, "")
            added += [column for column, kind in zip(details, kinds) if kind == KIND_ADDRESS]
        self._added = added

    def result(self, table: Table, answers: Answers, first: int = 0) -> Any:
        """The table's answers start at `first`."""
        counts = answers.counts[first : first + table.length]
        rows, matches = _pair_up(counts, sum(answers.counts[:first]))
        is_in_order = matches == list(range(len(answers.verdict)))
        columns: list[Column] = [*table.own_columns(rows)]
        for label, kind, field, positions, unmatched in self._added:
            values = getattr(answers, field)[positions]
            if not is_in_order:
                values.append(unmatched)  # Where _NO_MATCH points.
                values = [values[match] for match in matches]
            if field == "verdict":
                values = [VERDICTS[number] for number in values]
            columns.append(Made(label, kind, values))
        return table.result(rows, columns)
