import type { ReactNode } from "react";
import type { Index } from "../api/types";
import { duration, language } from "../language/language";
import { Field } from "../ui/Controls";
import { useText } from "./text";

export function State({ index: { problem, upkeep } }: { index: Index }): ReactNode {
  const { states } = useText();
  if (problem) return <span className="badge wrong">{states.problem}</span>;
  const state = upkeep?.maintain ? "following" : upkeep?.sync_seconds ? "scheduled" : "ready";
  return <span className="badge match">{states[state]}</span>;
}

export function Lag({ index }: { index: Index }): ReactNode {
  const chosen = language.use();
  return index.lag_seconds === undefined ? "–" : duration(index.lag_seconds, chosen);
}

/** Empty if its rows were sent to it. */
export function sourceOf({ source }: Index): string {
  return [source?.name, source?.table].find(Boolean) ?? "";
}

/** A name for the index of this file. It is empty if the file's has no Latin letter or digit. */
export function nameFor(fileName: string): string {
  return (fileName.replace(/\..*/, "").match(/[A-Za-z0-9]+/g) ?? []).join("-").slice(0, 64);
}

export function NameField(props: { name: string; onChange: (name: string) => void }): ReactNode {
  const text = useText();
  return (
    <Field label={text.name} help={text.nameHelp}>
      <input
        required
        maxLength={64}
        pattern="[A-Za-z0-9][A-Za-z0-9_\-]*"
        spellCheck={false}
        value={props.name}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </Field>
  );
}
