"""A bulk lookup that outlives the replica on which it started."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from typing import TypeVar

import grpc

from akin import answers, wire
from akin.answers import Answers
from akin.connection import Attempts, Connection
from akin.errors import Error
from akin.v1.matching_pb2 import StreamLookupRequest, StreamLookupResponse
from akin.v1.table_pb2 import Definition

Result = TypeVar("Result")

_BATCHES_AHEAD = 4


class LookupStream:
    """Keeps each row until its answer has been handed on.

    So a new call that starts with the kept rows neither loses a row nor repeats one.
    """

    def __init__(self, connection: Connection, opening: Sequence[bytes]):
        self._connection = connection
        self._opening = opening
        self._attempts = Attempts(connection.settings)
        self._kept: deque[wire.Batch] = deque()
        self._settled_in_oldest = 0
        self._rows_answered = 0
        self._ended = False
        self._call()
        self.index = self._persist(self._description)
        # Of each fuzzy column. A temporary index has them this early only if details are wanted.
        self.kinds = self._kinds

    def answers(self, batches: Iterable[wire.Batch]) -> Iterator[Answers]:
        """Those of all the rows, in order, as they come."""
        for batch in batches:
            self._send(batch)
            while len(self._kept) == _BATCHES_AHEAD:
                yield self._settle(self._persist(self._next_answers))
        while self._kept:
            yield self._settle(self._persist(self._next_answers))

    def all_replies(self, batches: Iterable[wire.Batch]) -> list[bytes]:
        """Ends the call with these rows, and gives the replies to them, still to be parsed.

        All come from one server, since an answer may depend on every row.
        """
        for batch in batches:
            self._send(batch)
        self._end()

        def read_all() -> list[bytes]:
            self._check_index()
            return list(self._replies)

        return self._persist(read_all)

    def finish(self) -> None:
        """Ends the call in good order. Every row has its answer, so a failure no longer matters."""
        if not self._ended:
            self._end()
        with suppress(Error):
            next(self._replies, None)

    def close(self) -> None:
        self._outbox.put(None)
        self._replies.close()

    def _send(self, batch: wire.Batch) -> None:
        self._kept.append(batch)
        self._outbox.put(wire.request(batch))

    def _end(self) -> None:
        self._ended = True
        self._outbox.put(wire.request([], last=True))
        self._outbox.put(None)

    def _call(self) -> None:
        # gRPC empties the outbox on a thread of its own, which therefore runs none of our code.
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        if self._kept:
            del self._kept[0][: self._settled_in_oldest]
            self._settled_in_oldest = 0
        for batch in self._kept:
            self._outbox.put(wire.request(batch))
        if self._ended:
            self._end()
        requests = chain(self._opening, iter(self._outbox.get, None))
        self._replies = self._connection.stream_bytes(
            StreamLookupResponse, requests, self._attempts
        )
        self._described: Definition | None = None
        self._rows_before_call = self._rows_answered

    def _persist(self, read: Callable[[], Result]) -> Result:
        while True:
            try:
                return read()
            except Error as error:
                self.close()
                self._attempts.fail(error.renumbered(lambda row: row + self._rows_before_call))
                self._call()

    def _next_reply(self) -> bytes:
        for reply in self._replies:
            return reply
        raise Error("the server left rows unanswered.", grpc.StatusCode.INTERNAL)

    def _description(self) -> Definition:
        if self._described is None:
            first = latest = StreamLookupResponse.FromString(self._next_reply())
            start = StreamLookupRequest.FromString(self._opening[0]).start
            if start.options.detail and start.HasField("definition"):
                latest = StreamLookupResponse.FromString(self._next_reply())
            self._kinds = list(latest.kinds)
            self._described = first.definition
        return self._described

    def _check_index(self) -> None:
        if self._description() != self.index:
            raise Error(
                "the lookup moved to a replica whose index is defined differently. Run it again "
                "when all have the same.",
                grpc.StatusCode.ABORTED,
            )

    def _next_answers(self) -> Answers:
        self._check_index()
        return answers.read(self._next_reply())

    def _settle(self, arrived: Answers) -> Answers:
        """Lets go of the rows that these answer."""
        self._attempts.succeed()
        self._rows_answered += len(arrived.counts)
        self._settled_in_oldest += len(arrived.counts)
        while self._kept and self._settled_in_oldest >= len(self._kept[0]):
            self._settled_in_oldest -= len(self._kept.popleft())
        return arrived
