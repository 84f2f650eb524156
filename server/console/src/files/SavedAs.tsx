// What a file does not say about itself.

import { useQueries } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { previewQuery, type Preview, type Table } from "../api/workspace";
import { Checkbox, Field, Select } from "../ui/Controls";
import { Loading } from "../ui/States";
import { useText } from "./text";

interface Props {
  table: Table;
  onChange: (table: Table) => void;
}

export function SavedAs({ table, onChange, urgent }: Props & { urgent: boolean }): ReactNode {
  const text = useText();
  // Once it has opened for a fault, it stays open while the fault is mended.
  const [open, setOpen] = useState(false);
  const set = (changes: Partial<Table>): void => onChange({ ...table, ...changes });
  return (
    <details open={open || urgent} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{text.savedAs}</summary>
      <div className="fields">
        {table.file.sheets.length === 0 && (
          <>
            <Field label={text.encoding}>
              <Select
                value={table.encoding}
                choices={[["", "UTF-8"], ...Object.entries(text.encodings)]}
                onChange={(encoding) => set({ encoding })}
              />
            </Field>
            <Field label={text.separator}>
              <Select
                value={table.separator}
                choices={[["", text.automatic], ...Object.entries(text.separators)]}
                onChange={(separator) => set({ separator })}
              />
            </Field>
          </>
        )}
        <Field label={text.skipRows}>
          <input
            type="number"
            min={0}
            max={1024}
            placeholder={text.automatic}
            value={table.skipRows}
            onChange={(event) => set({ skipRows: event.target.value })}
          />
        </Field>
        <Checkbox
          label={text.noHeader}
          checked={table.noHeader}
          onChange={(noHeader) => set({ noHeader })}
        />
      </div>
    </details>
  );
}

/** The cells in which encodings differ, if the first rows have any. */
function sampleOf({ header, rows }: Preview): string {
  const cells = [header, ...rows].flat();
  const telling = cells.filter((cell) => /[^\0-~]/.test(cell));
  return (telling.length > 0 ? telling : cells).slice(0, 5).join(", ");
}

/**
 * Offers each encoding in which the whole file can be read, with a sample. Only a person can tell
 * which is right, since most bytes mean something in several.
 */
export function EncodingChoices({ table, onChange }: Props): ReactNode {
  const text = useText();
  const others = Object.entries(text.encodings).filter(([name]) => name !== table.encoding);
  const trials = useQueries({
    queries: others.map(([encoding]) => previewQuery({ ...table, encoding })),
  });
  if (trials.some((trial) => trial.isPending)) return <Loading label={text.reading} />;
  return (
    <fieldset className="encodings">
      <legend>{text.whichEncoding}</legend>
      {others.map(([encoding, label], i) => {
        const preview = trials[i]?.data;
        return (
          preview &&
          preview.row_count > 0 && (
            <button key={encoding} type="button" onClick={() => onChange({ ...table, encoding })}>
              <strong>{label}</strong> <span>{sampleOf(preview)}</span>
            </button>
          )
        );
      })}
    </fieldset>
  );
}
