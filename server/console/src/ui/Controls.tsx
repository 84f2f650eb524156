// Thin wrappers of the browser's own controls, which bring their keys and roles with them.

import type { LucideIcon } from "lucide-react";
import { useId, type ReactNode } from "react";
import { Spinner } from "./States";

export type Choice<T extends string = string> = [value: T, label: string];

export function Field(props: { label: string; help?: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      <span>{props.label}</span>
      {props.children}
      {props.help && <small>{props.help}</small>}
    </label>
  );
}

export function Select<T extends string>(props: {
  /** For one that is not in a Field. */
  label?: string;
  value: T;
  choices: Choice<T>[];
  onChange: (value: T) => void;
}): ReactNode {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value as T)}
    >
      {props.choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox(props: {
  label: string;
  help?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): ReactNode {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      <span>
        {props.label}
        {props.help && <small>{props.help}</small>}
      </span>
    </label>
  );
}

/** Radio buttons that look like a row of tabs, or of tiles. */
export function Radios<T extends string>(props: {
  label: string;
  look: "tabs" | "tiles";
  value: T;
  choices: [value: T, content: ReactNode][];
  onChange: (value: T) => void;
}): ReactNode {
  const name = useId();
  return (
    <div className={`radios ${props.look}`} role="radiogroup" aria-label={props.label}>
      {props.choices.map(([value, content]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {content}
        </label>
      ))}
    </div>
  );
}

/** While it is `busy` it ignores presses, but keeps the focus, which a disabled one would lose. */
export function Button(props: {
  icon?: LucideIcon;
  look?: "primary" | "danger";
  busy?: boolean;
  disabled?: boolean;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <button
      type={props.onClick ? "button" : "submit"}
      className={props.look}
      disabled={props.disabled}
      aria-busy={props.busy}
      onClick={(event) => (props.busy ? event.preventDefault() : props.onClick?.())}
    >
      {props.busy ? <Spinner /> : props.icon && <props.icon />}
      {props.children}
    </button>
  );
}

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
}): ReactNode {
  const { label, onClick } = props;
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={onClick}>
      <props.icon />
    </button>
  );
}
