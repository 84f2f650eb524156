// One reviewer's way through the queue of an index: what was skipped, and what can be undone.

import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import { queryClient, refreshIndexes } from "../api/cache";
import { codeOf } from "../api/request";
import { decide, useQueue } from "../api/service";
import type { Decision, Question, Queue } from "../api/types";
import { stored } from "../stored";
import { reviewer } from "../ui/Gates";

export type Answer = "same" | "different" | "skip";

interface Step {
  question: Question;
  /** Not set for a skip. */
  decision?: Decision;
}

interface Trail {
  /** The latest last. */
  steps: Step[];
  skipped: string[];
  decided: number;
  /** A question that was undone. It comes next, wherever the queue has it now. */
  reopened?: Question;
}

const MOST_STEPS = 100;
const QUEUE_PAGE = 20;
const NEW_TRAIL: Trail = { steps: [], skipped: [], decided: 0 };

const trails = stored<[index: string, trail: Trail][]>("review", [], sessionStorage);

export function identityOf({ key, input, other_key }: Question): string {
  return JSON.stringify([key, input, other_key]);
}

export interface ReviewSession {
  queue: UseQueryResult<Queue>;
  question: Question | undefined;
  decided: number;
  /** While a step is being saved, no other is taken. */
  busy: boolean;
  error: Error | null;
  lastStep: Answer | "undo" | undefined;
  /** `otherKey` is the question's own, or that of a better row. */
  answer: (answer: Answer, otherKey: string) => void;
  /** Not set if there is nothing to undo. */
  undo: (() => void) | undefined;
  forgetSkips: () => void;
}

export function useReviewSession(index: string): ReviewSession {
  const trail = new Map(trails.use()).get(index) ?? NEW_TRAIL;
  const { steps, skipped, decided } = trail;
  const save = (changes: Partial<Trail>): void =>
    trails.set([
      ...new Map(trails.get()).set(index, { ...trail, reopened: undefined, ...changes }),
    ]);

  // Enough that some are always left which were not skipped.
  const queue = useQueue(index, QUEUE_PAGE * (Math.ceil(skipped.length / QUEUE_PAGE) + 1));
  const question =
    trail.reopened ?? queue.data?.questions.find((next) => !skipped.includes(identityOf(next)));

  async function answer(asked: Question, type: Answer, other_key: string): Promise<void> {
    const after = (step: Step): Step[] => [...steps, step].slice(-MOST_STEPS);
    if (type === "skip") {
      save({ steps: after({ question: asked }), skipped: [...skipped, identityOf(asked)] });
      return;
    }
    const decision = {
      type,
      other_key,
      ...(asked.input ? { input: asked.input } : { key: asked.key }),
    };
    const { stored: isNew } = await decide(index, reviewer.get(), [decision]);
    // If another reviewer has just given the same answer, it is not this one's to undo.
    save(isNew ? { steps: after({ question: asked, decision }), decided: decided + 1 } : {});
  }

  async function undo({ question: asked, decision }: Step): Promise<void> {
    const earlier = steps.slice(0, -1);
    try {
      if (decision) await decide(index, reviewer.get(), [{ ...decision, type: "forget" }]);
    } catch (error) {
      if (codeOf(error) === "FAILED_PRECONDITION") save({ steps: earlier }); // It never will work.
      throw error;
    }
    save({
      steps: earlier,
      skipped: skipped.filter((identity) => identity !== identityOf(asked)),
      decided: decided - (decision ? 1 : 0),
      reopened: asked,
    });
  }

  // One answer can settle other questions, so the next is taken from the queue as it is afterwards.
  const mutationKey = ["review", index];
  const step = useMutation({
    mutationKey,
    mutationFn: ({ work }: { name: Answer | "undo"; work: () => Promise<void> }) => work(),
    onSettled: (_data, _error, { name }) => (name === "skip" ? undefined : refreshIndexes()),
  });
  const take = (name: Answer | "undo", work: () => Promise<void>): void => {
    // `step.isPending` lags, and would drop a key that is pressed as the next question appears.
    if (queryClient.isMutating({ mutationKey }) === 0) step.mutate({ name, work });
  };
  const latest = steps.at(-1);

  return {
    queue,
    question,
    decided,
    busy: step.isPending,
    error: step.error,
    lastStep: step.isSuccess ? step.variables.name : undefined,
    answer: (type, otherKey) => question && take(type, () => answer(question, type, otherKey)),
    undo: latest && (() => take("undo", () => undo(latest))),
    forgetSkips: () => save({ skipped: [] }),
  };
}
