// What the user has set up and run. It is stored, so a reload finds it again.

import { discard, startRun, type Table, type Task } from "../api/workspace";
import type { Pair } from "../files/pairs";
import { amend, stored } from "../stored";

export type Mode = "index" | "file" | "group";

export const SWITCHES = {
  index: ["--one-to-one", "--detail", "--rest", "--keep-reviews"],
  file: ["--one-to-one", "--detail", "--rest"],
  group: ["--merge"],
} as const;
export type Switch = (typeof SWITCHES)[Mode][number];

/** As the command's own default for --accept. */
export const USUAL_ACCEPT = 90;

/** The columns of a result that were compared: the row's own, and those of its answer. */
export interface Compared {
  own: string[];
  answer: string[];
}

export interface StartedRun {
  id: string;
  task: Task;
  compared: Compared[];
}

export interface Draft {
  input?: Table;
  /** Not set until the user chooses. */
  mode?: Mode;
  index: string;
  reference?: Table;
  /** Not set while the guess stands. */
  pairs?: Pair[];
  switches: Switch[];
  run?: StartedRun;
  /** In percent. */
  accept: number;
}

export const draft = stored<Draft>("cleanse", { index: "", switches: [], accept: USUAL_ACCEPT });

/** Takes the place of the last run. */
export async function begin(task: Task, compared: Compared[]): Promise<void> {
  const id = await startRun(task);
  discard("runs", draft.get().run?.id);
  amend(draft, { run: { id, task, compared } });
}

export function abandonRun(): void {
  discard("runs", draft.get().run?.id);
  amend(draft, { run: undefined });
}
