// Which columns are compared with which: first guesses, and the options that they make.

import { alternativesOf, findName, nameKey } from "../api/columns";
import type { Definition, Kind } from "../api/types";
import type { Option } from "../api/workspace";

export interface Pair {
  /** Columns that are joined. It is [""] until one is chosen. */
  input: string[];
  /** Not set where a table is compared with itself. */
  reference?: string[];
  /** Empty if it is detected. */
  kind: Kind | "exact" | "";
}

/** Headers that usually mean the same thing. The narrower ones come first. */
const TOPICS = [
  /mail|메일/,
  /phone|mobile|^tel|전화|연락처|휴대폰/,
  /zip|postcode|postal|우편/,
  /addr|street|주소|소재지|배송지/,
  /city|town|도시/,
  /birth|^dob$|생년월일/,
  /company|firm|organi[sz]ation|회사|상호|업체|거래처|기관/,
  /name|^customer$|이름|성명|고객|명칭/,
];

/** Two files that both have an "id" seldom mean the same ones by it. */
export function seemsLikeId(name: string): boolean {
  return /(^|[\W_])(id|no|key)\.?$|^#$|^(고객|회원|주문|관리|일련)?\s*번호$|순번|연번/i.test(name);
}

function topicOf(name: string): RegExp | undefined {
  return seemsLikeId(name) ? undefined : TOPICS.find((topic) => topic.test(nameKey(name)));
}

function partnerOf(name: string, header: string[]): string | undefined {
  const topic = topicOf(name);
  return findName(header, name) ?? header.find((other) => topic && topicOf(other) === topic);
}

export function guessWithin(header: string[]): Pair[] {
  const known = header.filter(topicOf).slice(0, 6);
  const chosen = known.length > 0 ? known : [header.find((name) => !seemsLikeId(name)) ?? ""];
  return chosen.map((name) => ({ input: [name], kind: "" }));
}

export function guessBetween(input: string[], reference: string[]): Pair[] {
  const free = new Set(input.filter((name) => !seemsLikeId(name)));
  const pairs: Pair[] = [];
  for (const find of [(name: string, among: string[]) => findName(among, name), partnerOf]) {
    for (const name of reference) {
      const partner = find(name, [...free]);
      if (!partner || pairs.some((pair) => pair.reference?.[0] === name)) continue;
      free.delete(partner);
      pairs.push({ input: [partner], reference: [name], kind: "" });
    }
  }
  return pairs.length > 0 ? pairs.slice(0, 6) : [{ input: [""], reference: [""], kind: "" }];
}

/** An index has its own columns, so each of them gets a pair. */
export function guessForIndex(input: string[], { columns, header }: Definition): Pair[] {
  return columns.map(({ name }) => {
    const present = alternativesOf(name, header)
      .map((parts) => parts.map((part) => findName(input, part) ?? ""))
      .find((parts) => parts.every(Boolean));
    return { input: present ?? [partnerOf(name, input) ?? ""], reference: [name], kind: "" };
  });
}

/** Whether the pairs that a user chose still name columns that there are. */
export function fit(pairs: Pair[] | undefined, input: string[], reference: string[] = []): boolean {
  const has = (header: string[], names: string[] = []): boolean =>
    names.every((name) => name === "" || header.includes(name));
  return pairs?.every((pair) => has(input, pair.input) && has(reference, pair.reference)) ?? false;
}

export function areComplete(pairs: Pair[]): boolean {
  return pairs.every(({ input, reference = [] }) => [...input, ...reference].every(Boolean));
}

export function joined(names: string[]): string {
  return names.filter(Boolean).join("+");
}

export function optionsOf(pairs: Pair[]): Option[] {
  const sides = pairs.map(({ input, reference = input, kind }) => ({
    input: joined(input),
    reference: joined(reference),
    kind,
  }));
  const escaped = (name: string): string => name.replace(/[,=]/g, "\\$&");
  const on = sides.map(({ input, reference }) =>
    input === reference ? escaped(input) : `${escaped(input)}=${escaped(reference)}`,
  );
  const kinds = sides.flatMap(({ input, reference, kind }): Option[] => {
    // An option may call a column by either name, and the input's is tried first.
    const name = sides.filter((other) => other.input === input).length > 1 ? reference : input;
    if (kind === "") return [];
    return [kind === "exact" ? ["--exact", name] : ["--kind", `${name}=${kind}`]];
  });
  return [["--on", on.join(",")], ...kinds];
}
