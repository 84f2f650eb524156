// Takes a file, shows its first rows, and lets the user mend how it is read.

import { useMutation, useQuery } from "@tanstack/react-query";
import { FileSpreadsheet, Upload, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { codeOf } from "../api/request";
import { discard, previewQuery, upload, type Preview, type Table } from "../api/workspace";
import { isWrongEncoding } from "../language/errors";
import { fileSize } from "../language/language";
import { Button, IconButton, Select } from "../ui/Controls";
import { Scroller } from "../ui/Layout";
import { Failure, Loading, Notice, Spinner } from "../ui/States";
import { EncodingChoices, SavedAs } from "./SavedAs";
import { useText } from "./text";

const MOST_PREVIEW_COLUMNS = 100;

type OnChange = (table: Table | undefined) => void;

function DropZone({ onChange }: { onChange: OnChange }): ReactNode {
  const text = useText();
  const [over, setOver] = useState(false);
  const sending = useMutation({ mutationFn: upload, onSuccess: (table) => onChange(table) });
  const take = (files: FileList | null): void => {
    if (files?.[0] && !sending.isPending) sending.mutate(files[0]);
  };
  // The input is transparent and covers the zone, so it takes clicks, keys and drops alike.
  return (
    <>
      <label className={over ? "drop-zone over" : "drop-zone"}>
        <span className="emblem">{sending.isPending ? <Spinner /> : <Upload />}</span>
        <strong>{sending.isPending ? text.uploading(sending.variables.name) : text.drop}</strong>
        <small>{text.dropHelp}</small>
        <input
          type="file"
          title=""
          onChange={(event) => {
            take(event.target.files);
            event.target.value = "";
          }}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={(event) => {
            setOver(false);
            take(event.dataTransfer.files);
          }}
        />
      </label>
      <Failure error={sending.error} />
    </>
  );
}

function FirstRows({ name, preview }: { name: string; preview: Preview }): ReactNode {
  const text = useText();
  const shown = (cells: string[]): string[] => cells.slice(0, MOST_PREVIEW_COLUMNS);
  return (
    <>
      <Scroller label={text.preview(name)}>
        <table className="sheet">
          <thead>
            <tr>
              {shown(preview.header).map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {preview.rows.map((row, i) => (
              <tr key={i}>
                {shown(row).map((cell, j) => (
                  <td key={j}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {preview.row_count === 0 && <Notice>{text.noRows}</Notice>}
      {preview.notes && <Notice>{text.note(preview.notes)}</Notice>}
    </>
  );
}

function ChosenTable({ table, onChange }: { table: Table; onChange: OnChange }): ReactNode {
  const text = useText();
  const { file } = table;
  const { data: preview, error, refetch } = useQuery(previewQuery(table));
  const wrongEncoding = error !== null && isWrongEncoding(error);
  const isGone = codeOf(error) === "NOT_FOUND";
  const remove = (): void => {
    discard("files", file.id);
    onChange(undefined);
  };
  return (
    <div className="stack">
      <div className="file">
        <span className="emblem">
          <FileSpreadsheet />
        </span>
        <div>
          <strong>{file.name}</strong>
          <small>
            {preview && `${text.size(preview.row_count, preview.header.length)} · `}
            {fileSize(file.bytes)}
          </small>
        </div>
        {file.sheets.length > 1 && (
          <Select
            label={text.sheet}
            value={table.sheet}
            choices={file.sheets.map((name, i) => [i === 0 ? "" : name, name])}
            onChange={(sheet) => onChange({ ...table, sheet })}
          />
        )}
        <IconButton icon={X} label={text.remove} onClick={remove} />
      </div>
      <Failure
        error={error}
        retry={codeOf(error) === "INVALID_ARGUMENT" ? undefined : refetch}
        actions={isGone ? <Button onClick={remove}>{text.chooseAgain}</Button> : undefined}
      />
      {wrongEncoding && <EncodingChoices table={table} onChange={onChange} />}
      {!error && !preview && <Loading label={text.reading} />}
      {!error && preview && <FirstRows name={file.name} preview={preview} />}
      {!isGone && (
        <SavedAs
          table={table}
          onChange={onChange}
          urgent={codeOf(error) === "INVALID_ARGUMENT" && !wrongEncoding}
        />
      )}
    </div>
  );
}

export function TablePicker({ table, onChange }: { table?: Table; onChange: OnChange }): ReactNode {
  return table ? (
    <ChosenTable table={table} onChange={onChange} />
  ) : (
    <DropZone onChange={onChange} />
  );
}

/** Nothing until the table can be read. */
export function usePreview(table: Table | undefined): Preview | undefined {
  const { data, error } = useQuery(previewQuery(table));
  return error ? undefined : data;
}
