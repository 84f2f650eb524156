"""Why an input gets a row, or why not."""

from dataclasses import dataclass

from akin.cells import Cell
from akin.v1 import matching_pb2


@dataclass(frozen=True)
class Explanation:
    """It is for people: its wording may change."""

    # In plain words, the weightiest first: "house numbers differ: 55, 23".
    reasons: list[str]
    # The reference row.
    row: dict[str, Cell]
    verdict: str
    confidence: float
    similarity: float
    # The pairs of words, the log-odds of each topic and the nearest rival. See matching.proto.
    evidence: matching_pb2.Explanation
