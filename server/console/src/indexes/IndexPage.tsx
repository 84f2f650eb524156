import type { ReactNode } from "react";
import { Link } from "wouter";
import { useHasRight, useIndexColumns, useIndexes } from "../api/service";
import type { Index, IndexColumns } from "../api/types";
import { KindBadge } from "../files/ColumnPairs";
import { number } from "../language/language";
import { Card, Facts, Page } from "../ui/Layout";
import { Loaded, Notice } from "../ui/States";
import { Actions } from "./Actions";
import { Lag, sourceOf, State } from "./parts";
import { useText } from "./text";
import { TryLookup } from "./TryLookup";

/** A token that is only for matching sees the columns, but no `index`. */
function Overview({ index, columns }: { index?: Index; columns: IndexColumns }): ReactNode {
  const { definition } = columns;
  const text = useText();
  const facts: [string, ReactNode][] = [[text.key, definition.key]];
  if (index) {
    const counted = (area: string, value: number): ReactNode => (
      <Link to={`/${area}/${index.name}`}>{number(value)}</Link>
    );
    facts.unshift(
      [text.state, <State index={index} />],
      [text.rows, number(index.row_count)],
      [text.entities, definition.entities ? counted("entities", index.entity_count) : "–"],
      [text.decisions, counted("review", index.decision_count)],
      [text.version, number(index.version)],
      [text.source, sourceOf(index) || text.noSource],
      [text.lag, <Lag index={index} />],
      [text.pending, number(index.pending_changes)],
    );
  }
  return (
    <Card title={text.overview}>
      <Facts facts={facts} />
      <h3>{text.compared}</h3>
      <ul className="chips">
        {definition.columns.map(({ name }) => (
          <li key={name}>
            {name} <KindBadge index={columns} column={name} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function IndexPage({ name }: { name: string }): ReactNode {
  const text = useText();
  const isAdmin = useHasRight("admin");
  const index = useIndexes({ live: true }).data?.find((other) => other.name === name);
  const query = useIndexColumns(name);
  return (
    <Page
      title={name}
      back={{ to: "/indexes", label: text.all }}
      actions={isAdmin && index && <Actions index={index} />}
    >
      {index?.problem && <Notice tone="bad">{index.problem}</Notice>}
      {index?.declared && <Notice>{text.declared}</Notice>}
      <Loaded query={query}>
        {(columns) => (
          <>
            <Overview index={index} columns={columns} />
            <TryLookup index={name} definition={columns.definition} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
