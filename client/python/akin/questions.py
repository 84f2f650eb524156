"""The review queue as a table for a person, with the two rows side by side."""

from collections.abc import Sequence

from akin import cells, columns
from akin.decisions import input_text
from akin.names import word_of
from akin.tables import Made, text_columns
from akin.v1.entities_pb2 import Question
from akin.v1.table_pb2 import Definition


def _as_row(
    values: Sequence[str], compared: Sequence[columns.Compared], width: int
) -> list[cells.Cell]:
    """A lookup's input as a row of the index.

    A joined value is spread over its parts if it has as many, and otherwise stands in the first.
    """
    row: list[cells.Cell] = [""] * width
    for value, column in zip(values, compared):
        positions = column.alternatives[0]
        parts = value.replace(columns.ALTERNATIVE_SEPARATOR, " | ").split(columns.PART_SEPARATOR)
        for position, part in zip(
            positions, parts if len(parts) == len(positions) else [" ".join(parts)]
        ):
            row[position] = part
    return row


def as_columns(index: Definition, asked: Sequence[Question]) -> list[Made]:
    header = list(index.header)
    compared = [columns.parse(header, column.name, "the index") for column in index.columns]
    rows = [
        cells.with_nulls(q.row.values, q.row.nulls)
        if q.key
        else _as_row(q.input.values, compared, len(header))
        for q in asked
    ]
    others = [cells.with_nulls(q.other_row.values, q.other_row.nulls) for q in asked]
    made = [
        Made("_Key", str, [q.key or None for q in asked]),
        Made("_Other_key", str, [q.other_key for q in asked]),
        Made("_Decision", str, [None] * len(asked)),
    ]
    compared_names = {header[position] for column in compared for position in column.positions}
    for own, other in zip(text_columns(header, rows), text_columns(header, others)):
        if own.label != index.key or own.label in compared_names:
            made += [own, Made(f"other_{other.label}", str, other.values)]
    return [
        *made,
        Made("_Confidence", float, [q.confidence for q in asked]),
        Made("_Settles", int, [q.settles for q in asked]),
        Made("_Reasons", str, ["; ".join(q.reasons) for q in asked]),
        Made("_Question", str, [word_of(Question.Type, q.type) for q in asked]),
        Made("_Input", str, [input_text(q.input, index) for q in asked]),
    ]
