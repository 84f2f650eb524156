"""Which reference row does each input row mean?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

import grpc

from akin import answers, cells, columns, wire
from akin.connection import Connection
from akin.errors import Error
from akin.explanation import Explanation
from akin.inputs import table_of
from akin.matches import VERDICTS, Layout
from akin.options import On, Options
from akin.progress import Progress
from akin.stream import LookupStream
from akin.tables import Rows, Table
from akin.v1.matching_pb2 import (
    RowChoice,
    StreamLookupRequest,
    StreamLookupResponse,
)

_SILENT = Progress()
_MOST_LAYOUTS = 256
_MOST_ROWS_AT_ONCE = 100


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
        self._index = index
        self._keeps_reviews = first.start.options.keep_reviews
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

    def run(
        self, connection: Connection, chunks: "Iterable[Rows | Table]", progress: Progress = _SILENT
    ) -> Iterator[Any]:
        """A result for each chunk, all from one stream."""
        options = StreamLookupRequest.FromString(self._opening[0]).start.options
        if self._keeps_reviews:
            connection.require_one_server()
        progress.begin("looking up" if self._index else "indexing")
        with closing(LookupStream(connection, self._opening)) as stream:
            named = columns.names_in(self._options.inputs_for(stream.index))

            def plan(chunk: "Rows | Table") -> tuple[Table, Layout]:
                table = table_of(chunk, "the input", named)
                inputs = self._options.find_inputs(stream.index, table)
                layout = Layout(stream.index, stream.kinds, inputs, options)
                self._remember(connection, table, layout)
                return table, layout

            planned = map(plan, chunks)
            if options.one_to_one:
                yield from _answer_together(stream, list(planned), progress)
            else:
                for table, layout in planned:
                    parts = stream.answers(columns.input_batches(table, layout.inputs))
                    yield layout.result(table, answers.joined(_counted(parts, table, progress)))
            stream.finish()

    def run_one(self, connection: Connection, rows: Rows, progress: Progress = _SILENT) -> Any:
        table = table_of(rows, "the input")
        result = self._run_at_once(connection, table)
        if result is None:
            # Only the index can say which columns an empty list is to have.
            (result,) = self.run(connection, [table if table.header else rows], progress)
        return result

    def _key(self, table: Table) -> object:
        return self._opening[0], *map(
            tuple, (self._options.inputs, self._options.references, table.header)
        )

    def _remember(self, connection: Connection, table: Table, layout: Layout) -> None:
        # Reviews must not be kept for inputs that were laid out for an index that has gone.
        if self._index and not self._keeps_reviews:
            if len(connection.layouts) >= _MOST_LAYOUTS:
                connection.layouts.clear()
            connection.layouts[self._key(table)] = layout

    def _run_at_once(self, connection: Connection, table: Table) -> Any:
        """Sends a few rows with the opening, laid out as the last time, and so needs no stream.

        Gives None unless the reply shows that the index is still defined as it was then.
        """
        if not self._index or table.length > _MOST_ROWS_AT_ONCE:
            return None
        layout: Layout | None = connection.layouts.get(self._key(table))
        batches = list(columns.input_batches(table, layout.inputs)) if layout else []
        if layout is None or len(batches) != 1:
            return None
        request = [self._opening[0] + wire.request(batches[0], last=True)]
        try:
            first, *others = connection.retry(
                lambda tries: list(connection.stream_bytes(StreamLookupResponse, request, tries))
            )
        except Error as error:
            if error.code == grpc.StatusCode.INVALID_ARGUMENT:  # It may have other columns now.
                return None
            raise
        described = StreamLookupResponse.FromString(first)
        if described.definition != layout.index or described.kinds[:] != layout.kinds:
            return None
        return layout.result(table, answers.read(b"".join(others)))

    def explain(
        self, connection: Connection, values: Mapping[str, Any], against: RowChoice | None
    ) -> list[Explanation]:
        """For the one input that has these values."""
        first = StreamLookupRequest.FromString(self._opening[0])
        first.start.options.explain = True
        if against is not None:
            first.start.options.against.CopyFrom(against)
        opening = [first.SerializeToString(), *self._opening[1:]]
        table = table_of([values], "the input")
        with closing(LookupStream(connection, opening)) as stream:
            inputs = self._options.find_inputs(stream.index, table)
            replies = stream.all_replies(columns.input_batches(table, inputs))
        (answer,) = (one for r in replies for one in StreamLookupResponse.FromString(r).answers)
        return [
            Explanation(
                reasons=list(match.explanation.reasons),
                row=dict(zip(stream.index.header, cells.with_nulls(match.row, match.nulls))),
                verdict=VERDICTS[match.verdict],
                confidence=match.confidence,
                similarity=match.similarity,
                evidence=match.explanation,
            )
            for match in answer.matches
        ]


def _counted(
    parts: Iterable[answers.Answers], table: Table, progress: Progress
) -> Iterator[answers.Answers]:
    for number, part in enumerate(parts):
        if number == 0:  # Until now, a temporary index was being built.
            progress.begin("looking up", table.length)
        progress.advance(len(part.counts))
        yield part


def _answer_together(
    stream: LookupStream, planned: Sequence[tuple[Table, Layout]], progress: Progress
) -> Iterator[Any]:
    progress.begin(f"assigning {sum(table.length for table, _ in planned):,} rows")
    replies = stream.all_replies(
        batch for table, layout in planned for batch in columns.input_batches(table, layout.inputs)
    )
    found = answers.joined(map(answers.read, replies))
    first = 0
    for table, layout in planned:
        yield layout.result(table, found, first)
        first += table.length
