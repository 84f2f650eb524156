// Finds where two values differ: by words, and within words that are alike, by letters.

import { diffArrays } from "diff";

export interface Stretch {
  text: string;
  differs: boolean;
}

/** A part of each value, which stand for each other. Either may be empty. */
interface Segment {
  left: string;
  right: string;
  differs: boolean;
}

/** Values that are further apart than this are marked whole, which bounds the work. */
const MOST_EDITS = 200;
const LEAST_COMMON_SHARE = 0.6;
const WORD = /[\p{L}\p{M}]+|\p{N}+|[^]/gu;
/** A number stays whole, since 152 is no more like 153 than it is like 9. */
const LETTER = /\p{N}+|[^]\p{M}*/gu;

function align(left: string, right: string, unit: RegExp): Segment[] {
  const [lefts, rights] = [[...(left.match(unit) ?? [])], [...(right.match(unit) ?? [])]];
  const lower = (units: string[]): string[] => units.map((text) => text.toLowerCase());
  const runs = diffArrays(lower(lefts), lower(rights), { maxEditLength: MOST_EDITS });
  if (!runs) return [{ left, right, differs: true }];
  const segments: Segment[] = [];
  for (const { added, removed, count } of runs) {
    const differs = added || removed;
    const last = segments.at(-1);
    const segment = differs && last?.differs ? last : { left: "", right: "", differs };
    if (segment !== last) segments.push(segment);
    if (!added) segment.left += lefts.splice(0, count).join("");
    if (!removed) segment.right += rights.splice(0, count).join("");
  }
  return segments;
}

/** Words that have few letters in common are marked whole. */
function refine(words: Segment): Segment[] {
  if (!words.differs) return [words];
  const letters = align(words.left, words.right, LETTER);
  const common = letters.reduce((sum, { left, differs }) => sum + (differs ? 0 : left.length), 0);
  return common >= LEAST_COMMON_SHARE * Math.min(words.left.length, words.right.length)
    ? letters
    : [words];
}

/** The stretches of each side, which join up to its text. Case and spaces are no difference. */
export function differences(left: string, right: string): [Stretch[], Stretch[]] {
  const segments = align(left, right, WORD).flatMap(refine);
  const stretchesOf = (side: "left" | "right"): Stretch[] =>
    segments.flatMap((segment) =>
      segment[side]
        .split(/(^\s+|(?<!\s)\s+$)/)
        .filter(Boolean)
        .map((text) => ({ text, differs: segment.differs && text.trim() !== "" })),
    );
  return [stretchesOf("left"), stretchesOf("right")];
}
