"""The fast ways to write inputs and to read answers agree with the plain ones."""

import random

import pytest

import akin
from akin import wire
from akin.answers import read_by_column, read_by_match
from akin.v1.matching_pb2 import (
    VERDICT_MATCH,
    VERDICT_NONE,
    VERDICT_REVIEW,
    StreamLookupRequest,
    StreamLookupResponse,
)


def random_reply(dice: random.Random) -> bytes:
    def usually(value, *rare):
        return value if dice.random() < 0.9 else dice.choice(rare)

    reply, has_entities = StreamLookupResponse(), dice.random() < 0.5
    for _ in range(dice.randrange(5)):
        answer = reply.answers.add(verdict=VERDICT_NONE)
        for _ in range(usually(dice.randrange(2), 2, 3)):
            row = [usually(str(dice.random()), "", None, None) for _ in range(2)]
            answer.matches.add(
                row=[cell or "" for cell in row],
                nulls=[i for i, cell in enumerate(row) if cell is None],
                similarity=usually(dice.random(), 0),
                confidence=usually(dice.random(), 0),
                verdict=dice.choice([VERDICT_MATCH, VERDICT_REVIEW]),
                entity=has_entities * usually(dice.randrange(1, 10**15), 0),
                column_similarities=[usually(dice.random(), 0)],
                rest=[dice.choice(["", "솔"])],
            )
            answer.verdict = answer.matches[0].verdict
    return reply.SerializeToString()


def test_columns_agree_with_matches():
    dice = random.Random(1)
    replies = [random_reply(dice) for _ in range(3000)]
    fast = [(reply, found) for reply in replies if (found := read_by_column(reply))]
    assert 1000 < len(fast) < 2500
    for reply, found in fast:
        assert found == read_by_match(reply)


def test_inputs_are_written_as_protobuf_reads_them():
    dice = random.Random(1)
    lengths = [0, 1, 42, 43, 125, 126, 127, 128, 16_383, 16_384]
    rows = [[dice.choice("a솔\0") * dice.choice(lengths) for _ in range(2)] for _ in range(300)]
    batches = list(wire.batches(list(zip(*rows)), "the input"))
    requests = [StreamLookupRequest.FromString(wire.request(b, b is batches[-1])) for b in batches]
    assert [list(row.values) for request in requests for row in request.inputs.rows] == rows
    assert [request.inputs.last for request in requests[-2:]] == [False, True]
    with pytest.raises(akin.Error, match="row 2 of the input is not valid Unicode"):
        list(wire.batches([["a", "\udcb0"]], "the input"))
