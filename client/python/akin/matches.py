"""A lookup's answers as the columns of its result."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from akin.answers import Answers
from akin.columns import Compared
from akin.names import word_of
from akin.tables import Made, Table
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
        self._references = [f"ref_{name}" for name in index.header]
        self._has_entities = index.entities
        self._fuzzy = _fuzzy_names(index, inputs)
        self._has_rest = options.rest
        self._addresses = [
            i for i, kind in enumerate(kinds) if options.detail and kind == KIND_ADDRESS
        ]

    def result(self, table: Table, answers: Answers, first: int = 0) -> Any:
        """The table's answers start at `first`."""
        counts = answers.counts[first : first + table.length]
        rows, matches = _pair_up(counts, sum(answers.counts[:first]))

        is_in_order = matches == list(range(len(answers.verdict)))

        def pick(values: list[Any], unmatched: object, at: int = 0, width: int = 1) -> list[Any]:
            column = values[at::width]
            if is_in_order:
                return column
            column.append(unmatched)  # Where _NO_MATCH points.
            return [column[match] for match in matches]

        def spread(
            labels: list[str], kind: type, values: list[Any], unmatched: object
        ) -> list[Made]:
            return [
                Made(label, kind, pick(values, unmatched, at, len(labels)))
                for at, label in enumerate(labels)
            ]

        fuzzy = self._fuzzy
        added = spread(self._references, str, answers.row, None)
        if self._has_entities:
            added.append(Made("_Entity", int | None, pick(answers.entity, None)))
        added += [
            Made("_Similarity", float, pick(answers.similarity, 0.0)),
            Made("_Confidence", float, pick(answers.confidence, 0.0)),
            Made("_Verdict", str, [VERDICTS[v] for v in pick(answers.verdict, VERDICT_NONE)]),
            *spread(
                [f"_Similarity_{name}" for name in fuzzy], float, answers.column_similarities, 0.0
            ),
        ]
        if self._has_rest:
            added += spread([f"_Rest_{name}" for name in fuzzy], str, answers.rest, "")
        for at in self._addresses:
            added.append(
                Made(f"_Detail_{fuzzy[at]}", str, pick(answers.details, "", at, len(fuzzy)))
            )
        return table.result(rows, [*table.own_columns(rows), *added])
