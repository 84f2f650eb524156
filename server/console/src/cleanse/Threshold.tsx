// The histogram of a result, and what a threshold would accept of it.

import type { ReactNode } from "react";
import type { Verdict } from "../api/types";
import type { Bin, RunResult } from "../api/workspace";
import { number, percent } from "../language/language";
import { useText } from "./text";

/** As kLeastAcceptPercent in cleanse/workspace/result.h. */
const LEAST_ACCEPT = 51;
const TICKS = [0, 25, 50, 75, 100];

export type Tally = Record<Verdict, number> & { expectedWrong: number };

export function tally({ histogram, row_count }: RunResult, accept: number): Tally {
  const sum = (bins: Bin[], field: keyof Bin): number =>
    bins.reduce((total, bin) => total + bin[field], 0);
  const accepted = histogram.slice(accept);
  const match = sum(accepted, "answers");
  const review = sum(histogram.slice(0, accept), "answers");
  return {
    match,
    review,
    none: row_count - match - review,
    expectedWrong: sum(accepted, "expected_wrong"),
  };
}

function Figure(props: { tone: string; name: string; value: string; note: string }): ReactNode {
  return (
    <div className={`figure ${props.tone}`}>
      <dt>{props.name}</dt>
      <dd>
        <strong>{props.value}</strong> <small>{props.note}</small>
      </dd>
    </div>
  );
}

export function Threshold(props: {
  result: RunResult;
  accept: number;
  verdictNames: Record<Verdict, string>;
  onChange: (accept: number) => void;
}): ReactNode {
  const { result, accept } = props;
  const text = useText();
  const counts = tally(result, accept);
  const wrong = counts.expectedWrong;
  const tallest = Math.max(1, ...result.histogram.map((bin) => bin.answers));
  const share = (part: number, whole: number): string => percent(part / Math.max(whole, 1));
  const place = (bin: number): string => `${(100 * bin) / result.histogram.length}%`;
  return (
    <div className="threshold">
      <dl className="figures">
        {(["match", "review", "none"] as const).map((verdict) => (
          <Figure
            key={verdict}
            tone={verdict}
            name={props.verdictNames[verdict]}
            value={number(counts[verdict])}
            note={text.ofRows(share(counts[verdict], result.row_count))}
          />
        ))}
        <Figure
          tone="wrong"
          name={text.likelyWrong}
          value={text.about(number(wrong < 10 ? wrong : Math.round(wrong)))}
          note={text.likelyWrongOf(share(wrong, counts.match))}
        />
      </dl>
      <div className="histogram">
        <small className="caption">
          {counts.none === result.row_count ? text.noAnswers : text.barScale}
        </small>
        <div className="bars" role="img" aria-label={text.barScale}>
          {result.histogram.map(({ answers }, bin) => (
            <span
              key={bin}
              className={answers === 0 ? undefined : bin >= accept ? "match" : "review"}
              style={{ height: `${100 * Math.sqrt(answers / tallest)}%` }}
              title={text.bar(bin, answers)}
            />
          ))}
          <output style={{ left: place(accept) }} aria-hidden>
            <b>{accept}%</b>
          </output>
        </div>
        <div className="rail" style={{ marginLeft: place(LEAST_ACCEPT), marginRight: place(1) }}>
          <input
            type="range"
            aria-label={text.slider}
            aria-valuetext={`${accept}%`}
            min={LEAST_ACCEPT}
            max={100}
            value={accept}
            onChange={(event) => props.onChange(event.target.valueAsNumber)}
          />
        </div>
        <div className="ticks" aria-hidden>
          {TICKS.map((tick) => (
            <span key={tick}>{tick}%</span>
          ))}
        </div>
      </div>
    </div>
  );
}
