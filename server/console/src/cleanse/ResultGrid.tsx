// The rows of a result. Only those in sight are fetched and drawn, however many there are.

import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  memo,
  useEffect,
  useId,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import type { Verdict } from "../api/types";
import { PAGE_ROWS, pageQuery, type ResultRow, type RowFilter } from "../api/workspace";
import { useCommonText } from "../language/common";
import { number } from "../language/language";
import { Confidence } from "../ui/Comparison";
import { Failure } from "../ui/States";
import type { GridColumn } from "./columns";
import { useText } from "./text";

const ROW_HEIGHT = 36;
/** Browsers cannot scroll an element that is much taller than this makes it. */
const MOST_ROWS = 400_000;

interface Props {
  run: string;
  columns: GridColumn[];
  filter: RowFilter;
  /** Not set if the rows have no verdicts. */
  verdictNames?: Record<Verdict, string>;
  onSort: (position: number) => void;
  onOpen: (row: ResultRow) => void;
}

const Cells = memo(function Cells(
  props: Pick<Props, "columns" | "verdictNames"> & { row: ResultRow },
) {
  const { row, verdictNames } = props;
  return (
    <>
      <span role="rowheader">{number(row.number)}</span>
      {verdictNames && (
        <span role="gridcell" className="verdict">
          <span className={`badge ${row.verdict}`}>{verdictNames[row.verdict]}</span>
        </span>
      )}
      {props.columns.map(({ name, position, width, isAnswer }) => (
        <span
          key={position}
          role="gridcell"
          className={isAnswer ? "answer" : undefined}
          style={{ width }}
        >
          {name === "_Confidence" && verdictNames
            ? row.verdict !== "none" && <Confidence value={Number(row.cells[position])} />
            : row.cells[position]}
        </span>
      ))}
    </>
  );
});

function Header({ columns, filter, verdictNames, onSort }: Props): ReactNode {
  const text = useText();
  const common = useCommonText();
  const titles = new Map([
    ["_Confidence", common.confidence],
    ["_key_out", text.groupNumber],
  ]);
  const order = filter.descending ? "descending" : "ascending";
  return (
    <div role="row" aria-rowindex={1} className="head">
      <span role="columnheader">#</span>
      {verdictNames && (
        <span role="columnheader" className="verdict">
          {text.verdict}
        </span>
      )}
      {columns.map(({ name, position, width, isAnswer }) => (
        <span
          key={position}
          role="columnheader"
          aria-sort={filter.sort === position ? order : undefined}
          className={isAnswer ? "answer" : undefined}
          style={{ width }}
        >
          <button onClick={() => onSort(position)}>
            {titles.get(name) ?? name}
            {filter.sort === position && (filter.descending ? <ArrowDown /> : <ArrowUp />)}
          </button>
        </span>
      ))}
    </div>
  );
}

export function ResultGrid(props: Props): ReactNode {
  const { run, filter, onOpen } = props;
  const text = useText();
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState(0);
  const first = useQuery({ ...pageQuery(run, filter, 0), placeholderData: keepPreviousData });
  const total = first.data?.total ?? 0;
  const count = Math.min(total, MOST_ROWS);

  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();
  const pageOf = (index: number): number => Math.floor(index / PAGE_ROWS);
  const pages = [...new Set(items.map(({ index }) => pageOf(index)))].filter((page) => page > 0);
  const later = useQueries({ queries: pages.map((page) => pageQuery(run, filter, page)) });
  const rowAt = (index: number): ResultRow | undefined =>
    (pageOf(index) === 0 ? first : later[pages.indexOf(pageOf(index))])?.data?.rows[
      index % PAGE_ROWS
    ];
  const failed = [first, ...later].find((page) => page.error);

  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
    setActive(0);
  }, [filter.verdict, filter.text, filter.sort, filter.descending]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      End: count,
      Home: -count,
    };
    const move = (moves as Record<string, number | undefined>)[event.key];
    const row = rowAt(active);
    if (move !== undefined) {
      const next = Math.max(0, Math.min(active + move, count - 1));
      setActive(next);
      virtualizer.scrollToIndex(next);
      event.currentTarget.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && row) {
      onOpen(row);
    } else {
      return;
    }
    event.preventDefault();
  };

  return (
    <>
      <Failure error={failed?.error} retry={failed?.refetch} />
      <div
        ref={scroller}
        className="grid"
        role="grid"
        tabIndex={0}
        aria-label={text.results}
        aria-rowcount={count + 1}
        aria-busy={first.isFetching}
        aria-activedescendant={`${id}-${active}`}
        onKeyDown={onKeyDown}
      >
        <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
          <Header {...props} />
          {items.map(({ index, start }) => {
            const row = rowAt(index);
            return (
              // The grid itself has the focus and the keys.
              // eslint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus
              <div
                key={index}
                id={`${id}-${index}`}
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === active}
                style={{ top: start }}
                onClick={() => {
                  setActive(index);
                  if (row) onOpen(row);
                }}
              >
                {row && (
                  <Cells row={row} columns={props.columns} verdictNames={props.verdictNames} />
                )}
              </div>
            );
          })}
        </div>
      </div>
      <p className="help" role="status">
        {first.data && (total === 0 ? text.noRows : text.shown(total))}{" "}
        {total > count && text.clipped(count)}
      </p>
    </>
  );
}
