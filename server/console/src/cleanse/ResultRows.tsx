// Browsing a result: its filters, its grid, and one row in full.

import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Verdict } from "../api/types";
import { pageQuery, type ResultRow, type RunResult } from "../api/workspace";
import { number } from "../language/language";
import { Comparison, Confidence } from "../ui/Comparison";
import { Radios } from "../ui/Controls";
import { Dialog } from "../ui/Forms";
import { useSettled } from "../ui/hooks";
import { Card } from "../ui/Layout";
import { layOut, linesOf } from "./columns";
import { USUAL_ACCEPT, type StartedRun } from "./draft";
import { ResultGrid } from "./ResultGrid";
import { useText } from "./text";
import { tally } from "./Threshold";

export function ResultRows(props: {
  run: StartedRun;
  result: RunResult;
  accept: number;
  verdictNames?: Record<Verdict, string>;
}): ReactNode {
  const { run, result, verdictNames } = props;
  const text = useText();
  const [verdict, setVerdict] = useState<Verdict | "all">("all");
  const [typed, setTyped] = useState("");
  const [order, setOrder] = useState<{ sort?: number; descending: boolean }>({ descending: false });
  const [opened, setOpened] = useState<ResultRow>();
  const filter = {
    accept: useSettled(props.accept),
    verdict: verdict === "all" ? undefined : verdict,
    text: useSettled(typed.trim()),
    ...order,
  };
  // The widths come from the unfiltered rows, so that they stay put.
  const sample = useQuery(
    pageQuery(run.id, { accept: USUAL_ACCEPT, text: "", descending: false }, 0),
  ).data;
  const columns = useMemo(
    () => layOut(result.header, run.compared, sample?.rows ?? []),
    [result.header, run.compared, sample],
  );
  const counts = { ...tally(result, props.accept), all: result.row_count };

  // Up, then down, then as it came.
  const sortBy = (sort: number): void => {
    if (sort !== order.sort) setOrder({ sort, descending: false });
    else setOrder(order.descending ? { descending: false } : { sort, descending: true });
  };

  return (
    <Card
      title={text.results}
      actions={
        <>
          {verdictNames && (
            <Radios
              label={text.verdict}
              look="tabs"
              value={verdict}
              choices={(["all", "match", "review", "none"] as const).map((name) => [
                name,
                <>
                  {name === "all" ? text.all : verdictNames[name]}{" "}
                  <small>{number(counts[name])}</small>
                </>,
              ])}
              onChange={setVerdict}
            />
          )}
          <div className="search">
            <Search />
            <input
              type="search"
              aria-label={text.filter}
              placeholder={text.filter}
              maxLength={200}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          </div>
        </>
      }
    >
      <ResultGrid
        run={run.id}
        columns={columns}
        filter={filter}
        verdictNames={verdictNames}
        onSort={sortBy}
        onOpen={setOpened}
      />
      {opened && (
        <Dialog title={text.row(opened.number)} wide onClose={() => setOpened(undefined)}>
          {verdictNames && (
            <p className="actions">
              <span className={`badge ${opened.verdict}`}>{verdictNames[opened.verdict]}</span>
              {opened.verdict !== "none" && (
                <Confidence value={Number(opened.cells[result.header.indexOf("_Confidence")])} />
              )}
            </p>
          )}
          <Comparison
            left={text.yourRow}
            right={run.task.action === "group" ? text.itsGroup : text.itsMatch}
            lines={linesOf(result.header, verdictNames ? run.compared : [], opened)}
          />
        </Dialog>
      )}
    </Card>
  );
}
