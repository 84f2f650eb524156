// How the columns of a result are laid out on the screen. A download keeps the command's order.

import type { ResultRow } from "../api/workspace";
import type { Line } from "../ui/Comparison";
import type { Compared } from "./draft";

const MOST_COLUMNS = 80;

export interface GridColumn {
  name: string;
  /** In the result's header. */
  position: number;
  width: number;
  /** Its cells belong to the answer, and not to the user's own row. */
  isAnswer: boolean;
}

/** Hangul and its like are about twice as wide as Latin letters. */
function widthOf(text: string): number {
  return 6.9 * (text.length + 0.9 * (text.match(/[\u1100-\uffff]/g)?.length ?? 0));
}

/** What was compared comes first, each value beside its answer, and the scores last. The widths fit most of `sample`. */
export function layOut(header: string[], compared: Compared[], sample: ResultRow[]): GridColumn[] {
  const first = [
    "_Confidence",
    "_key_out",
    ...compared.flatMap(({ own, answer }) => [...own, ...answer]),
  ];
  const answers = new Set(compared.flatMap(({ answer }) => answer));
  return [...new Set([...first, ...header.filter((name) => !name.startsWith("_")), ...header])]
    .filter((name) => name !== "_Verdict" && header.includes(name))
    .slice(0, MOST_COLUMNS)
    .map((name) => {
      const position = header.indexOf(name);
      const widths = sample
        .map(({ cells }) => widthOf(cells[position] ?? ""))
        .sort((a, b) => a - b);
      const widest = Math.max(widthOf(name) + 20, widths[Math.floor(0.95 * widths.length)] ?? 0);
      return {
        name,
        position,
        width: name === "_Confidence" ? 108 : Math.round(Math.min(widest + 20, 320)),
        isAnswer: answers.has(name) || name.startsWith("ref_"),
      };
    });
}

/** A row of the result beside its answer. */
export function linesOf(header: string[], compared: Compared[], { cells }: ResultRow): Line[] {
  const valueOf = (names: string[]): string =>
    names
      .map((name) => cells[header.indexOf(name)])
      .filter(Boolean)
      .join(" ");
  const shown = new Set(compared.flatMap(({ own, answer }) => [...own, ...answer]));
  return [
    ...compared.map(({ own, answer }) => ({
      name: own.join(" + "),
      left: valueOf(own),
      right: valueOf(answer),
      compared: true,
    })),
    ...header
      .filter((name) => !shown.has(name) && name !== "_Verdict" && name !== "_Confidence")
      .map((name) => ({
        name,
        [/^(ref)?_/.test(name) ? "right" : "left"]: valueOf([name]),
        compared: false,
      })),
  ];
}
