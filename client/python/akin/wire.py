"""Writes a lookup's inputs as Protobuf's bytes, in a third of the time that messages take."""

from collections.abc import Iterable, Iterator, Sequence

from akin import cells
from akin.v1.matching_pb2 import StreamLookupRequest
from akin.v1.table_pb2 import Row, RowBatch

# The rows of a RowBatch, each as it stands in that message.
Batch = list[bytes]

_LENGTH_DELIMITED = 2
_LAST = RowBatch(last=True).SerializeToString()


class _Prefixes(dict[int, bytes]):
    """What precedes the content of one field, by the content's length."""

    def __init__(self, field_number: int):
        self._tag = field_number << 3 | _LENGTH_DELIMITED

    def make(self, length: int) -> bytes:
        prefix = [self._tag]
        while length > 0x7F:
            prefix.append(length & 0x7F | 0x80)
            length >>= 7
        return bytes([*prefix, length])

    def __missing__(self, length: int) -> bytes:
        return self.setdefault(length, self.make(length))


_VALUE = _Prefixes(Row.VALUES_FIELD_NUMBER)
_ROW = _Prefixes(RowBatch.ROWS_FIELD_NUMBER)
_INPUTS = _Prefixes(StreamLookupRequest.INPUTS_FIELD_NUMBER)


def batches(columns: Sequence[Sequence[str]], owner: str) -> Iterator[Batch]:
    """None is empty."""
    pieces: list[Iterable[bytes]] = []
    for texts in columns:
        try:
            values = list(map(str.encode, texts))
        except UnicodeEncodeError as error:
            raise cells.not_unicode(texts.index(error.object) + 1, owner) from None
        pieces += map(_VALUE.__getitem__, map(len, values)), values
    batch: Batch = []
    size = 0
    for row in map(b"".join, zip(*pieces)):
        batch.append(_ROW[len(row)] + row)
        size += len(row)
        if size >= cells.BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def request(batch: Batch, last: bool = False) -> bytes:
    """A StreamLookupRequest with these inputs. It may follow the bytes of one that has `start`."""
    content = b"".join(batch) + _LAST * last
    return _INPUTS.make(len(content)) + content
