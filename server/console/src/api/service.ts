// The calls of the HTTP API. Every query of an index has a key that starts with "indexes".

import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { codeOf, request } from "./request";
import type * as api from "./types";

const POLL_MS = 5000;
const RIGHTS: api.Right[] = ["matching", "review", "admin"];

export function indexPath(index: string, rest = ""): string {
  return `v1/indexes/${encodeURIComponent(index)}${rest}`;
}

/** Who the server takes the user for. It is also how the console knows that the server is there. */
export function useMe(): UseQueryResult<api.Me> {
  return useQuery({
    queryKey: ["me"],
    queryFn: () => request<api.Me>("v1/me"),
    staleTime: POLL_MS,
    retryOnMount: false,
    refetchInterval({ state }) {
      if (!state.error) return POLL_MS;
      return codeOf(state.error) === "OFFLINE" ? 1000 : false;
    },
  });
}

export function useHasRight(right: api.Right): boolean {
  return RIGHTS.indexOf(useMe().data?.right ?? "matching") >= RIGHTS.indexOf(right);
}

async function listIndexes(page_token = ""): Promise<api.Index[]> {
  const page = await request<{ indexes: api.Index[]; next_page_token: string }>("v1/indexes", {
    query: { page_token },
  });
  return page.indexes.concat(page.next_page_token ? await listIndexes(page.next_page_token) : []);
}

/** With `live`, their state is kept current. It needs the right to review. */
export function useIndexes({ live = false } = {}): UseQueryResult<api.Index[]> {
  return useQuery({
    queryKey: ["indexes"],
    queryFn: () => listIndexes(),
    enabled: useHasRight("review"),
    refetchInterval: live && POLL_MS,
  });
}

export function useIndexColumns(index: string): UseQueryResult<api.IndexColumns> {
  return useQuery({
    queryKey: ["indexes", index, "columns"],
    queryFn: () => request<api.IndexColumns>(indexPath(index, "/columns")),
    enabled: index !== "",
  });
}

export function useSuggestions(index: string, text: string): UseQueryResult<api.Suggestion[]> {
  return useQuery({
    queryKey: ["indexes", index, "suggest", text],
    async queryFn({ signal }) {
      if (text.trim() === "") return [];
      const call = { query: { q: text.slice(0, 300), limit: 8 }, signal };
      return (await request<{ matches: api.Suggestion[] }>(indexPath(index, "/suggest"), call))
        .matches;
    },
    placeholderData: keepPreviousData,
  });
}

export async function lookUp(
  index: string,
  input: api.Row,
  options: { max_matches?: number; against?: { value: string } },
  signal?: AbortSignal,
): Promise<api.Match[]> {
  const { answers } = await request<{ answers: { matches: api.Match[] }[] }>(
    indexPath(index, "/lookup"),
    { body: { rows: [input], options: { ...options, explain: true } }, signal },
  );
  return answers[0]?.matches ?? [];
}

export function useQueue(index: string, limit: number): UseQueryResult<api.Queue> {
  return useQuery({
    queryKey: ["indexes", index, "questions", limit],
    queryFn: () => request<api.Queue>(indexPath(index, "/questions"), { query: { limit } }),
    placeholderData: keepPreviousData,
  });
}

export function useEntity(index: string, id: string): UseQueryResult<api.Entity> {
  return useQuery({
    queryKey: ["indexes", index, "entity", id],
    queryFn: () => request<api.Entity>(indexPath(index, `/entities/${encodeURIComponent(id)}`)),
  });
}

export function entityOfRow(index: string, key: string): Promise<api.Entity> {
  return request(indexPath(index, "/entity"), { query: { key } });
}

/** All or none. It never takes back what somebody else decided. */
export function decide(
  index: string,
  who: string,
  decisions: api.Decision[],
): Promise<{ stored: number }> {
  return request(indexPath(index, "/decisions"), {
    body: { who, forget_own_only: true, decisions },
  });
}
