import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { refreshIndexes } from "../api/cache";
import { ApiError, requestLines } from "../api/request";
import type { Difference, Index } from "../api/types";
import type { RunProgress } from "../api/workspace";

interface Line {
  progress?: { stage: string; rows: number; expected_rows: number };
  index?: Index;
  difference?: Difference;
}

/** A sync or a rebuild, with its progress. It is cancelled when its component goes. */
export function useLongCall(
  path: string,
  body: () => object | Promise<object>,
): [UseMutationResult<Line, Error, void>, RunProgress | undefined] {
  const [progress, setProgress] = useState<RunProgress>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const call = useMutation({
    async mutationFn() {
      const { signal } = (running.current = new AbortController());
      for await (const line of requestLines<Line>(path, { body: await body(), signal })) {
        if (!line.progress) return line;
        const { stage, rows, expected_rows } = line.progress;
        setProgress({ activity: stage, done: rows, total: expected_rows });
      }
      throw new ApiError("OFFLINE", "");
    },
    onSettled: refreshIndexes,
  });
  return [call, progress];
}
