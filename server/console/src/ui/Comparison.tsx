import { Check, Minus, X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { cellOf, comparedNames } from "../api/columns";
import type { Definition, Row } from "../api/types";
import { useCommonText } from "../language/common";
import { percent } from "../language/language";
import { leaningOf, useReason } from "../language/reasons";
import { differences, type Stretch } from "./differences";

/** One line of a comparison. Only a `compared` one has its differences marked. */
export interface Line {
  name: string;
  left?: string;
  right?: string;
  compared: boolean;
}

/** For two rows of one index. The compared columns come first. */
export function linesOfRows(left: Row, right: Row, definition: Definition): Line[] {
  const compared = comparedNames(definition);
  return [...new Set([...compared, ...definition.header])].map((name) => ({
    name,
    left: cellOf(left, name),
    right: cellOf(right, name),
    compared: compared.includes(name),
  }));
}

function Value({ text, stretches }: { text?: string; stretches?: Stretch[] }): ReactNode {
  const common = useCommonText();
  if (text === "") return <span className="blank">{common.blank}</span>;
  return (
    stretches?.map((stretch, i) => (
      <Fragment key={i}>{stretch.differs ? <mark>{stretch.text}</mark> : stretch.text}</Fragment>
    )) ?? text
  );
}

/** Two rows side by side. */
export function Comparison(props: { left: string; right: string; lines: Line[] }): ReactNode {
  const common = useCommonText();
  return (
    <table className="comparison">
      <thead>
        <tr>
          <th scope="col">{common.column}</th>
          <th scope="col">{props.left}</th>
          <th scope="col">{props.right}</th>
        </tr>
      </thead>
      <tbody>
        {props.lines.map(({ name, left, right, compared }, i) => {
          const marked = compared && left && right ? differences(left, right) : undefined;
          return (
            <tr key={i} className={compared ? "compared" : undefined}>
              <th scope="row">{name}</th>
              <td>
                <Value text={left} stretches={marked?.[0]} />
              </td>
              <td>
                <Value text={right} stretches={marked?.[1]} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

const LEANING_ICONS = { for: Check, against: X, neither: Minus };

export function Reasons({ reasons }: { reasons: string[] }): ReactNode {
  const inOwnWords = useReason();
  return (
    <ul className="reasons">
      {reasons.map((reason, i) => {
        const leaning = leaningOf(reason);
        const Icon = LEANING_ICONS[leaning];
        return (
          <li key={i} className={leaning}>
            <Icon /> {inOwnWords(reason)}
          </li>
        );
      })}
    </ul>
  );
}

export function Confidence({ value }: { value: number }): ReactNode {
  return (
    <span className="confidence">
      <span className="track" aria-hidden>
        <span style={{ width: `${value * 100}%` }} />
      </span>
      {percent(value)}
    </span>
  );
}
