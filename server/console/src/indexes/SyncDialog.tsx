import { useMutation } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { refreshIndexes } from "../api/cache";
import { indexPath } from "../api/service";
import type { Difference, Index } from "../api/types";
import { discard, startRun, type Table } from "../api/workspace";
import { TablePicker, usePreview } from "../files/TablePicker";
import { useCommonText } from "../language/common";
import { stored } from "../stored";
import { Button, Checkbox, Radios } from "../ui/Controls";
import { Dialog } from "../ui/Forms";
import { Progress, RunWatcher } from "../ui/Progress";
import { Failure, Notice } from "../ui/States";
import { useLongCall } from "./longCall";
import { sourceOf } from "./parts";
import { useText } from "./text";

/** The sync whose dialog is open, so that a reload finds it again. */
export const openSync = stored<{ index?: string; table?: Table; run?: string }>(
  "sync",
  {},
  sessionStorage,
);

function close(): void {
  const { table, run } = openSync.get();
  discard("runs", run);
  discard("files", table?.file.id);
  openSync.set({});
}

function Synced({ difference }: { difference?: Difference }): ReactNode {
  const text = useText();
  const common = useCommonText();
  useEffect(() => void refreshIndexes(), []);
  return (
    <Notice tone="good" actions={<Button onClick={close}>{common.close}</Button>}>
      {difference && text.synced(difference)}
    </Notice>
  );
}

export function SyncDialog({ index }: { index: Index }): ReactNode {
  const { name } = index;
  const text = useText();
  const { table, run } = openSync.use();
  const source = sourceOf(index);
  const [from, setFrom] = useState(source && !table ? "source" : "file");
  const [force, setForce] = useState(false);
  const isReadable = usePreview(table) !== undefined;
  const [fromSource, progress] = useLongCall(indexPath(name, "/sync"), () => ({ force }));
  const fromFile = useMutation({
    mutationFn: (input: Table) =>
      startRun({ action: "sync", input, index: name, options: force ? [["--force"]] : [] }),
    onSuccess: (id) => openSync.set({ index: name, table, run: id }),
  });
  const leaveRun = (): void => {
    discard("runs", run);
    openSync.set({ index: name, table });
  };

  const settings = (
    <>
      <p className="help">{text.syncHelp}</p>
      {source && !index.upkeep?.maintain && (
        <Radios
          label={text.source}
          look="tabs"
          value={from}
          choices={[
            ["source", text.fromSource(source)],
            ["file", text.fromFile],
          ]}
          onChange={setFrom}
        />
      )}
      {from === "file" && (
        <TablePicker
          table={table}
          onChange={(next) => openSync.set({ index: name, table: next })}
        />
      )}
      <Checkbox label={text.force} checked={force} onChange={setForce} />
      <Failure error={from === "file" ? fromFile.error : fromSource.error} />
      <footer>
        <Button
          look="primary"
          icon={RefreshCw}
          disabled={from === "file" && !isReadable}
          busy={fromFile.isPending}
          onClick={() => (from === "file" && table ? fromFile.mutate(table) : fromSource.mutate())}
        >
          {text.sync}
        </Button>
      </footer>
    </>
  );
  return (
    <Dialog title={text.syncTitle(name)} wide onClose={close}>
      {run ? (
        <RunWatcher id={run} leaveLabel={text.back} onLeave={leaveRun}>
          {({ difference }) => <Synced difference={difference} />}
        </RunWatcher>
      ) : fromSource.isPending ? (
        <Progress progress={progress} onCancel={close} />
      ) : fromSource.isSuccess ? (
        <Synced difference={fromSource.data.difference} />
      ) : (
        settings
      )}
    </Dialog>
  );
}
