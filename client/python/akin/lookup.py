"""Which reference row does each input row mean?"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from akin import cells
from akin.connection import Connection
from akin.errors import Error
from akin.inputs import table_of
from akin.options import On, Options
from akin.stream import LookupStream
from akin.tables import Made, Rows, Table
from akin.v1.matching_pb2 import VERDICT_NONE, Answer, Match, StreamLookupRequest, Verdict
from akin.v1.table_pb2 import Definition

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
        opening = [first]
        if reference is None:
            self._options.refuse_comparison()
            first.start.index = str(index)
        else:
            table = table_of(reference, "the reference", self._options.references)
            first.start.definition.CopyFrom(self._options.define(table))
            opening += [StreamLookupRequest(reference=batch) for batch in table.whole()]
        self._opening = [request.SerializeToString() for request in opening]

    def run(self, connection: Connection, chunks: "Iterable[Rows | Table]") -> Iterator[Any]:
        """A result for each chunk, all from one stream."""
        opening = [StreamLookupRequest.FromString(request) for request in self._opening]
        with closing(LookupStream(connection, opening)) as stream:
            inputs = self._options.inputs_for(stream.index)
            for chunk in chunks:
                table = table_of(chunk, "the input", inputs)
                answers = stream.answers(table.batches([table.find(name) for name in inputs]))
                yield self._result(table, answers, stream.index, _fuzzy_names(stream.index, inputs))
            stream.finish()

    def _result(
        self, table: Table, answers: Iterable[Answer], index: Definition, fuzzy: list[str]
    ) -> Any:
        layout: list[tuple[str, type]] = [(f"ref_{name}", str) for name in index.header]
        layout += [("_Similarity", float), ("_Confidence", float), ("_Verdict", str)]
        layout += [(f"_Similarity_{name}", float) for name in fuzzy]
        layout += [(f"_Rest_{name}", str) for name in fuzzy if self._rest]
        unmatched = Match(
            row=[""] * len(index.header),
            nulls=range(len(index.header)),
            verdict=VERDICT_NONE,
            column_similarities=[0] * len(fuzzy),
            rest=[""] * len(fuzzy) * self._rest,
        )
        rows: list[int] = []
        values: list[Any] = []  # Row after row.
        for row, answer in enumerate(answers):
            for match in answer.matches or [unmatched]:
                rows.append(row)
                values += cells.with_nulls(match.row, match.nulls)
                values += match.similarity, match.confidence, _VERDICTS[match.verdict]
                values += match.column_similarities
                values += match.rest
        added = [Made(*column, values[i :: len(layout)]) for i, column in enumerate(layout)]
        return table.result(rows, [], table.own_columns(rows), added)


def _fuzzy_names(index: Definition, inputs: list[str]) -> list[str]:
    """A fuzzy column goes by the input's name for it, unless that name feeds several."""
    distinct = len(set(inputs)) == len(inputs)
    return [
        name if distinct else column.name
        for name, column in zip(inputs, index.columns)
        if not column.exact
    ]
