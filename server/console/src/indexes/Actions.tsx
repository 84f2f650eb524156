// What an admin can do to an index.

import { useMutation } from "@tanstack/react-query";
import { Archive, Hammer, RefreshCw, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLocation } from "wouter";
import { refreshIndexes } from "../api/cache";
import { download, request } from "../api/request";
import { indexPath } from "../api/service";
import type { Index } from "../api/types";
import { useCommonText } from "../language/common";
import { Button, Checkbox, Field } from "../ui/Controls";
import { Dialog, Form } from "../ui/Forms";
import { Progress } from "../ui/Progress";
import { Failure, Notice } from "../ui/States";
import { useLongCall } from "./longCall";
import { openSync, SyncDialog } from "./SyncDialog";
import { useText } from "./text";

interface DialogProps {
  index: Index;
  onClose: () => void;
}

function RebuildDialog({ index, onClose }: DialogProps): ReactNode {
  const text = useText();
  const common = useCommonText();
  const hasEntities = index.definition?.entities ?? false;
  const [entities, setEntities] = useState(hasEntities);
  const [rebuilding, progress] = useLongCall(indexPath(index.name, "/rebuild"), async () => {
    if (entities === hasEntities) return {};
    // The list leaves out the synonyms, which a new definition must keep.
    const whole = await request<{ index: Index }>(indexPath(index.name));
    return { definition: { ...whole.index.definition, entities } };
  });
  return (
    <Dialog title={text.rebuildTitle(index.name)} onClose={onClose}>
      {rebuilding.isPending ? (
        <Progress progress={progress} onCancel={onClose} />
      ) : rebuilding.isSuccess ? (
        <Notice tone="good" actions={<Button onClick={onClose}>{common.close}</Button>}>
          {text.rebuilt}
        </Notice>
      ) : (
        <Form onSubmit={rebuilding.mutate}>
          <p className="help">{text.rebuildHelp}</p>
          {!hasEntities && !index.declared && (
            <Checkbox
              label={text.keepEntities}
              help={text.keepEntitiesHelp}
              checked={entities}
              onChange={setEntities}
            />
          )}
          <Failure error={rebuilding.error} />
          <footer>
            <Button look="primary" icon={Hammer}>
              {text.rebuild}
            </Button>
          </footer>
        </Form>
      )}
    </Dialog>
  );
}

function DropDialog({ index: { name }, onClose }: DialogProps): ReactNode {
  const text = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const dropping = useMutation({
    mutationFn: () => request(indexPath(name), { method: "DELETE" }),
    onSuccess() {
      navigate("/indexes", { replace: true });
      void refreshIndexes();
    },
  });
  return (
    <Dialog title={text.dropTitle(name)} onClose={onClose}>
      <Form onSubmit={dropping.mutate}>
        <p className="help">{text.dropHelp}</p>
        <Field label={text.dropConfirm(name)}>
          <input
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <Failure error={dropping.error} />
        <footer>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button look="danger" icon={Trash2} disabled={typed !== name} busy={dropping.isPending}>
            {text.drop}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

export function Actions({ index }: { index: Index }): ReactNode {
  const { name } = index;
  const text = useText();
  const [dialog, setDialog] = useState<"rebuild" | "drop">();
  const syncing = openSync.use().index === name;
  const backingUp = useMutation({
    mutationFn: () => download(indexPath(name, "/backup"), `${name}.v${index.version}.backup`),
  });
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Button icon={RefreshCw} onClick={() => openSync.set({ index: name })}>
        {text.sync}
      </Button>
      <Button icon={Hammer} onClick={() => setDialog("rebuild")}>
        {text.rebuild}
      </Button>
      <Button icon={Archive} busy={backingUp.isPending} onClick={backingUp.mutate}>
        {text.backUp}
      </Button>
      <Button icon={Trash2} disabled={index.declared} onClick={() => setDialog("drop")}>
        {text.drop}
      </Button>
      {syncing && <SyncDialog index={index} />}
      {dialog === "rebuild" && <RebuildDialog index={index} onClose={close} />}
      {dialog === "drop" && <DropDialog index={index} onClose={close} />}
      {backingUp.error && (
        <Dialog title={text.backUp} onClose={backingUp.reset}>
          <Failure error={backingUp.error} retry={backingUp.mutate} />
        </Dialog>
      )}
    </>
  );
}
