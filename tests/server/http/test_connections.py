"""Clients that are slow, idle, greedy or old, and a server that stops."""

import json
import select
import signal
import socket
from contextlib import ExitStack

import pytest
from programs import eventually
from web import BIRDS, HTTP, LINES, Web, as_lines, read_reply

LOOKUP = "/v1/indexes/birds/lookup"
BODY = b'{"rows": [{"name": "Heron Tools", "city": "Leeds"}]}'


def head(*headers: str, start: str = f"POST {LOOKUP} HTTP/1.1") -> bytes:
    return "\r\n".join([start, "Host: localhost", *headers, "", ""]).encode()


def test_a_connection_serves_one_request_after_another(web: Web) -> None:
    with web.socket() as connection:
        connection.sendall(
            head(start="HEAD /openapi.json HTTP/1.1")
            + head(f"Content-Length: {len(BODY)}")
            + BODY
            + head("Connection: close", start="GET /v1/me HTTP/1.1")
        )
        replies = connection.makefile("rb").read()
    assert replies.count(b"HTTP/1.1 200 OK\r\n") == 3
    assert b"Heron Tools" in replies
    assert b"openapi" not in replies


def test_a_client_may_ask_before_it_sends(web: Web) -> None:
    with web.socket() as connection:
        connection.sendall(head("Expect: 100-continue", f"Content-Length: {len(BODY)}"))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(BODY)
        assert read_reply(connection).json()["answers"][0]["verdict"] == "match"


def test_a_proxy_may_speak_http_1_0(web: Web) -> None:
    with web.socket() as connection:
        connection.sendall(head(start="GET /v1/indexes/birds/backup HTTP/1.0"))
        assert read_reply(connection).body.startswith(b"SQLite format 3")


@pytest.mark.parametrize(
    "sent, status",
    [
        (head("Content-Length: 17000000"), 413),
        (head("Content-Length: 17000000", "Expect: 100-continue"), 413),
        (head("Transfer-Encoding: chunked") + b"2000000\r\n" + b" " * 17_000_000, 413),
        (head("Content-Length: 17000000", f"Content-Type: {LINES}") + b"1" * 17_000_000, 413),
        (head("Content-Length: 2000003") + b"[" + b"0," * 1_000_000 + b"0]", 413),
        (head(*["Cookie: " + "x" * 100] * 1000), 431),
        (head("Content-Length: 2", "Content-Encoding: gzip") + b"{}", 415),
        (head("Content-Length: 2", "Transfer-Encoding: chunked") + b"{}", 400),
        (head("Content-Length: -1"), 400),
        (head("Host: other"), 400),
        (head("Transfer-Encoding: chunked") + b"zz\r\n", 400),
        (b"GET /v1/me HTTP/1.1\r\n\r\n", 400),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400),
        (b"\x16\x03\x01\x02\x00\x01", 400),
    ],
    ids=range(14),
)
def test_what_is_too_large_or_malformed_is_refused_at_once(
    web: Web, sent: bytes, status: int
) -> None:
    with web.socket() as connection:
        connection.sendall(sent)
        assert read_reply(connection).error(status)


def test_a_slow_request_is_refused(serve) -> None:
    web = Web(serve(*HTTP, "--http-timeout-seconds", "1"))
    with web.socket() as in_head, web.socket() as in_body:
        in_head.sendall(b"GET /v1/me HTTP/1.1\r\nX: ")
        in_body.sendall(head("Content-Length: 100000"))
        dripping = {in_head, in_body}
        for _ in range(600):
            if dripping:
                dripping -= set(select.select(dripping, [], [], 0.1)[0])
            for connection in dripping:
                connection.sendall(b" ")
        assert not dripping
        for connection in in_head, in_body:
            assert "too slowly" in read_reply(connection).error(408)


def test_an_upload_that_is_cut_short_changes_nothing(serve) -> None:
    web = Web(serve(*HTTP))
    web.create("birds", BIRDS, ["name", "city"])
    with web.socket() as connection:
        start = "POST /v1/indexes/birds/sync?force HTTP/1.1"
        connection.sendall(
            head(f"Content-Type: {LINES}", "Content-Length: 9999", start=start)
            + as_lines(BIRDS[:2])
        )
    eventually(lambda: '"method":"SyncIndex"' in web.server.log())
    assert web.get("/v1/indexes/birds").json()["index"]["row_count"] == 3


def test_idle_connections_give_way(web: Web) -> None:
    with ExitStack() as stack:
        idle = [stack.enter_context(web.socket()) for _ in range(540)]
        assert web.post(LOOKUP, BODY).json()
        assert idle[0].recv(1) == b""
        idle[-1].sendall(head(start="GET /v1/me HTTP/1.1"))
        assert read_reply(idle[-1]).json()


def test_clients_that_do_not_read_give_way(serve) -> None:
    web = Web(serve(*HTTP, "--http-timeout-seconds", "1"))
    with ExitStack() as stack:
        for _ in range(512):
            deaf = stack.enter_context(socket.socket())
            # These keep the kernel's buffers small at both ends.
            deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
            deaf.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 256)
            deaf.connect(("127.0.0.1", web.port))
            deaf.sendall(head(start="GET /openapi.json HTTP/1.1") * 10)
            assert deaf.recv(1)
        connection = web.connect()
        connection.timeout = 60  # Less than it takes for those responses to be given up.
        connection.request("GET", "/v1/me")
        assert connection.getresponse().status == 200


def test_health_needs_no_token_and_fails_while_the_server_drains(serve, tmp_path) -> None:
    (tmp_path / "tokens").write_text("a-token-that-is-not-sent")
    web = Web(serve(*HTTP, "--admin-tokens", tmp_path / "tokens", "--drain-seconds", "100"))
    assert web.get("/health").json() == {"status": "SERVING"}
    web.server.process.send_signal(signal.SIGTERM)
    eventually(lambda: web.get("/health").status == 503)


@pytest.mark.parametrize("idle_seconds", ["0", "1000"])
def test_streams_have_the_limits_of_grpc(serve, idle_seconds: str) -> None:
    web = Web(
        serve(
            *HTTP,
            "--max-streams",
            "1",
            "--idle-seconds",
            idle_seconds,
            "--http-timeout-seconds",
            "1000",
        )
    )
    web.create("birds", BIRDS, ["name", "city"])
    with web.socket() as stalled:
        stalled.sendall(
            head(f"Content-Type: {LINES}", "Content-Length: 99", "Expect: 100-continue")
        )
        assert b"100 Continue" in stalled.recv(100)
        assert web.post(LOOKUP, BODY).json()
        if idle_seconds == "0":
            eventually(lambda: web.post_lines(LOOKUP, []).status == 200)
            assert "idle" in read_reply(stalled).error(503)
        else:
            refused = web.post_lines(LOOKUP, [])
            assert "--max-streams" in refused.error(503)
            assert refused.headers["Retry-After"] == "1"


def test_a_server_that_stops_finishes_what_has_begun(serve) -> None:
    web = Web(serve(*HTTP, "--grace-seconds", "3", "--http-timeout-seconds", "1000"))
    web.create("birds", BIRDS, ["name", "city"])
    with web.socket() as idle, web.socket() as begun, web.socket() as stalled:
        for connection in begun, stalled:
            connection.sendall(head("Expect: 100-continue", f"Content-Length: {len(BODY)}"))
            assert b"100 Continue" in connection.recv(100)
        web.server.process.send_signal(signal.SIGTERM)
        assert idle.recv(1) == b""
        begun.sendall(BODY)
        assert json.loads(read_reply(begun).body)["answers"][0]["verdict"] == "match"
        assert read_reply(stalled).error(503)
        assert web.server.process.wait(100) == 0
