import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { cellOf, summaryOf } from "../api/columns";
import { lookUp, useSuggestions } from "../api/service";
import type { Definition, Row } from "../api/types";
import { useCommonText } from "../language/common";
import { Confidence, Reasons } from "../ui/Comparison";
import { Field } from "../ui/Controls";
import { Card } from "../ui/Layout";
import { Failure } from "../ui/States";
import { useText } from "./text";

/** A lookup judges the values as they stand. Suggestions also find those that are half typed. */
function Answers(props: {
  index: string;
  definition: Definition;
  input: Row;
  typed: string;
}): ReactNode {
  const { index, definition, input } = props;
  const text = useText();
  const common = useCommonText();
  const { data: matches, error } = useQuery({
    queryKey: ["indexes", index, "lookup", input],
    queryFn: ({ signal }) => lookUp(index, input, { max_matches: 3 }, signal),
    placeholderData: keepPreviousData,
  });
  const keyOf = (row: Row): string => cellOf(row, definition.key);
  const further = (useSuggestions(index, props.typed).data ?? [])
    .filter(({ row }) => !matches?.some((match) => keyOf(match.row) === keyOf(row)))
    .slice(0, 5);
  const describe = (row: Row): ReactNode => (
    <div>
      {summaryOf(row, definition)}
      <small>{`${definition.key} ${keyOf(row)}`}</small>
    </div>
  );
  return (
    <>
      <Failure error={error} />
      {matches?.length === 0 && <p className="help">{text.noAnswer}</p>}
      <ul className="row-list" aria-live="polite" aria-label={text.tryIt}>
        {matches?.map(({ row, verdict, confidence, explanation }, i) => (
          <li key={keyOf(row)}>
            <div>
              {describe(row)}
              {i === 0 && <Reasons reasons={explanation?.reasons.slice(0, 4) ?? []} />}
            </div>
            <span className={`badge ${verdict}`}>{common.verdicts[verdict]}</span>
            <Confidence value={confidence} />
          </li>
        ))}
      </ul>
      {further.length > 0 && matches?.[0]?.verdict !== "match" && (
        <>
          <h3>{text.startsLike}</h3>
          <ul className="row-list" aria-label={text.startsLike}>
            {further.map(({ row }) => (
              <li key={keyOf(row)}>{describe(row)}</li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}

export function TryLookup({
  index,
  definition,
}: {
  index: string;
  definition: Definition;
}): ReactNode {
  const text = useText();
  const [values, setValues] = useState<Row>({});
  const names = definition.columns.map(({ name }) => name);
  const input = Object.fromEntries(names.map((name) => [name, cellOf(values, name)]));
  const fuzzy = definition.columns.filter(({ exact }) => !exact);
  const typed = fuzzy
    .map(({ name }) => cellOf(values, name))
    .filter(Boolean)
    .join(" ");
  return (
    <Card title={text.tryIt} help={text.tryHelp}>
      <div className="fields">
        {names.map((name) => (
          <Field key={name} label={name}>
            <input
              autoComplete="off"
              spellCheck={false}
              value={cellOf(values, name)}
              onChange={(event) => setValues({ ...values, [name]: event.target.value })}
            />
          </Field>
        ))}
      </div>
      {typed.trim() && (
        <Answers index={index} definition={definition} input={input} typed={typed} />
      )}
    </Card>
  );
}
