import { useMutation } from "@tanstack/react-query";
import { Download, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { download } from "../api/request";
import { useMe } from "../api/service";
import { useRun, type FinishedRun, type RunResult } from "../api/workspace";
import { useCommonText } from "../language/common";
import { duration, language } from "../language/language";
import { amend } from "../stored";
import { Command } from "../ui/Command";
import { Button } from "../ui/Controls";
import { Card, Page } from "../ui/Layout";
import { RunWatcher } from "../ui/Progress";
import { Failure } from "../ui/States";
import { abandonRun, begin, draft, type StartedRun } from "./draft";
import { ResultRows } from "./ResultRows";
import { useText } from "./text";
import { tally, Threshold } from "./Threshold";

function Outcome(props: { run: StartedRun; command: string; result: RunResult }): ReactNode {
  const { run, result } = props;
  const text = useText();
  const common = useCommonText();
  const { accept } = draft.use();
  const grouping = run.task.action === "group";
  const merged = run.task.options.some(([flag]) => flag === "--merge");
  const verdictNames = grouping ? text.groupVerdicts : common.verdicts;
  const needsToken = useMe().data?.tokens && run.task.index;
  const reach = needsToken ? "token" : props.command.includes(" --data-dir ") ? "folder" : "plain";
  const least = String(accept / 100);

  // A threshold changes only the verdicts of a lookup, but it changes the groups of a grouping.
  const regrouping = useMutation({
    mutationFn() {
      const options = run.task.options.filter(([flag]) => flag !== "--min-confidence");
      return begin(
        { ...run.task, options: [...options, ["--min-confidence", least]] },
        run.compared,
      );
    },
  });
  const regroup = grouping && tally(result, accept).review > 0 && (
    <Button icon={RefreshCw} busy={regrouping.isPending} onClick={regrouping.mutate}>
      {text.regroup(`${accept}%`)}
    </Button>
  );

  return (
    <>
      {!merged && (
        <Card
          title={grouping ? text.groupThreshold : text.threshold}
          help={grouping ? text.groupThresholdHelp : text.thresholdHelp}
          actions={regroup}
        >
          <Failure error={regrouping.error} />
          <Threshold
            result={result}
            accept={accept}
            verdictNames={verdictNames}
            onChange={(next) => amend(draft, { accept: next })}
          />
        </Card>
      )}
      <ResultRows
        run={run}
        result={result}
        accept={accept}
        verdictNames={merged ? undefined : verdictNames}
      />
      <Card title={text.command} help={text.commandHelp[reach]}>
        <Command command={grouping ? props.command : `${props.command} --accept ${least}`} />
      </Card>
    </>
  );
}

function RunPage({ run }: { run: StartedRun }): ReactNode {
  const { input, reference, index } = run.task;
  const text = useText();
  const common = useCommonText();
  const chosen = language.use();
  const { data, error } = useRun(run.id);
  const finished = !error && data?.state === "done" ? data : undefined;
  const saving = useMutation({
    mutationFn: ([{ output_stem }, format]: [FinishedRun, string]) =>
      download(`console/runs/${run.id}/download`, `${output_stem}.${format}`, {
        format,
        accept: draft.get().accept,
      }),
  });
  const source = reference?.file.name ?? index;
  const lead = [
    source === undefined ? text.grouped : text.lookedUpIn(source),
    finished &&
      text.finished(
        common.rows(finished.result?.row_count ?? 0),
        duration(Math.max(finished.seconds, 0.1), chosen),
      ),
  ];
  const saveButton = (of: FinishedRun, format: "csv" | "xlsx"): ReactNode => (
    <Button
      look={format === "xlsx" ? "primary" : undefined}
      icon={Download}
      busy={saving.isPending && saving.variables[1] === format}
      onClick={() => saving.mutate([of, format])}
    >
      {text[format]}
    </Button>
  );
  return (
    <Page
      title={input.file.name}
      lead={lead.filter(Boolean).join(" · ")}
      back={{ to: "/cleanse", label: text.back }}
      actions={
        finished && (
          <>
            {saveButton(finished, "csv")}
            {saveButton(finished, "xlsx")}
          </>
        )
      }
    >
      <Failure error={saving.error} />
      <RunWatcher id={run.id} leaveLabel={text.back} onLeave={abandonRun}>
        {({ command, result }) => result && <Outcome run={run} command={command} result={result} />}
      </RunWatcher>
      {!error && data?.state === "running" && <p className="help">{text.keepsRunning}</p>}
    </Page>
  );
}

export function ResultPage(): ReactNode {
  const { run } = draft.use();
  return run ? <RunPage key={run.id} run={run} /> : <Redirect to="/cleanse" replace />;
}
