"""Reads the answers in a lookup's reply field by field, and not answer by answer.

Protobuf merges the repeats of a message that is declared only once, and joins their repeated fields.
So a reply that is parsed with other declarations falls into columns, without a Python object for
each match. That is three times as fast.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from akin import cells
from akin.v1.matching_pb2 import VERDICT_NONE, Answer, Match, StreamLookupResponse


class Answers(NamedTuple):
    """`counts` has the number of matches of each input. The others go through the matches in turn."""

    counts: list[int]
    row: list[Any]
    similarity: list[float]
    confidence: list[float]
    verdict: list[int]
    entity: list[int]
    column_similarities: list[float]
    rest: list[str]
    details: list[str]


def _columnar_reply() -> Any:
    file = FileDescriptorProto(name="columns", package="columns", syntax="proto3")

    def declare(original: Any, repeated: Iterable[str], merged: str = "") -> None:
        fields = original.DESCRIPTOR.fields_by_name
        add = file.message_type.add(name=original.DESCRIPTOR.name).field.add
        for name in repeated:
            kind = Field.TYPE_INT32 if fields[name].enum_type else fields[name].type
            add(name=name, number=fields[name].number, type=kind, label=Field.LABEL_REPEATED)
        if merged:
            add(
                name=merged,
                number=fields[merged].number,
                type=Field.TYPE_MESSAGE,
                type_name=f".columns.{fields[merged].message_type.name}",
                label=Field.LABEL_OPTIONAL,
            )

    declare(Match, [*Answers._fields[1:], "nulls"])
    declare(Answer, ["verdict"], merged="matches")
    declare(StreamLookupResponse, [], merged="answers")
    return message_factory.GetMessages([file])["columns.StreamLookupResponse"]


_ColumnarReply = _columnar_reply()


def read_by_column(reply: bytes) -> Answers | None:
    """None unless the columns show which value is whose. A zero, for one, is never sent."""
    answers = _ColumnarReply.FromString(reply).answers
    matches = answers.matches
    counts = [0 if verdict == VERDICT_NONE else 1 for verdict in answers.verdict[:]]
    found = Answers(counts, *[getattr(matches, name)[:] for name in Answers._fields[1:]])
    total = sum(counts)
    if not found.entity:
        found.entity.extend([0] * total)
    one_each: list[list[Any]] = [found.similarity, found.confidence, found.verdict, found.entity]
    if {*map(len, one_each)} != {total}:
        return None
    if nulls := len(matches.nulls):
        if nulls != found.row.count(""):
            return None
        found.row[:] = [cell or None for cell in found.row]
    return found


def read_by_match(reply: bytes) -> Answers:
    answers = StreamLookupResponse.FromString(reply).answers
    by_input = [answer.matches[:] for answer in answers]
    matches = [match for found in by_input for match in found]
    return Answers(
        counts=list(map(len, by_input)),
        row=[cell for match in matches for cell in cells.with_nulls(match.row[:], match.nulls[:])],
        similarity=[match.similarity for match in matches],
        confidence=[match.confidence for match in matches],
        verdict=[match.verdict for match in matches],
        entity=[match.entity for match in matches],
        column_similarities=[score for match in matches for score in match.column_similarities[:]],
        rest=[text for match in matches for text in match.rest[:]],
        details=[text for match in matches for text in match.details[:]],
    )


def read(reply: bytes) -> Answers:
    return read_by_column(reply) or read_by_match(reply)


def joined(parts: Iterable[Answers]) -> Answers:
    whole: list[list[Any]] = [[] for _ in Answers._fields]
    for part in parts:
        for values, more in zip(whole, list[Any](part)):
            values += more
    return Answers(*whole)
