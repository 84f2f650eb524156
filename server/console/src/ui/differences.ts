// Finds where two values differ: by words, and within two words that are alike, by letters.

import { diffArrays, diffChars, type ChangeObject } from "diff";

export interface Stretch {
  text: string;
  differs: boolean;
}

type Change = Pick<ChangeObject<string>, "value" | "added" | "removed">;

/** Values that are further apart than this are marked whole, which bounds the work. */
const MOST_EDITS = 200;
const LEAST_COMMON_SHARE = 0.6;

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}]+|\p{N}+|[^]/gu) ?? [];
}

function replacement(left: string, right: string): Change[] {
  return [
    { value: left, removed: true, added: false },
    { value: right, removed: false, added: true },
  ];
}

/** A number is marked whole, since 152 and 153 are no more alike than 152 and 9. */
function byLetters(left: string, right: string): Change[] {
  const changes = /\p{N}/u.test(left + right)
    ? []
    : (diffChars(left, right, { maxEditLength: MOST_EDITS }) ?? []);
  const common = changes.filter((change) => !change.added && !change.removed);
  const share =
    common.reduce((sum, { count }) => sum + count, 0) / Math.min(left.length, right.length);
  return share >= LEAST_COMMON_SHARE ? changes : replacement(left, right);
}

/** The stretches of each side, which join up to its text. Case and spaces are no difference. */
export function differences(left: string, right: string): [Stretch[], Stretch[]] {
  const [leftWords, rightWords] = [wordsOf(left), wordsOf(right)];
  const lower = (words: string[]): string[] => words.map((word) => word.toLowerCase());
  const runs = diffArrays(lower(leftWords), lower(rightWords), { maxEditLength: MOST_EDITS }) ?? [];
  const sides: [Stretch[], Stretch[]] = [[], []];
  let [removed, added] = ["", ""];
  const flush = (): void => {
    for (const change of byLetters(removed, added)) {
      const differs = (change.added || change.removed) && change.value.trim() !== "";
      if (!change.added) sides[0].push({ text: change.value, differs });
      if (!change.removed) sides[1].push({ text: change.value, differs });
    }
    [removed, added] = ["", ""];
  };
  for (const run of runs) {
    const fromLeft = run.added ? "" : leftWords.splice(0, run.count).join("");
    const fromRight = run.removed ? "" : rightWords.splice(0, run.count).join("");
    if (run.added || run.removed) {
      removed += fromLeft;
      added += fromRight;
      continue;
    }
    flush();
    sides[0].push({ text: fromLeft, differs: false });
    sides[1].push({ text: fromRight, differs: false });
  }
  removed += leftWords.join("");
  added += rightWords.join("");
  flush();
  return sides;
}
