// A split or a merge is a set of decisions, so it lasts through syncs and rebuilds.

import type { Decision, Link } from "../api/types";

export interface Change {
  name: "split" | "merge" | "forget";
  decisions: Decision[];
  /** The decisions that take it back. */
  reverse: Decision[];
  /** The key of the row whose entity is shown afterwards. */
  anchor: string;
}

/** `made` takes the place of the decisions on `overruled`, which the server lets only their maker do. */
function change(name: Change["name"], anchor: string, made: Decision[], overruled: Link[]): Change {
  const old = overruled.flatMap(({ key, other_key, decision }) =>
    decision ? [{ type: decision.type, key, other_key }] : [],
  );
  const forgetting = (decisions: Decision[]): Decision[] =>
    decisions.map((decision) => ({ ...decision, type: "forget" }));
  return {
    name,
    anchor,
    decisions: [...forgetting(old), ...made],
    reverse: [...forgetting(made), ...old],
  };
}

function linksBetween(
  links: Link[],
  some: string[],
  others: string[],
  type: Decision["type"],
): Link[] {
  const joins = (a: string, b: string): boolean => some.includes(a) && others.includes(b);
  return links.filter(
    ({ key, other_key, decision }) =>
      decision?.type === type && (joins(key, other_key) || joins(other_key, key)),
  );
}

/** Each row that leaves differs from each that stays. With fewer decisions, others could follow it. */
export function split(leaving: string[], staying: string[], links: Link[]): Change {
  const made = leaving.flatMap((key) =>
    staying.map((other_key): Decision => ({ type: "different", key, other_key })),
  );
  return change("split", staying[0] ?? "", made, linksBetween(links, leaving, staying, "same"));
}

/** A decision binds only its two rows, so each of both entities' rows is named in one. */
export function merge(ours: string[], theirs: string[], links: Link[]): Change {
  const [first = "", ...rest] = ours;
  const same = (key: string, other_key: string): Decision => ({ type: "same", key, other_key });
  const made = [
    ...theirs.map((key) => same(first, key)),
    ...rest.map((key) => same(key, theirs[0] ?? "")),
  ];
  return change("merge", first, made, linksBetween(links, ours, theirs, "different"));
}

export function forget(link: Link): Change {
  return change("forget", link.key, [], [link]);
}
