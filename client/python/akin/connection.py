"""Calls to the servers: balancing, credentials, deadlines and retries."""

import functools
import json
import os
import random
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from akin.errors import Error
from akin.settings import Settings
from akin.v1 import admin_pb2
from akin.v1.matching_pb2 import StreamLookupRequest, StreamLookupResponse
from akin.v1.table_pb2 import Definition, RowBatch

Reply = TypeVar("Reply", bound=Message)
Result = TypeVar("Result")
# Is told how far a long call has got. An exception from it cancels the call, if that still runs.
Watcher = Callable[[admin_pb2.Progress], object]

_MATCHING = "akin.v1.MatchingService"
_CHANNEL: dict[str, str | int] = {
    "grpc.max_receive_message_length": -1,  # One answer is never split, however large.
    # gRPC 1.51 crashes if a channel that checks health inherits another's failed connection.
    "grpc.use_local_subchannel_pool": 1,
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2_000,
    "grpc.dns_min_time_between_resolutions_ms": 2_000,
    # A machine that loses power closes no connection. Only an unanswered ping shows it.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 30_000,
    "grpc.http2.max_pings_without_data": 0,
    # A call of one request then needs no thread, which would cost more than a lookup does.
    "SingleThreadedUnaryStream": 1,
}
_ENDED = "the akin program has ended. If it was not closed, it may have run out of memory."
_BALANCED = {"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}


def method_of(reply: type[Message]) -> Any:
    """The descriptor of the one method that gives this reply."""
    (service,) = reply.DESCRIPTOR.file.services_by_name.values()
    return next(method for method in service.methods if method.output_type is reply.DESCRIPTOR)


class Attempts:
    """The tries of one call, which share its deadline."""

    def __init__(self, settings: Settings):
        self._settings = settings
        self._started = time.monotonic()
        self.succeed()

    def time_left(self) -> float | None:
        timeout = self._settings.timeout
        return None if timeout is None else self._started + timeout - time.monotonic()

    def succeed(self) -> None:
        """After progress, the next failure gets the full patience again."""
        self._failing_since: float | None = None
        self._pause = 0.05

    def fail(self, error: Error) -> None:
        """Returns when it is time to try again, or raises `error` if that is of no use."""
        if self._failing_since is None:
            self._failing_since = time.monotonic()
        tired = time.monotonic() - self._failing_since >= self._settings.retry_seconds
        if tired or error.code != grpc.StatusCode.UNAVAILABLE:
            raise error
        time.sleep(self._pause * random.uniform(0.5, 1))
        self._pause = min(2 * self._pause, 1)


class Connection:
    """Matching calls take turns over the healthy replicas. Admin calls stay with one."""

    _first_process: int | None = None

    def __init__(
        self,
        settings: Settings,
        shared: bool = False,
        is_running: Callable[[], bool] = lambda: True,
    ):
        """`is_running` is for a private server, whose port anyone could take once it has ended."""
        # gRPC's threads do not survive a fork, and a call may then wait for them for ever.
        Connection._first_process = Connection._first_process or os.getpid()
        if Connection._first_process != os.getpid() and not os.getenv("GRPC_ENABLE_FORK_SUPPORT"):
            raise Error(
                "this process was forked after a Client had been made. Start it with "
                'multiprocessing.get_context("spawn"), or make no Client before the fork.'
            )
        self.settings = settings
        self._shared = shared
        self._is_running = is_running
        # What earlier lookups in stored indexes have worked out. See lookups.py.
        self.layouts: dict[object, Any] = {}
        self._stubs: dict[object, Any] = {}
        balanced = {**_CHANNEL, "grpc.service_config": json.dumps(_BALANCED)}
        self._matching = settings.open_channel(balanced)
        self._admin = settings.open_channel(_CHANNEL)

    def __reduce__(self) -> tuple[Callable[[Settings], "Connection"], tuple[Settings]]:
        return _shared, (self.settings,)

    def close(self) -> None:
        if not self._shared:
            self._matching.close()
            self._admin.close()

    def stream(
        self, reply: type[Reply], requests: Iterable[Message], attempts: Attempts
    ) -> Generator[Reply, None, None]:
        """One try of the method that gives `reply`. Closing the generator cancels the call."""
        with closing(self.stream_bytes(reply, requests, attempts)) as replies:
            yield from map(reply.FromString, replies)

    def stream_bytes(
        self, reply: type[Message], requests: Iterable[Message | bytes], attempts: Attempts
    ) -> Generator[bytes, None, None]:
        """The same, with the replies still to be parsed."""
        if not self._is_running():
            raise Error(_ENDED, grpc.StatusCode.UNAVAILABLE)
        token = self.settings.token
        is_single = isinstance(requests, list) and len(requests) == 1
        call = self._stub(reply, is_single)(
            next(iter(requests)) if is_single else iter(requests),
            timeout=attempts.time_left(),
            metadata=[("authorization", f"Bearer {token}")] if token else None,
        )
        try:
            yield from call
        except grpc.RpcError:
            raise self._error(call.code(), call.details()) from None
        finally:
            call.cancel()

    def retry(self, attempt: Callable[[Attempts], Result]) -> Result:
        attempts = Attempts(self.settings)
        while True:
            try:
                return attempt(attempts)
            except Error as error:
                attempts.fail(error)

    def ask(self, reply: type[Reply], requests: Sequence[Message]) -> list[Reply]:
        """All the replies to a call that is safe to repeat."""
        return self.retry(lambda attempts: list(self.stream(reply, requests, attempts)))

    def describe(self, index: str) -> Definition:
        """A lookup of no rows describes a stored index, and needs no admin's rights."""
        start = StreamLookupRequest.Start(index=index)
        request = StreamLookupRequest(start=start, inputs=RowBatch(last=True))
        return self.ask(StreamLookupResponse, [request])[0].definition

    def require_one_server(self) -> None:
        if self.settings.names_several_replicas():
            raise Error("this would reach only one of the replicas. Use a Client for each.")

    def change(
        self, reply: type[Reply], requests: Iterable[Message], progress: Watcher | None = None
    ) -> Reply:
        """The last reply. Only a call that the API marks as idempotent is ever sent twice."""
        self.require_one_server()

        def attempt(attempts: Attempts) -> Reply:
            for message in self.stream(reply, requests, attempts):
                if progress and message.HasField("progress"):
                    progress(getattr(message, "progress"))  # noqa: B009
            return message

        if method_of(reply).GetOptions().idempotency_level:
            return self.retry(attempt)
        # A harmless call does the waiting for a server that is still starting.
        self.ask(admin_pb2.ListIndexesResponse, [admin_pb2.ListIndexesRequest(page_size=1)])
        return attempt(Attempts(self.settings))

    def _stub(self, reply: type[Message], is_single: bool) -> Any:
        if (reply, is_single) not in self._stubs:
            method = method_of(reply)
            service = method.containing_service.full_name
            channel = self._matching if service == _MATCHING else self._admin
            # On the wire, a single message is a stream of one.
            make = channel.unary_stream if is_single else channel.stream_stream
            self._stubs[reply, is_single] = make(f"/{service}/{method.name}", _serialize)
        return self._stubs[reply, is_single]

    def _error(self, code: grpc.StatusCode, details: str) -> Error:
        # We read no call that we have cancelled, so a server did that as it stopped.
        if code not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            return Error(details or code.name, code)
        if not self._is_running():
            return Error(_ENDED, grpc.StatusCode.UNAVAILABLE)
        return Error(
            f"no answer from {','.join(self.settings.servers)}. Check that akin serves there, "
            f"{'with' if self.settings.tls else 'without'} TLS. ({details})",
            grpc.StatusCode.UNAVAILABLE,
        )


def _serialize(message: Message | bytes) -> bytes:
    return message if isinstance(message, bytes) else message.SerializeToString()


@functools.cache
def _shared(settings: Settings) -> Connection:
    """A worker process keeps one connection for all its tasks, so that they too take turns."""
    return Connection(settings, shared=True)
