import { useMutation } from "@tanstack/react-query";
import { Database } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { useLocation } from "wouter";
import { refreshIndexes } from "../api/cache";
import { discard, startRun, type Option, type Preview, type Table } from "../api/workspace";
import { ColumnPairs } from "../files/ColumnPairs";
import { areComplete, fit, guessWithin, optionsOf, seemsLikeId, type Pair } from "../files/pairs";
import { TablePicker, usePreview } from "../files/TablePicker";
import { useCommonText } from "../language/common";
import { amend, stored } from "../stored";
import { Button, Checkbox, Field, Select } from "../ui/Controls";
import { Form } from "../ui/Forms";
import { Card, Page } from "../ui/Layout";
import { RunWatcher } from "../ui/Progress";
import { Failure, Loading } from "../ui/States";
import { NameField, nameFor } from "./parts";
import { useText } from "./text";

/** What is not set is guessed from the table. */
interface Draft {
  table?: Table;
  name?: string;
  key?: string;
  pairs?: Pair[];
  entities?: boolean;
  run?: string;
}

const draft = stored<Draft>("newIndex", {});

function guessKey({ header, rows }: Preview): string {
  const unique = header.filter(
    (_, i) => new Set(rows.map((row) => row[i]).filter(Boolean)).size === rows.length,
  );
  return unique.find(seemsLikeId) ?? unique[0] ?? header[0] ?? "";
}

function Settings({ table, preview }: { table: Table; preview: Preview }): ReactNode {
  const { header } = preview;
  const text = useText();
  const chosen = draft.use();
  const name = chosen.name ?? nameFor(table.file.name);
  const key = chosen.key && header.includes(chosen.key) ? chosen.key : guessKey(preview);
  const pairs = chosen.pairs && fit(chosen.pairs, header) ? chosen.pairs : guessWithin(header);
  const options: Option[] = [["--key", key], ...optionsOf(pairs)];
  if (chosen.entities) options.push(["--entities"]);
  const starting = useMutation({
    mutationFn: () => startRun({ action: "create", input: table, index: name, options }),
    onSuccess: (run) => amend(draft, { name, run }),
  });
  return (
    <Form onSubmit={starting.mutate}>
      <Card step={2} title={text.compared} help={text.comparedHelp}>
        <ColumnPairs
          pairs={pairs}
          input={header}
          sample={table}
          onChange={(next) => amend(draft, { pairs: next })}
        />
      </Card>
      <Card step={3} title={text.naming}>
        <div className="fields">
          <NameField name={name} onChange={(next) => amend(draft, { name: next })} />
          <Field label={text.key} help={text.keyHelp}>
            <Select
              value={key}
              choices={header.map((column) => [column, column])}
              onChange={(next) => amend(draft, { key: next })}
            />
          </Field>
        </div>
        <Checkbox
          label={text.keepEntities}
          help={text.keepEntitiesHelp}
          checked={chosen.entities ?? false}
          onChange={(entities) => amend(draft, { entities })}
        />
        <Failure error={starting.error} />
        <footer>
          <Button
            look="primary"
            icon={Database}
            disabled={!areComplete(pairs)}
            busy={starting.isPending}
          >
            {text.create}
          </Button>
        </footer>
      </Card>
    </Form>
  );
}

/** The index has the rows now, so the upload goes. */
function Created(): ReactNode {
  const [, navigate] = useLocation();
  useEffect(() => {
    const { table, name = "", run } = draft.get();
    discard("runs", run);
    discard("files", table?.file.id);
    void refreshIndexes().then(() => {
      navigate(`/indexes/${name}`, { replace: true });
      draft.set({});
    });
  }, [navigate]);
  return <Loading />;
}

export function CreatePage(): ReactNode {
  const text = useText();
  const common = useCommonText();
  const { table, run } = draft.use();
  const preview = usePreview(table);
  const leaveRun = (): void => {
    discard("runs", run);
    amend(draft, { run: undefined });
  };
  return (
    <Page
      title={common.createIndex}
      lead={text.createLead}
      back={{ to: "/indexes", label: text.all }}
    >
      {run ? (
        <RunWatcher id={run} leaveLabel={text.back} onLeave={leaveRun}>
          {() => <Created />}
        </RunWatcher>
      ) : (
        <>
          <Card step={1} title={text.table}>
            <TablePicker
              table={table}
              onChange={(next) => (next ? amend(draft, { table: next }) : draft.set({}))}
            />
          </Card>
          {table && preview && <Settings table={table} preview={preview} />}
        </>
      )}
    </Page>
  );
}
