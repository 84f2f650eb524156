"""Just enough of SQL Server's protocol, TDS 7.4, to see what a driver sends and to answer it.

It runs no SQL. Each statement gets the reply of the first rule whose pattern it matches.
"""

import re
import socketserver
import struct
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from io import BytesIO
from typing import Self

SQL_BATCH, RPC, TRANSACTION, LOGIN, PRELOGIN = 1, 3, 14, 16, 18
PROCEDURES = {10: "sp_executesql", 11: "sp_prepare", 12: "sp_execute", 13: "sp_prepexec"}
DONE, DONE_PROC, DONE_IN_PROC = 0xFD, 0xFE, 0xFF
MORE, FAILED, COUNTED = 0x01, 0x02, 0x10
COLLATION = bytes.fromhex("0904d00034")
PACKET_BYTES = 4096

Value = str | bytes | int | float | None


@dataclass
class Rows:
    """A result. A column's type is nvarchar, decimal (38, 4), or one of FIXED_TYPES."""

    columns: dict[str, str]
    rows: Sequence[Sequence[Value]] = ()


@dataclass
class Error:
    number: int
    message: str


@dataclass
class Statement:
    sql: str
    values: list[Value]
    # Such as "@P1 NVARCHAR(4000)". None if it was not sent through a procedure.
    declared: str | None = None


# An int is a count of changed rows.
Reply = Sequence[Rows | Error | int]
Rule = tuple[str, Reply | Callable[[Statement], Reply]]

FIXED_TYPES = {
    "int": (0x26, "<i"),
    "bit": (0x68, "<B"),
    "float": (0x6D, "<d"),
    "real": (0x6D, "<f"),
    "datetime": (0x6F, "<q"),
}


def wide(text: str, length_format: str = "<B") -> bytes:
    data = text.encode("utf-16le")
    return struct.pack(length_format, len(data) // 2) + data


def sized_token(token: int, body: bytes) -> bytes:
    return struct.pack("<BH", token, len(body)) + body


def done(token: int, status: int = 0, count: int = 0) -> bytes:
    return struct.pack("<BHHQ", token, status, 0, count)


def encode_rows(result: Rows) -> bytes:
    data = struct.pack("<BH", 0x81, len(result.columns))
    for name, kind in result.columns.items():
        data += struct.pack("<IH", 0, 1)
        if kind == "nvarchar":
            data += struct.pack("<BH", 0xE7, 8000) + COLLATION
        elif kind == "decimal":
            data += bytes([0x6A, 17, 38, 4])
        else:
            data += bytes([FIXED_TYPES[kind][0], struct.calcsize(FIXED_TYPES[kind][1])])
        data += wide(name)
    for row in result.rows:
        data += b"\xd1"
        for kind, value in zip(result.columns.values(), row, strict=True):
            if value is None:
                data += b"\xff\xff" if kind == "nvarchar" else b"\0"
            elif kind == "nvarchar":
                text = str(value).encode("utf-16le")
                data += struct.pack("<H", len(text)) + text
            elif kind == "decimal":
                units = int(Decimal(str(value)).scaleb(4))
                data += bytes([17, units >= 0]) + abs(units).to_bytes(16, "little")
            else:
                number = struct.pack(FIXED_TYPES[kind][1], value)
                data += bytes([len(number)]) + number
    return data


def encode_reply(reply: Reply, token: int, is_last: bool) -> bytes:
    data = b""
    for position, part in enumerate(reply, 1):
        more = 0 if is_last and position == len(reply) else MORE
        if isinstance(part, Rows):
            data += encode_rows(part) + done(token, more | COUNTED, len(part.rows))
        elif isinstance(part, Error):
            start = struct.pack("<IBB", part.number, 1, 16) + wide(part.message, "<H")
            data += sized_token(0xAA, start + wide("mock") + wide("") + struct.pack("<I", 1))
            data += done(token, more | FAILED)
        else:
            data += done(token, more | COUNTED, part)
    return data


class Reader(BytesIO):
    def number(self, layout: str) -> int:
        return struct.unpack(layout, self.read(struct.calcsize(layout)))[0]

    def peek(self) -> bytes:
        return self.getvalue()[self.tell() : self.tell() + 1]

    def parameter(self) -> Value:
        self.read(2 * self.number("<B") + 1)  # Its name and its flags.
        kind = self.number("<B")
        if kind == 0x26:
            self.read(1)
            return int.from_bytes(self.read(self.number("<B")), "little")
        is_legacy_lob = kind in (0x22, 0x63)
        limit = self.number("<i" if is_legacy_lob else "<h")
        is_text = kind in (0x63, 0xE7)
        self.read(len(COLLATION) if is_text else 0)
        if limit == -1 and not is_legacy_lob:  # A (max) type comes in chunks.
            if self.number("<q") == -1:
                return None
            data = b"".join(iter(lambda: self.read(self.number("<I")), b""))
        elif (size := self.number("<i" if is_legacy_lob else "<h")) >= 0:
            data = self.read(size)
        else:
            return None
        return data.decode("utf-16le") if is_text else data


class Session(socketserver.StreamRequestHandler):
    server: "TdsMock"

    def handle(self) -> None:
        self.prepared: list[tuple[str, str]] = []
        while header := self.rfile.read(8):
            body = self.rfile.read(int.from_bytes(header[2:4], "big") - 8)
            while not header[1] & 1:
                header = self.rfile.read(8)
                body += self.rfile.read(int.from_bytes(header[2:4], "big") - 8)
            self.send(self.answer(header[0], Reader(body)))

    def send(self, data: bytes) -> None:
        room = PACKET_BYTES - 8
        for start in range(0, len(data), room):
            part = data[start : start + room]
            is_last = start + room >= len(data)
            self.wfile.write(struct.pack(">BBHHBB", 4, is_last, len(part) + 8, 0, 1, 0) + part)

    def answer(self, kind: int, request: Reader) -> bytes:
        if kind == PRELOGIN:  # The version, and no encryption.
            return bytes.fromhex("00000b0006 0100110001 ff 100000000000 02")
        if kind == LOGIN:
            product = wide("Microsoft SQL Server") + bytes([16, 0, 0, 0])
            return (
                sized_token(0xE3, b"\x01" + wide("shop") + wide(""))
                + sized_token(0xE3, b"\x07\x05" + COLLATION + b"\0")
                + sized_token(0xAD, bytes.fromhex("01 74000004") + product)
                + done(DONE)
            )
        if kind not in (SQL_BATCH, RPC, TRANSACTION):  # A cancellation.
            return done(DONE, 0x20)
        request.seek(request.number("<I"))
        if kind == TRANSACTION:
            verb = {5: "BEGIN", 7: "COMMIT", 8: "ROLLBACK"}[request.number("<H")]
            self.server.reply_to(Statement(verb, []))
            return done(DONE)
        if kind == SQL_BATCH:
            reply = self.server.reply_to(Statement(request.read().decode("utf-16le"), []))
            return encode_reply(reply, DONE, is_last=True) or done(DONE)
        data = b""
        while request.peek():
            data += self.call(request)
        return data

    def call(self, request: Reader) -> bytes:
        if (length := request.number("<h")) >= 0:
            procedure = request.read(2 * length).decode("utf-16le")
        else:
            procedure = PROCEDURES.get(request.number("<H"), "")
        request.read(2)
        values = []
        while request.peek() not in (b"", b"\xff"):
            values.append(request.parameter())
        request.read(1)

        statement = None
        handle = b""
        if procedure in ("sp_prepare", "sp_prepexec"):
            self.prepared.append((str(values[2]), str(values[1])))
            handle = struct.pack("<BHBBIHBBBi", 0xAC, 0, 0, 1, 0, 0, 0x26, 4, 4, len(self.prepared))
        if procedure == "sp_prepexec":
            statement = Statement(str(values[2]), values[3:], str(values[1]))
        elif procedure == "sp_execute":
            sql, declared = self.prepared[int(str(values[0])) - 1]
            statement = Statement(sql, values[1:], declared)
        elif procedure == "sp_executesql":
            statement = Statement(str(values[0]), values[2:], str(values[1]))
        reply = self.server.reply_to(statement) if statement else []
        return (
            encode_reply(reply, DONE_IN_PROC, is_last=False)
            + struct.pack("<Bi", 0x79, 0)
            + handle
            + done(DONE_PROC, MORE if request.peek() else 0)
        )


class TdsMock(socketserver.ThreadingTCPServer):
    """Listens on loopback while it is entered."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Session)
        self.rules: list[Rule] = []
        self.statements: list[Statement] = []
        self.address = (
            f"odbc:Driver=FreeTDS;Server=127.0.0.1;Port={self.server_address[1]};"
            "TDS_Version=7.4;Database=shop;UID=clerk;PWD=unchecked"
        )

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def on(self, pattern: str, reply: Reply | Callable[[Statement], Reply]) -> None:
        """A later rule comes before an earlier one."""
        self.rules.insert(0, (pattern, reply))

    def reply_to(self, statement: Statement) -> Reply:
        self.statements.append(statement)
        for pattern, reply in self.rules:
            if re.search(pattern, statement.sql):
                return reply(statement) if callable(reply) else reply
        return []

    def sent(self, pattern: str) -> list[Statement]:
        return [statement for statement in self.statements if re.search(pattern, statement.sql)]
