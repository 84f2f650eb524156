import type { ReactNode } from "react";
import { ApiError, codeOf } from "../api/request";
import { useRun, type FinishedRun, type RunProgress } from "../api/workspace";
import { useCommonText } from "../language/common";
import { Button } from "./Controls";
import { Failure } from "./States";

export function Progress(props: { progress?: RunProgress; onCancel: () => void }): ReactNode {
  const common = useCommonText();
  const { activity = "", done = 0, total = 0 } = props.progress ?? {};
  const label = common.activities[activity.split(/\W/)[0] ?? ""] ?? common.starting;
  const known = done > 0 && total >= done;
  return (
    <div className="progress">
      <div>
        <strong role="status">{label}…</strong>
        <span className="help">
          {known ? common.progress(done, total) : done > 0 && common.rows(done)}
        </span>
      </div>
      <progress aria-label={label} max={known ? total : 1} value={known ? done : undefined} />
      <Button onClick={props.onCancel}>{common.cancel}</Button>
    </div>
  );
}

/** Follows a run to its end. `onLeave` cancels it, or leaves one that has failed. */
export function RunWatcher(props: {
  id: string;
  leaveLabel: string;
  onLeave: () => void;
  children: (run: FinishedRun) => ReactNode;
}): ReactNode {
  const { data: run, error, refetch } = useRun(props.id);
  const failure = run?.state === "failed" ? new ApiError(run.code, run.message) : error;
  const leave = <Button onClick={props.onLeave}>{props.leaveLabel}</Button>;
  // The run may be going on, so there is no offer to leave it.
  if (codeOf(error) === "OFFLINE") return <Failure error={error} retry={refetch} />;
  if (failure) return <Failure error={failure} actions={leave} />;
  if (run?.state === "done") return props.children(run);
  return (
    <Progress progress={run?.state === "running" ? run : undefined} onCancel={props.onLeave} />
  );
}
