// Every call to the server goes through here.

import { stored } from "../stored";

export const token = stored("token", "", sessionStorage);

/** `code` is a canonical status code such as NOT_FOUND, or OFFLINE if there was no answer. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof ApiError ? error.code : undefined;
}

export interface Call {
  method?: "POST" | "DELETE";
  query?: Record<string, string | number | boolean | undefined>;
  /** A file is sent as it is, and anything else as JSON. */
  body?: object;
  accept?: string;
  signal?: AbortSignal;
}

interface ErrorReply {
  error?: { code: string; message: string };
}

/** The browser reports every failure of the network as a TypeError. */
async function overNetwork<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof TypeError ? new ApiError("OFFLINE", error.message) : error;
  }
}

async function send(
  path: string,
  { method, query, body, accept, signal }: Call,
): Promise<Response> {
  const url = new URL(path, document.baseURI);
  for (const [name, value] of Object.entries(query ?? {})) {
    if (value !== undefined && value !== "") url.searchParams.set(name, String(value));
  }
  const isFile = body instanceof Blob;
  const headers = new Headers({ Accept: accept ?? "application/json" });
  if (token.get()) headers.set("Authorization", `Bearer ${token.get()}`);
  if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
  const response = await overNetwork(
    fetch(url, {
      method: method ?? (body ? "POST" : "GET"),
      headers,
      body: isFile ? body : JSON.stringify(body),
      signal,
    }),
  );
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({}))) as ErrorReply;
  // An error that is not the server's own comes from a proxy in front of it.
  const code = error?.code ?? (response.status === 413 ? "TOO_LARGE" : "OFFLINE");
  throw new ApiError(code, error?.message ?? response.statusText);
}

export async function request<Reply>(path: string, call: Call = {}): Promise<Reply> {
  const response = await send(path, call);
  return (response.status === 204 ? undefined : await overNetwork(response.json())) as Reply;
}

/** For a reply in JSON Lines. */
export async function* requestLines<Line>(path: string, call: Call): AsyncGenerator<Line> {
  const response = await send(path, { ...call, accept: "application/x-ndjson" });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value } = await overNetwork(reader.read());
    if (value === undefined) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const text of lines) {
      const line = JSON.parse(text) as Line & ErrorReply;
      if (line.error) throw new ApiError(line.error.code, line.error.message);
      yield line as Line;
    }
  }
}

/** Saves a reply as a file. A plain link would not carry the token. */
export async function download(path: string, name: string, query?: Call["query"]): Promise<void> {
  const response = await send(path, { query, accept: "*/*" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await overNetwork(response.blob()));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
