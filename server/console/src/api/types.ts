// The messages of proto/akin/v1 as the HTTP API spells them, as far as the console reads them.

export type Row = Record<string, string | null | undefined>;
export type Verdict = "match" | "review" | "none";
export type Right = "matching" | "review" | "admin";

export const KINDS = [
  "text",
  "person",
  "organisation",
  "address",
  "phone",
  "email",
  "date",
  "code",
  "number",
  "latitude",
  "longitude",
] as const;
export type Kind = (typeof KINDS)[number];

export interface Me {
  right: Right;
  tokens: boolean;
  version: string;
}

export interface Definition {
  header: string[];
  key: string;
  columns: { name: string; exact: boolean }[];
  entities: boolean;
}

export interface IndexColumns {
  definition: Definition;
  kinds?: Record<string, Kind | undefined>;
}

export interface Index extends Partial<IndexColumns> {
  name: string;
  version: number;
  row_count: number;
  problem: string;
  source?: { name?: string; table?: string };
  upkeep?: { maintain: boolean; sync_seconds: number };
  lag_seconds?: number;
  pending_changes: number;
  declared: boolean;
  entity_count: number;
  decision_count: number;
}

export interface Difference {
  inserted: number;
  updated: number;
  removed: number;
  unchanged: number;
}

export interface Match {
  row: Row;
  confidence: number;
  verdict: Verdict;
  explanation?: { reasons: string[] };
}

export interface Suggestion {
  row: Row;
  entity?: number;
}

export interface Question {
  type: "doubtful_link" | "near_miss" | "lookup";
  key: string;
  row?: Row;
  input?: Row;
  other_key: string;
  other_row: Row;
  confidence: number;
  settles: number;
  reasons: string[];
}

export interface Queue {
  questions: Question[];
  open_count: number;
}

export interface Decision {
  type: "same" | "different" | "forget";
  key?: string;
  input?: Row;
  other_key: string;
  who?: string;
}

export interface Link {
  key: string;
  other_key: string;
  confidence: number;
  decision?: Decision & { time: number };
}

export interface EntityEvent {
  version: number;
  type: "made" | "joined" | "merged" | "split" | "moved" | "left" | "ended";
  key: string;
  entity: number;
  former_entity: number;
}

export interface Entity {
  entity: number;
  rows: Row[];
  size: number;
  merged: Row;
  links: Link[];
  neighbours: { entity: number; size: number; row: Row }[];
  history: EntityEvent[];
}
