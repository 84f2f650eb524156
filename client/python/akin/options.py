"""Keyword arguments as the API's messages. Each field there is an option here, by reflection."""

import functools
from collections.abc import Iterable, Mapping, MutableMapping
from typing import Any

from google.protobuf.message import Message

from akin import cells, columns, names
from akin.errors import Error
from akin.tables import Table
from akin.v1.table_pb2 import Column, Definition

# One column, or several. A pair, or an entry of a dict, is (the input's name, the reference's).
# Each may be made of several, as in "first+last|alias".
On = str | Mapping[str, str] | Iterable[str | tuple[str, str]]


@functools.cache
def _fields(message: Any, *others: str) -> list[str]:
    return [field.name for field in message.fields if field.name not in others]


_OF_COLUMN = _fields(Column.DESCRIPTOR, "name")
_OF_TABLE = _fields(
    Definition.DESCRIPTOR, "header", "key", "columns", "synonym_lists", "entities", "merge_rules"
)


def listed(value: Any) -> list[Any]:
    """One value may stand for a list of one."""
    several = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(value) if several else [value]


def pairs_of(on: On | None) -> list[tuple[str, str]]:
    items = on.items() if isinstance(on, Mapping) else [] if on is None else listed(on)
    pairs = (item if isinstance(item, tuple) else (item, item) for item in items)
    return [(str(name), str(reference)) for name, reference in pairs]


def _by_column(option: str, value: Any) -> Iterable[tuple[str, Any]]:
    if not isinstance(value, Mapping):
        raise Error(f"{option}: give a dict, with a value for each column that it applies to.")
    return ((str(column), setting) for column, setting in value.items())


def _set(message: Message, option: str, value: Any) -> None:
    current = getattr(message, option)
    values = listed(value) if hasattr(current, "extend") else [value]
    if enum := message.DESCRIPTOR.fields_by_name[option].enum_type:
        numbers = {
            name.rpartition("_")[2].lower(): entry.number
            for name, entry in enum.values_by_name.items()
            if entry.number  # Zero means unspecified.
        }
        for word in values:
            if not isinstance(word, str) or word not in numbers:
                raise Error(f"{option}: give one of {', '.join(sorted(numbers))}, not {word!r}.")
        values = [numbers[word] for word in values]
    try:
        if isinstance(current, MutableMapping):
            current.update(value)
        elif hasattr(current, "extend"):
            current.extend(values)
        else:
            setattr(message, option, values[0])
    except (TypeError, ValueError) as error:
        raise Error(f"{option}: {value!r} does not fit: {error}") from None


class Options:
    """Which columns are compared and how, and the fields of `call`, which it sets at once."""

    def __init__(self, on: On | None, given: Mapping[str, Any], call: Message | None = None):
        pairs = pairs_of(on)
        self.inputs = [name for name, _ in pairs]
        self.references = [name for _, name in pairs]
        self._comparison: dict[str, Any] = {}

        of_call = _fields(call.DESCRIPTOR, "explain", "against") if call else []
        known = _OF_COLUMN + _OF_TABLE + of_call
        for option, value in given.items():
            if option not in known:
                raise TypeError(f'there is no option "{option}".{names.suggestion(known, option)}')
            if value is None:
                continue
            if call is None or option not in of_call:
                self._comparison[option] = value
            elif isinstance(getattr(call, option), Mapping):
                _set(call, option, {self._reference(c): v for c, v in _by_column(option, value)})
            else:
                _set(call, option, str(value) if option.endswith("_column") else value)

    def _reference(self, column: str) -> str:
        """An option may call a column by either of its names."""
        pair = names.find(self.inputs, column)
        return column if pair is None else self.references[pair]

    def refuse_comparison(self) -> None:
        for option in self._comparison:
            raise Error(f"{option} is part of a stored index. Change it with admin.rebuild().")

    def define(self, table: Table | None, base: Definition | None = None) -> Definition:
        """With `on`, the options replace those of `base`. Without it, they amend them."""
        definition = Definition()
        definition.CopyFrom(base or Definition())
        if self.references:
            fresh = [Column(name=name) for name in self.references]
            definition = Definition(
                header=definition.header,
                key=definition.key,
                columns=fresh,
                entities=definition.entities,
                merge_rules=definition.merge_rules,
            )
        if not definition.columns:
            raise Error("name the columns to compare with `on`.")
        if table:
            definition.header[:] = table.header
            for column in definition.columns:
                columns.find(table, column.name)
        for option, value in self._comparison.items():
            if option in _OF_COLUMN:
                self._set_columns(definition, option, value)
            elif option == "synonyms":
                _set_synonyms(definition, value)
            else:
                _set(definition, option, value)
        return definition

    def _set_columns(self, definition: Definition, option: str, value: Any) -> None:
        if isinstance(getattr(Column(), option), bool) and not isinstance(value, Mapping):
            value = dict.fromkeys(listed(value), True)
        compared = [column.name for column in definition.columns]
        for name, setting in _by_column(option, value):
            position = names.require(compared, self._reference(name), f"{option}: `on`")
            _set(definition.columns[position], option, setting)

    def inputs_for(self, index: Definition) -> list[str]:
        """The input's name for each compared column. One that is not mapped keeps its name."""
        compared = [column.name for column in index.columns]
        mapped = {
            names.require(compared, reference, "on: the index", "compared column"): name
            for name, reference in zip(self.inputs, self.references)
        }
        # A bare name maps nothing, so its writer means to list the columns to compare.
        lists = any(map(str.__eq__, self.inputs, self.references))
        if len(mapped) < len(self.inputs) or (lists and len(mapped) < len(compared)):
            raise Error(
                f"on: the index compares {', '.join(compared)}. Give each of these once, or "
                "change them with admin.rebuild()."
            )
        return [mapped.get(position, name) for position, name in enumerate(compared)]

    def find_inputs(self, index: Definition, table: Table) -> list[columns.Compared]:
        """The same, in `table`. It needs only one alternative of a column that keeps its name."""
        found = []
        for name, column in zip(self.inputs_for(index), index.columns):
            try:
                found.append(columns.find(table, name))
            except Error:
                header = list(index.header)
                compared = columns.parse(header, column.name, "the index")
                present = columns.alternatives_in(table, compared, header)
                if names.find([column.name], name) is None or not present.alternatives:
                    raise
                found.append(present)
        return found


def _set_synonyms(definition: Definition, synonyms: Any) -> None:
    if isinstance(synonyms, Mapping):
        raise Error('synonyms: give a list of sets, such as [["Street", "St"], "companies"].')
    del definition.synonyms[:]
    for item in listed(synonyms):
        if isinstance(item, str):
            definition.synonym_lists.append(item)
        elif isinstance(item, Mapping):  # A row of a table of synonyms.
            _set(definition.synonyms.add(), "phrases", filter(None, map(cells.text, item.values())))
        else:
            _set(definition.synonyms.add(), "phrases", item)
