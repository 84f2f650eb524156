import { ArrowRight, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { KINDS, type IndexColumns } from "../api/types";
import { useKinds, type Table } from "../api/workspace";
import { useCommonText } from "../language/common";
import { Button, IconButton, Select, type Choice } from "../ui/Controls";
import { joined, type Pair } from "./pairs";
import { useText } from "./text";

/** One column, or several that are joined. */
function Side(props: {
  label: string;
  header: string[];
  names: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  const { names, onChange } = props;
  const text = useText();
  const common = useCommonText();
  const columns = props.header.map((name): Choice => [name, name]);
  const next = props.header
    .slice(props.header.indexOf(names.at(-1) ?? "") + 1)
    .concat(props.header);
  const unused = next.find((name) => !names.includes(name));
  return (
    <div className="side">
      {names.map((name, i) => (
        <Select
          key={i}
          label={i === 0 ? props.label : `${props.label} +${i}`}
          value={name}
          choices={[["", i === 0 ? common.choose : text.notJoined], ...columns]}
          onChange={(chosen) =>
            onChange(chosen || i === 0 ? names.with(i, chosen) : names.toSpliced(i, 1))
          }
        />
      ))}
      <IconButton
        icon={Plus}
        label={text.join}
        onClick={() => unused && onChange([...names, unused])}
      />
    </div>
  );
}

export function KindBadge({ index, column }: { index: IndexColumns; column: string }): ReactNode {
  const common = useCommonText();
  const exact = index.definition.columns.some(({ name, exact }) => name === column && exact);
  return (
    <span className="badge">
      {exact ? common.exact : common.kinds[index.kinds?.[column] ?? "text"]}
    </span>
  );
}

/** With neither a `reference` nor an `index`, the input is compared with itself. */
export function ColumnPairs(props: {
  pairs: Pair[];
  input: string[];
  reference?: string[];
  index?: IndexColumns;
  /** The table whose values show the kinds. */
  sample?: Table;
  onChange: (pairs: Pair[]) => void;
}): ReactNode {
  const { pairs, reference, index, onChange } = props;
  const text = useText();
  const common = useCommonText();
  const comparedName = (pair: Pair): string => joined(pair.reference ?? pair.input);
  const detected = useKinds(props.sample, pairs.map(comparedName));
  const twoSided = (reference ?? index) !== undefined;
  return (
    <div className={twoSided ? "pairs two-sided" : "pairs"}>
      <div className="pair heading" aria-hidden>
        <span>{text.fileColumn}</span>
        {twoSided && <span className="reference">{text.referenceColumn}</span>}
        <span>{text.kind}</span>
      </div>
      {pairs.map((pair, i) => {
        const set = (changes: Partial<Pair>): void =>
          onChange(pairs.with(i, { ...pair, ...changes }));
        const kind = detected[comparedName(pair)];
        return (
          <div className="pair" key={i}>
            <Side
              label={`${text.fileColumn} ${i + 1}`}
              header={props.input}
              names={pair.input}
              onChange={(input) => set({ input })}
            />
            {twoSided && (
              <div className="reference">
                <ArrowRight />
                {reference ? (
                  <Side
                    label={`${text.referenceColumn} ${i + 1}`}
                    header={reference}
                    names={pair.reference ?? [""]}
                    onChange={(names) => set({ reference: names })}
                  />
                ) : (
                  <strong>{comparedName(pair)}</strong>
                )}
              </div>
            )}
            <div className="side">
              {index ? (
                <KindBadge index={index} column={comparedName(pair)} />
              ) : (
                <Select
                  label={`${text.kind} ${i + 1}`}
                  value={pair.kind}
                  choices={[
                    ["", kind ? text.detected(common.kinds[kind]) : text.automatic],
                    ...KINDS.map((name): Choice<Pair["kind"]> => [name, common.kinds[name]]),
                    ["exact", common.exact],
                  ]}
                  onChange={(chosen) => set({ kind: chosen })}
                />
              )}
              {!index && pairs.length > 1 && (
                <IconButton
                  icon={X}
                  label={text.removeColumn}
                  onClick={() => onChange(pairs.toSpliced(i, 1))}
                />
              )}
            </div>
          </div>
        );
      })}
      {!index && (
        <Button
          icon={Plus}
          onClick={() =>
            onChange([...pairs, { input: [""], reference: reference && [""], kind: "" }])
          }
        >
          {text.addColumn}
        </Button>
      )}
    </div>
  );
}
