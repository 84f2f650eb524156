// The calls of cleanse/workspace: uploads, and runs over them.

import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { ApiError, request } from "./request";
import type { Difference, Kind, Verdict } from "./types";

/** The server's own limit. A browser does not show a refusal that comes in mid-upload. */
export const MOST_UPLOAD_MIB = 256;

export interface UploadedFile {
  id: string;
  name: string;
  bytes: number;
  sheets: string[];
}

/** A table in an uploaded file. A setting that is empty is left to the server. */
export interface Table {
  file: UploadedFile;
  sheet: string;
  encoding: string;
  separator: string;
  skipRows: string;
  noHeader: boolean;
}

export interface Preview {
  header: string[];
  rows: string[][];
  row_count: number;
  notes: string;
}

/** As on the command line. */
export type Option = [flag: string, value?: string];

export interface Task {
  action: "lookup" | "group" | "create" | "sync";
  input: Table;
  reference?: Table;
  index?: string;
  options: Option[];
}

export interface RunProgress {
  activity: string;
  done: number;
  /** 0 if it is not known. */
  total: number;
}

/** The answers whose confidence, in percent and rounded down, is the bin's position. */
export interface Bin {
  answers: number;
  expected_wrong: number;
}

export interface RunResult {
  header: string[];
  row_count: number;
  histogram: Bin[];
}

export interface FinishedRun {
  state: "done";
  seconds: number;
  notes: string;
  command: string;
  output_stem: string;
  result?: RunResult;
  difference?: Difference;
}

export type Run =
  | ({ state: "running" } & RunProgress)
  | { state: "failed"; code: string; message: string }
  | FinishedRun;

export interface RowFilter {
  accept: number;
  verdict?: Verdict;
  text: string;
  sort?: number;
  descending: boolean;
}

export interface ResultRow {
  number: number;
  verdict: Verdict;
  cells: string[];
}

export interface ResultPage {
  total: number;
  rows: ResultRow[];
}

export const PAGE_ROWS = 100;

function describe(table: Table): object {
  const settings: Option[] = [
    ["--encoding", table.encoding],
    ["--separator", table.separator],
    ["--skip-rows", table.skipRows],
  ];
  const options = settings.filter(([, value]) => value !== "");
  if (table.noHeader) options.push(["--no-header"]);
  return { file: table.file.id, sheet: table.sheet, options };
}

export async function upload(chosen: File): Promise<Table> {
  if (chosen.size > MOST_UPLOAD_MIB * 2 ** 20) throw new ApiError("TOO_LARGE", "");
  const file = await request<UploadedFile>("console/files", {
    query: { name: chosen.name },
    body: chosen,
  });
  return { file, sheet: "", encoding: "", separator: "", skipRows: "", noHeader: false };
}

/** If this fails, the server still removes it once it has gone unused for long. */
export function discard(kind: "files" | "runs", id: string | undefined): void {
  if (id) request(`console/${kind}/${id}`, { method: "DELETE" }).catch(() => undefined);
}

export function previewQuery(table: Table | undefined): UseQueryOptions<Preview> {
  const body = table && describe(table);
  return {
    queryKey: ["workspace", "preview", body],
    queryFn: ({ signal }) => request<Preview>("console/preview", { body, signal }),
    enabled: table !== undefined,
    staleTime: Infinity,
    retryOnMount: false,
  };
}

/** What each of `columns` seems to hold, by its name. */
export function useKinds(
  table: Table | undefined,
  columns: string[],
): Record<string, Kind | undefined> {
  const distinct = [...new Set(columns)].filter(Boolean);
  const body = table && { table: describe(table), columns: distinct };
  const { data } = useQuery({
    queryKey: ["workspace", "kinds", body],
    queryFn: ({ signal }) => request<{ kinds: Kind[] }>("console/kinds", { body, signal }),
    enabled: table !== undefined && distinct.length > 0,
    staleTime: Infinity,
  });
  return Object.fromEntries(distinct.map((name, i) => [name, data?.kinds[i]]));
}

/** Gives the run's id. */
export async function startRun(task: Task): Promise<string> {
  const { input, reference } = task;
  const body = { ...task, input: describe(input), reference: reference && describe(reference) };
  return (await request<{ id: string }>("console/runs", { body })).id;
}

export function useRun(id: string): UseQueryResult<Run> {
  return useQuery({
    queryKey: ["workspace", "run", id],
    queryFn: () => request<Run>(`console/runs/${id}`),
    refetchInterval: ({ state }) => !state.error && state.data?.state === "running" && 250,
  });
}

export function pageQuery(
  run: string,
  filter: RowFilter,
  page: number,
): UseQueryOptions<ResultPage> {
  const query = { ...filter, offset: page * PAGE_ROWS, limit: PAGE_ROWS };
  return {
    queryKey: ["workspace", "rows", run, query],
    queryFn: ({ signal }) => request<ResultPage>(`console/runs/${run}/rows`, { query, signal }),
    staleTime: Infinity,
    gcTime: 20_000,
  };
}
