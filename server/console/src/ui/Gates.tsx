// Each shows its content only once it has what that needs, and otherwise says how to get it.

import { Database, Lock, User } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { changeToken } from "../api/cache";
import { useHasRight, useIndexColumns, useIndexes } from "../api/service";
import type { Definition } from "../api/types";
import { useCommonText } from "../language/common";
import { stored } from "../stored";
import { Button, Select } from "./Controls";
import { Dialog, Prompt } from "./Forms";
import { Page } from "./Layout";
import { Empty, Loaded } from "./States";

export const reviewer = stored("reviewer", "");
const lastIndex = stored("lastIndex", "");

function NamePrompt({ onDone }: { onDone?: () => void }): ReactNode {
  const common = useCommonText();
  return (
    <Prompt
      label={common.yourName}
      submit={common.start}
      initial={reviewer.get()}
      input={{ maxLength: 60, autoComplete: "name" }}
      onSubmit={(name) => {
        reviewer.set(name);
        onDone?.();
      }}
    />
  );
}

function ReviewerButton(): ReactNode {
  const common = useCommonText();
  const name = reviewer.use();
  const [renaming, setRenaming] = useState(false);
  return (
    name && (
      <>
        <Button icon={User} onClick={() => setRenaming(true)}>
          {name}
        </Button>
        {renaming && (
          <Dialog title={common.whoDecides} onClose={() => setRenaming(false)}>
            <p className="help">{common.whoDecidesHelp}</p>
            <NamePrompt onDone={() => setRenaming(false)} />
          </Dialog>
        )}
      </>
    )
  );
}

export function NeedsName({ children }: { children: ReactNode }): ReactNode {
  const common = useCommonText();
  if (reviewer.use()) return children;
  return (
    <Empty icon={User} title={common.whoDecides} help={common.whoDecidesHelp}>
      <NamePrompt />
    </Empty>
  );
}

export function NoIndexes(): ReactNode {
  const common = useCommonText();
  const mayCreate = useHasRight("admin");
  return (
    <Empty icon={Database} title={common.noIndexes} help={common.noIndexesHelp}>
      {mayCreate && (
        <Link className="button primary" to="/indexes/+new">
          {common.createIndex}
        </Link>
      )}
    </Empty>
  );
}

/** A page of `area` about one index, which its address names. It needs the right to review. */
export function IndexArea(props: {
  area: "review" | "entities";
  index: string | undefined;
  lead: string;
  children: (index: string, definition: Definition) => ReactNode;
}): ReactNode {
  const { area, index } = props;
  const common = useCommonText();
  const [, navigate] = useLocation();
  const allowed = useHasRight("review");
  const indexes = useIndexes();
  const columns = useIndexColumns(allowed ? (index ?? "") : "");
  const all = indexes.data ?? [];
  const usual =
    all.find(({ name }) => name === lastIndex.get()) ??
    all.find(({ definition }) => definition?.entities) ??
    all[0];
  if (!index && usual) return <Redirect to={`/${area}/${usual.name}`} replace />;

  const picker = index && all.length > 0 && (
    <Select
      label={common.index}
      value={index}
      choices={[...new Set([...all.map(({ name }) => name), index])].map((name) => [name, name])}
      onChange={(name) => {
        lastIndex.set(name);
        navigate(`/${area}/${name}`);
      }}
    />
  );
  return (
    <Page
      title={common.areas[area]}
      lead={props.lead}
      actions={
        <>
          {allowed && <ReviewerButton />}
          {picker}
        </>
      }
    >
      {!allowed ? (
        <Empty icon={Lock} title={common.needsRight} help={common.needsRightHelp}>
          <Button onClick={() => changeToken("")}>{common.otherToken}</Button>
        </Empty>
      ) : index ? (
        <Loaded key={index} query={columns}>
          {({ definition }) => props.children(index, definition)}
        </Loaded>
      ) : (
        <Loaded query={indexes}>{() => <NoIndexes />}</Loaded>
      )}
    </Page>
  );
}
