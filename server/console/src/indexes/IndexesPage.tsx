import { useMutation } from "@tanstack/react-query";
import { ArchiveRestore, Lock, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { refreshIndexes } from "../api/cache";
import { request } from "../api/request";
import { indexPath, useHasRight, useIndexes } from "../api/service";
import type { Index } from "../api/types";
import { useCommonText } from "../language/common";
import { number } from "../language/language";
import { Button, Field } from "../ui/Controls";
import { Dialog, Form, Prompt } from "../ui/Forms";
import { NoIndexes } from "../ui/Gates";
import { Page, Scroller } from "../ui/Layout";
import { Empty, Failure, Loaded } from "../ui/States";
import { Lag, NameField, nameFor, State } from "./parts";
import { useText } from "./text";

function RestoreDialog({ onClose }: { onClose: () => void }): ReactNode {
  const text = useText();
  const [file, setFile] = useState<File>();
  const [typed, setTyped] = useState<string>();
  const name = typed ?? nameFor(file?.name ?? "");
  const restoring = useMutation({
    mutationFn: () => request(indexPath(name, "/restore"), { body: file }),
    onSuccess: () => refreshIndexes().then(onClose),
  });
  return (
    <Dialog title={text.restore} onClose={onClose}>
      <Form onSubmit={restoring.mutate}>
        <Field label={text.backupFile}>
          <input type="file" required onChange={(event) => setFile(event.target.files?.[0])} />
        </Field>
        <NameField name={name} onChange={setTyped} />
        <Failure error={restoring.error} />
        <footer>
          <Button look="primary" busy={restoring.isPending}>
            {text.restore}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function IndexList({ indexes }: { indexes: Index[] }): ReactNode {
  const text = useText();
  const common = useCommonText();
  return (
    <Scroller label={common.areas.indexes}>
      <table className="sheet index-list">
        <thead>
          <tr>
            {[text.name, text.state, text.rows, text.entities, text.version, text.lag].map(
              (name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {indexes.map((index) => (
            <tr key={index.name}>
              <td>
                <Link to={`/indexes/${index.name}`}>{index.name}</Link>
                <small>{index.definition?.columns.map(({ name }) => name).join(", ")}</small>
              </td>
              <td>
                <State index={index} />
              </td>
              <td>{number(index.row_count)}</td>
              <td>{index.definition?.entities ? number(index.entity_count) : "–"}</td>
              <td>{number(index.version)}</td>
              <td>
                <Lag index={index} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function IndexesPage(): ReactNode {
  const text = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const [restoring, setRestoring] = useState(false);
  const mayList = useHasRight("review");
  const indexes = useIndexes({ live: true });
  const actions = useHasRight("admin") && (
    <>
      <Button icon={ArchiveRestore} onClick={() => setRestoring(true)}>
        {text.restore}
      </Button>
      {indexes.data?.length !== 0 && (
        <Link className="button primary" to="/indexes/+new">
          <Plus /> {common.createIndex}
        </Link>
      )}
    </>
  );
  return (
    <Page title={common.areas.indexes} lead={text.lead} actions={actions}>
      {mayList ? (
        <Loaded query={indexes}>
          {(all) => (all.length > 0 ? <IndexList indexes={all} /> : <NoIndexes />)}
        </Loaded>
      ) : (
        <Empty icon={Lock} title={text.matchingOnly} help={text.matchingOnlyHelp}>
          <Prompt
            label={common.indexName}
            submit={common.open}
            onSubmit={(name) => navigate(`/indexes/${encodeURIComponent(name)}`)}
          />
        </Empty>
      )}
      {restoring && <RestoreDialog onClose={() => setRestoring(false)} />}
    </Page>
  );
}
