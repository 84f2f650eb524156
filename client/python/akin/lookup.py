"""Which reference row does each input row mean?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

from akin import cells, columns
from akin.connection import Connection
from akin.errors import Error
from akin.explanation import Explanation
from akin.inputs import table_of
from akin.options import On, Options
from akin.stream import LookupStream
from akin.tables import Made, Rows, Table
from akin.v1.matching_pb2 import (
    VERDICT_NONE,
    Match,
    RowChoice,
    StreamLookupRequest,
    Verdict,
)
from akin.v1.table_pb2 import KIND_ADDRESS, Definition

_VERDICTS = {number: name.removeprefix("VERDICT_").lower() for name, number in Verdict.items()}


class Lookup:
    """What to search and how. It can run any number of times, and be pickled."""

    def __init__(
        self,
        index: str | None,
        reference: "Rows | Table | None",
        on: On | None,
        options: Mapping[str, Any],
    ):
        if (index is None) == (reference is None):
            raise Error("give either `index` or `reference`.")
        first = StreamLookupRequest()
        self._options = Options(on, options, first.start.options)
        self._rest = first.start.options.rest
        self._detail = first.start.options.detail
        opening = [first]
        if reference is None:
            self._options.refuse_comparison()
            first.start.index = str(index)
        else:
            named = columns.names_in(self._options.references)
            table = table_of(reference, "the reference", named)
            first.start.definition.CopyFrom(self._options.define(table))
            opening += [StreamLookupRequest(reference=batch) for batch in table.whole()]
        self._opening = [request.SerializeToString() for request in opening]

    def run(self, connection: Connection, chunks: "Iterable[Rows | Table]") -> Iterator[Any]:
        """A result for each chunk, all from one stream."""
        with closing(LookupStream(connection, self._requests())) as stream:
            named = columns.names_in(self._options.inputs_for(stream.index))
            for chunk in chunks:
                yield self._result(table_of(chunk, "the input", named), stream)
            stream.finish()

    def explain(
        self, connection: Connection, values: Mapping[str, Any], against: RowChoice | None
    ) -> list[Explanation]:
        """For the one input that has these values."""
        opening = self._requests()
        opening[0].start.options.explain = True
        if against is not None:
            opening[0].start.options.against.CopyFrom(against)
        table = table_of([values], "the input")
        with closing(LookupStream(connection, opening)) as stream:
            inputs = self._options.find_inputs(stream.index, table)
            (answer,) = stream.answers(columns.input_batches(table, inputs))
            stream.finish()
        return [
            Explanation(
                reasons=list(match.explanation.reasons),
                row=dict(zip(stream.index.header, cells.with_nulls(match.row, match.nulls))),
                verdict=_VERDICTS[match.verdict],
                confidence=match.confidence,
                similarity=match.similarity,
                evidence=match.explanation,
            )
            for match in answer.matches
        ]

    def _requests(self) -> list[StreamLookupRequest]:
        return [StreamLookupRequest.FromString(request) for request in self._opening]

    def _result(self, table: Table, stream: LookupStream) -> Any:
        index = stream.index
        inputs = self._options.find_inputs(index, table)
        fuzzy = _fuzzy_names(index, inputs)
        kinds = stream.kinds if self._detail else []
        addresses = [i for i, kind in enumerate(kinds) if kind == KIND_ADDRESS]
        layout: list[tuple[str, type]] = [(f"ref_{name}", str) for name in index.header]
        layout += [("_Similarity", float), ("_Confidence", float), ("_Verdict", str)]
        layout += [(f"_Similarity_{name}", float) for name in fuzzy]
        layout += [(f"_Rest_{name}", str) for name in fuzzy if self._rest]
        layout += [(f"_Detail_{fuzzy[i]}", str) for i in addresses]
        unmatched = Match(
            row=[""] * len(index.header),
            nulls=range(len(index.header)),
            verdict=VERDICT_NONE,
            column_similarities=[0] * len(fuzzy),
            rest=[""] * len(fuzzy) * self._rest,
            details=[""] * len(fuzzy),
        )
        rows: list[int] = []
        values: list[Any] = []  # Row after row.
        for row, answer in enumerate(stream.answers(columns.input_batches(table, inputs))):
            for match in answer.matches or [unmatched]:
                rows.append(row)
                values += cells.with_nulls(match.row, match.nulls)
                values += match.similarity, match.confidence, _VERDICTS[match.verdict]
                values += match.column_similarities
                values += match.rest
                values += [match.details[i] for i in addresses]
        added = [Made(*column, values[i :: len(layout)]) for i, column in enumerate(layout)]
        return table.result(rows, [], table.own_columns(rows), added)


def _fuzzy_names(index: Definition, inputs: Sequence[columns.Compared]) -> list[str]:
    """The input's names, unless only the reference's is a plain name, or two would be the same."""
    labels = [
        column.name if column.name in index.header and not ours.is_one_column else ours.name
        for ours, column in zip(inputs, index.columns)
    ]
    if len(set(labels)) < len(labels):
        labels = [column.name for column in index.columns]
    return [label for label, column in zip(labels, index.columns) if not column.exact]
