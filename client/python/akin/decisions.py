"""Reads people's decisions from a table: the review queue, or a lookup's result."""

import json
from collections.abc import Mapping, Sequence

from akin import cells, columns, names
from akin.errors import Error
from akin.options import On, Options
from akin.tables import Table
from akin.v1.entities_pb2 import DecideRequest, Decision
from akin.v1.table_pb2 import Definition, Row

COLUMNS = ["_Key", "_Other_key", "_Decision"]

_TYPES = {
    "same": Decision.TYPE_SAME,
    "different": Decision.TYPE_DIFFERENT,
    "forget": Decision.TYPE_FORGET,
}
_SIMILARITY = "_Similarity_"


def input_text(values: Row, index: Definition) -> str | None:
    """A lookup's input as one cell, from which it can be had again exactly."""
    named = {column.name: value for column, value in zip(index.columns, values.values)}
    text = json.dumps(named, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return text if named else None


def _parse_input(text: str, index: Definition, place: str) -> list[str]:
    try:
        named = json.loads(text)
    except ValueError:
        named = None
    if not isinstance(named, dict) or not all(isinstance(value, str) for value in named.values()):
        raise Error(f"{place}: _Input is not as akin wrote it. Take the row from the queue again.")
    compared = [column.name for column in index.columns]
    if set(named) != set(compared):
        raise Error(
            f"{place}: _Input is of other columns than the index now compares: "
            f"{', '.join(compared)}. Look it up again."
        )
    return [named[name] for name in compared]


def _implied_on(header: Sequence[str], index: Definition) -> list[tuple[str, str]]:
    """A lookup names each of its last columns of similarity for the input's column."""
    labels = [name.removeprefix(_SIMILARITY) for name in header if name.startswith(_SIMILARITY)]
    fuzzy = [column.name for column in index.columns if not column.exact]
    if len(labels) < len(fuzzy):
        return []
    pairs = zip(labels[len(labels) - len(fuzzy) :], fuzzy)
    return [(label, name) for label, name in pairs if names.find(fuzzy, label) is None]


def _lookup_inputs(table: Table, index: Definition, on: On | None) -> list[tuple[str, ...]]:
    options = Options(_implied_on(table.header, index) if on is None else on, {})
    try:
        return list(zip(*columns.input_values(table, options.find_inputs(index, table))))
    except Error as error:
        raise Error(f"{error} Give the `on` that the lookup had.") from None


def read(table: Table, index: Definition, on: On | None) -> dict[int, Decision]:
    """The rows that have a decision, by their numbers from 1."""

    def optional(name: str) -> list[cells.Cell]:
        position = names.find(table.header, name)
        return [None] * table.length if position is None else table.texts(position)

    words = table.texts(table.find("_Decision"))
    is_queue = names.find(table.header, "_Other_key") is not None
    answer = "_Other_key" if is_queue else f"ref_{index.key}"
    others = table.texts(table.find(answer))
    inputs: Sequence[tuple[str, ...] | cells.Cell]
    if not is_queue:
        keys: list[cells.Cell] = [None] * table.length
        inputs = _lookup_inputs(table, index, on)
    elif on is None:
        keys = table.texts(table.find("_Key"))
        inputs = optional("_Input")
    else:
        raise Error("on: it is for a lookup's result, and not for the review queue.")

    found = {}
    rows = zip(words, keys, others, inputs, optional("_Who"))
    for number, (word, key, other, values, who) in enumerate(rows, 1):
        if not (word := (word or "").strip().casefold()):
            continue
        place = f"row {number} of {table.owner}"
        if word not in _TYPES:
            hint = names.suggestion(_TYPES, word)
            raise Error(f"{place}: _Decision must be {', '.join(_TYPES)} or blank.{hint}")
        if not other:
            raise Error(f"{place}: {answer} is blank. Give a row's key, or no decision.")
        if not key and not values:
            raise Error(f"{place}: _Key is blank. Give a row's key, or keep the queue's _Input.")
        given = (
            _parse_input(values, index, place) if not key and isinstance(values, str) else values
        )
        found[number] = Decision(
            type=_TYPES[word],
            key=key,
            input=None if key else Row(values=given),
            other_key=other,
            who=who,
        )
    return found


def requests(start: DecideRequest.Start, by_row: Mapping[int, Decision]) -> list[DecideRequest]:
    messages, size = [DecideRequest(start=start)], 0
    for decision in by_row.values():
        if size >= cells.BATCH_BYTES:
            messages.append(DecideRequest())
            size = 0
        messages[-1].decisions.append(decision)
        size += decision.ByteSize()
    messages[-1].last = True
    return messages
