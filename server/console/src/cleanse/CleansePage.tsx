// The three steps that lead to a run.

import { useMutation } from "@tanstack/react-query";
import { CopyCheck, Database, Files, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { alternativesOf } from "../api/columns";
import { useHasRight, useIndexColumns, useIndexes } from "../api/service";
import type { IndexColumns } from "../api/types";
import type { Option, Preview, Table } from "../api/workspace";
import { ColumnPairs } from "../files/ColumnPairs";
import * as pairing from "../files/pairs";
import { TablePicker, usePreview } from "../files/TablePicker";
import { useCommonText } from "../language/common";
import { amend } from "../stored";
import { Button, Checkbox, Field, Radios, Select, type Choice } from "../ui/Controls";
import { Prompt } from "../ui/Forms";
import { Card, Page } from "../ui/Layout";
import { Failure, Loaded, Notice } from "../ui/States";
import { abandonRun, begin, draft, SWITCHES, type Compared, type Mode } from "./draft";
import { useText } from "./text";

const MODES = [
  ["index", Database],
  ["file", Files],
  ["group", CopyCheck],
] as const;

function IndexChoice({ index }: { index: string }): ReactNode {
  const text = useText();
  const common = useCommonText();
  const indexes = useIndexes();
  const choose = (name: string): void => amend(draft, { index: name, pairs: undefined });
  if (!useHasRight("review")) {
    return (
      <>
        <Prompt label={common.indexName} submit={common.open} initial={index} onSubmit={choose} />
        <p className="help">{text.typeIndex}</p>
      </>
    );
  }
  return (
    <Loaded query={indexes}>
      {(all) =>
        all.length === 0 ? (
          <Notice>{text.noIndexes}</Notice>
        ) : (
          <Field label={common.index}>
            <Select
              value={index}
              choices={all.map(({ name, row_count }): Choice => [
                name,
                `${name} · ${common.rows(row_count)}`,
              ])}
              onChange={choose}
            />
          </Field>
        )
      }
    </Loaded>
  );
}

interface Sources {
  mode: Mode;
  input: Table;
  preview: Preview;
  reference?: { table: Table; header: string[] };
  index?: { name: string; columns: IndexColumns };
}

function pairsFor(
  { preview: { header }, reference, index }: Sources,
  chosen?: pairing.Pair[],
): pairing.Pair[] {
  const definition = index?.columns.definition;
  const theirs = reference?.header ?? definition?.columns.map(({ name }) => name);
  if (chosen && pairing.fit(chosen, header, theirs)) return chosen;
  if (definition) return pairing.guessForIndex(header, definition);
  return reference ? pairing.guessBetween(header, reference.header) : pairing.guessWithin(header);
}

function comparedIn(sources: Sources, { input, reference }: pairing.Pair): Compared {
  if (!reference) return { own: input, answer: input.map((name) => `${name}_clean`) };
  const header = sources.reference?.header ?? sources.index?.columns.definition.header ?? [];
  const names = reference.flatMap((column) => alternativesOf(column, header).flat());
  return { own: input, answer: [...new Set(names)].map((name) => `ref_${name}`) };
}

function ColumnsStep({ sources }: { sources: Sources }): ReactNode {
  const { mode, input, preview, reference, index } = sources;
  const text = useText();
  const [, navigate] = useLocation();
  const { pairs: chosen, switches } = draft.use();
  const pairs = pairsFor(sources, chosen);
  const complete = pairing.areComplete(pairs);
  const mayReview = useHasRight("review");
  const offered = SWITCHES[mode].filter((flag) => mayReview || flag !== "--keep-reviews");
  const starting = useMutation({
    mutationFn: () =>
      begin(
        {
          action: mode === "group" ? "group" : "lookup",
          input,
          reference: reference?.table,
          index: index?.name,
          options: [
            ...pairing.optionsOf(pairs),
            ...offered.filter((flag) => switches.includes(flag)).map((flag): Option => [flag]),
          ],
        },
        pairs.map((pair) => comparedIn(sources, pair)),
      ),
    onSuccess: () => navigate("/cleanse/result"),
  });
  return (
    <Card step={3} title={text.columns} help={text.columnsHelp}>
      <ColumnPairs
        pairs={pairs}
        input={preview.header}
        reference={reference?.header}
        index={index?.columns}
        sample={index ? undefined : (reference?.table ?? input)}
        onChange={(next) => amend(draft, { pairs: next })}
      />
      <details>
        <summary>{text.more}</summary>
        <div className="checkboxes">
          {offered.map((flag) => (
            <Checkbox
              key={flag}
              label={text.switches[flag][0] ?? flag}
              help={text.switches[flag][1]}
              checked={switches.includes(flag)}
              onChange={(on) =>
                amend(draft, {
                  switches: on ? [...switches, flag] : switches.filter((other) => other !== flag),
                })
              }
            />
          ))}
        </div>
      </details>
      <Failure error={starting.error} />
      <footer>
        {!complete && <span className="help">{text.incomplete}</span>}
        <Button
          look="primary"
          icon={Play}
          disabled={!complete}
          busy={starting.isPending}
          onClick={starting.mutate}
        >
          {(mode === "group" ? text.group : text.lookUp)(preview.row_count)}
        </Button>
      </footer>
    </Card>
  );
}

function LaterSteps({ input, preview }: { input: Table; preview: Preview }): ReactNode {
  const text = useText();
  const current = draft.use();
  const names = useIndexes().data?.map(({ name }) => name);
  const mode = current.mode ?? (names?.length ? "index" : "file");
  const indexName = names && !names.includes(current.index) ? (names[0] ?? "") : current.index;
  const columns = useIndexColumns(mode === "index" ? indexName : "");
  const table = mode === "file" ? current.reference : undefined;
  const header = usePreview(table)?.header;
  const reference = table && header && { table, header };
  const index = columns.data && { name: indexName, columns: columns.data };
  return (
    <>
      <Card step={2} title={text.goal}>
        <Radios
          label={text.goal}
          look="tiles"
          value={mode}
          choices={MODES.map(([name, Icon]) => [
            name,
            <>
              <Icon />
              <strong>{text.modes[name][0]}</strong>
              <small>{text.modes[name][1]}</small>
            </>,
          ])}
          onChange={(next) => amend(draft, { mode: next, pairs: undefined })}
        />
        {mode === "index" && <IndexChoice index={indexName} />}
        <Failure error={columns.error} retry={columns.refetch} />
        {mode === "file" && (
          <TablePicker table={table} onChange={(next) => amend(draft, { mode, reference: next })} />
        )}
      </Card>
      {(mode === "group" || reference !== undefined || index !== undefined) && (
        <ColumnsStep sources={{ mode, input, preview, reference, index }} />
      )}
    </>
  );
}

export function CleansePage(): ReactNode {
  const text = useText();
  const { input, run } = draft.use();
  const preview = usePreview(input);
  const setInput = (table: Table | undefined): void => {
    if (!table) abandonRun(); // To remove a file also removes what was made of it.
    amend(draft, { input: table });
  };
  return (
    <Page title={text.title} lead={text.lead}>
      {run && preview && (
        <Notice
          actions={
            <Link className="button" to="/cleanse/result">
              {text.showRun}
            </Link>
          }
        >
          {text.lastRun(run.task.input.file.name)}
        </Notice>
      )}
      <Card step={1} title={text.file}>
        <TablePicker table={input} onChange={setInput} />
      </Card>
      {input && preview ? (
        <LaterSteps input={input} preview={preview} />
      ) : (
        <ol className="steps-ahead">
          {[text.goal, text.columns].map((title, i) => (
            <li key={i}>
              <span className="step">{i + 2}</span> {title}
            </li>
          ))}
        </ol>
      )}
    </Page>
  );
}
