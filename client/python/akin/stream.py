"""A bulk lookup that outlives the replica on which it started."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from typing import TypeVar

import grpc

from akin.connection import Attempts, Connection
from akin.errors import Error
from akin.v1.matching_pb2 import Answer, StreamLookupRequest, StreamLookupResponse
from akin.v1.table_pb2 import Definition, RowBatch

Result = TypeVar("Result")

_BATCHES_AHEAD = 4


class LookupStream:
    """Keeps each batch until all of its answers have come, and only then hands them on.

    So a new call that starts with the kept batches neither loses a row nor repeats one.
    """

    def __init__(self, connection: Connection, opening: Sequence[StreamLookupRequest]):
        self._connection = connection
        self._opening = opening
        self._attempts = Attempts(connection.settings)
        self._kept: deque[RowBatch] = deque()
        self._rows_answered = 0
        self._call()
        self.index = self._persist(self._description)
        # Of each fuzzy column. A temporary index has them this early only if details are wanted.
        self.kinds = self._kinds

    def answers(self, batches: Iterable[RowBatch]) -> Iterator[Answer]:
        """One for each row, in order."""
        for batch in batches:
            self._kept.append(batch)
            self._outbox.put(StreamLookupRequest(inputs=batch))
            if len(self._kept) == _BATCHES_AHEAD:
                yield from self._settle_oldest()
        while self._kept:
            yield from self._settle_oldest()

    def finish(self) -> None:
        """Ends the call in good order. Every row has its answer, so a failure no longer matters."""
        self._outbox.put(StreamLookupRequest(inputs=RowBatch(last=True)))
        self._outbox.put(None)
        with suppress(Error):
            next(self._replies, None)

    def close(self) -> None:
        self._outbox.put(None)
        self._replies.close()

    def _call(self) -> None:
        # gRPC empties the outbox on a thread of its own, which therefore runs none of our code.
        self._outbox: SimpleQueue[StreamLookupRequest | None] = SimpleQueue()
        for batch in self._kept:
            self._outbox.put(StreamLookupRequest(inputs=batch))
        requests = chain(self._opening, iter(self._outbox.get, None))
        self._replies = self._connection.stream(StreamLookupResponse, requests, self._attempts)
        self._described: Definition | None = None
        self._arrived: list[Answer] = []
        self._rows_before_call = self._rows_answered

    def _persist(self, read: Callable[[], Result]) -> Result:
        while True:
            try:
                return read()
            except Error as error:
                self.close()
                self._attempts.fail(self._renumbered(error))
                self._call()

    def _renumbered(self, error: Error) -> Error:
        """A server counts the rows of its own call."""
        message = re.sub(
            r"(?<=input row )\d+", lambda n: str(int(n[0]) + self._rows_before_call), str(error)
        )
        return Error(message, error.code)

    def _next_reply(self) -> StreamLookupResponse:
        for reply in self._replies:
            return reply
        raise Error("the server left rows unanswered.", grpc.StatusCode.INTERNAL)

    def _description(self) -> Definition:
        if self._described is None:
            first, start = self._next_reply(), self._opening[0].start
            has_second = start.options.detail and start.HasField("definition")
            self._kinds = list((self._next_reply() if has_second else first).kinds)
            self._described = first.definition
        return self._described

    def _await_oldest(self) -> None:
        if self._description() != self.index:
            raise Error(
                "the lookup moved to a replica whose index is defined differently. Run it again "
                "when all have the same.",
                grpc.StatusCode.ABORTED,
            )
        while len(self._arrived) < len(self._kept[0].rows):
            self._arrived.extend(self._next_reply().answers)

    def _settle_oldest(self) -> list[Answer]:
        self._persist(self._await_oldest)
        self._attempts.succeed()
        rows = len(self._kept.popleft().rows)
        self._rows_answered += rows
        answers, self._arrived = self._arrived[:rows], self._arrived[rows:]
        return answers
