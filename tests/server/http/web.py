"""A client of a server's HTTP port."""

import http.client
import json
import socket
import ssl
import urllib.parse
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from programs import Server

HTTP = ("--http", "127.0.0.1:0")
LINES = "application/x-ndjson"
BIRDS = [
    {"id": "1", "name": "Heron Tools", "city": "Leeds", "note": None},
    {"id": "2", "name": "Tern Freight", "city": "Bristol", "note": "<b>&\"'\\\n"},
    {"id": "3", "name": "한빛전자", "city": "경주시", "note": ""},
]


def as_lines(items: Iterable[object]) -> bytes:
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items).encode()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        assert self.status == 200, self.body
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)

    def lines(self) -> list[Any]:
        assert self.status == 200, self.body
        assert self.headers["Content-Type"] == LINES
        return [json.loads(line) for line in self.body.splitlines()]

    def error(self, status: int) -> str:
        assert self.status == status, self.body
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)["error"]["message"]


class Web:
    def __init__(self, server: Server, token: str = "", tls: ssl.SSLContext | None = None):
        self.server = server
        self.url = server.logged("http")
        self.port = urllib.parse.urlsplit(self.url).port
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.tls = tls

    def connect(self) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection(
                "localhost", self.port, context=self.tls, timeout=100
            )
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)

    def socket(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=100)

    def call(self, method: str, path: str, body: Any = None, **headers: str) -> Reply:
        """A body that is a dict goes as JSON. In a header's name, _ stands for -."""
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection = self.connect()
        try:
            sent = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, sent, self.headers | named)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path: str, **headers: str) -> Reply:
        return self.call("GET", path, **headers)

    def post(self, path: str, body: Any = None, **headers: str) -> Reply:
        return self.call("POST", path, body, **headers)

    def post_lines(self, path: str, items: Iterable[object], **headers: str) -> Reply:
        return self.post(path, as_lines(items), Content_Type=LINES, **headers)

    def create(self, name: str, rows: list[dict], columns: list, **definition: object) -> None:
        definition |= {"key": "id", "columns": columns}
        self.post("/v1/indexes", {"name": name, "definition": definition, "rows": rows}).json()


def read_reply(connection: socket.socket) -> Reply:
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply(response.status, response.headers, response.read())
