// A compared column may be made of several: "first+last" joins two, and "name|alias" gives
// alternatives. A real column of that name wins.

import type { Definition, Row } from "./types";

/** As the server matches names: whatever their case and spaces. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\s/g, "");
}

export function findName(names: string[], name: string): string | undefined {
  return names.includes(name) ? name : names.find((other) => nameKey(other) === nameKey(name));
}

/** For each alternative of `column`: the names in `header` that it joins. */
export function alternativesOf(column: string, header: string[]): string[][] {
  const whole = findName(header, column);
  if (whole !== undefined) return [[whole]];
  return column
    .split("|")
    .map((joined) => joined.split("+").map((part) => findName(header, part) ?? part));
}

/** The real columns that take part in a comparison. */
export function comparedNames({ columns, header }: Definition): string[] {
  return [...new Set(columns.flatMap(({ name }) => alternativesOf(name, header).flat()))];
}

/** An own cell only: a column may well be called "constructor". */
export function cellOf(row: Row, name: string): string {
  return (Object.hasOwn(row, name) ? row[name] : undefined) ?? "";
}

/** A row of the index, as the input of a lookup. */
export function asInput(row: Row, { columns, header }: Definition): Row {
  const valueOf = (column: string): string =>
    alternativesOf(column, header)
      .map((parts) => parts.map((part) => cellOf(row, part)).join("\x1f"))
      .join("\x1e");
  return Object.fromEntries(columns.map(({ name }) => [name, valueOf(name)]));
}

/** A value of such an input, for a person. */
export function readable(value: string): string {
  return value
    .split("\x1e")
    .map((joined) => joined.split("\x1f").filter(Boolean).join(" "))
    .filter(Boolean)
    .join(" / ");
}

/** A row in one line. */
export function summaryOf(row: Row, definition: Definition): string {
  return comparedNames(definition)
    .map((name) => cellOf(row, name))
    .filter(Boolean)
    .join(" · ");
}
